"""Chooses what the second hop reads: the question, and the words around the likeliest mentions."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.layers.pretrained.pieces import Pieces
from mcmemnet.models.match.match_pairs import blank_offsets, mention_tokens
from mcmemnet.text.cleaning import clean_phrases

_MENTIONS = 10
_REACH = 18
_QUESTION_PIECES = 60
_TOKEN_PIECES = 12
"""A longer token, such as a web address or a very long name, is cut to this many pieces."""


def excerpt(batch: Batch, priority: tf.Tensor, pieces: Pieces, budget: int) -> Batch:
    """Lays out the question and parts of the passage, in at most `budget` pieces a question.

    Args:
        priority: `[M]`. Mentions are taken in this order, highest first, each with its sentence
            or the `_REACH` tokens a side of it. They are then put back in the passage's order.

    Returns:
        The `piece` axis, with `piece_id` and `piece_segment`; `mask [B]`, the blank's piece; and
        `memory_pieces [M, 2]`, a mention's first and last piece, or -1 if it isn't read.
    """
    rows = tf.size(batch["blank"])
    offset = blank_offsets(batch)
    words = ragged.where(tf.abs(offset) < _QUESTION_PIECES)
    words = _by_row(words, tf.gather(batch["query_row"], words), tf.abs(tf.gather(offset, words)))
    room = tf.fill([rows], min(_QUESTION_PIECES, budget // 2))
    # The blank takes one piece's room, however it was spelt.
    spelt = tf.where(tf.gather(offset, words) == 0, "?", _spellings(batch, "query", words))
    asked, word = _pieces(spelt, words, batch["query_row"], room, pieces)
    is_blank, asked_row = tf.gather(offset, word) == 0, tf.gather(batch["query_row"], word)
    asked = tf.where(is_blank, pieces.special().mask, asked)

    wanted = _wanted_tokens(batch, priority)
    room = budget - pieces.added - ragged.counts(asked_row, rows)
    spelt = _spellings(batch, "token", wanted)
    read, token = _pieces(spelt, wanted, batch["token_row"], room, pieces)
    pair = pieces.pair(asked, asked_row, read, tf.gather(batch["token_row"], token), rows)

    most, tokens = tf.math.unsorted_segment_max, tf.size(batch["token_row"])
    ends = [
        tf.math.unsorted_segment_min(pair.second_place, token, tokens),
        most(pair.second_place, token, tokens),
    ]
    ends = tf.gather(tf.stack(ends, 1), mention_tokens(batch))
    return {
        "piece_count": pair.count,
        "piece_row": pair.row,
        "piece_id": pair.id,
        "piece_segment": pair.segment,
        "mask": tf.maximum(most(tf.where(is_blank, pair.first_place, 0), asked_row, rows), 0),
        "memory_pieces": tf.where(ends[:, 1:] >= 0, ends, -1),
    }


def _wanted_tokens(batch: Batch, priority: tf.Tensor) -> tf.Tensor:
    """Lists each row's tokens, flat: the first mention's, from it outwards, then the second's."""
    row = batch["memory_row"]
    rank = tf.math.invert_permutation(tf.argsort(-priority, stable=True))
    memory = _by_row(tf.range(tf.size(row)), row, rank)
    memory = tf.gather(
        memory, ragged.where(ragged.positions(row, batch["memory_count"]) < _MENTIONS)
    )
    centre = tf.gather(mention_tokens(batch), memory)[:, None]
    outwards = sorted(range(-_REACH, _REACH + 1), key=abs)
    token = tf.clip_by_value(centre + outwards, 0, tf.size(batch["token_row"]) - 1)
    sentence = ragged.pair_key(batch["token_row"], batch["token_sentence"])
    within = tf.gather(sentence, token) == tf.gather(sentence, centre)
    return tf.unique(tf.gather_nd(token, tf.where(within))).y


def _spellings(batch: Batch, axis: str, items: tf.Tensor) -> tf.Tensor:
    """Cuts those items of the axis out of their text, with a space for any white space before."""
    row, start, end = (tf.gather(batch[f"{axis}_{n}"], items) for n in ("row", "start", "end"))
    texts = batch["passage" if axis == "token" else "question"]
    # The texts are joined, because gathering one for each item would copy it as many times.
    before = tf.gather(ragged.starts(tf.strings.length(texts)), row)
    joined, lead = tf.strings.reduce_join(texts), tf.minimum(start, 1)
    spaced = tf.strings.regex_full_match(
        tf.strings.substr(joined, before + start - lead, lead), r"\s"
    )
    spelt = clean_phrases(tf.strings.substr(joined, before + start, end - start))
    return tf.where(spaced, " ", "") + spelt


def _pieces(
    spelt: tf.Tensor, items: tf.Tensor, row_of: tf.Tensor, room: tf.Tensor, pieces: Pieces
) -> tuple[tf.Tensor, tf.Tensor]:
    """Takes each row's `items`, which are `spelt` so, until its `room [B]` is full.

    Returns:
        Their pieces in the text's order, and each piece's item.
    """
    row = tf.gather(row_of, items)
    spellings, spelling = tf.unique(spelt)
    ids, owner, _, _ = pieces.split(spellings)
    count = ragged.counts(owner, tf.size(spellings))
    size = tf.minimum(tf.gather(count, spelling), _TOKEN_PIECES)
    before = ragged.starts(tf.math.unsorted_segment_sum(size, row, tf.size(room)))
    kept = ragged.where(tf.cumsum(size) <= tf.gather(before + room, row))
    kept = tf.gather(kept, tf.argsort(tf.gather(items, kept)))
    first = tf.gather(ragged.starts(count), tf.gather(spelling, kept))
    item, place = ragged.ranges(first, tf.gather(size, kept))
    return tf.gather(ids, place), tf.gather(tf.gather(items, kept), item)


def _by_row(items: tf.Tensor, row: tf.Tensor, key: tf.Tensor) -> tf.Tensor:
    """Sorts the items by row, and within a row by key."""
    return tf.gather(items, tf.argsort(ragged.pair_key(row, key), stable=True))
