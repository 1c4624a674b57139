"""The traced part of training: some hundreds of steps in one `tf.function` call."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from mcmemnet.encoding.batch import Batch, axis_of
from mcmemnet.encoding.store import Store
from mcmemnet.models.base import Scores
from mcmemnet.training.objectives import Objective
from mcmemnet.training.updates import Update

_QUESTIONS = "questions"


class Chunk(NamedTuple):
    """S batches end to end, and for each axis the `[S + 1]` bounds between them."""

    batches: Batch
    bounds: dict[str, tf.Tensor]


class Steps:
    """Trains on rows of a store of features, which also holds each question's `answer`."""

    def __init__(
        self,
        score: Callable[..., Scores],
        objective: Objective,
        update: Update,
        store: Store,
        batch_size: int,
    ) -> None:
        self._score, self._objective, self._update = score, objective, update
        self._store, self._batch_size = store, batch_size
        specs = store.specs | {"weight": tf.TensorSpec([None], tf.float32)}
        self._axis = {name: axis_of(name, specs) or _QUESTIONS for name in specs}
        bounds = {axis: tf.TensorSpec([None], tf.int32) for axis in self._axis.values()}
        self._run = tf.function(self._trace).get_concrete_function(Chunk(specs, bounds))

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
            {name: tf.constant(values) for name, values in arrays.items()},
            {axis: tf.constant(values, tf.int32) for axis, values in bounds.items()},
        )

    def run(self, chunk: Chunk) -> float:
        """Takes a step on each batch, and returns the summed loss."""
        return float(self._run(chunk))

    def _trace(self, chunk: Chunk) -> tf.Tensor:
        def step(number: tf.Tensor, total: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            cut = {axis: slice(at[number], at[number + 1]) for axis, at in chunk.bounds.items()}
            batch = {name: values[cut[self._axis[name]]] for name, values in chunk.batches.items()}
            answer, weight = batch.pop("answer"), batch.pop("weight")

            def loss() -> tf.Tensor:
                losses = self._objective(self._score(batch, training=True), answer)
                return tf.reduce_sum(weight * losses)

            return number + 1, total + self._update.step(loss, number)

        steps = tf.size(chunk.bounds[_QUESTIONS]) - 1
        self._update.begin()
        _, total = tf.while_loop(
            lambda number, _: number < steps, step, (0, 0.0), parallel_iterations=1
        )
        self._update.end(steps)
        return total
