"""The part of the encoder that training changes, and the gate that decides who reads."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged

Top = Sequence[keras.Layer]
"""Some blocks, and then the answer head."""

LENGTH_POWER = 0.15
"""What a new run gives its `Familiarity`."""
_REMEMBERED = 1024
_DIRECTIONS = 16
_TURNED_AWAY = 0.02
_FEWEST_TO_MEASURE = 30


def pointed(
    top: Top,
    states: tf.Tensor,
    row: tf.Tensor,
    training: bool = False,
) -> tf.Tensor:
    """Returns start and end logits `[N, 2]` of `states [N, H]`, an excerpt for each `row [N]`."""
    real = tf.sequence_mask(tf.unique_with_counts(row).count)
    *blocks, head = top
    for block in blocks:
        states, _ = block(states, real, training=training)
    return head(tf.cast(states, tf.float32))


@keras.saving.register_keras_serializable("mcmemnet")
class Familiarity(keras.layers.Layer):
    """Tells whether an excerpt and its question are like those that a reader was trained on.

    A few hundred labels teach one domain's habits, such as long answers, which do harm elsewhere.
    An excerpt goes by the mean of its frozen states. It is familiar if that lies near enough to
    the plane in which those of the training questions mostly vary, which lets fewer strangers in
    than nearness to any one of them does. Until `adapt` is called, all are.

    Args:
        length_power: The mean of a short excerpt strays further, so its distance is scaled by its
            number of pieces, raised to this.

    Call arguments:
        states: `[N, H]`, with the question of each in `row [N]`, among `rows`.

    Returns:
        `[rows]` booleans.
    """

    def __init__(self, width: int, length_power: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.length_power = length_power
        self.examples = self.add_weight((_REMEMBERED, width), "zeros", trainable=False)
        self.least = self.add_weight((), keras.initializers.Constant(-10), trainable=False)
        self.centre = self.add_weight((width,), "zeros", trainable=False)
        shape = (min(_DIRECTIONS, width // 3), width)
        self.directions = self.add_weight(shape, "zeros", trainable=False)
        self.built = True

    def call(self, states: tf.Tensor, row: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
        gists = tf.math.unsorted_segment_mean(states, row, rows)
        return self._nearness(gists, ragged.counts(row, rows)) >= self.least

    def _nearness(self, gists: tf.Tensor, pieces: tf.Tensor) -> tf.Tensor:
        """Returns 1 less the scaled distance from the plane."""
        offsets = tf.math.l2_normalize(gists, 1) - self.centre
        within = tf.matmul(offsets, self.directions, transpose_b=True) @ self.directions
        scale = tf.cast(pieces, tf.float32) ** self.length_power
        return 1 - scale * tf.norm(offsets - within, axis=1)

    def adapt(self, training: np.ndarray, validation: np.ndarray, pieces: np.ndarray) -> None:
        """Takes mean states `[N, H]`, and draws the line so that 2% of `validation` fall outside.

        `pieces` are the lengths of those. It goes on knowing what it knew, as far as there is room.
        With too few validation questions, the line stays where it was.
        """
        training = training / np.linalg.norm(training, axis=1, keepdims=True)
        known = self.examples.numpy()
        examples = np.concatenate([training, known[known.any(1)]])
        examples = examples[np.linspace(0, len(examples) - 1, _REMEMBERED).round().astype(int)]
        self.examples.assign(examples)
        self.centre.assign(examples.mean(0))
        _, spreads, directions = np.linalg.svd(examples - examples.mean(0), full_matrices=False)
        real = spreads[:, None] > 1e-3  # A few examples span only a few directions.
        self.directions.assign((directions * real)[: self.directions.shape[0]])
        if len(validation) >= _FEWEST_TO_MEASURE:
            nearest = np.sort(self._nearness(tf.constant(validation, tf.float32), pieces))
            below = int(_TURNED_AWAY * len(nearest))
            # Halfway between two questions, so that rounding moves neither across it.
            self.least.assign(np.append(nearest[0] - 1e-3, nearest)[below : below + 2].mean())


def routed(
    share: tf.Tensor, own: Top, pretrained: Top, states: tf.Tensor, row: tf.Tensor
) -> tf.Tensor:
    """As `pointed`, but a mean of two tops, in which the `pretrained` has each row's `share [B]`.

    A top isn't run on the rows in which it has no share.
    """
    logits, share = tf.zeros([tf.size(row), 2]), tf.gather(share, row)
    for parts, weight in ((own, 1 - share), (pretrained, share)):
        logits += weight[:, None] * _pointed_at(parts, ragged.where(weight > 0), states, row)
    return logits


def _pointed_at(parts: Top, pieces: tf.Tensor, states: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
    def read() -> tf.Tensor:
        logits = pointed(parts, tf.gather(states, pieces), tf.gather(row, pieces))
        return tf.scatter_nd(pieces[:, None], logits, [tf.size(row), 2])

    return tf.cond(tf.size(pieces) > 0, read, lambda: tf.zeros([tf.size(row), 2]))
