"""The tokens of a batch of texts."""

import dataclasses
from collections.abc import Iterable

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.english.sentence_rules import Lookup


@dataclasses.dataclass(frozen=True)
class Tokens:
    """The N tokens of B texts, flat.

    Attributes:
        texts: `[B]`, as given, but valid UTF-8. The byte spans refer to these.
        types: `[K]`, the distinct tokens, in lower case and without accents.
        spellings: `[S]`, the distinct tokens, with their letter case and accents.
        count: `[B]`, tokens in each text.
        row: `[N]`, each token's text.
        type: `[N]`, an index into `types`.
        spelling: `[N]`, an index into `spellings`.
        start: `[N]`, the first byte.
        end: `[N]`, one past the last byte.
        capital: `[N]`, whether it starts with a capital letter.
        glued: `[N]`, whether no space comes before it.
        breaks: `[N]`, the line breaks before it: 0, 1, or 2 for an empty line.
    """

    texts: tf.Tensor
    types: tf.Tensor
    spellings: tf.Tensor
    count: tf.Tensor
    row: tf.Tensor
    type: tf.Tensor
    spelling: tf.Tensor
    start: tf.Tensor
    end: tf.Tensor
    capital: tf.Tensor
    glued: tf.Tensor
    breaks: tf.Tensor

    def match(self, pattern: str) -> tf.Tensor:
        """Returns whether each token's type is matched in full by an RE2 pattern, `[N]`."""
        return ragged.pick(tf.strings.regex_full_match(self.types, pattern), self.type)

    def among(self, words: Iterable[str]) -> tf.Tensor:
        """Returns whether each token's type is one of these lower-case words, `[N]`."""
        return self.match("|".join(sorted(words)))

    def spelt(self, pattern: str) -> tf.Tensor:
        """Like `match`, but letter case and accents count."""
        return ragged.pick(tf.strings.regex_full_match(self.spellings, pattern), self.spelling)

    def spell(self) -> tf.Tensor:
        """Returns each token's cleaned spelling, `[N]` strings, with letter case and accents."""
        return tf.gather(self.spellings, self.spelling)

    def opens_text(self) -> tf.Tensor:
        """Returns whether each token is the first of its text, `[N]`."""
        return self.row != _shifted(self.row, -1, -1)

    def at(self, step: int, flags: tf.Tensor) -> tf.Tensor:
        """Returns the flag of the token `step` places on, and False past the end of a text."""
        return _shifted(flags, step, False) & (_shifted(self.row, step, -1) == self.row)

    def nearest(self, wanted: tf.Tensor, step: int) -> Lookup:
        """Looks up the nearest `wanted` token of the same text: before each (-1), or after (1)."""
        places = ragged.where(wanted)
        passed = tf.cumsum(tf.cast(wanted, tf.int32), exclusive=step < 0)
        number = passed - 1 if step < 0 else passed
        exists = (number >= 0) & (number < tf.size(places))
        place = ragged.take(places, number, exists)
        exists &= ragged.pick(self.row, place) == self.row
        return lambda flags: ragged.pick(flags, place) & exists

    def at_least_as_many(self, these: tf.Tensor, those: tf.Tensor) -> tf.Tensor:
        """Returns whether each token's text has no fewer of `these` tokens than of `those`."""
        votes = tf.cast(these, tf.int32) - tf.cast(those, tf.int32)
        total = tf.math.unsorted_segment_sum(votes, self.row, tf.size(self.count))
        return ragged.pick(total >= 0, self.row)


def _shifted(values: tf.Tensor, step: int, edge: int) -> tf.Tensor:
    padding = [edge] * abs(step)
    if step > 0:
        return tf.concat([values, padding], 0)[step:]
    return tf.concat([padding, values], 0)[:step]
