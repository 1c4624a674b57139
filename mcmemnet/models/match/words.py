"""The match reader's word embeddings, and its table of similar words."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.models.match.match_pairs import is_mention
from mcmemnet.text import vocabulary

_BLANK, _MENTION, _NAMED_MENTION, _OTHER_ENTITY = range(1, 5)
_FIRST_SHAPE, _FIRST_COMMON = 8, 16
_NEIGHBOURS = 24
_LEAST_COSINE = 0.4
_BLOCK = 512
_WORD_PACE = 0.3
"""Scales the words' rows, so that Adam moves them more slowly and they overfit less."""


@keras.saving.register_keras_serializable("mcmemnet")
class KindEmbedding(keras.layers.Layer):
    """Embeds a token's kind: one of the commonest words, a word's shape, a mention or the blank.

    All mentions are alike, so nothing depends on how entities are numbered.

    Args:
        embedding_size: E.
        common: How many of the vocabulary's first words are kinds of their own.
        dropout: The share of those words that each training step does without.

    Call arguments:
        kinds: A list of what `kinds` returns. Each comes back with a last axis of E.
    """

    def __init__(
        self, embedding_size: int = 16, common: int = 1000, dropout: float = 0.2, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.embedding_size, self.common, self.dropout = embedding_size, common, dropout
        self._drop = keras.layers.Dropout(dropout, noise_shape=(common, 1))

    def build(self, input_shape: Any = None) -> None:
        shape = (_FIRST_COMMON + self.common, self.embedding_size)
        self.table = self.add_weight(shape, keras.initializers.RandomNormal(stddev=0.1))

    def kinds(self, batch: Batch, axis: str, named: tf.Tensor | bool) -> tf.Tensor:
        """Returns the kind of each item of the axis. A mention that is `named` has its own."""
        ids = batch[f"{axis}_id"]
        rank = ids - vocabulary.FIRST_WORD
        common = (rank >= 0) & (rank < self.common)
        kind = tf.where(common, _FIRST_COMMON + rank, _FIRST_SHAPE + batch[f"{axis}_shape"])
        kind = tf.where(is_mention(ids), tf.where(named, _NAMED_MENTION, _MENTION), kind)
        kind = tf.where(ids == vocabulary.OTHER_ENTITY, _OTHER_ENTITY, kind)
        return tf.where(ids == vocabulary.BLANK, _BLANK, kind)

    def call(self, kinds: list[tf.Tensor], training: bool = False) -> list[tf.Tensor]:
        reserved, words = tf.split(self.table, [_FIRST_COMMON, self.common])
        words = self._drop(words * _WORD_PACE, training=training)
        table = tf.concat([reserved, words], 0)
        return [tf.gather(table, tf.cast(each, tf.int32)) for each in kinds]

    def get_config(self) -> dict[str, Any]:
        names = ("embedding_size", "common", "dropout")
        return super().get_config() | {name: getattr(self, name) for name in names}


@keras.saving.register_keras_serializable("mcmemnet")
class SimilarWords(keras.layers.Layer):
    """Lists the words whose vectors lie nearest to a word's. The vectors themselves aren't kept.

    Args:
        vocabulary_size: The number of ids.

    Call arguments:
        ids: `[Q]`. Returns `[Q, N]` ids, padded with 0.
    """

    def __init__(self, vocabulary_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size = vocabulary_size

    def build(self, input_shape: Any = None) -> None:
        shape = (self.vocabulary_size, _NEIGHBOURS)
        self.table = self.add_weight(shape, "zeros", "int32", trainable=False)

    def adapt(self, vectors: np.ndarray) -> None:
        """Takes a vector for each word of the vocabulary; zeros for a word that has none."""
        known = np.flatnonzero(vectors.any(1))
        units = tf.math.l2_normalize(vectors[known].astype(np.float32), 1)
        table = np.zeros(self.table.shape, np.int32)
        ids = known + vocabulary.FIRST_WORD
        for first in range(0, len(known), _BLOCK):
            cosines = tf.matmul(units[first : first + _BLOCK], units, transpose_b=True)
            cosine, nearest = tf.math.top_k(cosines, min(_NEIGHBOURS, len(known)))
            similar = np.where(cosine >= _LEAST_COSINE, ids[nearest], 0)
            table[ids[first : first + _BLOCK], : similar.shape[1]] = similar
        self.table.assign(table)

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return tf.gather(self.table.value, ids)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"vocabulary_size": self.vocabulary_size}
