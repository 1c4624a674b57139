"""Where the question's words occur around each mention. None of this needs a gradient."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.encoding.batch import Batch
from mcmemnet.text import vocabulary, word_forms

_DISTANCES = (2, 3, 4, 5, 6, 7, 9, 12, 16, 22, 30, 45)
_SHIFTS = (-7, -3, -1, 0, 1, 2, 4, 8)
_OFFSETS = (2, 3, 5)
_NEAR = 30
_COMMON = 0.42
"""Rarity under which a word counts only near the mention and in its sentence."""

CODE_SIZES = (
    (len(_DISTANCES) + 1) * 2 * 2 * 3,
    (len(_SHIFTS) + 1) * (len(_OFFSETS) + 1) * 2 * 4,
    4 * 3 * 3 * 2 * 2,
)
COVERAGE_SIZE = 14


class Sighting(NamedTuple):
    """For P pairs of a memory and a question word, that word's nearest match on one side.

    Attributes:
        token: `[P]`, flat; the mention's own where there is no match.
        distance: `[P]` in tokens; huge where there is no match.
        gap: `[P]` in sentences; likewise.
    """

    token: tf.Tensor
    distance: tf.Tensor
    gap: tf.Tensor


class Pairs:
    """Each memory with each word of its question that has a match somewhere in the passage.

    Args:
        batch: Encoded cloze questions.
        group: `[Q]`; question words in one group have the same matches. -1 has none.
        match_group: `[K]`, the group of each match.
        match_token: `[K]`, its token, flat.
    """

    def __init__(
        self, batch: Batch, group: tf.Tensor, match_group: tf.Tensor, match_token: tf.Tensor
    ) -> None:
        self._batch = batch
        rows, memory_row = tf.size(batch["blank"]), batch["memory_row"]
        self.matches = ragged.take(ragged.counts(match_group, tf.size(group)), group, group >= 0)
        words = ragged.where(self.matches > 0)
        count = ragged.counts(tf.gather(batch["query_row"], words), rows)
        self.memory, place = ragged.ranges(
            tf.gather(ragged.starts(count), memory_row), tf.gather(count, memory_row)
        )
        self.word = tf.gather(words, place)
        mention = batch["memory_token"] + tf.gather(ragged.starts(batch["token_count"]), memory_row)
        self.centre = tf.gather(mention, self.memory)

        keys = tf.sort(ragged.pair_key(match_group, match_token))
        base = ragged.pair_key(tf.gather(group, self.word), 0)
        here = base + tf.cast(self.centre, tf.int64)
        after = ragged.search(keys, here)
        keys = tf.concat([tf.constant([-(2**40)], tf.int64), keys, [2**62]], 0)
        itself = tf.cast(tf.gather(keys, after + 1) == here, tf.int32)
        self.sides = [self._sight(tf.gather(keys, at) - base) for at in (after, after + 1 + itself)]

    def _sight(self, token: tf.Tensor) -> Sighting:
        found = (token >= 0) & (token < 2**31)
        token = tf.where(found, tf.cast(token, tf.int32), self.centre)
        sentence = self._batch["token_sentence"]
        gap = tf.abs(tf.gather(sentence, token) - tf.gather(sentence, self.centre))
        distance = tf.abs(token - self.centre)
        return Sighting(token, tf.where(found, distance, 10**6), tf.where(found, gap, 10**6))


def exact_pairs(batch: Batch) -> Pairs:
    """Two tokens match when their stems are equal."""
    key = ragged.pair_key(batch["query_row"], batch["query_stem"])
    keys = tf.sort(key)
    # A cheap filter leaves few tokens to search for.
    asked, seen = (
        tf.bitwise.bitwise_and(batch[f"{axis}_stem"] + 7919 * batch[f"{axis}_row"], 2**15 - 1)
        for axis in ("query", "token")
    )
    token = ragged.where(tf.gather(ragged.counts(asked, 2**15) > 0, seen))
    token_key = ragged.pair_key(*(tf.gather(batch[f"token_{n}"], token) for n in ("row", "stem")))
    group = ragged.search(keys, token_key)
    hit = ragged.where(tf.gather(tf.concat([keys, [-(2**62)]], 0), group) == token_key)
    return Pairs(batch, ragged.search(keys, key), tf.gather(group, hit), tf.gather(token, hit))


def links(batch: Batch, pairs: Pairs, named: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Describes each match that is near enough to a mention to say something about it.

    Args:
        named: `[T]`, whether a token is a mention of a candidate that the question names.

    Returns:
        Each link's memory `[L]`, its question word `[L]`, and `[L, 3]` codes, each below its
        entry in CODE_SIZES: how far the match is, how it lines up, and what lies between.
    """
    left, right = pairs.sides
    token, distance, gap = (
        tf.reshape(tf.stack(both, 1), [-1]) for both in zip(left, right, strict=True)
    )
    nearer = left.distance <= right.distance
    rare = tf.gather(batch["query_rarity"], pairs.word) > _COMMON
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
    codes = [
        _code(_bucket(distance, _DISTANCES), (after, 2), (same_side, 2), (gap, 3)),
        _code(
            _bucket(token - centre - offset, _SHIFTS),
            (_bucket(tf.abs(offset), _OFFSETS), len(_OFFSETS) + 1),
            (offset > 0, 2),
            (before_too, 2),
            (after_too, 2),
        ),
        _code(
            tf.minimum(mentions, 3),
            (rivals, 3),
            (marks, 3),
            (gap, 2),
            (tf.gather(nearer, pair) == (after == 0), 2),
        ),
    ]
    return memory, word, tf.stack(codes, 1)


def coverage(batch: Batch, pairs: Pairs, candidate: tf.Tensor) -> tf.Tensor:
    """Returns `[M, COVERAGE_SIZE]` shares of the question that are found around each mention.

    They are measured in its sentence, the sentences around it and fading windows, then against
    the passage's best mention, and then over all the mentions of its candidate together.
    """
    left, right = pairs.sides
    row, memories = batch["memory_row"], tf.size(batch["memory_row"])
    rows = tf.size(batch["blank"])
    weight = tf.square(batch["query_rarity"]) * tf.cast(pairs.matches > 0, tf.float32)
    weight *= tf.math.rsqrt(tf.cast(tf.maximum(pairs.matches, 1), tf.float32))
    total = tf.math.unsorted_segment_sum(weight, batch["query_row"], rows)
    share = weight / (tf.gather(total, batch["query_row"]) + 0.3)

    distance = tf.cast(tf.minimum(left.distance, right.distance), tf.float32)
    inside = (left.gap == 0) | (right.gap == 0)
    flags = [inside, (left.gap <= 1) | inside, (right.gap <= 1) | inside]
    present = tf.stack(
        [*(tf.cast(flag, tf.float32) for flag in flags), *(tf.exp(-distance / d) for d in (6, 40))],
        1,
    )
    present *= tf.gather(share, pairs.word)[:, None]
    own = tf.math.unsorted_segment_sum(present, pairs.memory, memories)
    best = tf.gather(tf.math.unsorted_segment_max(own, row, rows), row)

    # One slot for each candidate and word of its question.
    size = tf.gather(batch["query_count"], batch["candidate_row"])
    first = tf.gather(ragged.starts(size), candidate) - tf.gather(
        ragged.starts(batch["query_count"]), row
    )
    slot = tf.gather(first, pairs.memory) + pairs.word
    ever = tf.nn.relu(tf.math.unsorted_segment_max(present[:, :4], slot, tf.reduce_sum(size)))
    owner, _ = ragged.ranges(size, size)
    pooled = tf.math.unsorted_segment_sum(ever, owner, tf.size(size))
    return 2 * tf.concat([own, own - best, tf.gather(pooled, candidate)], 1)


def blank_offsets(batch: Batch) -> tf.Tensor:
    """Returns each question word's signed distance from the blank, `[Q]`."""
    row = batch["query_row"]
    return ragged.positions(row, batch["query_count"]) - tf.gather(batch["blank"], row)


def is_mention(ids: tf.Tensor) -> tf.Tensor:
    return (ids >= vocabulary.FIRST_CANDIDATE) & (ids < vocabulary.FIRST_WORD)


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


def _code(code: tf.Tensor, *digits: tuple[tf.Tensor, int]) -> tf.Tensor:
    """Appends (value, radix) digits to a number. A value past its radix is capped."""
    for value, radix in digits:
        code = code * radix + tf.minimum(tf.cast(value, tf.int32), radix - 1)
    return code
