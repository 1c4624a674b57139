"""The parts of a BERT-like encoder. They hold only a batch's real pieces, flat, as `[N, H]`.

Nine tenths of the time goes on the dense layers, which so spend none of it on padding. Every weight
starts at zero, because a checkpoint is about to replace it.
"""

import math
from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from mcmemnet import ragged

ACTIVATIONS = {
    "gelu": tf.nn.gelu,
    "gelu_tanh": lambda values: tf.nn.gelu(values, approximate=True),
    "relu": tf.nn.relu,
    "silu": tf.nn.silu,
}
_ROUND_SIZE = 32


@keras.saving.register_keras_serializable("mcmemnet")
class Projection(keras.layers.Layer):
    """A dense layer from `[N, *inputs]` to `[N, *outputs]`, computed as one matrix product."""

    def __init__(self, inputs: Sequence[int], outputs: Sequence[int], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kernel = self.add_weight((*inputs, *outputs), "zeros", name="kernel")
        self.bias = self.add_weight(tuple(outputs), "zeros", name="bias")
        self.widths = math.prod(inputs), math.prod(outputs)
        self.built = True

    def call(self, values: tf.Tensor) -> tf.Tensor:
        values = tf.reshape(values, [-1, self.widths[0]])
        values = tf.matmul(values, tf.reshape(self.kernel, self.widths))
        values = tf.nn.bias_add(values, tf.reshape(self.bias, [-1]))
        # Even an idle reshape would keep oneDNN from fusing the activation with the product.
        return tf.reshape(values, [-1, *self.bias.shape]) if len(self.bias.shape) > 1 else values


@keras.saving.register_keras_serializable("mcmemnet")
class Embeddings(keras.layers.Layer):
    """The normalised sum of a vector for each piece, its position and its segment.

    Call arguments:
        ids: `[B, L]`, padded with -1.
        segments: `[B, L]`. A model with fewer than two segments ignores them.

    Returns:
        `[N, H]`: the real pieces, row after row.
    """

    def __init__(
        self,
        vocabulary_size: int,
        max_length: int,
        num_segments: int,
        hidden_dim: int,
        epsilon: float,
        dropout: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.words = _table(vocabulary_size, hidden_dim, "words")
        self.positions = _table(max_length, hidden_dim, "positions")
        self.segments = _table(max(num_segments, 1), hidden_dim, "segments")
        self.norm = _norm(hidden_dim, epsilon, "norm")
        self.drop = keras.layers.Dropout(dropout)
        self.built = True

    def call(self, ids: tf.Tensor, segments: tf.Tensor, training: bool = False) -> tf.Tensor:
        place = tf.where(ids >= 0)
        segments = tf.minimum(tf.gather_nd(segments, place), self.segments.input_dim - 1)
        states = self.words(tf.gather_nd(ids, place))
        states += self.positions(place[:, 1]) + self.segments(segments)
        return self.drop(self.norm(states), training=training)


@keras.saving.register_keras_serializable("mcmemnet")
class Block(keras.layers.Layer):
    """Self-attention and then a feed-forward network, each added to its input and normalised.

    Call arguments:
        states: `[N, H]`, the real pieces, row after row.
        real: `[B, L]`, true where they stand in the padded batch.

    Returns:
        The new states `[N, H]`, and the attention `[B, heads, L, L]` from each piece to each.
    """

    def __init__(
        self,
        hidden_dim: int,
        num_heads: int,
        intermediate_dim: int,
        activation: str,
        epsilon: float,
        dropout: float,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if activation not in ACTIVATIONS:
            raise ValueError(f"activation must be one of {list(ACTIVATIONS)}, not {activation!r}")
        if num_heads < 1 or hidden_dim % num_heads:
            raise ValueError(f"a width of {hidden_dim} can't be shared among {num_heads} heads")
        self.activation = activation
        hidden, heads = [hidden_dim], [num_heads, hidden_dim // num_heads]
        # Training checkpoints hold the weights in this order and in these shapes.
        self.query = Projection(hidden, heads, name="query")
        self.key = Projection(hidden, heads, name="key")
        self.value = Projection(hidden, heads, name="value")
        self.mix = Projection(heads, hidden, name="mix")
        self.attention_norm = _norm(hidden_dim, epsilon, "attention_norm")
        self.output_norm = _norm(hidden_dim, epsilon, "output_norm")
        self.widen = Projection(hidden, [intermediate_dim], name="widen")
        self.narrow = Projection([intermediate_dim], hidden, name="narrow")
        self.drop = keras.layers.Dropout(dropout)
        self.built = True

    def call(
        self, states: tf.Tensor, real: tf.Tensor, training: bool = False
    ) -> tuple[tf.Tensor, tf.Tensor]:
        if states.dtype != tf.bfloat16:
            return self._transform(states, real, training)
        count, length = tf.shape(states)[0], tf.shape(real)[1]
        states, attention = self._transform(*_in_round_sizes(states, real), training)
        return states[:count], attention[:-1, :, :length, :length]

    def _transform(
        self, states: tf.Tensor, real: tf.Tensor, training: bool
    ) -> tuple[tf.Tensor, tf.Tensor]:
        query = _by_head(self.query(states) * self.query.bias.shape[-1] ** -0.5, real)
        key, value = _by_head(self.key(states), real), _by_head(self.value(states), real)
        padding = tf.cast(tf.where(real, 0.0, ragged.MASKED), states.dtype)[:, None, None]
        attention = tf.nn.softmax(tf.matmul(query, key, transpose_b=True) + padding)
        attended = tf.matmul(self.drop(attention, training=training), value)
        attended = tf.gather_nd(tf.transpose(attended, [0, 2, 1, 3]), tf.where(real))
        states = self.attention_norm(states + self.drop(self.mix(attended), training=training))
        change = self.narrow(ACTIVATIONS[self.activation](self.widen(states)))
        return self.output_norm(states + self.drop(change, training=training)), attention


def padded(values: tf.Tensor, real: tf.Tensor) -> tf.Tensor:
    """Turns `[N, ...]` into `[B, L, ...]`, with zeros where `real [B, L]` is false."""
    shape = [*tf.unstack(tf.shape(real, tf.int64), 2), *values.shape[1:]]
    return tf.scatter_nd(tf.where(real), values, shape)


def _in_round_sizes(states: tf.Tensor, real: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Adds padding, and a last row of filler, so that few shapes occur.

    In bfloat16, oneDNN takes longer to build the kernel for a new shape than to run it.
    """
    real = tf.pad(real, [[0, 0], [0, -tf.shape(real)[1] % _ROUND_SIZE]])
    filler = -tf.shape(states)[0] % _ROUND_SIZE
    last_row = tf.sequence_mask([filler], tf.shape(real)[1])
    return tf.pad(states, [[0, filler], [0, 0]]), tf.concat([real, last_row], 0)


def _by_head(values: tf.Tensor, real: tf.Tensor) -> tf.Tensor:
    return tf.transpose(padded(values, real), [0, 2, 1, 3])


def _table(rows: int, width: int, name: str) -> keras.layers.Embedding:
    layer = keras.layers.Embedding(rows, width, embeddings_initializer="zeros", name=name)
    layer.build()
    return layer


def _norm(width: int, epsilon: float, name: str) -> keras.layers.LayerNormalization:
    layer = keras.layers.LayerNormalization(epsilon=epsilon, name=name)
    layer.build((None, width))
    return layer
