"""A small reader for multiple choice."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.encoding.batch import Batch
from mcmemnet.models.base import MemoryModel, Scores, memory_candidates, scores


@keras.saving.register_keras_serializable("mcmemnet")
class ChoiceReader(MemoryModel):
    """Scores each pair of a sentence and a candidate by the words that they share."""

    task = "choice"

    def __init__(
        self, vocabulary_size: int, embedding_size: int = 8, vector_size: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.embedding_size = vocabulary_size, embedding_size
        self.vector_size = vector_size
        self.weigh = self.add_weight(shape=(3,), initializer="ones", name="weigh")
        self.built = True

    def set_word_vectors(self, rows: np.ndarray) -> None:
        """Not used yet."""

    def features(self, batch: Batch) -> Batch:
        rows = tf.size(batch["token_count"])
        keys, sentence = tf.unique(ragged.pair_key(batch["token_row"], batch["token_sentence"]))
        length = ragged.counts(sentence, tf.size(keys))
        sentence_row = tf.cast(keys // 2**32, tf.int32)
        sentences = ragged.counts(sentence_row, rows)
        owner, read = ragged.ranges(
            tf.gather(ragged.starts(sentences), batch["candidate_row"]),
            tf.gather(sentences, batch["candidate_row"]),
        )
        row = tf.gather(batch["candidate_row"], owner)
        first = ragged.starts(batch["candidate_count"])
        held = tf.sort(ragged.pair_key(sentence, batch["token_stem"]))

        def coverage(axis: str, count: tf.Tensor, group: tf.Tensor) -> tf.Tensor:
            memory, word = ragged.ranges(
                tf.gather(ragged.starts(count), group), tf.gather(count, group)
            )
            key = ragged.pair_key(tf.gather(read, memory), tf.gather(batch[f"{axis}_stem"], word))
            found = tf.cast(ragged.search(held, key, "right") > ragged.search(held, key), "float32")
            weight = tf.gather(batch[f"{axis}_rarity"], word) ** 2
            return tf.math.divide_no_nan(
                *(
                    tf.math.unsorted_segment_sum(x, memory, tf.size(row))
                    for x in (found * weight, weight)
                )
            )

        option = batch["option_candidate"] + tf.gather(first, batch["option_row"])
        asked = coverage("query", batch["query_count"], row)
        offered = coverage("option", ragged.counts(option, tf.size(batch["candidate_row"])), owner)
        return {
            "candidate_row": batch["candidate_row"],
            "candidate_count": batch["candidate_count"],
            "memory_row": row,
            "memory_count": ragged.counts(row, rows),
            "memory_candidate": owner - tf.gather(first, row),
            "memory_token": tf.gather(ragged.starts(length), read)
            - tf.gather(ragged.starts(batch["token_count"]), row),
            "memory_length": tf.gather(length, read),
            "memory_features": tf.stack([asked, offered, asked * offered], 1),
        }

    def score(self, features: Batch, training: bool = False) -> Scores:
        logits = 4 * tf.reduce_sum(features["memory_features"] * self.weigh, 1)
        candidates = tf.size(features["candidate_row"])
        pooled = ragged.logsumexp(logits, memory_candidates(features), candidates)
        return scores(features, logits, pooled)

    def get_config(self) -> dict[str, Any]:
        names = ("vocabulary_size", "embedding_size", "vector_size")
        return super().get_config() | {name: getattr(self, name) for name in names}
