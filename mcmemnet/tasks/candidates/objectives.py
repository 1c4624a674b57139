"""Losses. Each maps a model's scores and `answer [B]` to a loss for each question, `[B]`."""

import tensorflow as tf

from mcmemnet.ragged import MASKED
from mcmemnet.tasks.graph import Objective, Scores


def binary(scores: Scores, answer: tf.Tensor) -> tf.Tensor:
    """Equation 3: -Σ a log â + (1 - a) log(1 - â), over the candidates."""
    logits = scores["candidate_logits"]
    right = tf.range(tf.shape(logits)[1]) == answer[:, None]
    log_chance = tf.nn.log_softmax(logits)
    # 1 - â rounds to zero for a sure favourite, so that one takes the sum of its rivals instead.
    top = tf.range(tf.shape(logits)[1]) == tf.argmax(logits, 1, tf.int32)[:, None]
    rivals = tf.reduce_logsumexp(tf.where(top, MASKED, log_chance), 1, keepdims=True)
    log_rest = tf.where(top, rivals, tf.math.log1p(-tf.exp(tf.where(top, MASKED, log_chance))))
    return -tf.reduce_sum(tf.where(right, log_chance, log_rest), 1)


def summed(scores: Scores, answer: tf.Tensor) -> tf.Tensor:
    """The negative log of the answer's probability: its summed attention, in most models."""
    return _cross_entropy(scores["candidate_logits"], answer)


def hard(scores: Scores, answer: tf.Tensor) -> tf.Tensor:
    """Self-supervision: a cross-entropy towards the answer's best window, unless that is top."""
    logits = scores["memory_logits"]
    own = tf.where(scores["memory_candidate"] == answer[:, None], logits, MASKED)
    support = tf.argmax(own, 1, tf.int32)
    mistaken = support != tf.argmax(logits, 1, tf.int32)
    return _cross_entropy(logits, support) * tf.cast(mistaken, logits.dtype)


def binary_and_hard(scores: Scores, answer: tf.Tensor) -> tf.Tensor:
    """Equation 3 on the answer, and self-supervision on the attention that led to it."""
    return binary(scores, answer) + hard(scores, answer)


def _cross_entropy(logits: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
    return tf.nn.sparse_softmax_cross_entropy_with_logits(target, logits)


OBJECTIVES: dict[str, Objective] = {
    each.__name__: each for each in (binary, summed, hard, binary_and_hard)
}
