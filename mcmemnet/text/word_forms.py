"""Stems and word shapes. They come from spelling alone, so unknown words have them too."""

import tensorflow as tf

from mcmemnet.english.lexicon import IRREGULAR

SHAPES = (r"\d{4}", r"\d.*", r"[^\pL\pN]+", ".{2,}ed", ".{2,}ing", ".{3,}ly", ".{2,}[^s]s")
"""Shape i + 1 is the first pattern that a word matches, and shape 0 is any other word."""
PUNCTUATION = 3

_FORMS = {form: forms.split()[0] for forms in IRREGULAR.split("|") for form in forms.split()}
_STEM_LETTERS = 6


def stems(words: tf.Tensor) -> tf.Tensor:
    """Returns a positive int32 hash of each lower-case word's crude stem, `[K]`."""
    _, index = tf.unique(tf.concat([list(_FORMS), words], 0))
    index = index[len(_FORMS) :]
    regular = index >= len(_FORMS)
    words = tf.where(regular, words, tf.gather(list(_FORMS.values()), tf.where(regular, 0, index)))
    for pattern, rewrite in [
        (r"^([a-z]{2,})(?:ies|ied)$", r"\1y"),
        (r"^([a-z]{2,}[^s])s$", r"\1"),
        (r"^([a-z]{3,}?)(?:ing|ed|ly|e)$", r"\1"),
        # Leaves three letters, or "Ann" would be "an" and "inn" would be "in".
        (r"^(..+)(?:(b)b|(d)d|(g)g|(l)l|(m)m|(n)n|(p)p|(t)t)$", r"\1\2\3\4\5\6\7\8\9"),
        (r"^(..+r)r$", r"\1"),
        (rf"^([a-z]{{{_STEM_LETTERS}}})[a-z]+$", r"\1"),
    ]:
        words = tf.strings.regex_replace(words, pattern, rewrite)
    return tf.cast(tf.strings.to_hash_bucket_fast(words, 2**31 - 2), tf.int32) + 1


def shapes(words: tf.Tensor) -> tf.Tensor:
    """Returns each word's shape, `[K]`: see SHAPES."""
    shape = tf.zeros_like(words, tf.int32)
    for number, pattern in reversed(list(enumerate(SHAPES, 1))):
        shape = tf.where(tf.strings.regex_full_match(words, pattern), number, shape)
    return shape
