"""What a span reader is trained to lower. Places are columns of the logits, as `SpanTask` says."""

import tensorflow as tf

from mcmemnet.ragged import MASKED
from mcmemnet.tasks.graph import Scores

NEAR_SHARE = 0.3
"""The share of the loss that `near_misses` has."""
STRICTNESS = 12
"""A near miss counts by its F1, raised to this power."""


def summed(scores: Scores, answer: tf.Tensor) -> tf.Tensor:
    """Returns each question's loss, given the places of its acceptable answers, `[B, K, 2]`."""
    exact, near = any_acceptable(scores, answer), near_misses(scores, answer)
    return (1 - NEAR_SHARE) * exact + NEAR_SHARE * near


def any_acceptable(scores: Scores, answer: tf.Tensor) -> tf.Tensor:
    """Half the negative log of the summed probability of the places.

    With one place that is the mean of the cross-entropies of its start and its end. A question
    none of whose places was read teaches nothing.
    """
    start, end = (
        tf.gather(tf.nn.log_softmax(scores[name]), tf.maximum(answer[:, :, at], 0), batch_dims=1)
        for at, name in enumerate(("start_logits", "end_logits"))
    )
    counted = (answer[:, :, 0] >= 0) & (start + end > MASKED / 2)
    total = tf.reduce_logsumexp(tf.where(counted, start + end, MASKED), 1)
    return tf.where(tf.reduce_any(counted, 1), -total / 2, 0.0)


def near_misses(scores: Scores, answer: tf.Tensor) -> tf.Tensor:
    """The mean of the cross-entropies of start and end, towards all that nearly make an answer.

    People agree on where an answer is more than on its ends, and a few hundred exact ends would be
    learned by heart. A start is worth the F1 that it makes with the label's end, and the reverse.
    """
    logits = tf.stack([scores["start_logits"], scores["end_logits"]])
    is_read = scores["start_logits"] > MASKED / 2
    first, last = tf.unstack(tf.cast(answer, tf.float32)[..., None], 2, axis=2)
    column = tf.range(tf.shape(is_read)[1], dtype=tf.float32)

    length, moved = last - first + 1, tf.nn.relu(tf.stack([last - column, column - first]) + 1)
    f1 = 2 * tf.minimum(moved, length) / (moved + length)  # [2, B, K, 1 + T]
    were_read = tf.reduce_all(tf.gather(is_read, tf.maximum(answer, 0), batch_dims=1), 2)
    counted = (first >= 0) & were_read[..., None] & is_read[:, None]
    worth = tf.where(counted & ((column == 0) == (first == 0)), f1**STRICTNESS, 0.0)
    # A start is paired with every end of the same place.
    wanted = tf.reduce_sum(worth * tf.reduce_sum(worth, 3, keepdims=True)[::-1], 2)
    wanted = tf.math.divide_no_nan(wanted, tf.reduce_sum(wanted, 2, keepdims=True))
    return -tf.reduce_sum(wanted * tf.where(is_read, tf.nn.log_softmax(logits), 0.0), [0, 2]) / 2
