"""One hop of attention over the memories."""

import keras
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.layers.window_embedding import Windows


@keras.saving.register_keras_serializable("mcmemnet")
class MemoryAttention(keras.layers.Layer):
    """Equation 1: α = softmax(mᵢ · q), and r_o = Σ αᵢ rᵢ.

    Call arguments:
        query: q, `[B, p]`.
        keys: mᵢ, M windows embedded by A.
        values: rᵢ, the same windows embedded by B.
        row: `[M]`, each memory's question.

    Returns:
        The logits of α, `[M]`, and r_o, `[B, p]`.
    """

    def call(
        self, query: tf.Tensor, keys: Windows, values: Windows, row: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        questions = tf.shape(query)[0]
        logits = keys.dot(query, row)
        attention = ragged.softmax(logits, row, questions)
        return logits, values.weighted_sum(attention, row, questions)
