"""Removes differences of typography with core TensorFlow ops, and remembers where they were."""

import functools

import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.english import typography, word_rules


def cut(texts: tf.Tensor, pattern: str, rewrite: str) -> tuple[tf.Tensor, tf.Tensor]:
    """Splits `texts [B]` at the NULs that `rewrite` adds. Returns the parts, and each one's row."""
    marked = tf.strings.regex_replace(texts, pattern, rewrite)
    index, parts, _ = tf.raw_ops.StringSplit(input=marked, delimiter="\x00", skip_empty=True)
    return parts, tf.cast(index[:, 0], tf.int32)


class Cleaned:
    """Texts without invisible marks, ligatures, odd hyphens or separate accents.

    Args:
        texts: `[B]`, valid UTF-8.

    Attributes:
        texts: `[B]`, the cleaned texts. Letter case, accents and spacing are kept.
    """

    def __init__(self, texts: tf.Tensor) -> None:
        # Each part is either a stretch that stays as it is, or one thing to replace.
        odd = f"{typography.REMOVED}|{typography.REPLACED}"
        parts, row = cut(tf.strings.regex_replace(texts, r"\x00", " "), odd, "\x00\\0\x00")
        plain = _replace(tf.strings.regex_replace(parts, typography.REMOVED, ""))
        self._same = plain == parts
        self._old_size, self._new_size = tf.strings.length(parts), tf.strings.length(plain)
        self._old_end, self._new_end = tf.cumsum(self._old_size), tf.cumsum(self._new_size)
        size = tf.math.unsorted_segment_sum(self._new_size, row, tf.size(texts))
        self.texts = tf.strings.substr(tf.strings.reduce_join(plain), ragged.starts(size), size)

    def original(self, start: tf.Tensor, end: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Moves byte spans from the cleaned texts to the given ones, both laid end to end."""
        unchanged = tf.reduce_all(self._same)
        start, end = tf.cond(unchanged, lambda: (start, end), lambda: self._moved(start, end))
        return start, end

    def _moved(self, start: tf.Tensor, end: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        first, last = (
            ragged.search(self._new_end, start, "right"),
            ragged.search(self._new_end, end),
        )
        shift = self._old_end - self._new_end
        return (
            tf.where(
                tf.gather(self._same, first),
                start + tf.gather(shift, first),
                tf.gather(self._old_end - self._old_size, first),
            ),
            tf.where(
                tf.gather(self._same, last),
                end + tf.gather(shift, last),
                tf.gather(self._old_end, last),
            ),
        )


def clean_phrases(phrases: tf.Tensor) -> tf.Tensor:
    """Cleans `phrases [K]`, each a token or a mention cut out of a text by its byte span."""
    phrases = Cleaned(phrases).texts
    for pattern, rewrite in word_rules.PHRASE_REWRITES:
        phrases = tf.strings.regex_replace(phrases, pattern, rewrite)
    return phrases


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


def _replace(parts: tf.Tensor) -> tf.Tensor:
    """Replaces each part that is a key of `typography.replacements`."""
    table = typography.replacements()
    # `unique` numbers the keys first, so a part that is a key gets that key's number.
    number = tf.unique(tf.concat([list(table), parts], 0)).idx[len(table) :]
    listed = number < len(table)
    return tf.where(listed, tf.gather(list(table.values()), tf.where(listed, number, 0)), parts)


@functools.cache
def _base_letters() -> np.ndarray:
    """Maps a code point to its letter without accents. TensorFlow has no normalising op."""
    table = np.arange(max(typography.base_letters()) + 1, dtype=np.int32)
    for point, base in typography.base_letters().items():
        table[point] = base
    return table
