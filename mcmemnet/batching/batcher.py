"""Raw strings to a batch. Training, prediction and the SavedModel all make it here."""

from collections.abc import Sequence

import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.batching.names import with_real_names
from mcmemnet.batching.segmenter import Segmenter
from mcmemnet.core.question import Question
from mcmemnet.text import tokenizer, word_forms
from mcmemnet.text.vocabulary import FIRST_WORD, OTHER_ENTITY, UNKNOWN, Vocabulary


class Batcher(tf.Module):
    """Segments text, then looks its words up in a vocabulary, with core TensorFlow ops only."""

    def __init__(self, vocabulary: Vocabulary, segmenter: Segmenter) -> None:
        super().__init__()
        self._segmenter = segmenter
        ids = tf.concat([[UNKNOWN], tf.range(FIRST_WORD, len(vocabulary))], 0)
        self._ids = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(["", *vocabulary.words], ids), UNKNOWN
        )
        self._rarity = tf.constant(vocabulary.rarity())

    def __call__(self, passage: tf.Tensor, question: tf.Tensor, candidates: tf.Tensor) -> Batch:
        """Encodes `passage [B]`, `question [B]` and `candidates [B, C]`, padded with "".

        Outside a graph it runs op by op, which is sooner done for one batch. For many, `encode`.
        """
        segment = self._segmenter.segment if tf.executing_eagerly() else self._segmenter.traced
        batch, words = segment(*map(tf.convert_to_tensor, (passage, question, candidates)))
        return look_up(batch, self.describe(words))

    def encode(self, questions: Sequence[Question]) -> Batch:
        """Encodes questions that have candidates. The batch's text has their real names."""
        batch, words = self._segmenter(questions)
        return look_up(with_real_names(batch, questions), self.describe(words))

    def describe(self, words: tf.Tensor) -> dict[str, tf.Tensor]:
        """Returns the id, stem, shape and rarity of each reserved type and then of each word."""
        reserved = tf.range(FIRST_WORD)
        marker = tf.strings.regex_full_match(words, tokenizer.MARKER)
        ids = tf.concat([reserved, tf.where(marker, OTHER_ENTITY, self._ids.lookup(words))], 0)
        return {
            "id": ids,
            "stem": tf.concat([-reserved, word_forms.stems(words)], 0),
            "shape": tf.concat([0 * reserved, word_forms.shapes(words)], 0),
            "rarity": tf.gather(self._rarity, ids),
        }


def look_up(batch: Batch, tables: dict[str, tf.Tensor]) -> Batch:
    """Replaces each `{axis}_type` of a segmented batch with what `describe` says of it."""
    found = dict(batch)
    for axis in [name.removesuffix("_type") for name in batch if name.endswith("_type")]:
        types = found.pop(f"{axis}_type")
        found |= {f"{axis}_{name}": tf.gather(table, types) for name, table in tables.items()}
    return found
