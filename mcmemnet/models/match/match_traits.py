"""Numbers that describe a mention, a question word or a question, scaled to about ±1."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.models.match.match_pairs import Pairs, blank_offsets, is_mention, mention_tokens


def coverage(batch: Batch, pairs: Pairs, candidate: tf.Tensor) -> tf.Tensor:
    """Returns `[M, 14]` shares of the question that are found around each mention.

    Rare words weigh most. Five columns give the share in the mention's sentence, with the sentence
    before, with the sentence after, and under a short and a long decay with distance. Five more
    give the same, less the best mention's. Four pool all the mentions of its candidate.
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

    # One slot for each candidate and paired word of its question.
    size = tf.gather(pairs.word_count, batch["candidate_row"])
    slot = tf.gather(tf.gather(ragged.starts(size), candidate), pairs.memory) + pairs.word_number
    ever = tf.nn.relu(tf.math.unsorted_segment_max(present[:, :4], slot, tf.reduce_sum(size)))
    owner, _ = ragged.ranges(size, size)
    pooled = tf.math.unsorted_segment_sum(ever, owner, tf.size(size))
    return 2 * tf.concat([own, own - best, tf.gather(pooled, candidate)], 1)


def salience(batch: Batch, candidate: tf.Tensor, named: tf.Tensor) -> tf.Tensor:
    """Returns `[M, 10]`: how often and how early the candidate comes, and where this mention is.

    Args:
        candidate: `[M]`, each memory's candidate among all those of the batch.
        named: `[M]`, whether the question names it.
    """
    row, rows = batch["memory_row"], tf.size(batch["blank"])
    candidates = tf.size(batch["candidate_row"])
    count = _float(tf.gather(ragged.counts(candidate, candidates), candidate))
    most = tf.gather(tf.math.unsorted_segment_max(count, row, rows), row)
    place = _float(batch["memory_token"])
    first = tf.gather(tf.math.unsorted_segment_min(place, candidate, candidates), candidate)
    length = _float(tf.gather(batch["token_count"], row))
    sentence = tf.gather(batch["token_sentence"], mention_tokens(batch))
    _, group, company = tf.unique_with_counts(ragged.pair_key(row, sentence))
    return _columns(
        tf.math.log(count) / 2,
        count / most,
        named,
        tf.math.log1p(first) / 3 - 1,
        tf.math.log1p(place) / 3 - 1,
        place == first,
        place / length,
        sentence == 0,
        tf.math.log(_float(tf.gather(company, group))),
        tf.math.log(length) / 2 - 3,
    )


def word_traits(batch: Batch, pairs: Pairs) -> tf.Tensor:
    """Returns `[Q, 10]`: how rare a question word is, how often it matches, and where it stands."""
    matches, offset = _float(pairs.matches), _float(blank_offsets(batch))
    return _columns(
        batch["query_rarity"] * 2 - 1,
        tf.math.log1p(matches) / 2,
        matches == 0,
        matches == 1,
        tf.sign(offset),
        offset == 1,
        offset == -1,
        tf.exp(-tf.abs(offset) / 4) * 2,
        is_mention(batch["query_id"]),
        tf.math.log(_float(tf.gather(batch["query_count"], batch["query_row"]))) - 2.5,
    )


def question_traits(batch: Batch) -> tf.Tensor:
    """Returns `[B, 3]`: the question's length, the blank's place and the number of candidates."""
    length = _float(batch["query_count"])
    return _columns(
        tf.math.log1p(length) - 2.5,
        _float(batch["blank"]) / (length + 1),
        tf.math.log1p(_float(batch["candidate_count"])) - 3,
    )


def _columns(*columns: tf.Tensor) -> tf.Tensor:
    return tf.stack(list(map(_float, columns)), 1)


def _float(values: tf.Tensor) -> tf.Tensor:
    return tf.cast(values, tf.float32)
