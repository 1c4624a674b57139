"""What the tokenisers have in common. They use core TensorFlow ops, which every server has."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

import keras
import tensorflow as tf

from mcmemnet import ragged


class Split(NamedTuple):
    """The pieces of some texts, in order, as `[N]` int32 vectors.

    Attributes:
        row: The piece's text.
        start: Its first byte in that text, after any leading space.
        end: One past its last byte. Pieces that share a character each cover the whole of it.
    """

    id: tf.Tensor
    row: tf.Tensor
    start: tf.Tensor
    end: tf.Tensor


class Special(NamedTuple):
    """The ids of the special pieces, as int32 scalars."""

    unknown: tf.Tensor
    start: tf.Tensor
    separator: tf.Tensor
    mask: tf.Tensor


class Pair(NamedTuple):
    """Two texts a row, laid out as the encoder expects them.

    Attributes:
        id: `[N]`, the rows end to end. `row` and `segment` go with it.
        count: `[B]`, each row's length.
        first_place: Where in its row each given piece of the first texts now stands.
        second_place: The same for the second texts.
    """

    id: tf.Tensor
    row: tf.Tensor
    segment: tf.Tensor
    count: tf.Tensor
    first_place: tf.Tensor
    second_place: tf.Tensor


class Pieces(keras.layers.Layer):
    """A tokeniser whose vocabulary is in its weights, and so is saved with the model.

    Attributes:
        added: How many special pieces `pair` adds to a row.
        second_segment: The segment of a pair's second text.
    """

    added: ClassVar[int]
    second_segment: ClassVar[int]

    def split(self, texts: tf.Tensor) -> Split:
        """Splits `texts [B]`. Text that spells a special piece is split like any other."""
        raise NotImplementedError

    def special(self) -> Special:
        raise NotImplementedError

    def call(self, texts: tf.Tensor) -> Split:
        return self.split(texts)

    def pair(
        self,
        first: tf.Tensor,
        first_row: tf.Tensor,
        second: tf.Tensor,
        second_row: tf.Tensor,
        rows: tf.Tensor,
    ) -> Pair:
        """Lays out `[CLS] first [SEP] second [SEP]`, or `<s> first </s></s> second </s>`.

        Args:
            first: The ids of the first texts' pieces, with the row of each in `first_row`.
            second: Likewise.
            rows: The number of rows, B.
        """
        special, each = self.special(), tf.range(rows)
        separator = tf.fill([rows], special.separator), each
        parts = [
            (tf.fill([rows], special.start), each),
            (first, first_row),
            *[separator] * (self.added - 2),
            (second, second_row),
            separator,
        ]
        ids, row = (tf.concat(list(values), 0) for values in zip(*parts, strict=True))
        order = tf.argsort(ragged.pair_key(row, tf.range(tf.size(row))))
        count = ragged.counts(row, rows)
        place = tf.math.invert_permutation(order) - tf.gather(ragged.starts(count), row)
        places = tf.split(place, [tf.size(part) for part, _ in parts])
        in_second = order >= tf.size(ids) - tf.size(second) - rows
        segment = tf.where(in_second, self.second_segment, 0)
        return Pair(
            tf.gather(ids, order), tf.gather(row, order), segment, count, places[1], places[-2]
        )


def split_words(
    words: tf.Tensor, split: Callable[[tf.Tensor], tuple[tf.Tensor, tf.Tensor, tf.Tensor]]
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the id and length of each piece of `words [W]`, splitting each distinct word once.

    Args:
        split: Maps words to the id, length and word of each of their pieces, in order.
    """
    distinct, which = tf.unique(words)
    ids, length, word = split(distinct)
    count = ragged.counts(word, tf.size(distinct))
    _, place = ragged.ranges(tf.gather(ragged.starts(count), which), tf.gather(count, which))
    return tf.gather(ids, place), tf.gather(length, place)
