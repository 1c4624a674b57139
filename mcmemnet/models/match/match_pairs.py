"""Where the question's words occur around each mention. None of this needs a gradient."""

from typing import NamedTuple

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.text import vocabulary

_WORDS, _PAIRS = 64, 2**16
"""A question keeps this many matching words, or more while they make no more than so many pairs."""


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
    """Pairs each memory with each word of its question that has a match in the passage.

    Of a very long question about a very long passage, only the words nearest to the blank are
    paired. Otherwise the cost would grow with the product of the two lengths.

    Attributes:
        matches: `[Q]`, how many tokens match each question word; 0 for one that is left out.
        word_count: `[B]`, how many words of each question are paired.
        memory, word: `[P]`, the two halves of each pair, flat.
        word_number: `[P]`, the word's place among its question's paired words.
        centre: `[P]`, the memory's token, flat.
        sides: The word's nearest match to the left of that token, and to the right.

    Args:
        batch: Cloze questions.
        group: `[Q]`; question words in one group have the same matches. -1 has none.
        match_group: `[K]`, the group of each match.
        match_token: `[K]`, its token, flat.
    """

    def __init__(
        self, batch: Batch, group: tf.Tensor, match_group: tf.Tensor, match_token: tf.Tensor
    ) -> None:
        self._batch = batch
        rows, memory_row = tf.size(batch["blank"]), batch["memory_row"]
        matches = ragged.take(ragged.counts(match_group, tf.size(group)), group, group >= 0)
        self.matches = tf.where(_near_the_blank(batch, matches > 0), matches, 0)
        words = ragged.where(self.matches > 0)
        count = self.word_count = ragged.counts(tf.gather(batch["query_row"], words), rows)
        self.memory, place = ragged.ranges(
            tf.gather(ragged.starts(count), memory_row), tf.gather(count, memory_row)
        )
        self.word = tf.gather(words, place)
        self.word_number = place - tf.gather(
            tf.gather(ragged.starts(count), memory_row), self.memory
        )
        self.centre = tf.gather(mention_tokens(batch), self.memory)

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


def _near_the_blank(batch: Batch, matching: tf.Tensor) -> tf.Tensor:
    """Returns whether there is room for each question word, if it is one of `matching [Q]`."""
    row = batch["query_row"]
    distance = tf.where(matching, tf.abs(blank_offsets(batch)), tf.int32.max)
    order = tf.argsort(ragged.pair_key(row, distance), stable=True)
    rank = tf.gather(ragged.positions(row, batch["query_count"]), tf.math.invert_permutation(order))
    room = tf.maximum(_WORDS, _PAIRS // tf.maximum(batch["memory_count"], 1))
    return rank < tf.gather(room, row)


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


def similar_pairs(batch: Batch, neighbours: tf.Tensor) -> Pairs:
    """A token matches a question word when it is among that word's `neighbours [Q, N]` ids."""
    # A word that the question repeats is looked for only once, at its first place.
    words = tf.range(tf.size(batch["query_row"]))
    _, same = tf.unique(ragged.pair_key(batch["query_row"], batch["query_id"]))
    group = tf.gather(tf.math.unsorted_segment_min(words, same, tf.size(words)), same)
    listed = (neighbours > 0) & (group == words)[:, None]
    word, column = tf.unstack(tf.cast(tf.where(listed), tf.int32), 2, axis=1)
    similar = tf.gather_nd(neighbours, tf.stack([word, column], 1))
    wanted = ragged.pair_key(tf.gather(batch["query_row"], word), similar)
    token_key = ragged.pair_key(batch["token_row"], batch["token_id"])
    # Equal keys get equal numbers, and the wanted ones come first.
    keys, number = tf.unique(tf.concat([wanted, token_key], 0))
    wanted, held = number[: tf.size(word)], number[tf.size(word) :]
    token = ragged.where(held <= tf.reduce_max(wanted))
    held = tf.gather(held, token)
    token = tf.gather(token, tf.argsort(held))
    count = ragged.counts(held, tf.size(keys))
    pair, place = ragged.ranges(tf.gather(ragged.starts(count), wanted), tf.gather(count, wanted))
    return Pairs(batch, group, tf.gather(word, pair), tf.gather(token, place))


def mention_tokens(batch: Batch) -> tf.Tensor:
    """Returns each memory's token, flat, `[M]`."""
    first = tf.gather(ragged.starts(batch["token_count"]), batch["memory_row"])
    return batch["memory_token"] + first


def blank_offsets(batch: Batch) -> tf.Tensor:
    """Returns each question word's signed distance from the blank, `[Q]`."""
    row = batch["query_row"]
    return ragged.positions(row, batch["query_count"]) - tf.gather(batch["blank"], row)


def is_mention(ids: tf.Tensor) -> tf.Tensor:
    return (ids >= vocabulary.FIRST_CANDIDATE) & (ids < vocabulary.FIRST_WORD)
