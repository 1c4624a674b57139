"""Operations on ragged data held flat: the items of every row, one row after another.

`count [B]` gives each row's number of items, and `row [N]` each item's row.
"""

import tensorflow as tf

MASKED = -1e9
"""The logit of padding. Finite, so that a row of nothing but padding gives no NaN."""


def starts(count: tf.Tensor) -> tf.Tensor:
    """Returns the flat index of each row's first item, `[B]`."""
    return tf.cumsum(count, exclusive=True)


def counts(row: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """Returns how many items each of `rows` rows has, `[B]`."""
    return tf.math.unsorted_segment_sum(tf.ones_like(row), row, rows)


def positions(row: tf.Tensor, count: tf.Tensor) -> tf.Tensor:
    """Returns each item's place in its own row, `[N]`."""
    return tf.range(tf.size(row)) - tf.gather(starts(count), row)


def where(mask: tf.Tensor) -> tf.Tensor:
    """Returns the int32 indices at which a vector is true."""
    return tf.cast(tf.where(mask)[:, 0], tf.int32)


def ranges(start: tf.Tensor, count: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Lists `count[i]` numbers from each `start[i]`. Returns each one's i, and the numbers."""
    ends = tf.cumsum(count)
    total = tf.reduce_sum(count)
    owner = tf.cumsum(counts(ends, total + 1))[:-1]
    return owner, tf.range(total) + tf.gather(start + count - ends, owner)


def any_of(mask: tf.Tensor, group: tf.Tensor, groups: tf.Tensor) -> tf.Tensor:
    """Returns whether each of `groups` groups has a true item. Group -1 is ignored."""
    return tf.math.unsorted_segment_sum(tf.cast(mask, tf.int32), group, groups) > 0


def pick(values: tf.Tensor, index: tf.Tensor) -> tf.Tensor:
    """Returns `values[index]` for two vectors. On long ones it is faster than `tf.gather`."""
    return tf.gather_nd(values, tf.expand_dims(index, 1))


def take(values: tf.Tensor, index: tf.Tensor, valid: tf.Tensor, default: int = 0) -> tf.Tensor:
    """Returns `values[index]` for a vector, and `default` wherever `valid` is false."""
    extended = tf.concat([tf.cast([default], values.dtype), values], 0)
    return tf.gather(extended, tf.where(valid, index + 1, 0))


def windows(
    values: tf.Tensor, count: tf.Tensor, row: tf.Tensor, centre: tf.Tensor, reach: int
) -> tf.Tensor:
    """Returns `[K, 2 reach + 1]` items around `centre [K]` in `row [K]`; 0 past the row's ends."""
    place = centre[:, None] + tf.range(-reach, reach + 1)
    inside = (place >= 0) & (place < tf.gather(count, row)[:, None])
    return take(values, place + tf.gather(starts(count), row)[:, None], inside)


def pad(values: tf.Tensor, row: tf.Tensor, count: tf.Tensor, padding: float) -> tf.Tensor:
    """Turns `[N, ...]` into `[B, longest row, ...]`, at least one wide."""
    rows, width, inner = tf.size(count), tf.maximum(tf.reduce_max(count), 1), values.shape[1:]
    # A sum with one term for each place is faster than a scatter.
    placed = tf.math.unsorted_segment_sum(values, row * width + positions(row, count), rows * width)
    real = tf.reshape(tf.sequence_mask(count, width), [rows, width, *[1] * len(inner)])
    return tf.where(real, tf.reshape(placed, [rows, width, *inner]), tf.cast(padding, values.dtype))


def logsumexp(logits: tf.Tensor, group: tf.Tensor, groups: tf.Tensor) -> tf.Tensor:
    """Returns the log of each group's summed exponentials; about MASKED for an empty group."""
    top = tf.maximum(tf.math.unsorted_segment_max(tf.stop_gradient(logits), group, groups), MASKED)
    total = tf.math.unsorted_segment_sum(tf.exp(logits - tf.gather(top, group)), group, groups)
    return top + tf.math.log(tf.maximum(total, 0.5))


def softmax(logits: tf.Tensor, group: tf.Tensor, groups: tf.Tensor) -> tf.Tensor:
    """Returns the softmax of `logits [N]` within each group."""
    return tf.exp(logits - tf.gather(logsumexp(logits, group, groups), group))


def search(keys: tf.Tensor, wanted: tf.Tensor, side: str = "left") -> tf.Tensor:
    """`np.searchsorted` for vectors, either of which may be empty."""
    last = tf.constant([keys.dtype.max], keys.dtype)
    return tf.searchsorted(tf.concat([keys, last], 0), tf.concat([wanted, last], 0), side)[:-1]


def pair_key(major: tf.Tensor, minor: tf.Tensor) -> tf.Tensor:
    """Packs two int32 vectors into int64 keys that sort as the pairs do."""
    return tf.cast(major, tf.int64) * 2**32 + tf.cast(minor, tf.int64)
