"""The encoder that BERT, DistilBERT and RoBERTa have in common."""

from typing import Any

import keras
import tensorflow as tf

from mcmemnet.layers.pretrained.blocks import Block, Embeddings, padded


@keras.saving.register_keras_serializable("mcmemnet")
class Transformer(keras.layers.Layer):
    """Gives each piece a state that depends on the other pieces of its row.

    `loading.load` makes one and fills in its weights.

    Args:
        max_sequence_length: The most pieces in a row.
        num_segments: How many segments have a vector. With none, the table is one row of zeros.
        activation: A key of `blocks.ACTIVATIONS`.
        epsilon: What layer normalisation adds to the variance.
        dropout: The rate while training, on states and on attention.

    Call arguments:
        ids: `[B, L]` pieces, padded with -1.
        segments: `[B, L]`, 0 or 1 for each real piece.

    Returns:
        `[B, L, H]` float32 states, zero at the padding.
    """

    def __init__(
        self,
        vocabulary_size: int,
        num_layers: int,
        num_heads: int,
        hidden_dim: int,
        intermediate_dim: int,
        max_sequence_length: int,
        num_segments: int = 2,
        activation: str = "gelu",
        epsilon: float = 1e-12,
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.max_length, self.hidden_dim = max_sequence_length, hidden_dim
        self.num_heads = num_heads
        tables = vocabulary_size, max_sequence_length, num_segments
        self.embeddings = Embeddings(*tables, hidden_dim, epsilon, dropout, name="embeddings")
        block = hidden_dim, num_heads, intermediate_dim, activation, epsilon, dropout
        self.blocks = [Block(*block, name=f"block_{number}") for number in range(num_layers)]
        self.built = True

    def call(self, ids: tf.Tensor, segments: tf.Tensor, training: bool = False) -> tf.Tensor:
        return self.with_attention(ids, segments, training)[0]

    def with_attention(
        self, ids: tf.Tensor, segments: tf.Tensor, training: bool = False
    ) -> tuple[tf.Tensor, list[tf.Tensor]]:
        """Returns the states, and each block's attention `[B, heads, L, L]`."""
        real = ids >= 0
        states, attentions = self.embeddings(ids, segments, training=training), []
        for block in self.blocks:
            states, attention = block(states, real, training=training)
            attentions.append(attention)
        return padded(tf.cast(states, tf.float32), real), attentions
