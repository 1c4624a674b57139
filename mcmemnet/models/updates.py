"""How a step changes the weights. `DenseUpdate` suits any model."""

import abc
from collections.abc import Callable, Mapping
from typing import Any

import keras
import tensorflow as tf

from mcmemnet.batching.batch import Batch

_WARM_UP = 0.06


class Update(abc.ABC):
    """An optimiser, as the loop sees one.

    Attributes:
        variables: Its own state, for checkpoints.
        longest_run: The most steps that may come between `begin` and `end`.
        executor: For `tf.experimental.function_executor_type`.
    """

    variables: list[keras.Variable | tf.Variable]
    longest_run: int = 500
    executor: str = ""

    def all_steps(self, batches: Batch, cuts: tf.Tensor) -> tf.Tensor | None:
        """Traces a whole run of steps and returns its loss, if it has its own way to do that.

        `batches` lie end to end, and `cuts` are the bounds between their questions.
        """
        return None

    def begin(self) -> None:
        """Traced before a run of steps."""
        return  # AutoGraph warns of a body that is only a docstring.

    @abc.abstractmethod
    def step(self, loss_of: Callable[[], tf.Tensor], number: tf.Tensor) -> tf.Tensor:
        """Traces step `number` of the run, down the gradient of `loss_of()`. Returns the loss."""

    def end(self, steps: tf.Tensor) -> None:
        """Traced after a run of steps. Leaves the weights fit to be read."""
        return


class DenseUpdate(Update):
    """A stock Keras optimiser."""

    def __init__(self, model: keras.Model, optimizer: keras.optimizers.Optimizer) -> None:
        self._weights, self._optimizer = model.trainable_variables, optimizer
        optimizer.build(self._weights)
        self.variables = optimizer.variables

    def step(self, loss_of: Callable[[], tf.Tensor], number: tf.Tensor) -> tf.Tensor:
        loss, gradients = self.gradients(loss_of)
        self.apply(gradients)
        return loss

    def gradients(self, loss_of: Callable[[], tf.Tensor]) -> tuple[tf.Tensor, list[tf.Tensor]]:
        """Returns the loss, and its dense gradient for each trainable variable of the model."""
        with tf.GradientTape() as tape:
            loss = loss_of()
        gradients = tape.gradient(
            loss, [weight.value for weight in self._weights], unconnected_gradients="zero"
        )
        return loss, [tf.convert_to_tensor(part) for part in gradients]

    def apply(self, gradients: list[tf.Tensor]) -> None:
        self._optimizer.apply(gradients, self._weights)


def adamw(model: keras.Model, flags: Mapping[str, Any], steps: int) -> DenseUpdate:
    """AdamW, with a warm-up and then a cosine decay over `steps` steps."""
    rate, warm_up = flags["learning_rate"], max(1, round(_WARM_UP * steps))
    schedule = keras.optimizers.schedules.CosineDecay(
        rate / warm_up, max(1, steps - warm_up), warmup_target=rate, warmup_steps=warm_up
    )
    return DenseUpdate(model, keras.optimizers.Adam(schedule, **decay_and_cap(flags)))


def slow_adamw(model: keras.Model, flags: Mapping[str, Any], steps: int) -> DenseUpdate:
    """`adamw` for a model whose step takes a second. Ctrl-C waits for a run of steps."""
    update = adamw(model, flags, steps)
    update.longest_run = 4
    return update


def decay_and_cap(flags: Mapping[str, Any]) -> dict[str, float | None]:
    """Returns `--weight_decay` and `--max_norm` as any Keras optimiser takes them."""
    decay, cap = flags["weight_decay"], flags["max_norm"]
    return {"weight_decay": decay or None, "global_clipnorm": cap or None}
