"""Two ways from what was read to a logit for each candidate."""

import keras
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.layers.window_embedding import Windows


@keras.saving.register_keras_serializable("mcmemnet")
class CandidateScorer(keras.layers.Layer):
    """Equation 2, before its softmax: (r_o + q)ᵀ U Φ(sᵢ).

    Call arguments:
        state: r_o + q, `[B, p]`.
        candidates: K candidates embedded by U.
        row: `[K]`, each candidate's question.

    Returns:
        `[K]` logits.
    """

    def call(self, state: tf.Tensor, candidates: Windows, row: tf.Tensor) -> tf.Tensor:
        return candidates.dot(state, row)


@keras.saving.register_keras_serializable("mcmemnet")
class SummedAttention(keras.layers.Layer):
    """Gives a candidate the sum of its memories' attention, as Hill et al. 2016 do.

    Call arguments:
        memory_logits: `[M]`.
        candidate: `[M]`, each memory's candidate among all K of the batch.
        candidates: K.

    Returns:
        `[K]` logits, whose softmax within a question is that sum.
    """

    def call(
        self, memory_logits: tf.Tensor, candidate: tf.Tensor, candidates: tf.Tensor
    ) -> tf.Tensor:
        return ragged.logsumexp(memory_logits, candidate, candidates)
