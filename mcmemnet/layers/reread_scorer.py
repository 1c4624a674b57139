"""Turns the pretrained encoder's states into a correction for each mention."""

from typing import Any

import keras
import tensorflow as tf

from mcmemnet import ragged

_GAIN = 10.0
"""Under Adam, these new weights then learn ten times as fast as the pretrained ones."""
_FIRST_HOP_DISCOUNT = 0.3


@keras.saving.register_keras_serializable("mcmemnet")
class MentionScorer(keras.layers.Layer):
    """Scores a mention by its first and last pieces, and by the first times the blank.

    A mention that wasn't read takes the best score of its candidate, if one was read. All starts
    at zero, so training starts from the first hop's answers and can't lose a candidate.

    Call arguments:
        states: `[M', 3, H]`: the first piece, last piece and blank of each mention that was read.
        read: `[M']`, which memories those are.
        candidate: `[M]`, each memory's candidate among all K of the batch.
        prior: `[K]`, the log of each candidate's probability in the first hop.

    Returns:
        `[M]`, to add to the first hop's log attention.
    """

    def build(self, states_shape: Any) -> None:
        self.kernel = self.add_weight((3, states_shape[-1]), "zeros", name="kernel")
        self.terms = self.add_weight((3,), "zeros", name="terms")

    def call(
        self, states: tf.Tensor, read: tf.Tensor, candidate: tf.Tensor, prior: tf.Tensor
    ) -> tf.Tensor:
        first, last, blank = tf.unstack(states, 3, 1)
        described = tf.stack([first, last, first * blank], 1)
        score = _GAIN * tf.reduce_sum(described * self.kernel, [1, 2])
        trust, unread_mention, unread_candidate = tf.unstack(_GAIN * self.terms, 3)
        owner, candidates = tf.gather(candidate, read), tf.size(prior)
        best = tf.math.unsorted_segment_max(score, owner, candidates) + unread_mention
        best = tf.where(ragged.counts(owner, candidates) > 0, best, unread_candidate)
        score = tf.tensor_scatter_nd_update(tf.gather(best, candidate), read[:, None], score)
        return score + (trust - _FIRST_HOP_DISCOUNT) * tf.gather(prior, candidate)
