"""Steps in which the replicas of a team share each batch, and add up their gradients."""

import math

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.batching.store import Store
from mcmemnet.models.base import features_and_score
from mcmemnet.models.updates import DenseUpdate
from mcmemnet.tasks.graph import Objective
from mcmemnet.training.distributed.team import Message, Team
from mcmemnet.training.steps import Chunk, Losses

Shares = tuple[np.ndarray, np.ndarray, list[Chunk]]
"""The rows and weights of whole batches, and the part of them for each of a worker's replicas."""


class SharedSteps:
    """Takes the steps that `Steps` would, up to rounding and dropout.

    A worker holds the weights once, as ordinary variables, and applies the summed gradient to them.
    So the model needs no strategy scope, and clipping sees the gradient of the whole batch.
    """

    def __init__(
        self,
        model: keras.Model,
        objective: Objective,
        update: DenseUpdate,
        store: Store,
        batch_size: int,
        team: Team,
    ) -> None:
        self._team, self._update, self._batch_size = team, update, batch_size
        self._share = math.ceil(batch_size / team.replicas)
        self._losses = Losses(features_and_score(model)[1], objective, store, self._share)
        self._shapes = [(), *(tuple(weight.shape) for weight in model.trainable_variables)]
        frozen = set(map(id, model.non_trainable_weights))
        changing = [variable for variable in model.variables if id(variable) not in frozen]
        self._variables = [*changing, *update.variables]
        specs = [self._losses.spec] * len(team.own_replicas)
        self._run = tf.function(self._trace).get_concrete_function(specs)

    def chunk(self, rows: np.ndarray, weights: np.ndarray) -> Shares:
        """Deals each batch out. A replica that is short gets a question of weight 0."""
        step, seat = np.divmod(np.arange(len(rows)), self._batch_size)
        places = np.full((step[-1] + 1, self._share * self._team.replicas), -1)
        places[step, seat] = np.arange(len(rows))
        dealt = places.reshape(-1, self._team.replicas).T[self._team.own_replicas]
        chunks = [self._losses.chunk(rows[own], weights[own] * (own >= 0)) for own in dealt]
        return rows, weights, chunks

    def run(self, shares: Shares) -> float:
        """The chief's side. Takes a step on each batch, and returns the summed loss."""
        rows, weights, chunks = shares
        self._team.exchange(rows, weights, *(variable.numpy() for variable in self._variables))
        return float(self._run(chunks))

    def follow(self, order: Message) -> None:
        """Another worker's side of `run`."""
        rows, weights, *values = order.arrays
        for variable, value in zip(self._variables, values, strict=True):
            variable.assign(value)
        self._run(self.chunk(rows, weights)[2])

    def _trace(self, chunks: list[Chunk]) -> tf.Tensor:
        strategy, first = self._team.strategy, self._team.own_replicas[0]
        dealt = strategy.experimental_distribute_values_from_function(
            lambda context: chunks[context.replica_id_in_sync_group - first]
        )
        sizes = [math.prod(shape) for shape in self._shapes]

        def loss_and_gradients(chunk: Chunk, number: tf.Tensor) -> tf.Tensor:
            """In one vector, so that a step costs one round of messages."""
            loss, gradients = self._update.gradients(lambda: self._losses.of_batch(chunk, number))
            return tf.concat([tf.reshape(part, [-1]) for part in (loss, *gradients)], 0)

        def step(number: tf.Tensor) -> tf.Tensor:
            each = strategy.run(loss_and_gradients, (dealt, number))
            parts = tf.split(strategy.reduce("SUM", each, axis=None), sizes)
            loss, *gradients = map(tf.reshape, parts, self._shapes)
            self._update.apply(gradients)
            return loss

        return chunks[0].total(step)
