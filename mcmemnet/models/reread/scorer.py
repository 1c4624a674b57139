"""Turns what the pretrained encoder saw into a correction for each mention."""

from typing import Any

import keras
import tensorflow as tf

from mcmemnet import ragged

_PACE, _STATE_PACE = 80.0, 5.0
"""Under Adam, the new weights learn this many times as fast as the pretrained ones."""
_FIRST_HOP_DISCOUNT = 0.3
_NO_ATTENTION = 3e-3


@keras.saving.register_keras_serializable("mcmemnet")
class MentionScorer(keras.layers.Layer):
    """Scores a mention by how much it and the blank attend to each other, and by their states.

    Some heads of a pretrained encoder already point from a blank to what fills it, and a few
    hundred questions are enough to find out which. A mention that wasn't read takes the best
    score of its candidate, if one was read. All starts at zero, so training starts from the first
    hop's answers and can't lose a candidate.

    Call arguments:
        states: `[R, 3, H]`: the first piece, last piece and blank of each mention that was read.
        attention: `[R, A]`, between it and the blank, in each head and direction.
        read: `[R]`, which memories those are.
        candidate: `[M]`, each memory's candidate among all K of the batch.
        row: `[K]`, each candidate's question.
        prior: `[K]`, the log of each candidate's probability in the first hop.

    Returns:
        `[M]`, to add to the first hop's log attention.
    """

    def build(self, states_shape: Any, attention_shape: Any) -> None:
        self.kernel = self.add_weight((3, states_shape[-1]), "zeros", name="kernel")
        self.heads = self.add_weight((attention_shape[-1],), "zeros", name="heads")
        self.terms = self.add_weight((3,), "zeros", name="terms")

    def call(
        self,
        states: tf.Tensor,
        attention: tf.Tensor,
        read: tf.Tensor,
        candidate: tf.Tensor,
        row: tf.Tensor,
        prior: tf.Tensor,
    ) -> tf.Tensor:
        first, last, blank = tf.unstack(states, 3, 1)
        described = tf.stack([first, last, first * blank], 1)
        score = _STATE_PACE * tf.reduce_sum(described * self.kernel, [1, 2])
        score += _PACE * tf.reduce_sum(tf.math.log(attention + _NO_ATTENTION) * self.heads, 1)
        # Only the differences within a question count, so the terms have a fixed origin.
        owner, candidates = tf.gather(candidate, read), tf.size(prior)
        questions, question = tf.unique(tf.gather(row, owner))
        mean = tf.math.unsorted_segment_mean(score, question, tf.size(questions))
        score -= tf.gather(mean, question)

        trust, unread_mention, unread_candidate = tf.unstack(_PACE * self.terms, 3)
        best = tf.math.unsorted_segment_max(score, owner, candidates) + unread_mention
        best = tf.where(ragged.counts(owner, candidates) > 0, best, unread_candidate)
        score = tf.tensor_scatter_nd_update(tf.gather(best, candidate), read[:, None], score)
        return score + (trust - _FIRST_HOP_DISCOUNT) * tf.gather(prior, candidate)
