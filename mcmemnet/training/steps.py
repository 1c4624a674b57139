"""The traced part of training: some hundreds of steps in one `tf.function` call."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from mcmemnet.batching.batch import Batch, axis_of
from mcmemnet.batching.store import Store
from mcmemnet.models.updates import Update
from mcmemnet.tasks.graph import Objective, Scores

_QUESTIONS = "questions"


class Chunk(NamedTuple):
    """S batches end to end, and for each axis the `[S + 1]` bounds between them."""

    batches: Batch
    bounds: dict[str, tf.Tensor]

    @property
    def steps(self) -> tf.Tensor:
        return tf.size(self.bounds[_QUESTIONS]) - 1

    def total(self, step: Callable[[tf.Tensor], tf.Tensor]) -> tf.Tensor:
        """Traces a loop that calls `step` with each batch's number, and sums what it returns."""
        steps = self.steps
        return tf.while_loop(
            lambda number, _: number < steps,
            lambda number, total: (number + 1, total + step(number)),
            (0, 0.0),
            parallel_iterations=1,
        )[1]


class Losses:
    """The loss on rows of a store of features, which also holds each question's `answer`.

    Attributes:
        spec: The signature of a chunk.
    """

    def __init__(
        self, score: Callable[..., Scores], objective: Objective, store: Store, batch_size: int
    ) -> None:
        self._score, self._objective = score, objective
        self._store, self._batch_size = store, batch_size
        specs = store.specs | {"weight": tf.TensorSpec([None], tf.float32)}
        self._axis = {name: axis_of(name, specs) or _QUESTIONS for name in specs}
        bounds = {axis: tf.TensorSpec([None], tf.int32) for axis in self._axis.values()}
        self.spec = Chunk(specs, bounds)

    def chunk(self, rows: np.ndarray, weights: np.ndarray) -> Chunk:
        """Gathers those rows, in that order, with their weights in the loss."""
        arrays = self._store.read(rows, np.arange(len(rows)) % self._batch_size)
        arrays["weight"] = weights.astype(np.float32)
        cuts = np.append(np.arange(0, len(rows), self._batch_size), len(rows))
        bounds = {_QUESTIONS: cuts} | {
            axis: np.append(0, np.cumsum(arrays[f"{axis}_count"]))[cuts]
            for axis in set(self._axis.values()) - {_QUESTIONS}
        }
        return Chunk(
            {
                name: tf.constant(arrays[name], spec.dtype)
                for name, spec in self.spec.batches.items()
            },
            {axis: tf.constant(values, tf.int32) for axis, values in bounds.items()},
        )

    def of_batch(self, chunk: Chunk, number: tf.Tensor) -> tf.Tensor:
        """Returns the weighted sum of the losses in one batch of the chunk."""
        cut = {axis: slice(at[number], at[number + 1]) for axis, at in chunk.bounds.items()}
        batch = {name: values[cut[self._axis[name]]] for name, values in chunk.batches.items()}
        answer, weight = batch.pop("answer"), batch.pop("weight")
        scores = self._score(batch, training=True)
        losses = self._objective(scores, answer) + scores.get("extra_loss", 0.0)
        return tf.reduce_sum(weight * losses)


class Steps:
    """Trains on one device. `chunk` is that of `Losses`."""

    def __init__(
        self,
        score: Callable[..., Scores],
        objective: Objective,
        update: Update,
        store: Store,
        batch_size: int,
    ) -> None:
        self._losses, self._update = Losses(score, objective, store, batch_size), update
        self.chunk = self._losses.chunk
        with tf.experimental.function_executor_type(update.executor):
            self._run = tf.function(self._trace).get_concrete_function(self._losses.spec)
            # TensorFlow finishes a graph in its first call, which isn't time spent on questions.
            self._run(self.chunk(np.zeros(0, int), np.zeros(0)))

    def run(self, chunk: Chunk) -> float:
        """Takes a step on each batch, and returns the summed loss."""
        with tf.experimental.function_executor_type(self._update.executor):
            return float(self._run(chunk))

    def _trace(self, chunk: Chunk) -> tf.Tensor:
        def step(number: tf.Tensor) -> tf.Tensor:
            return self._update.step(lambda: self._losses.of_batch(chunk, number), number)

        total = self._update.all_steps(chunk.batches, chunk.bounds[_QUESTIONS])
        if total is not None:
            return total
        self._update.begin()
        total = chunk.total(step)
        self._update.end(chunk.steps)
        return total
