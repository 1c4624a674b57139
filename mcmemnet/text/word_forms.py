"""Stems and word shapes. They come from spelling alone, so unknown words have them too."""

import tensorflow as tf

from mcmemnet.english.word_rules import FIRST_FORMS, NO_WORD, STEM_REWRITES

SHAPES = (r"\d{4}", r"\d.*", NO_WORD, ".{2,}ed", ".{2,}ing", ".{3,}ly", ".{2,}[^s]s")
"""Shape i + 1 is the first pattern that a word matches, and shape 0 is any other word."""
PUNCTUATION = 3


def stems(words: tf.Tensor) -> tf.Tensor:
    """Returns a positive int32 hash of each lower-case word's crude stem, `[K]`."""
    _, index = tf.unique(tf.concat([list(FIRST_FORMS), words], 0))
    index = index[len(FIRST_FORMS) :]
    regular = index >= len(FIRST_FORMS)
    words = tf.where(
        regular, words, tf.gather(list(FIRST_FORMS.values()), tf.where(regular, 0, index))
    )
    for pattern, rewrite in STEM_REWRITES:
        words = tf.strings.regex_replace(words, pattern, rewrite)
    return tf.cast(tf.strings.to_hash_bucket_fast(words, 2**31 - 2), tf.int32) + 1


def shapes(words: tf.Tensor) -> tf.Tensor:
    """Returns each word's shape, `[K]`: see SHAPES."""
    shape = tf.zeros_like(words, tf.int32)
    for number, pattern in reversed(list(enumerate(SHAPES, 1))):
        shape = tf.where(tf.strings.regex_full_match(words, pattern), number, shape)
    return shape
