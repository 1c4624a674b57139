"""The tokeniser of BERT and DistilBERT."""

import functools
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.encoders import vocabularies
from mcmemnet.encoders.vocabularies import WORD_SPECIAL
from mcmemnet.layers.pretrained import characters
from mcmemnet.layers.pretrained.characters import Characters, before
from mcmemnet.layers.pretrained.pieces import Pieces, Special, Split, split_words


@keras.saving.register_keras_serializable("mcmemnet")
class WordPieces(Pieces):
    """Splits text at spaces and punctuation, and each word into its longest known pieces.

    The pieces are held as 63-bit hashes.

    Args:
        vocabulary_size: The number of pieces.
        lower_case: Whether to drop case, as uncased models expect.
        strip_accents: Whether to drop accents. By default they go when case does.
        split_chinese: Whether each Chinese character is a word.
    """

    added, second_segment = 3, 1

    def __init__(
        self,
        vocabulary_size: int,
        lower_case: bool = True,
        strip_accents: bool | None = None,
        split_chinese: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.lower_case = vocabulary_size, lower_case
        self.strip_accents = lower_case if strip_accents is None else strip_accents
        self.split_chinese = split_chinese
        self.hashes = self.add_weight((vocabulary_size,), "zeros", "int64", trainable=False)
        self.ids = self.add_weight((vocabulary_size,), "zeros", "int32", trainable=False)
        self.built = True

    def adapt(self, pieces: Sequence[str]) -> None:
        """Takes the lines of `vocab.txt`."""
        hashes = _hash(tf.constant([*pieces, *[""] * (self.vocabulary_size - len(pieces))])).numpy()
        order = np.argsort(hashes, kind="stable")
        self.hashes.assign(hashes[order])
        self.ids.assign(order)

    def special(self) -> Special:
        return Special(*tf.unstack(self.look_up(tf.constant(WORD_SPECIAL)), len(WORD_SPECIAL)))

    def look_up(self, pieces: tf.Tensor) -> tf.Tensor:
        """Returns the id of each of `pieces [K]`, or -1."""
        wanted, hashes = _hash(pieces), tf.convert_to_tensor(self.hashes.value)
        place = tf.maximum(ragged.search(hashes, wanted, "right") - 1, 0)
        return tf.where(tf.gather(hashes, place) == wanted, tf.gather(self.ids.value, place), -1)

    def split(self, texts: tf.Tensor) -> Split:
        text = self._normalised(characters.decode(texts))
        single = vocabularies.stands_alone(self.split_chinese)
        space, alone = characters.matches(text.point, vocabularies.SPACE, single)
        begins = alone | before(space | alone, True) | (text.row != before(text.row, -1))
        text, begins = text.take(ragged.where(~space)), tf.gather(begins, ragged.where(~space))
        words = characters.encode(text.point, ragged.where(begins))
        ids, length = split_words(words, self._longest_pieces)
        first, last = text.take(ragged.starts(length)), text.take(tf.cumsum(length) - 1)
        return Split(ids, first.row, first.start, last.end)

    def _normalised(self, text: Characters) -> Characters:
        """Drops control characters, case and accents. What is left keeps its first offsets."""
        [dropped] = characters.matches(text.point, vocabularies.DROPPED)
        text = text.take(ragged.where(~dropped))
        if not (self.lower_case or self.strip_accents):
            return text
        changed, spellings = _plain_spellings(self.lower_case, self.strip_accents)
        place = tf.minimum(ragged.search(tf.constant(changed), text.point), len(changed) - 1)
        same = tf.pad(text.point[:, None], [[0, 0], [0, spellings.shape[1] - 1]])
        changes = tf.gather(changed, place) == text.point
        spelt = tf.where(changes[:, None], tf.gather(spellings, place), same)
        kept = tf.where(spelt)
        return text.take(kept[:, 0])._replace(point=tf.gather_nd(spelt, kept))

    def _longest_pieces(self, words: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Returns the id, length in characters and word of each piece of `words [W]`."""
        size, total = tf.strings.length(words, unit="UTF8_CHAR"), tf.size(words)

        def take_a_piece(done: tf.Tensor, taken: tf.Tensor) -> list[tf.Tensor]:
            word, length = ragged.ranges(tf.ones_like(size), size - done)
            start = tf.gather(done, word)
            pieces = tf.strings.substr(tf.gather(words, word), start, length, "UTF8_CHAR")
            found = self.look_up(tf.where(start > 0, "##", "") + pieces)
            best = tf.math.unsorted_segment_max(tf.where(found >= 0, length, 0), word, total)
            # A word that can't go on is ended by an id of -1.
            step = tf.where(best > 0, best, size - done)
            chosen = ragged.where(length == tf.gather(step, word))
            new = tf.gather(tf.stack([found, length, word], 1), chosen)
            return [done + step, tf.concat([taken, new], 0)]

        too_long = size > vocabularies.LONGEST_WORD
        unknown = tf.stack([-tf.ones_like(size), size, tf.range(total)], 1)
        _, taken = tf.while_loop(
            lambda done, _: tf.reduce_any(done < size),
            take_a_piece,
            [tf.where(too_long, size, 0), tf.gather(unknown, ragged.where(too_long))],
            shape_invariants=[tf.TensorShape([None]), tf.TensorShape([None, 3])],
        )
        ids, _, word = tf.unstack(taken, 3, 1)
        kept = ragged.where((ids < 0) | ~tf.gather(ragged.any_of(ids < 0, word, total), word))
        kept = tf.gather(kept, tf.argsort(ragged.pair_key(tf.gather(word, kept), kept)))
        ids, length, word = tf.unstack(tf.gather(taken, kept), 3, 1)
        length = tf.where(ids < 0, tf.gather(size, word), length)
        return tf.where(ids < 0, self.special().unknown, ids), length, word


def _hash(pieces: tf.Tensor) -> tf.Tensor:
    return tf.strings.to_hash_bucket_fast(pieces, 2**63 - 1)


@functools.cache
def _plain_spellings(lower_case: bool, strip_accents: bool) -> tuple[np.ndarray, np.ndarray]:
    """Returns the code points that normalising changes, and what each becomes, padded with 0."""
    changes = {}
    for point in (*range(0x20000), *range(0x2F800, 0x2FA20), *range(0xE0100, 0xE01F0)):
        plain = vocabularies.plain_spelling(chr(point), lower_case, strip_accents)
        if plain != chr(point):
            changes[point] = list(map(ord, plain))
    width = max(map(len, changes.values()))
    padded = [spelling + [0] * (width - len(spelling)) for spelling in changes.values()]
    return np.array(list(changes), np.int32), np.array(padded, np.int32)
