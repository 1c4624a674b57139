"""The match reader's trained layers: one embeds a mention's matches, and one rescores it."""

from typing import Any

import keras
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.models.match import match_links

_DIGITS = match_links.digit_table()
_CODE_PACE = 0.2
"""Scales each code's own embedding. It then learns more slowly than the weights that similar codes
share, and overfits less on few questions."""


@keras.saving.register_keras_serializable("mcmemnet")
class Alignment(keras.layers.Layer):
    """Embeds each match near a mention by its relative position, and sums them for the mention.

    A *link* joins a mention to a nearby passage word that matches a question word. Its embedding
    is multiplied by that question word's learnt importance.

    Args:
        width: H.

    Call arguments:
        codes: `[L, 3]`, from `match_links.links`.
        importance: `[L, H]`, of each link's question word.
        memory: `[L]`, each link's memory.
        memories: M.

    Returns:
        `[M, H]`.
    """

    def __init__(self, width: int = 32, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = width

    def build(self, codes_shape: Any = None) -> None:
        codes, digits = _DIGITS.shape
        start = keras.initializers.RandomNormal(stddev=0.05)
        self.by_code = self.add_weight((codes, self.width), start, name="by_code")
        self.by_digit = self.add_weight((digits, self.width), start, name="by_digit")
        self.shared = self.add_weight((self.width,), start, name="shared")

    def call(
        self, codes: tf.Tensor, importance: tf.Tensor, memory: tf.Tensor, memories: tf.Tensor
    ) -> tf.Tensor:
        table = tf.matmul(_DIGITS, self.by_digit) + _CODE_PACE * self.by_code + self.shared
        flat = tf.cast(tf.reshape(codes, [-1]), tf.int32)
        links = tf.sparse.segment_sum(table, flat, tf.range(tf.size(flat)) // codes.shape[1])
        return tf.math.unsorted_segment_sum(links * importance, memory, memories)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"width": self.width}


@keras.saving.register_keras_serializable("mcmemnet")
class SecondHop(keras.layers.Layer):
    """Rescores each memory, given all the memories of its candidate and of its rivals.

    The words around all of a candidate's mentions tell what kind of thing it is, and the words
    around the blank tell what kind is wanted.

    Args:
        dropout: Of what is pooled for a candidate.

    Call arguments:
        states: `[M, D]`.
        logits: `[M]`, of the first hop.
        context: `[M, C]`, the words around each mention.
        wanted: `[B, C]`, the words around the blank.
        candidate: `[M]`, each memory's candidate among all K of the batch.
        row: `[K]`, each candidate's question.

    Returns:
        `[M]`, to add to the logits.
    """

    def __init__(self, dropout: float = 0.1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout = dropout

    def build(self, states_shape: Any) -> None:
        width, dense = states_shape[-1], keras.layers.Dense
        self.drop, self.pooled = keras.layers.Dropout(self.dropout), dense(width, "relu")
        self.own, self.kin = dense(width, use_bias=False), dense(width, use_bias=False)
        self.rivals = dense(width)
        self.logit = dense(1, use_bias=False)

    def call(
        self,
        states: tf.Tensor,
        logits: tf.Tensor,
        context: tf.Tensor,
        wanted: tf.Tensor,
        candidate: tf.Tensor,
        row: tf.Tensor,
        training: bool = False,
    ) -> tf.Tensor:
        total, candidates, rows = tf.math.unsorted_segment_sum, tf.size(row), tf.shape(wanted)[0]
        count = tf.cast(ragged.counts(candidate, candidates), tf.float32)[:, None]
        summed = ragged.logsumexp(logits, candidate, candidates)
        within = tf.exp(logits - tf.gather(summed, candidate))[:, None]
        usage = total(context, candidate, candidates) / (count + 0.5)
        parts = [
            total(states * within, candidate, candidates),
            total(states, candidate, candidates) / count,
            usage,
            usage * tf.gather(wanted, row),
        ]
        pooled = self.pooled(self.drop(tf.concat(parts, 1), training=training))
        rivals = total(pooled * ragged.softmax(summed, row, rows)[:, None], row, rows)
        others = self.kin(pooled) + tf.gather(self.rivals(rivals), row)
        return self.logit(tf.nn.relu(self.own(states) + tf.gather(others, candidate)))[:, 0]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"dropout": self.dropout}
