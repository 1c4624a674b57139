"""How a step changes the weights. `DenseUpdate` suits any model."""

import abc
import contextlib
from collections.abc import Callable, Iterator

import keras
import tensorflow as tf


class Update(abc.ABC):
    """An optimiser, as the loop sees one.

    Attributes:
        variables: Its own state, for checkpoints.
        longest_run: The most steps that may come between `begin` and `end`.
    """

    variables: list[keras.Variable | tf.Variable]
    longest_run: int = 500

    def begin(self) -> None:
        """Traced before a run of steps."""
        return  # AutoGraph warns of a body that is only a docstring.

    @abc.abstractmethod
    def step(self, loss_of: Callable[[], tf.Tensor], number: tf.Tensor) -> tf.Tensor:
        """Traces step `number` of the run, down the gradient of `loss_of()`. Returns the loss."""

    def end(self, steps: tf.Tensor) -> None:
        """Traced after a run of steps. Leaves the weights fit to be read."""
        return

    @contextlib.contextmanager
    def averaged(self) -> Iterator[None]:
        """Within it, the model has the weights to evaluate and keep."""
        yield


class DenseUpdate(Update):
    """A stock Keras optimiser. With `use_ema`, the average of the weights is what is kept."""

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

    @contextlib.contextmanager
    def averaged(self) -> Iterator[None]:
        if not self._optimizer.use_ema:
            yield
            return
        latest = [weight.numpy() for weight in self._weights]
        self._optimizer.finalize_variable_values(self._weights)
        try:
            yield
        finally:
            for weight, value in zip(self._weights, latest, strict=True):
                weight.assign(value)
