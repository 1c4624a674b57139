"""Splits some memories and the questions into the encoder's pieces, and maps tokens to those."""

from typing import NamedTuple

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers import span_rules
from mcmemnet.batching.batch import Batch
from mcmemnet.layers.pretrained.pieces import Pieces
from mcmemnet.text import cleaning, vocabulary


class Wording(NamedTuple):
    """The pieces of S memories and of B questions.

    Attributes:
        ids: All the pieces.
        memory_piece, memory_size: `[S]`, where a memory's pieces start, and how many are read.
        question_piece, question_size: `[B]`, likewise.
        word_memory: `[W]`, the memory of each token that is read.
        word_token: `[W]`, its place in the passage.
        word_pieces: `[W, 2]`, its first and last piece within its memory.
    """

    ids: tf.Tensor
    memory_piece: tf.Tensor
    memory_size: tf.Tensor
    question_piece: tf.Tensor
    question_size: tf.Tensor
    word_memory: tf.Tensor
    word_token: tf.Tensor
    word_pieces: tf.Tensor


def word_pieces(
    batch: Batch, listed: tf.Tensor, pieces: Pieces, longest_memory: int, longest_question: int
) -> Wording:
    """Splits the `listed` memories. The encoder sees them cleaned, with single spaces."""
    memories, length = tf.size(listed), tf.gather(batch["memory_length"], listed)
    memory, token = ragged.ranges(tf.gather(ragged.starts(batch["memory_length"]), listed), length)
    words = _spelt(batch, "token", batch["passage"], token)
    size = tf.strings.length(words)
    text_size = tf.math.unsorted_segment_sum(size, memory, memories)
    texts = tf.strings.substr(tf.strings.reduce_join(words), ragged.starts(text_size), text_size)
    split = pieces.split(tf.concat([texts, _questions(batch)], 0))
    count = ragged.counts(split.row, memories + tf.size(batch["query_count"]))
    first_piece, memory_size = ragged.starts(count), tf.minimum(count[:memories], longest_memory)

    # With the memories end to end, one search finds every token's pieces.
    in_memories = tf.reduce_sum(count[:memories])
    offset = tf.gather(ragged.starts(text_size), split.row[:in_memories])
    first = ragged.search(offset + split.end[:in_memories], ragged.starts(size), "right")
    last = ragged.search(offset + split.start[:in_memories], tf.cumsum(size)) - 1
    ends = tf.stack([first, tf.maximum(first, last)], 1) - tf.gather(first_piece, memory)[:, None]
    room = tf.gather(memory_size, memory)
    read = ragged.where(ends[:, 0] < room)
    question_size = tf.minimum(count[memories:], longest_question)  # Context comes first.
    return Wording(
        ids=split.id,
        memory_piece=first_piece[:memories],
        memory_size=memory_size,
        question_piece=first_piece[memories:] + count[memories:] - question_size,
        question_size=question_size,
        word_memory=tf.gather(memory, read),
        word_token=tf.gather(
            ragged.positions(batch["token_row"], batch["token_count"]), tf.gather(token, read)
        ),
        word_pieces=tf.gather(tf.minimum(ends, room[:, None] - 1), read),
    )


def _questions(batch: Batch) -> tf.Tensor:
    """A blank becomes "what", as the encoder was trained on questions."""
    row, rows = batch["query_row"], tf.size(batch["query_count"])
    blank = batch["query_id"] == vocabulary.BLANK
    words = tf.where(
        blank, " what", _spelt(batch, "query", batch["question"], tf.range(tf.size(row)))
    )
    size = tf.math.unsorted_segment_sum(tf.strings.length(words), row, rows)
    texts = tf.strings.strip(
        tf.strings.substr(tf.strings.reduce_join(words), ragged.starts(size), size)
    )
    asked = tf.strings.regex_replace(texts, r"[ .?]*$", "") + "?"
    return tf.where(ragged.any_of(blank, row, rows), asked, texts)


def _spelt(batch: Batch, axis: str, texts: tf.Tensor, items: tf.Tensor) -> tf.Tensor:
    """Cuts those tokens out of their texts. One that doesn't touch the last starts with a space."""
    row, start, end = (tf.gather(batch[f"{axis}_{n}"], items) for n in ("row", "start", "end"))
    opens = items == tf.gather(ragged.starts(batch[f"{axis}_count"]), row)
    spaced = ~opens & (ragged.take(batch[f"{axis}_end"], items - 1, ~opens) < start)
    # The texts are joined, because gathering one for each token would copy it as many times.
    before = tf.gather(ragged.starts(tf.strings.length(texts)), row)
    words = tf.strings.substr(tf.strings.reduce_join(texts), before + start, end - start)
    words, word = tf.unique(words)
    words = tf.strings.substr(
        cleaning.clean_phrases(words), 0, span_rules.TOKEN_CHARACTERS, "UTF8_CHAR"
    )
    return tf.where(spaced, " ", "") + tf.gather(words, word)
