"""Splits text into tokens with core TensorFlow ops, so that a SavedModel can do it too."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.core import question
from mcmemnet.english import typography
from mcmemnet.english.word_rules import SPACE, TOKEN
from mcmemnet.text import cleaning, hyphenation
from mcmemnet.text.tokens import Tokens

MARKER = question.MARKER.pattern
BLANK = question.BLANKS.pattern


def tokenize(texts: tf.Tensor, owner: tf.Tensor | None = None) -> Tokens:
    """Splits texts into words, numbers, clitics, markers and single other characters.

    Typography changes no token: see `cleaning` and `hyphenation`.

    Args:
        texts: `[B]`.
        owner: `[B]`, equal for texts that belong together, such as a passage and its question.
            They tell how a word that is cut at a line's end is spelt. By default each is alone.
    """
    texts = _valid_utf8(texts)
    cleaned = cleaning.Cleaned(texts)
    # A piece is a token with the space before it, so that lengths add up to byte offsets. The
    # last piece of a text may be its trailing space.
    pieces, row = cleaning.cut(cleaned.texts, rf"[{SPACE}]*(?:{TOKEN})", "\\0\x00")
    # String ops are slow, so they see each distinct piece once.
    pieces, piece = tf.unique(pieces)
    words = tf.strings.regex_replace(pieces, rf"^[{SPACE}]+", "")
    piece_bytes, word_bytes = tf.strings.length(pieces), tf.strings.length(words)
    end = tf.cumsum(ragged.pick(piece_bytes, piece))
    kept = ragged.where(ragged.pick(word_bytes, piece) > 0)
    row, piece, end = (ragged.pick(values, kept) for values in (row, piece, end))
    start, end = cleaned.original(end - ragged.pick(word_bytes, piece), end)
    before = ragged.pick(ragged.starts(tf.strings.length(texts)), row)

    spellings, spelling_of_piece = tf.unique(words)
    types, type_of_spelling = tf.unique(cleaning.fold(spellings))
    spelling = ragged.pick(spelling_of_piece, piece)
    tokens = Tokens(
        texts=texts,
        types=types,
        spellings=spellings,
        count=ragged.counts(row, tf.size(texts)),
        row=row,
        type=ragged.pick(type_of_spelling, spelling),
        spelling=spelling,
        start=start - before,
        end=end - before,
        capital=ragged.pick(tf.strings.regex_full_match(spellings, r"\p{Lu}.*"), spelling),
        glued=ragged.pick(piece_bytes == word_bytes, piece),
        breaks=ragged.pick(_line_breaks(pieces), piece),
    )
    return hyphenation.rejoin(tokens, row if owner is None else ragged.pick(owner, row))


def _valid_utf8(texts: tf.Tensor) -> tf.Tensor:
    """Replaces bytes that aren't UTF-8. That is slow, so texts in ASCII are spared it."""
    plain = tf.strings.regex_full_match(texts, r"[\x00-\x7f]*")
    others = tf.where(plain, "", texts)
    return tf.where(
        plain, texts, tf.strings.unicode_transcode(others, "UTF-8", "UTF-8", errors="replace")
    )


def _line_breaks(pieces: tf.Tensor) -> tf.Tensor:
    """Counts the line breaks in each piece, up to two."""
    # Some exporters write a line break as CR CR LF.
    pieces = tf.strings.regex_replace(pieces, f"\r+\n|{typography.LINE_BREAK}", "\n")
    one = tf.strings.regex_full_match(pieces, r"(?s).*\n.*")
    two = tf.strings.regex_full_match(pieces, r"(?s).*(?:\n.*\n|\x{2029}).*")
    return tf.where(two, 2, tf.cast(one, tf.int32))
