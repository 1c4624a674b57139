"""Packs the best memories into excerpts, and lays each out for the encoder with its question."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers.span_rules import Sizes
from mcmemnet.batching.batch import Batch
from mcmemnet.layers.pretrained.pieces import Pieces
from mcmemnet.models.span.wording import Wording, word_pieces


def excerpts_of(
    batch: Batch, priority: tf.Tensor, pieces: Pieces, sizes: Sizes, drilled: tf.Tensor
) -> Batch:
    """Lays out the excerpts of a batch that has its memories, whose `priority` is `[M]`.

    Each question that is `drilled [B]` also gets one of the best memories that lack its answers.

    Returns:
        The `piece` axis: each piece's `excerpt`, `id` and `segment`.
        The `word` axis, for the tokens that are read: each one's `excerpt`, its `token` in the
        passage, and its first and last piece in the excerpt, `word_pieces [W, 2]`.
        `taught_excerpt [B]`, the one to train on: the first, unless that lacks the answer.
    """
    rows, slots = tf.size(batch["memory_count"]), sizes.excerpts + 2
    needed = _holding_the_answer(batch, priority)
    ranked = _by_row(tf.range(tf.size(priority)), batch["memory_row"], priority)
    # A token is at least one piece, so no memory further down can be read.
    ahead = _before(tf.gather(batch["memory_length"], ranked), batch["memory_row"], rows)
    near_the_top = ahead < max(sizes.excerpts * sizes.budget, sizes.whole)
    listed = tf.sort(tf.gather(ranked, ragged.where(near_the_top | tf.gather(needed, ranked))))
    wording = word_pieces(batch, listed, pieces, sizes.memory, sizes.question)

    row, priority, needed = (tf.gather(v, listed) for v in (batch["memory_row"], priority, needed))
    idle = tf.gather(_lacking_every_answer(batch), listed) & tf.gather(drilled, row)
    packed = _packed(tf.where(idle, wording.memory_size, 0), row, priority, rows, sizes)
    drill = ragged.where(idle & (packed == 0))
    number = _packed(wording.memory_size, row, priority, rows, sizes)
    missed = ragged.any_of(needed & (number > 0), row, rows)
    forced = _packed(wording.memory_size, row, priority + tf.where(needed, 1e3, 0.0), rows, sizes)
    usual, extra = (
        ragged.where(number < sizes.excerpts),
        ragged.where(tf.gather(missed, row) & (forced == 0)),
    )
    memory = tf.concat([usual, extra, drill], 0)
    added = tf.repeat([sizes.excerpts, sizes.excerpts + 1], [tf.size(extra), tf.size(drill)])
    slot = tf.concat([tf.gather(number, usual), added], 0)
    excerpt = tf.gather(row, memory) * slots + slot
    order = tf.argsort(ragged.pair_key(excerpt, memory))
    laid_out = _lay_out(
        wording, tf.gather(memory, order), tf.gather(excerpt, order), rows, slots, pieces
    )
    return laid_out | {"taught_excerpt": tf.where(missed, sizes.excerpts, 0)}


def _holding_the_answer(batch: Batch, priority: tf.Tensor) -> tf.Tensor:
    """Marks the memories of one taught place for each question: the one that starts in the best."""
    row = batch["memory_row"]
    if "taught" not in batch:
        return tf.zeros_like(row, tf.bool)
    places = batch["taught"] - 1
    first = ragged.starts(batch["token_count"])[:, None] + places[:, :, 0]
    real = places[:, :, 0] >= 0
    worth = ragged.take(tf.gather(priority, batch["token_memory"]), first, real)
    best = tf.argmax(tf.where(real, worth, ragged.MASKED), 1, tf.int32)
    low, high = tf.unstack(tf.gather(tf.gather(places, best, batch_dims=1), row), 2, axis=1)
    return (batch["memory_token"] <= high) & (batch["memory_token"] + batch["memory_length"] > low)


def _lacking_every_answer(batch: Batch) -> tf.Tensor:
    """Marks the memories that touch no taught place, for the questions that have one."""
    row, first = batch["memory_row"], batch["memory_token"][:, None]
    if "taught" not in batch:
        return tf.zeros_like(row, tf.bool)
    low, high = tf.unstack(tf.gather(batch["taught"] - 1, row), 2, axis=2)
    touches = (first <= high) & (first + batch["memory_length"][:, None] > low)
    return (low[:, 0] >= 0) & ~tf.reduce_any(touches, 1)


def _packed(
    size: tf.Tensor, row: tf.Tensor, priority: tf.Tensor, rows: tf.Tensor, sizes: Sizes
) -> tf.Tensor:
    """Returns each memory's excerpt: the one in which its middle falls, taken best first."""
    ranked = _by_row(tf.range(tf.size(row)), row, priority)
    ahead = _before(tf.gather(size, ranked), tf.gather(row, ranked), rows)
    number = (tf.gather(ahead, tf.math.invert_permutation(ranked)) + size // 2) // sizes.budget
    short = tf.math.unsorted_segment_sum(size, row, rows) <= sizes.whole
    return tf.where(tf.gather(short, row), 0, number)


def _lay_out(
    wording: Wording,
    memory: tf.Tensor,
    excerpt: tf.Tensor,
    rows: tf.Tensor,
    slots: int,
    pieces: Pieces,
) -> Batch:
    """Takes the memories of each excerpt, in order. Excerpts are numbered row × slots + slot."""
    # Every question gets a first excerpt, even one without a passage.
    used = ragged.where(
        (ragged.counts(excerpt, rows * slots) > 0) | (tf.range(rows * slots) % slots == 0)
    )
    number, size = ragged.search(used, excerpt), tf.gather(wording.memory_size, memory)
    entry, read = ragged.ranges(tf.gather(wording.memory_piece, memory), size)
    asker, asked = ragged.ranges(
        *(tf.gather(v, used // slots) for v in (wording.question_piece, wording.question_size))
    )
    pair = pieces.pair(
        tf.gather(wording.ids, asked),
        asker,
        tf.gather(wording.ids, read),
        tf.gather(number, entry),
        tf.size(used),
    )
    count = ragged.counts(wording.word_memory, tf.size(wording.memory_size))
    entry, word = ragged.ranges(tf.gather(ragged.starts(count), memory), tf.gather(count, memory))
    ends = tf.gather(ragged.starts(size), entry)[:, None] + tf.gather(wording.word_pieces, word)
    of_piece, of_word = tf.gather(used, pair.row), tf.gather(excerpt, entry)
    return {
        "piece_row": of_piece // slots,
        "piece_count": ragged.counts(of_piece // slots, rows),
        "piece_excerpt": of_piece % slots,
        "piece_id": pair.id,
        "piece_segment": pair.segment,
        "word_row": of_word // slots,
        "word_count": ragged.counts(of_word // slots, rows),
        "word_excerpt": of_word % slots,
        "word_token": tf.gather(wording.word_token, word),
        "word_pieces": tf.gather(pair.second_place, ends),
    }


def _by_row(items: tf.Tensor, row: tf.Tensor, priority: tf.Tensor) -> tf.Tensor:
    """Sorts the items by row, and within a row from the highest priority down."""
    rank = tf.math.invert_permutation(tf.argsort(-priority, stable=True))
    return tf.gather(items, tf.argsort(ragged.pair_key(row, rank)))


def _before(size: tf.Tensor, row: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """Sums the sizes of the earlier items of each item's row."""
    totals = tf.math.unsorted_segment_sum(size, row, rows)
    return ragged.starts(size) - tf.gather(ragged.starts(totals), row)
