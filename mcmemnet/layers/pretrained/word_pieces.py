"""BERT's tokeniser in core TensorFlow ops, which every build of TF Serving has."""

import functools
import unicodedata
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.core import ragged

SPECIAL = ("[UNK]", "[CLS]", "[SEP]", "[MASK]")
_LONGEST_WORD = 100
_DROPPED = r"[^\P{Cc}\t\n\r]|[\p{Cf}\p{Co}\x{fffd}]"
_ALONE = (
    r"[[:punct:]\pP\x{3400}-\x{4dbf}\x{4e00}-\x{9fff}\x{f900}-\x{faff}\x{20000}-\x{2a6df}"
    r"\x{2a700}-\x{2ceaf}\x{2f800}-\x{2fa1f}]"
)


@keras.saving.register_keras_serializable("mcmemnet")
class WordPieces(keras.layers.Layer):
    """Splits text at spaces and punctuation, and each word into its longest known pieces.

    The pieces are held as 63-bit hashes in a weight, so they are saved with the model.

    Args:
        vocabulary_size: The number of pieces.
        lower_case: Whether to drop case and accents, as uncased models expect.

    Call arguments:
        texts: `[B]` strings of valid UTF-8.

    Returns:
        Each piece's id `[N]` and its text `[N]`, in order.
    """

    def __init__(self, vocabulary_size: int, lower_case: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.lower_case = vocabulary_size, lower_case
        self.hashes = self.add_weight((vocabulary_size,), "zeros", "int64", trainable=False)
        self.ids = self.add_weight((vocabulary_size,), "zeros", "int32", trainable=False)
        self.built = True

    def adapt(self, pieces: Sequence[str]) -> None:
        """Takes the lines of `vocab.txt`."""
        hashes = _hash(tf.constant([*pieces, *[""] * (self.vocabulary_size - len(pieces))])).numpy()
        order = np.argsort(hashes, kind="stable")
        self.hashes.assign(hashes[order])
        self.ids.assign(order)

    def look_up(self, pieces: tf.Tensor) -> tf.Tensor:
        """Returns the id of each of `pieces [K]`, or -1."""
        wanted, hashes = _hash(pieces), tf.convert_to_tensor(self.hashes.value)
        place = tf.maximum(ragged.search(hashes, wanted, "right") - 1, 0)
        return tf.where(tf.gather(hashes, place) == wanted, tf.gather(self.ids.value, place), -1)

    def call(self, texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        texts = tf.strings.regex_replace(texts, _DROPPED, "")
        texts = _plain(texts) if self.lower_case else texts
        texts = tf.strings.regex_replace(texts, _ALONE, r" \0 ")
        texts = tf.strings.regex_replace(texts, r"[\s\pZ]", " ")
        index, words, _ = tf.raw_ops.StringSplit(input=texts, delimiter=" ", skip_empty=True)
        words, word = tf.unique(words)
        ids, count = self._split(words)
        owner, place = ragged.ranges(tf.gather(ragged.starts(count), word), tf.gather(count, word))
        return tf.gather(ids, place), tf.gather(tf.cast(index[:, 0], tf.int32), owner)

    def _split(self, words: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the pieces of `words [W]`, end to end, and how many each word has."""
        size, total = tf.strings.length(words, unit="UTF8_CHAR"), tf.size(words)

        def take_a_piece(done: tf.Tensor, ids: tf.Tensor, owners: tf.Tensor) -> list[tf.Tensor]:
            word, length = ragged.ranges(tf.ones_like(size), size - done)
            start = tf.gather(done, word)
            pieces = tf.strings.substr(tf.gather(words, word), start, length, "UTF8_CHAR")
            found = self.look_up(tf.where(start > 0, "##", "") + pieces)
            best = tf.math.unsorted_segment_max(tf.where(found >= 0, length, 0), word, total)
            # A word that can't go on is ended by an id of -1.
            step = tf.where(best > 0, best, size - done)
            taken = ragged.where(length == tf.gather(step, word))
            ids = tf.concat([ids, tf.gather(found, taken)], 0)
            return [done + step, ids, tf.concat([owners, tf.gather(word, taken)], 0)]

        too_long = ragged.where(size > _LONGEST_WORD)
        _, ids, owners = tf.while_loop(
            lambda done, *_: tf.reduce_any(done < size),
            take_a_piece,
            [tf.where(size > _LONGEST_WORD, size, 0), -tf.ones_like(too_long), too_long],
            shape_invariants=[tf.TensorShape([None])] * 3,
        )
        kept = ragged.where((ids < 0) | ~tf.gather(ragged.any_of(ids < 0, owners, total), owners))
        kept = tf.gather(kept, tf.argsort(ragged.pair_key(tf.gather(owners, kept), kept)))
        ids, unknown = tf.gather(ids, kept), self.look_up(tf.constant(SPECIAL[:1]))
        return tf.where(ids < 0, unknown, ids), ragged.counts(tf.gather(owners, kept), total)

    def get_config(self) -> dict[str, Any]:
        names = ("vocabulary_size", "lower_case")
        return super().get_config() | {name: getattr(self, name) for name in names}


def _hash(pieces: tf.Tensor) -> tf.Tensor:
    return tf.strings.to_hash_bucket_fast(pieces, 2**63 - 1)


def _plain(texts: tf.Tensor) -> tf.Tensor:
    """Decomposes `texts [B]`, drops the accents and lower-cases the rest."""
    changed, spellings = _plain_spellings()
    splits, points = tf.raw_ops.UnicodeDecode(input=texts, input_encoding="UTF-8")
    place = tf.minimum(ragged.search(tf.constant(changed), points), len(changed) - 1)
    same = tf.pad(points[:, None], [[0, 0], [0, spellings.shape[1] - 1]])
    spelt = tf.where(
        (tf.gather(changed, place) == points)[:, None], tf.gather(spellings, place), same
    )
    ends = tf.concat([[0], tf.cumsum(tf.math.count_nonzero(spelt, 1))], 0)
    return tf.raw_ops.UnicodeEncode(
        input_values=tf.gather_nd(spelt, tf.where(spelt)),
        input_splits=tf.gather(ends, splits),
        output_encoding="UTF-8",
    )


@functools.cache
def _plain_spellings() -> tuple[np.ndarray, np.ndarray]:
    """Returns the code points that `_plain` changes, and what each becomes, padded with 0."""
    changes = {}
    for point in (*range(0x20000), *range(0x2F800, 0x2FA20), *range(0xE0100, 0xE01F0)):
        parts = unicodedata.normalize("NFD", chr(point))
        plain = "".join(part.lower() for part in parts if unicodedata.category(part) != "Mn")
        if plain != chr(point):
            changes[point] = list(map(ord, plain))
    width = max(map(len, changes.values()))
    padded = [spelling + [0] * (width - len(spelling)) for spelling in changes.values()]
    return np.array(list(changes), np.int32), np.array(padded, np.int32)
