"""Finds the mentions of candidates among tokens."""

import dataclasses
from typing import NamedTuple

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.english.word_rules import NAME_OR_WORD
from mcmemnet.text import identifier_mentions
from mcmemnet.text.phrases import find_phrases
from mcmemnet.text.tokens import Tokens


class Mentions(NamedTuple):
    """Non-overlapping mentions, in order: first token, number of tokens, and candidate."""

    first: tf.Tensor
    length: tf.Tensor
    candidate: tf.Tensor


def find_mentions(
    tokens: Tokens, owner: tf.Tensor, passages: tf.Tensor, searched: tf.Tensor
) -> Mentions:
    """Matches candidates regardless of case and accents. Where two overlap, the longer wins.

    A surname or first name alone is a mention too, if the passage has the full name and no other
    candidate shares it. Of candidates that are spelt alike, the first takes every mention, unless
    they are identifiers such as -v and -V.

    Args:
        tokens: Of B passages, then B questions, then the candidates.
        owner: For each of those texts, the question that it belongs to.
        passages: B.
        searched: `[N]`, the tokens that may be part of a mention.
    """
    tokens = _with_one_dash(tokens)
    key = ragged.pair_key(tf.gather(owner, tokens.row), tokens.type)
    form_first, form_length, form_candidate, form_short = _forms(tokens, key, 2 * passages)
    common = tf.gather(tokens.capital & tokens.match(NAME_OR_WORD), form_first)
    kind = 2 * tf.cast(form_short, tf.int32) + tf.cast(common, tf.int32)
    first, form = _occurrences(tokens, key, searched, form_first, form_length, kind)
    length, candidate, short = (
        tf.gather(values, form) for values in (form_length, form_candidate, form_short)
    )

    capital = tf.gather(tokens.capital, first)
    # "us" is no mention of "US", nor "MAX_WAIT" of "MAX", unless the passage has no better one.
    doubtful = tf.gather(common, form) & (length == 1) & ~capital
    partial = identifier_mentions.is_part(tokens, first, length)
    doubtful |= partial
    sure = ~short & ~doubtful & (tf.gather(tokens.row, first) < passages)
    named = tf.gather(ragged.any_of(sure, candidate, tf.size(owner)), candidate)
    kept = ragged.where(tf.where(short, named & capital & ~partial, ~(doubtful & named)))
    first, length, candidate, short = (
        tf.gather(values, kept) for values in (first, length, candidate, short)
    )

    rank = ragged.pair_key(2 * length - tf.cast(short, tf.int32), -tf.range(tf.size(first)))
    won = _unbeaten(first, length, rank, tf.size(key))
    first, length, candidate = (tf.gather(values, won) for values in (first, length, candidate))
    candidate = identifier_mentions.by_case(tokens, owner, 2 * passages, first, length, candidate)
    return Mentions(first, length, candidate)


def _with_one_dash(tokens: Tokens) -> Tokens:
    """Gives en dashes the type of hyphens, since typesetters put them into double names."""
    _, same = tf.unique(tf.where(tokens.types == "–", "-", tokens.types))
    earliest = tf.math.unsorted_segment_min(tf.range(tf.size(same)), same, tf.size(same))
    return dataclasses.replace(tokens, type=tf.gather(tf.gather(earliest, same), tokens.type))


def _forms(
    tokens: Tokens, key: tf.Tensor, first_text: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor, tf.Tensor]:
    """Returns what to look for: (first token, length, candidate, whether a short form)."""
    candidate = ragged.where(tokens.count[first_text:] > 0)
    first = tf.gather(ragged.starts(tokens.count), candidate + first_text)
    length = tf.gather(tokens.count, candidate + first_text)
    last = first + length - 1
    name = tokens.capital & ~tokens.match(f"{NAME_OR_WORD}|.")
    identifier = ragged.any_of(tokens.match("_"), tokens.row, tf.size(tokens.count))
    is_name = tf.gather(name, first) & tf.gather(name, last)
    is_name &= ~tf.gather(identifier, candidate + first_text)
    surnamed, two_words = (
        ragged.where(is_name & (length > 1)),
        ragged.where(is_name & (length == 2)),
    )
    short = tf.concat([tf.gather(last, surnamed), tf.gather(first, two_words)], 0)
    short_candidate = tf.gather(candidate, tf.concat([surnamed, two_words], 0))
    _, group, sharers = tf.unique_with_counts(tf.gather(key, short))
    alone = ragged.where(tf.gather(sharers, group) == 1)
    return (
        tf.concat([first, tf.gather(short, alone)], 0),
        tf.concat([length, tf.ones_like(alone)], 0),
        tf.concat([candidate, tf.gather(short_candidate, alone)], 0),
        tf.concat([tf.zeros_like(first, tf.bool), tf.ones_like(alone, tf.bool)], 0),
    )


def _occurrences(
    tokens: Tokens,
    key: tf.Tensor,
    searched: tf.Tensor,
    first: tf.Tensor,
    length: tf.Tensor,
    kind: tf.Tensor,
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns (token, form) pairs in order of token: those that could win, or name a candidate.

    Of one-word forms that are alike in spelling and in `kind` (0 to 3), only the first can.
    """
    opens = ragged.counts(tf.gather(tokens.type, first), tf.size(tokens.types)) > 0
    start = ragged.where(searched & tf.gather(opens, tokens.type))

    word, form_key = ragged.where(length == 1), tf.gather(key, first)
    distinct, group = tf.unique(tf.gather(4 * form_key + tf.cast(kind, tf.int64), word))
    word = tf.math.unsorted_segment_min(word, group, tf.size(distinct))
    word = tf.gather(word, tf.argsort(tf.gather(form_key, word), stable=True))
    low, high = (
        ragged.search(tf.gather(form_key, word), tf.gather(key, start), side)
        for side in ("left", "right")
    )
    pair, place = ragged.ranges(low, high - low)

    phrase = ragged.where(length > 1)
    token, found = find_phrases(
        tokens, key, searched, start, tf.gather(first, phrase), tf.gather(length, phrase)
    )
    token = tf.concat([tf.gather(start, pair), token], 0)
    form = tf.concat([tf.gather(word, place), tf.gather(phrase, found)], 0)
    order = tf.argsort(token, stable=True)
    return tf.gather(token, order), tf.gather(form, order)


def _unbeaten(first: tf.Tensor, length: tf.Tensor, rank: tf.Tensor, size: tf.Tensor) -> tf.Tensor:
    """Returns the occurrences that none of higher rank overlaps, among `size` tokens."""
    last, longest = first + length - 1, tf.reduce_max(length)

    def claim(step: tf.Tensor, best: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        token = tf.minimum(first + step, last)
        return step + 1, tf.tensor_scatter_nd_max(best, token[:, None], rank)

    _, best = tf.while_loop(lambda step, _: step < longest, claim, (0, tf.zeros([size], tf.int64)))
    # A rival of higher rank is no shorter, so it covers one end or the other.
    return ragged.where((tf.gather(best, first) == rank) & (tf.gather(best, last) == rank))
