"""Splits text into tokens with core TensorFlow ops, so that a SavedModel can do it too."""

import dataclasses
import functools
import unicodedata

import numpy as np
import tensorflow as tf

from mcmemnet.core import question, ragged

MARKER = question.MARKER.pattern
BLANK = question.BLANKS.pattern
_SPACE = r"\s\p{Z}\x0b\x{85}\x{200b}\x{feff}"
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = "|".join(
    [
        rf"(?i:{MARKER}|@placeholder|\[mask\])|_{{3,}}",
        r"['’](?i:s|t|d|m|re|ve|ll)\b",
        r"\d+(?:[.,:]\d+)+",
        rf"(?:[^\P{{L}}{_UNSPACED_SCRIPTS}]|[\p{{M}}\p{{N}}])+",
        rf"[^{_SPACE}]",
    ]
)


@dataclasses.dataclass(frozen=True)
class Tokens:
    """The N tokens of B texts, flat.

    Attributes:
        texts: `[B]`, as valid UTF-8. The byte spans refer to these.
        types: `[K]`, the distinct tokens, in lower case and without accents.
        count: `[B]`, tokens in each text.
        row: `[N]`, each token's text.
        type: `[N]`, an index into `types`.
        start: `[N]`, the first byte.
        end: `[N]`, one past the last byte.
        capital: `[N]`, whether it starts with a capital letter.
        glued: `[N]`, whether no space comes before it.
        paragraph: `[N]`, whether an empty line comes before it.
    """

    texts: tf.Tensor
    types: tf.Tensor
    count: tf.Tensor
    row: tf.Tensor
    type: tf.Tensor
    start: tf.Tensor
    end: tf.Tensor
    capital: tf.Tensor
    glued: tf.Tensor
    paragraph: tf.Tensor

    def match(self, pattern: str) -> tf.Tensor:
        """Returns whether each token's type is matched in full by an RE2 pattern, `[N]`."""
        return tf.gather(tf.strings.regex_full_match(self.types, pattern), self.type)


def tokenize(texts: tf.Tensor) -> Tokens:
    """Splits `texts [B]` into words, numbers, clitics, markers and single other characters."""
    texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="replace")
    # A piece is a token with the space before it, so that lengths add up to byte offsets. The
    # last piece of a text may be its trailing space.
    cut = tf.strings.regex_replace(texts, r"\x00", " ")
    cut = tf.strings.regex_replace(cut, rf"[{_SPACE}]*(?:{_TOKEN})", "\\0\x00")
    index, pieces, _ = tf.raw_ops.StringSplit(input=cut, delimiter="\x00", skip_empty=True)
    row = tf.cast(index[:, 0], tf.int32)
    # String ops are slow, so they see each distinct piece once.
    pieces, piece = tf.unique(pieces)
    words = tf.strings.regex_replace(pieces, rf"^[{_SPACE}]+", "")
    piece_bytes, word_bytes = tf.strings.length(pieces), tf.strings.length(words)
    end = tf.cumsum(tf.gather(piece_bytes, piece))
    end -= tf.gather(ragged.starts(tf.strings.length(texts)), row)
    kept = ragged.where(tf.gather(word_bytes, piece) > 0)
    row, piece, end = (tf.gather(values, kept) for values in (row, piece, end))
    types, type_of_piece = tf.unique(fold(words))
    return Tokens(
        texts=texts,
        types=types,
        count=ragged.counts(row, tf.size(texts)),
        row=row,
        type=tf.gather(type_of_piece, piece),
        start=end - tf.gather(word_bytes, piece),
        end=end,
        capital=tf.gather(tf.strings.regex_full_match(words, r"\p{Lu}.*"), piece),
        glued=tf.gather(piece_bytes == word_bytes, piece),
        paragraph=tf.gather(tf.strings.regex_full_match(pieces, r"(?s).*\n.*\n.*"), piece),
    )


def fold(words: tf.Tensor) -> tf.Tensor:
    """Lower-cases `words [K]`, takes off accents and straightens quotation marks."""
    words = tf.strings.lower(words, encoding="utf-8")
    words = tf.strings.regex_replace(words, r"[\x{300}-\x{36f}]", "")
    splits, points = tf.raw_ops.UnicodeDecode(input=words, input_encoding="UTF-8")
    table = _base_letters()
    points = tf.where(
        points < len(table), tf.gather(table, tf.minimum(points, len(table) - 1)), points
    )
    return tf.raw_ops.UnicodeEncode(
        input_values=points, input_splits=splits, output_encoding="UTF-8"
    )


@functools.cache
def _base_letters() -> np.ndarray:
    """Maps a code point to its letter without accents. TensorFlow has no normalising op."""
    table = np.arange(0x2020, dtype=np.int32)
    for point in range(len(table)):
        base, *marks = list(unicodedata.normalize("NFD", chr(point)))
        if all("\u0300" <= mark <= "\u036f" for mark in marks):
            table[point] = ord(base)
    for curly, straight in zip("‘’“”ς", "''\"\"σ", strict=True):
        table[ord(curly)] = ord(straight)
    return table
