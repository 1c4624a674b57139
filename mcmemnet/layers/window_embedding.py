"""Embeds a window of words: the paper's matrices A, B and U."""

from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.text.vocabulary import FIRST_WORD, PADDING


class Windows(NamedTuple):
    """N embedded windows, held as the distinct table rows that they use.

    A window's vector is the sum of its rows. Products with the vectors are taken from the rows,
    which is several times cheaper than making the `[N, W, p]` tensor.

    Attributes:
        rows: `[U, p]`.
        index: `[N, W]`, into `rows`.
    """

    rows: tf.Tensor
    index: tf.Tensor

    def vectors(self) -> tf.Tensor:
        """Returns `[N, p]`."""
        return tf.reduce_sum(tf.gather(self.rows, self.index), 1)

    def dot(self, queries: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
        """Returns each vector times its question's query, `[N]`, for `queries [B, p]`."""
        products = tf.matmul(self.rows, queries, transpose_b=True)
        place = self.index * tf.shape(queries)[0] + row[:, None]
        return tf.reduce_sum(tf.gather(tf.reshape(products, [-1]), place), 1)

    def weighted_sum(self, weights: tf.Tensor, row: tf.Tensor, questions: tf.Tensor) -> tf.Tensor:
        """Returns each question's sum of its vectors times `weights [N]`, `[B, p]`."""
        distinct = tf.shape(self.rows)[0]
        spread = tf.broadcast_to(weights[:, None], tf.shape(self.index))
        place = self.index * questions + row[:, None]
        shares = tf.math.unsorted_segment_sum(spread, place, distinct * questions)
        return tf.matmul(tf.reshape(shares, [distinct, questions]), self.rows, transpose_a=True)


@keras.saving.register_keras_serializable("mcmemnet")
class WindowEmbedding(keras.layers.Layer):
    """Sums the embeddings of a window's words: A Φ(c) in the paper.

    Args:
        vocabulary_size: The number of ids.
        embedding_size: p.
        slots: 1 for a bag of words, or the window's length W for a table for each slot.
        row_norm: The expected length of a row at the start. Tied random rows make a dot product
            count shared words, so this sets how sharp the untrained attention is.
        slot_sharing: From 0 to 1, the correlation of a word's rows in two slots at the start.

    Call arguments:
        windows: `[N, W]` ids. Returns `[N, p]`.
    """

    def __init__(
        self,
        vocabulary_size: int,
        embedding_size: int,
        slots: int = 1,
        row_norm: float = 1.0,
        slot_sharing: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.embedding_size = vocabulary_size, embedding_size
        self.slots, self.row_norm, self.slot_sharing = slots, row_norm, slot_sharing
        self.reader: Callable[[tf.Tensor], tf.Tensor] | None = None
        """Stands in for reading the table while the sparse update traces a step."""

    def build(self, input_shape: Any = None) -> None:
        shape = (self.slots * self.vocabulary_size, self.embedding_size)
        self.table = self.add_weight(shape, self._first_rows, name="table")

    def _first_rows(self, shape: tuple[int, int], dtype: str) -> np.ndarray:
        random = np.random.default_rng(int(keras.random.randint((), 0, 2**31 - 1)))
        rows = random.standard_normal((self.slots, self.vocabulary_size, shape[1]), np.float32)
        if self.slots > 1:
            rows *= (1 - self.slot_sharing) ** 0.5
            rows += self.slot_sharing**0.5 * random.standard_normal(rows.shape[1:], np.float32)
        rows *= self.row_norm / shape[1] ** 0.5
        rows[:, PADDING] = 0
        return rows.reshape(shape)

    def call(self, windows: tf.Tensor) -> tf.Tensor:
        return self.read(windows)[0].vectors()

    def read(self, *groups: tf.Tensor) -> list[Windows]:
        """Embeds several `[N, W]` groups of windows with one read of the table."""
        flat = [tf.reshape(self.row_ids(windows), [-1]) for windows in groups]
        distinct, index = tf.unique(tf.concat(flat, 0))
        rows = self.reader(distinct) if self.reader else tf.gather(self.table.value, distinct)
        # The rows of padding get no gradient, and so stay zero. They are still read, because a
        # stored model's may have been trained.
        padding = tf.where(self.is_padding(distinct))
        fixed = tf.gather_nd(tf.stop_gradient(rows), padding)
        rows = tf.tensor_scatter_nd_update(rows, padding, fixed)
        parts = tf.split(index, [tf.size(ids) for ids in flat])
        return [
            Windows(rows, tf.reshape(part, [-1, windows.shape[1]]))
            for part, windows in zip(parts, groups, strict=True)
        ]

    def row_ids(self, windows: tf.Tensor) -> tf.Tensor:
        """Returns the rows of the table for `[N, W]` ids. A lone word takes the centre slot."""
        if self.slots == 1:
            return windows
        slot = np.arange(self.slots) if windows.shape[1] > 1 else self.slots // 2
        return windows + tf.constant(slot * self.vocabulary_size, windows.dtype)

    def is_padding(self, row_ids: Any) -> Any:
        return row_ids % self.vocabulary_size == PADDING

    def by_slot(self) -> np.ndarray:
        """Returns a copy of the table as `[slots, vocabulary_size, p]`."""
        return self.table.numpy().reshape(self.slots, self.vocabulary_size, -1)

    def word_vectors(self) -> np.ndarray:
        """Returns a vector for each word of the vocabulary: its mean over the slots."""
        return self.by_slot()[:, FIRST_WORD:].mean(0)

    def get_config(self) -> dict[str, Any]:
        names = ("vocabulary_size", "embedding_size", "slots", "row_norm", "slot_sharing")
        return super().get_config() | {name: getattr(self, name) for name in names}


def tables_of(model: keras.Model) -> list[WindowEmbedding]:
    return [layer for layer in model.layers if isinstance(layer, WindowEmbedding)]
