"""The choice reader's first half: from a batch to its memories and their features."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.models.choice import choice_cues
from mcmemnet.models.choice.passage import Passage
from mcmemnet.models.choice.reading import Reading, feature_names

BLOCK, BLOCKS = 256, 16
"""At most so many blocks of so many tokens of a passage are read, to bound the work."""
_WORK = 2**16
"""Fewer blocks are read if their number times the candidates' tokens would exceed this."""


def choice_features(batch: Batch, vectors: tf.Tensor | None) -> Batch:
    """Reads each question by itself, so that none depends on the others in its batch.

    Args:
        batch: Of the choice task, with its text.
        vectors: `[V, p]`, a unit or zero vector for each id, or None.

    Returns:
        The `memory` axis with `memory_features [M, F]`, the `candidate` axis, and `sign [B]`,
        which is -1 where the question asks for the candidate with the least support.
    """
    axes = {
        "token": choice_cues.token_cues(batch),
        "query": choice_cues.word_cues(batch, "query"),
        "option": choice_cues.word_cues(batch, "option") | {"owner": batch["option_candidate"]},
        "candidate": {"negative": choice_cues.negative(batch["candidate_text"])},
    }
    bounds = {axis: tf.pad(tf.cumsum(batch[f"{axis}_count"]), [[1, 0]]) for axis in axes}
    cues = choice_cues.question_cues(batch["question"])
    rows = ragged.where((batch["token_count"] > 0) & (batch["candidate_count"] > 0))
    none = tf.zeros([0], tf.int32)
    empty = dict.fromkeys(("row", "candidate", "token", "length"), none) | {
        "features": tf.zeros([0, len(feature_names(vectors is not None))]),
        "flipped": none,
    }

    def read(number: tf.Tensor, parts: Batch) -> tuple[tf.Tensor, Batch]:
        row = rows[number]
        tokens, query, options, candidates = (
            {name: values[at[row] : at[row + 1]] for name, values in axes[axis].items()}
            for axis, at in bounds.items()
        )
        passage = Passage(_excerpt(tokens, query["stem"], options["stem"]), vectors)
        reading = Reading(passage, query, {k: v[row] for k, v in cues.items()})
        found = reading.memories(options, candidates["negative"])
        found["row"] = tf.fill(tf.shape(found["token"]), row)
        found["flipped"] = tf.cast(reading.flipped, tf.int32)[None]
        return number + 1, {name: parts[name].write(number + 1, found[name]) for name in parts}

    # An empty first part gives the result its shape even if no row can be read.
    parts = {
        name: tf.TensorArray(
            first.dtype,
            tf.size(rows) + 1,
            infer_shape=False,
            element_shape=tf.TensorShape([None, *first.shape[1:]]),
        ).write(0, first)
        for name, first in empty.items()
    }
    _, parts = tf.while_loop(
        lambda number, _: number < tf.size(rows), read, (0, parts), parallel_iterations=1
    )
    memories = {f"memory_{name}": part.concat() for name, part in parts.items()}
    size = tf.size(batch["token_count"])
    return {
        "sign": tf.where(ragged.any_of(memories.pop("memory_flipped"), rows, size), -1.0, 1.0),
        "memory_count": ragged.counts(memories["memory_row"], size),
        "candidate_row": batch["candidate_row"],
        "candidate_count": batch["candidate_count"],
    } | memories


def _excerpt(tokens: Batch, asked: tf.Tensor, offered: tf.Tensor) -> Batch:
    """Keeps the blocks richest in the stems `asked` and `offered`, and each token's `position`."""
    stem = tokens["stem"]
    _, word, count = tf.unique_with_counts(stem)
    wanted = tf.where(
        choice_cues.among(stem, asked), 2.0, tf.where(choice_cues.among(stem, offered), 1.0, 0.0)
    )
    block = tf.range(tf.size(stem)) // BLOCK
    interest = wanted * tokens["weight"] / tf.cast(tf.gather(count, word), tf.float32)
    interest = tf.math.segment_sum(interest, block)
    blocks = tf.clip_by_value(_WORK // tf.maximum(tf.size(offered), 1), 1, BLOCKS)
    chosen = tf.math.top_k(interest, tf.minimum(blocks, tf.size(interest))).indices
    position = ragged.where(choice_cues.among(block, chosen))
    kept = {name: tf.gather(values, position) for name, values in tokens.items()}
    # A gap ends a sentence, so that every memory is one span of the passage.
    skipped = position - tf.range(tf.size(position))
    _, sentence = tf.unique(ragged.pair_key(kept["sentence"], skipped))
    return kept | {"sentence": sentence, "position": position}
