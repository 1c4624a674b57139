"""The batch of the cloze task: a blank in the question, and a memory for each mention."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.batching.segmenter import Segmenter, text_axes
from mcmemnet.english import lexicon
from mcmemnet.tasks.candidates.graph import CandidateGraph, status_of
from mcmemnet.tasks.cloze.support import lone_support
from mcmemnet.tasks.cloze.word_order import statement_order
from mcmemnet.text import tokenizer, vocabulary
from mcmemnet.text.mentions import find_mentions
from mcmemnet.text.tokens import Tokens


def arrange(tokens: Tokens, rows: tf.Tensor, given_row: tf.Tensor) -> Batch:
    """Collapses each mention to one token, and numbers the candidates by first mention."""
    size = tf.size(tokens.row)
    written = _first(tokens, rows, tokenizer.BLANK)
    asks = tf.where(written < 0, _first(tokens, rows, "|".join(lexicon.QUESTION_WORDS)), -1)
    blank = tf.maximum(written, asks)
    is_blank = ragged.counts(blank, size) > 0
    owner = tf.concat([tf.range(rows), tf.range(rows), given_row], 0)
    first, length, given = find_mentions(tokens, owner, rows, (tokens.row < 2 * rows) & ~is_blank)

    in_passage = ragged.where(tf.gather(tokens.row, first) < rows)
    chosen, _ = tf.unique(tf.gather(given, in_passage))
    chosen_row = tf.gather(given_row, chosen)
    number = ragged.positions(chosen_row, ragged.counts(chosen_row, rows))
    number = tf.tensor_scatter_nd_update(tf.fill(tf.shape(given_row), -1), chosen[:, None], number)
    given_type = tf.where(number < 0, vocabulary.OTHER_ENTITY, candidate_ids(number))
    types = tf.where(is_blank, vocabulary.BLANK, tokens.type + vocabulary.FIRST_WORD)
    types = tf.tensor_scatter_nd_update(types, first[:, None], tf.gather(given_type, given))
    ends = tf.tensor_scatter_nd_update(
        tokens.end, first[:, None], tf.gather(tokens.end, first + length - 1)
    )
    kept = ragged.counts(ragged.ranges(first + 1, length - 1)[1], size) == 0
    batch = text_axes(tokens, rows, types, ends, kept)
    asked = ragged.where(kept & (tokens.row >= rows) & (tokens.row < 2 * rows))
    is_mention = tf.gather(ragged.counts(first, size) > 0, asked)
    # Each `cond` here and in `text` only saves time: most requests have no need of its branch.
    order = tf.cond(
        tf.reduce_any(asks >= 0),
        lambda: statement_order(tokens, asked, is_mention, asks),
        lambda: tf.range(tf.size(asked)),
    )
    for name in ("query_row", "query_type", "query_start", "query_end"):
        batch[name] = tf.gather(batch[name], order)
    batch["query_count"] = ragged.counts(batch["query_row"], rows)

    mention = tf.tensor_scatter_nd_update(
        tf.fill([size], -1), first[:, None], tf.gather(number, given)
    )
    mention = tf.gather(mention, ragged.where(kept & (tokens.row < rows)))
    memory = ragged.where(mention >= 0)
    row = tf.gather(batch["token_row"], memory)
    place = tf.where(
        batch["query_type"] == vocabulary.BLANK,
        ragged.positions(batch["query_row"], batch["query_count"]),
        -1,
    )
    batch |= {
        "chosen": chosen,
        "blank": tf.maximum(tf.math.unsorted_segment_max(place, batch["query_row"], rows), -1),
        "memory_row": row,
        "memory_count": ragged.counts(row, rows),
        "memory_token": memory - tf.gather(ragged.starts(batch["token_count"]), row),
        "memory_candidate": tf.gather(mention, memory),
    }
    lone = ragged.counts(chosen_row, rows) == 1
    batch["support"] = tf.cond(
        tf.reduce_any(lone),
        lambda: lone_support(batch, tokens.types, lone),
        lambda: tf.zeros_like(lone, tf.float32),
    )
    return batch | {"status": status_of(batch, chosen_row)}


def candidate_ids(number: tf.Tensor) -> tf.Tensor:
    """Returns the id that stands for a mention of each numbered candidate."""
    return tf.minimum(vocabulary.FIRST_CANDIDATE + number, vocabulary.FIRST_WORD - 1)


def _first(tokens: Tokens, rows: tf.Tensor, pattern: str) -> tf.Tensor:
    """Returns each question's first token that matches the pattern, or -1."""
    token = ragged.where((tokens.row >= rows) & (tokens.row < 2 * rows) & tokens.match(pattern))
    first = tf.math.unsorted_segment_min(token, tf.gather(tokens.row, token) - rows, rows)
    return tf.where(first < tf.int32.max, first, -1)


class ClozeGraph(CandidateGraph):
    segmenter = Segmenter(arrange)
