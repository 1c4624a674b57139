"""A small reader for multiple choice."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.models.base import MemoryModel, Scores, memory_candidates, scores
from mcmemnet.models.choice.features import choice_features
from mcmemnet.models.choice.reading import feature_names
from mcmemnet.text.vocabulary import FIRST_WORD

_DROPOUT = 0.3
_OVERLAP = 2.0
"""The first weight of a sentence's coverage of the question, and of the candidate."""


@keras.saving.register_keras_serializable("mcmemnet")
class ChoiceReader(MemoryModel):
    """Scores pairs of a sentence and a candidate by how they and the question match.

    A candidate gets the summed attention of its memories, or the inverse of that if the question
    asks what the passage doesn't say. No trained weight belongs to a word.

    Args:
        vocabulary_size: Rows of the table of word vectors.
        embedding_size: Width of the hidden layer that embeds a memory's features.
        vector_size: Width of the fixed vectors that `set_word_vectors` takes; 0 for none.
    """

    task = "choice"
    needs_text = True

    def __init__(
        self, vocabulary_size: int, embedding_size: int = 32, vector_size: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.embedding_size = vocabulary_size, embedding_size
        self.vector_size = vector_size
        if vector_size:
            shape = (vocabulary_size, vector_size)
            self.vectors = self.add_weight(shape, "zeros", trainable=False, name="vectors")
        names = feature_names(vector_size > 0)
        size = len(names)
        self.hidden = keras.layers.Dense(embedding_size, "relu")
        self.hidden.build((None, size))
        self.dropout = keras.layers.Dropout(_DROPOUT)
        self.direct = self.add_weight((size,), "zeros", name="direct")
        # From zero it could as well learn to attend to the sentences that match least.
        self.direct.assign([_OVERLAP * name.endswith("_in_one") for name in names])
        self.indirect = self.add_weight((embedding_size,), "zeros", name="indirect")
        self.built = True

    def set_word_vectors(self, rows: np.ndarray) -> None:
        """Takes a row for each word of the vocabulary, zero for one without a vector."""
        unit = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
        self.vectors.assign(np.pad(unit, [(FIRST_WORD, 0), (0, 0)]))

    def features(self, batch: Batch) -> Batch:
        vectors = tf.convert_to_tensor(self.vectors) if self.vector_size else None
        return choice_features(batch, vectors)

    def score(self, features: Batch, training: bool = False) -> Scores:
        values, row = features["memory_features"], features["candidate_row"]
        hidden = self.dropout(self.hidden(values), training=training)
        logits = tf.reduce_sum(values * self.direct, 1) + tf.reduce_sum(hidden * self.indirect, 1)
        support = ragged.logsumexp(logits, memory_candidates(features), tf.size(row))
        return scores(features, logits, support * tf.gather(features["sign"], row))

    def get_config(self) -> dict[str, Any]:
        names = ("vocabulary_size", "embedding_size", "vector_size")
        return super().get_config() | {name: getattr(self, name) for name in names}
