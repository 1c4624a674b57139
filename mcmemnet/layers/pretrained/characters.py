"""Text as a flat list of characters, on which the tokenisers find words and keep offsets."""

from typing import NamedTuple

import tensorflow as tf

from mcmemnet import ragged


class Characters(NamedTuple):
    """Each character's code point, its text, and its bytes in that text: four `[C]` vectors."""

    point: tf.Tensor
    row: tf.Tensor
    start: tf.Tensor
    end: tf.Tensor

    def take(self, places: tf.Tensor) -> "Characters":
        return Characters(*(tf.gather(values, places) for values in self))


def decode(texts: tf.Tensor) -> Characters:
    """Lists the characters of `texts [B]`. Bytes that aren't UTF-8 count as U+FFFD."""
    splits, point, start = tf.raw_ops.UnicodeDecodeWithOffsets(input=texts, input_encoding="UTF-8")
    splits = tf.cast(splits, tf.int32)  # Asking the op for int32 crashes older TensorFlows.
    row, _ = ragged.ranges(splits[:-1], splits[1:] - splits[:-1])
    start, size = tf.cast(start, tf.int32), tf.gather(tf.strings.length(texts), row)
    return Characters(point, row, start, tf.where(after(row, -1) == row, after(start, 0), size))


def encode(points: tf.Tensor, first: tf.Tensor) -> tf.Tensor:
    """Returns the strings that begin at the places `first [W]` among the code points."""
    splits = tf.concat([first, [tf.size(points)]], 0)
    return tf.raw_ops.UnicodeEncode(
        input_values=points, input_splits=splits, output_encoding="UTF-8"
    )


def matches(points: tf.Tensor, *patterns: str) -> list[tf.Tensor]:
    """Returns, for each RE2 pattern, which of the code points `[C]` match it."""
    distinct, which = tf.unique(points)
    spelt = encode(distinct, tf.range(tf.size(distinct)))
    return [tf.gather(tf.strings.regex_full_match(spelt, pattern), which) for pattern in patterns]


def before(values: tf.Tensor, edge: int, steps: int = 1) -> tf.Tensor:
    """Returns the item `steps` before each one of a vector, or `edge` where there is none."""
    return tf.concat([tf.constant([edge] * steps, values.dtype), values], 0)[:-steps]


def after(values: tf.Tensor, edge: int, steps: int = 1) -> tf.Tensor:
    """Returns the item `steps` after each one of a vector, or `edge` where there is none."""
    return tf.concat([values, tf.constant([edge] * steps, values.dtype)], 0)[steps:]
