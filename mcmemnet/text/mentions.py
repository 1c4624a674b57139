"""Finds the mentions of candidates among tokens."""

from typing import NamedTuple

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.text.tokenizer import Tokens

_FUNCTION_WORD = (
    "a|i|an|the|us|it|who|may|will|can|so|no|in|on|at|as|is|am|or|be|do|he|she|me|we|you|one|and"
)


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
    candidate shares it. Of candidates that are spelt alike, the first takes every mention.

    Args:
        tokens: Of B passages, then B questions, then the candidates.
        owner: For each of those texts, the question that it belongs to.
        passages: B.
        searched: `[N]`, the tokens that may be part of a mention.
    """
    key = ragged.pair_key(tf.gather(owner, tokens.row), tokens.type)
    form_first, form_length, form_candidate, form_short = _forms(tokens, key, 2 * passages)
    first, form = _occurrences(tokens, key, searched, form_first, form_length)
    length, candidate, short = (
        tf.gather(values, form) for values in (form_length, form_candidate, form_short)
    )

    capital = tf.gather(tokens.capital, first)
    # "us" is no mention of "US", unless the passage has the candidate in no other way.
    doubtful = tf.gather(tokens.capital & tokens.match(_FUNCTION_WORD), form_first)
    doubtful = tf.gather(doubtful, form) & (length == 1) & ~capital
    sure = ~short & ~doubtful & (tf.gather(tokens.row, first) < passages)
    named = tf.gather(ragged.any_of(sure, candidate, tf.size(owner)), candidate)
    kept = ragged.where(tf.where(short, named & capital, ~(doubtful & named)))
    first, length, candidate, short = (
        tf.gather(values, kept) for values in (first, length, candidate, short)
    )

    rank = ragged.pair_key(2 * length - tf.cast(short, tf.int32), -tf.range(tf.size(first)))
    claimant, token = ragged.ranges(first, length)
    claim = tf.gather(rank, claimant)
    best = tf.math.unsorted_segment_max(claim, token, tf.size(key))
    won = ragged.where(~ragged.any_of(claim < tf.gather(best, token), claimant, tf.size(first)))
    return Mentions(*(tf.gather(values, won) for values in (first, length, candidate)))


def _forms(
    tokens: Tokens, key: tf.Tensor, first_text: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor, tf.Tensor]:
    """Returns what to look for: (first token, length, candidate, whether a short form)."""
    candidate = ragged.where(tokens.count[first_text:] > 0)
    first = tf.gather(ragged.starts(tokens.count), candidate + first_text)
    length = tf.gather(tokens.count, candidate + first_text)
    last = first + length - 1
    name = tokens.capital & ~tokens.match(f"{_FUNCTION_WORD}|.")
    is_name = tf.gather(name, first) & tf.gather(name, last)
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
    tokens: Tokens, key: tf.Tensor, searched: tf.Tensor, first: tf.Tensor, length: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the (token, form) pairs at which a form occurs, in order of token."""
    opens = ragged.counts(tf.gather(tokens.type, first), tf.size(tokens.types)) > 0
    token = ragged.where(searched & tf.gather(opens, tokens.type))
    form_key, token_key = tf.gather(key, first), tf.gather(key, token)
    order = tf.argsort(form_key, stable=True)
    low, high = (
        ragged.search(tf.gather(form_key, order), token_key, side) for side in ("left", "right")
    )
    pair, place = ragged.ranges(low, high - low)
    token, form = tf.gather(token, pair), tf.gather(order, place)

    # The candidates' own tokens come last, so this never reads past the end.
    pair, step = ragged.ranges(tf.zeros_like(form), tf.gather(length, form))
    here = tf.gather(token, pair)
    there = tf.gather(tf.gather(first, form), pair)
    same = tf.gather(tokens.type, here + step) == tf.gather(tokens.type, there + step)
    same &= tf.gather(searched, here + step)
    same &= tf.gather(tokens.row, here + step) == tf.gather(tokens.row, here)
    whole = ragged.where(~ragged.any_of(~same, pair, tf.size(form)))
    return tf.gather(token, whole), tf.gather(form, whole)
