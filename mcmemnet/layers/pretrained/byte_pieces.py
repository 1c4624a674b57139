"""The tokeniser of RoBERTa: byte-level byte-pair encoding."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.encoders.vocabularies import BYTE_SPECIAL, SPACE, byte_letters
from mcmemnet.layers.pretrained import characters
from mcmemnet.layers.pretrained.characters import Characters, after, before
from mcmemnet.layers.pretrained.pieces import Pieces, Special, Split, split_words

LONGEST_WORD = 256
"""A longer word is merged in parts of this many characters, so that time stays linear."""
_CONTRACTIONS = ("'s", "'t", "'re", "'ve", "'m", "'ll", "'d")
_NEVER = np.iinfo(np.int32).max


@keras.saving.register_keras_serializable("mcmemnet")
class BytePieces(Pieces):
    """Splits text into words and each word into bytes, and merges neighbours in a learned order.

    Args:
        merges: The number of pairs that can be merged.
        prefix_space: Whether a text's first word is read as if a space came before it.
    """

    added, second_segment = 4, 0

    def __init__(self, merges: int, prefix_space: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.prefix_space = prefix_space
        self.special_ids = self.add_weight((len(BYTE_SPECIAL),), "zeros", "int32", trainable=False)
        self.byte_ids = self.add_weight((256,), "zeros", "int32", trainable=False)
        self.pairs = self.add_weight((merges,), "zeros", "int64", trainable=False)
        self.ranks = self.add_weight((merges,), "zeros", "int32", trainable=False)
        self.merged_ids = self.add_weight((merges,), "zeros", "int32", trainable=False)
        self.built = True

    def adapt(self, ids: Mapping[str, int], merges: Sequence[Sequence[str]]) -> None:
        """Takes the contents of `vocab.json`, and the pairs of `merges.txt` in their order."""
        self.special_ids.assign(np.array([ids[piece] for piece in BYTE_SPECIAL]))
        self.byte_ids.assign(np.array([ids[letter] for letter in byte_letters()]))
        pairs = np.array([(ids[left] << 32) + ids[right] for left, right in merges], np.int64)
        order = np.argsort(pairs, kind="stable")
        self.pairs.assign(pairs[order])
        self.ranks.assign(order)
        self.merged_ids.assign(np.array([ids[left + right] for left, right in merges]))

    def special(self) -> Special:
        return Special(*tf.unstack(self.special_ids.value, len(BYTE_SPECIAL)))

    def split(self, texts: tf.Tensor) -> Split:
        given = tf.strings.length(texts)
        if self.prefix_space:
            texts = (
                tf.where((tf.strings.substr(texts, 0, 1) == " ") | (given == 0), "", " ") + texts
            )
        text, size = characters.decode(texts), tf.strings.length(texts)
        # Offsets into the joined texts, since gathering a text for each word would copy it.
        offset = tf.gather(ragged.starts(size), text.row) + text.start
        start = tf.gather(offset, ragged.where(_word_begins(text)))
        end = tf.concat([start, [tf.reduce_sum(size)]], 0)[1:]
        words = tf.strings.substr(tf.strings.reduce_join(texts), start, end - start)
        ids, length = split_words(words, self._merge)

        character, _ = ragged.ranges(offset, text.end - text.start)
        first = text.take(tf.gather(character, ragged.starts(length)))
        last = text.take(tf.gather(character, tf.cumsum(length) - 1))
        start = tf.where(first.point == ord(" "), first.end, first.start)
        prefix = tf.gather(size - given, first.row)
        return Split(ids, first.row, start - prefix, last.end - prefix)

    def _merge(self, words: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Returns the id, length in bytes and word of each piece of `words [W]`."""
        size, total = tf.strings.length(words), tf.size(words)
        word_of_byte, place = ragged.ranges(ragged.starts(size), size)
        values = tf.cast(tf.io.decode_raw(tf.strings.reduce_join(words), tf.uint8), tf.int32)

        def merge_once(ids: tf.Tensor, start: tf.Tensor, done: tf.Tensor) -> list[tf.Tensor]:
            """Merges each word's earliest pair wherever it stands. A word with none is `done`."""
            word = tf.gather(word_of_byte, start)
            rank = tf.where(word == after(word, -1), self._rank(ids, after(ids, 0)), _NEVER)
            best = tf.gather(tf.math.unsorted_segment_min(rank, word, total), word)
            finished = best == _NEVER
            chosen = _every_other((rank == best) & ~finished)
            merged = tf.gather(self.merged_ids.value, tf.where(chosen, rank, 0))
            new = tf.gather(tf.stack([ids, start], 1), ragged.where(finished))
            kept = ragged.where(~finished & ~before(chosen, False))
            ids = tf.gather(tf.where(chosen, merged, ids), kept)
            return [ids, tf.gather(start, kept), tf.concat([done, new], 0)]

        *_, done = tf.while_loop(
            lambda ids, *_: tf.size(ids) > 0,
            merge_once,
            [tf.gather(self.byte_ids.value, values), place, tf.zeros([0, 2], tf.int32)],
            shape_invariants=[tf.TensorShape(shape) for shape in ([None], [None], [None, 2])],
        )
        ids, start = tf.unstack(tf.gather(done, tf.argsort(done[:, 1])), 2, 1)
        end = tf.concat([start, [tf.size(values)]], 0)[1:]
        return ids, end - start, tf.gather(word_of_byte, start)

    def _rank(self, left: tf.Tensor, right: tf.Tensor) -> tf.Tensor:
        """Returns each pair's place in the order of merges, or `_NEVER`."""
        wanted, which = tf.unique(ragged.pair_key(left, right))
        pairs = tf.convert_to_tensor(self.pairs.value)
        place = tf.maximum(ragged.search(pairs, wanted, "right") - 1, 0)
        known = tf.gather(pairs, place) == wanted
        return tf.gather(tf.where(known, tf.gather(self.ranks.value, place), _NEVER), which)


def _word_begins(text: Characters) -> tf.Tensor:
    """Marks the characters that begin a word, as GPT-2's pattern does with a look-ahead.

    A word is a contraction's ending, or a run of letters, of digits, of other signs or of white
    space. The last of a run of white space parts from it, and if it is a space joins the next word.
    """
    letter, digit, space = characters.matches(text.point, r"\pL", r"\pN", SPACE)
    kind = tf.where(letter, 0, tf.where(digit, 1, tf.where(space, 2, 3)))
    first, last = text.row != before(text.row, -1), text.row != after(text.row, -1)
    begins = (kind != before(kind, -1)) & (before(text.point, -1) != ord(" "))
    begins |= first | (space & ~after(space, True) & ~last)

    inside, follows = tf.zeros_like(begins), tf.zeros_like(begins)
    for ending in _CONTRACTIONS:
        found = (
            begins & (text.point == ord("'")) & (after(text.row, -1, len(ending) - 1) == text.row)
        )
        for steps, sign in enumerate(ending[1:], 1):
            found &= after(text.point, -1, steps) == ord(sign)
        inside |= before(found, False)
        follows |= before(found, False, len(ending))
    return _place_in_run((begins & ~inside) | follows) % LONGEST_WORD == 0


def _every_other(chosen: tf.Tensor) -> tf.Tensor:
    """Of overlapping pairs, as in "aaaa", keeps the first, the third and so on."""
    return chosen & (_place_in_run(~before(chosen, False)) % 2 == 0)


def _place_in_run(begins: tf.Tensor) -> tf.Tensor:
    """Counts from 0 at each true item of a vector whose first item is true."""
    run = tf.cumsum(tf.cast(begins, tf.int32)) - 1
    return tf.range(tf.size(begins)) - tf.gather(ragged.where(begins), run)
