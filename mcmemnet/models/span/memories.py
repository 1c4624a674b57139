"""The first hop: each sentence is a memory, and is scored by how it matches the question."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers import span_rules
from mcmemnet.answers.span_rules import CARRIED, LENGTH_EFFECT, MEMORY_TOKENS, SATURATION, TRAITS
from mcmemnet.batching.batch import Batch
from mcmemnet.text import word_forms


def memories_of(batch: Batch) -> Batch:
    """Returns the `memory` axis, and `token_memory`: each token's memory among all of the batch.

    A memory has its first `token`, its `length` and `traits [M, len(TRAITS)]`.
    """
    row, rows = batch["token_row"], tf.size(batch["token_count"])
    sentences, sentence = tf.unique(ragged.pair_key(row, batch["token_sentence"]))
    halved = tf.minimum((batch["token_end"] - batch["token_start"] + 1) // 2, MEMORY_TOKENS // 2)
    cost = tf.where(batch["token_plain"], 1, halved)
    size = tf.math.unsorted_segment_sum(cost, sentence, tf.size(sentences))
    parts = (size + MEMORY_TOKENS - 1) // MEMORY_TOKENS
    before = ragged.starts(cost) - tf.gather(ragged.starts(size), sentence)
    part = before // tf.gather((size + parts - 1) // parts, sentence)
    _, memory, length = tf.unique_with_counts(ragged.pair_key(sentence, part))
    memory_row = tf.gather(row, ragged.starts(length))
    memories = {
        "token_memory": memory,
        "memory_row": memory_row,
        "memory_count": ragged.counts(memory_row, rows),
        "memory_token": ragged.starts(length)
        - tf.gather(ragged.starts(batch["token_count"]), memory_row),
        "memory_length": length,
    }
    return memories | {"memory_traits": _traits(batch | memories)}


def _traits(batch: Batch) -> tf.Tensor:
    row, count = batch["memory_row"], batch["memory_count"]
    token, query = (
        ragged.where(batch[f"{axis}_shape"] != word_forms.PUNCTUATION)
        for axis in ("token", "query")
    )
    memory, stem = tf.gather(batch["token_memory"], token), tf.gather(batch["token_stem"], token)
    asked_row, asked = tf.gather(batch["query_row"], query), tf.gather(batch["query_stem"], query)
    stop = tf.reduce_any(asked[:, None] == word_forms.stems(tf.constant(span_rules.STOP_WORDS)), 1)

    hits = bm25(tf.where(stop, -1, asked_row), asked, memory, stem, row)
    pairs = bm25(*_pairs(asked_row, asked), *_pairs(memory, stem), row)
    words = _carried(*hits, row)
    previous, following = _neighbour(words, row, -1), _neighbour(words, row, 1)
    words += span_rules.FROM_PREVIOUS * previous + span_rules.FROM_NEXT * following
    matches = {
        "words": words,
        "word_pairs": tf.math.unsorted_segment_sum(pairs[2], pairs[1], tf.size(row)),
        "own_words": tf.math.unsorted_segment_sum(hits[2], hits[1], tf.size(row)),
    }
    traits = {
        name: values
        / (1 + tf.gather(tf.math.unsorted_segment_max(values, row, tf.size(count)), row))
        for name, values in matches.items()
    }
    traits["place"] = tf.cast(ragged.positions(row, count) / tf.gather(count, row), tf.float32)
    traits["length"] = tf.math.log(tf.cast(batch["memory_length"], tf.float32)) / 4
    return tf.stack([traits[name] for name in TRAITS], 1)


def bm25(
    term_row: tf.Tensor, term: tf.Tensor, memory: tf.Tensor, word: tf.Tensor, memory_row: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Returns (a number for the term, memory, BM25 weight) wherever a memory holds a term.

    Rarity is counted among the memories of the question's own passage.

    Args:
        term_row: `[Q]`, the question of each `term`, or -1 to ignore it.
        memory: `[W]`, the memory of each `word`, or -1 to ignore it.
        memory_row: `[M]`, each memory's question.
    """
    kept = ragged.where(memory >= 0)
    memory, word = tf.gather(memory, kept), tf.gather(word, kept)
    terms, _ = tf.unique(ragged.pair_key(term_row, term))
    keys = tf.concat([terms, ragged.pair_key(tf.gather(memory_row, memory), word)], 0)
    number = tf.unique(keys).idx[tf.size(terms) :]
    hit = ragged.where(number < tf.size(terms))
    found, _, times = tf.unique_with_counts(
        ragged.pair_key(tf.gather(number, hit), tf.gather(memory, hit))
    )
    number, holder = tf.cast(found // 2**32, tf.int32), tf.cast(found % 2**32, tf.int32)

    _, group, memories = tf.unique_with_counts(memory_row)
    length = tf.cast(ragged.counts(memory, tf.size(memory_row)), tf.float32)
    mean = tf.math.unsorted_segment_mean(length, group, tf.size(memories))
    relative = tf.gather(length / tf.maximum(tf.gather(mean, group), 1), holder)
    total = tf.cast(tf.gather(memories, tf.gather(group, holder)), tf.float32)
    holders = tf.cast(tf.gather(ragged.counts(number, tf.size(terms)), number), tf.float32)
    rarity, times = (
        tf.math.log1p((total - holders + 0.5) / (holders + 0.5)),
        tf.cast(times, tf.float32),
    )
    half = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative)
    return number, holder, rarity * times * (SATURATION + 1) / (times + half)


def _pairs(owner: tf.Tensor, stem: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the owner and a hash of each two words in a row; -1 if their owners differ."""
    mixed = (tf.cast(stem[:-1], tf.int64) * 1_000_003 + tf.cast(stem[1:], tf.int64)) % (2**31 - 1)
    return tf.where(owner[:-1] == owner[1:], owner[1:], -1), tf.cast(mixed, tf.int32)


def _carried(term: tf.Tensor, memory: tf.Tensor, weight: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
    """Sums, for each memory, the most that each term is worth to it from nearby."""
    reached = memory[:, None] + list(CARRIED)
    inside = (reached >= 0) & (reached < tf.size(row))
    inside &= ragged.take(row, reached, inside) == tf.gather(row, memory)[:, None]
    keys = ragged.pair_key(term[:, None], tf.where(inside, reached, memory[:, None]))
    keys, group = tf.unique(tf.reshape(keys, [-1]))
    worth = tf.reshape(weight[:, None] * list(CARRIED.values()), [-1])
    most = tf.math.unsorted_segment_max(worth, group, tf.size(keys))
    return tf.math.unsorted_segment_sum(most, keys % 2**32, tf.size(row))


def _neighbour(values: tf.Tensor, row: tf.Tensor, step: int) -> tf.Tensor:
    """Returns the value of the memory `step` further on in the same passage, or 0."""
    other = tf.range(tf.size(row)) + step
    inside = (other >= 0) & (other < tf.size(row))
    return ragged.take(values, other, inside & (ragged.take(row, other, inside) == row))
