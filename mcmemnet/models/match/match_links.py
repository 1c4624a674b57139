"""Describes where each matching word stands relative to a mention.

A *link* joins a mention to a nearby passage word that matches a question word. It has three
*codes*: how far away the match is, how well it keeps the question's word order, and what lies
between. A code is a few small features, its *digits*, packed into one number.
"""

import math
from collections.abc import Sequence

import numpy as np
import scipy
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.models.match.match_pairs import Pairs, blank_offsets, is_mention
from mcmemnet.text import word_forms

_DISTANCES = (2, 3, 4, 5, 6, 7, 9, 12, 16, 22, 30, 45)
_SHIFTS = (-7, -3, -1, 0, 1, 2, 4, 8)
_OFFSETS = (2, 3, 5)
_NEAR = 30
COMMON = 0.42
"""A word of at most this rarity is common, and counts only close to the mention."""
_RADIXES = (
    (len(_DISTANCES) + 1, 2, 2, 3),
    (len(_SHIFTS) + 1, len(_OFFSETS) + 1, 2, 2, 2),
    (4, 3, 3, 2, 2),
)
"""How many values each digit of the three codes can take."""


def links(batch: Batch, pairs: Pairs, named: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Describes each match that is near enough to a mention to say something about it.

    Args:
        named: `[T]`, whether a token is a mention of a candidate that the question names.

    Returns:
        Each link's memory `[L]`, its question word `[L]`, and `[L, 3]` codes, each a row
        of `digit_table`: how far the match is, how it lines up, and what lies between.
    """
    left, right = pairs.sides
    token, distance, gap = (
        tf.reshape(tf.stack(both, 1), [-1]) for both in zip(left, right, strict=True)
    )
    nearer = left.distance <= right.distance
    rare = tf.gather(batch["query_rarity"], pairs.word) > COMMON
    rare = tf.reshape(tf.stack([rare, rare], 1), [-1])
    kept = ragged.where(
        tf.where(rare, (gap <= 1) | (distance <= _NEAR), (gap == 0) & (distance <= 8))
    )
    pair, after = kept // 2, kept % 2
    token, distance, gap = (tf.gather(values, kept) for values in (token, distance, gap))
    memory, word, centre = (tf.gather(v, pair) for v in (pairs.memory, pairs.word, pairs.centre))
    offset = tf.gather(blank_offsets(batch), word)
    same_side = (offset > 0) == (after == 1)

    before_too, after_too = (
        tf.gather(_beside(batch, "token", step, 0), token)
        == tf.gather(_beside(batch, "query", step, -1), word)
        for step in (-1, 1)
    )
    low, high = tf.minimum(token, centre), tf.maximum(token, centre)
    mention = is_mention(batch["token_id"])
    mentions, rivals, marks = (
        tf.gather(total, high - 1) - tf.gather(total, low)
        for flags in (mention, mention & ~named, batch["token_shape"] == word_forms.PUNCTUATION)
        for total in [tf.cumsum(tf.cast(flags, tf.int32))]
    )
    how_far = [_bucket(distance, _DISTANCES), after, same_side, gap]
    shift, away = _bucket(token - centre - offset, _SHIFTS), _bucket(tf.abs(offset), _OFFSETS)
    lined_up = [shift, away, offset > 0, before_too, after_too]
    between = [mentions, rivals, marks, gap, tf.gather(nearer, pair) == (after == 0)]
    codes = list(map(_code, (how_far, lined_up, between), _RADIXES))
    firsts = np.cumsum([0, *map(math.prod, _RADIXES[:-1])], dtype=np.int32)
    return memory, word, tf.stack(codes, 1) + firsts


def digit_table() -> np.ndarray:
    """Returns a row for each code, with its digits in unary: the value v sets v columns.

    Neighbouring codes share most columns, so what is learnt of one carries over to the others.
    """
    tables = [
        np.concatenate(
            [
                (digit[:, None] > np.arange(radix - 1)) / np.sqrt(radix - 1)
                for digit, radix in zip(
                    np.indices(radixes).reshape(len(radixes), -1), radixes, strict=True
                )
            ],
            1,
        )
        for radixes in _RADIXES
    ]
    return scipy.linalg.block_diag(*(table - table.mean(0) for table in tables)).astype(np.float32)


def _beside(batch: Batch, axis: str, step: int, edge: int) -> tf.Tensor:
    """Returns the stem of each item's neighbour in its own row, or `edge`."""
    row, stem = (
        tf.pad(batch[f"{axis}_{name}"], [[1, 1]], constant_values=-1)[1 + step : step - 1 or None]
        for name in ("row", "stem")
    )
    return tf.where(row == batch[f"{axis}_row"], stem, edge)


def _bucket(values: tf.Tensor, bounds: tuple[int, ...]) -> tf.Tensor:
    """Returns how many of the bounds each value reaches."""
    low, high = bounds[0] - 1, bounds[-1]
    table = np.searchsorted(bounds, np.arange(low, high + 1), "right").astype(np.int32)
    return tf.gather(table, tf.clip_by_value(values, low, high) - low)


def _code(digits: Sequence[tf.Tensor], radixes: Sequence[int]) -> tf.Tensor:
    """Reads digits as one number. A digit past its radix is capped."""
    code = 0
    for digit, radix in zip(digits, radixes, strict=True):
        code = code * radix + tf.minimum(tf.cast(digit, tf.int32), radix - 1)
    return code
