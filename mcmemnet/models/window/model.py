"""What the paper's two networks share: five-word windows, embedded by A."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.layers import WindowEmbedding
from mcmemnet.models import base
from mcmemnet.tasks.cloze.graph import candidate_ids
from mcmemnet.text.vocabulary import FIRST_CANDIDATE, FIRST_WORD

WINDOW = 5
_RULED_OUT = 1e4


class WindowModel(base.MemoryModel):
    """A memory is the window around a mention, and the query is the window around the blank.

    Args:
        vocabulary_size: The number of ids.
        embedding_size: p.
        encoding: "bag" of words, or "positional": a table for each slot of the window.
        row_norm: See `WindowEmbedding`.
        slot_sharing: See `WindowEmbedding`.
        exclude_named: Rule out the candidates that the question names.
        renumber: In training, shuffle the numbers of each question's candidates.
    """

    def __init__(
        self,
        vocabulary_size: int,
        embedding_size: int = 300,
        encoding: str = "bag",
        row_norm: float = 2.0,
        slot_sharing: float = 0.3,
        exclude_named: bool = False,
        renumber: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if encoding not in ("bag", "positional"):
            raise ValueError(f"`encoding` must be 'bag' or 'positional'. Received: {encoding!r}")
        self.vocabulary_size, self.embedding_size = vocabulary_size, embedding_size
        self.encoding, self.exclude_named = encoding, exclude_named
        self.row_norm, self.slot_sharing = row_norm, slot_sharing
        self.slots = WINDOW if encoding == "positional" else 1
        self.a = self._table("a", self.slots)
        self.renumber = renumber
        if renumber:  # Its state is a variable, so a checkpoint holds it.
            self.seeds = keras.random.SeedGenerator()

    @property
    def only_multiplies(self) -> bool:
        """Whether training scores a memory by just its vector times the query's, both from A."""
        return False

    def _table(self, name: str, slots: int) -> WindowEmbedding:
        sizes = self.vocabulary_size, self.embedding_size, slots
        table = WindowEmbedding(*sizes, self.row_norm, self.slot_sharing, name=name)
        table.build(None)
        return table

    def features(self, batch: Batch) -> Batch:
        rows, reach = tf.range(tf.size(batch["blank"])), WINDOW // 2
        passage = batch["token_id"], batch["token_count"]
        question = batch["query_id"], batch["query_count"]
        features = base.kept_for_scores(batch) | {
            "memory_window": ragged.windows(
                *passage, batch["memory_row"], batch["memory_token"], reach
            ),
            "window": ragged.windows(*question, rows, batch["blank"], reach),
        }
        if self.exclude_named:
            features["candidate_named"] = base.named_in_question(batch)
        return features

    def word_vectors(self) -> np.ndarray:
        """Returns the row of A for each word of the vocabulary, `[V, p]`."""
        return self.a.word_vectors()

    def _ids(self, features: Batch, training: bool) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Returns the ids of the memories `[M, W]`, queries `[B, W]` and candidates `[K]`."""
        row, count = features["candidate_row"], features["candidate_count"]
        own = candidate_ids(ragged.positions(row, count))
        if not (training and self.renumber):
            return features["memory_window"], features["window"], own
        draws = keras.random.uniform(tf.shape(row), seed=self.seeds)
        own = tf.gather(own, tf.argsort(tf.cast(row, tf.float64) + tf.cast(draws, tf.float64)))

        def renumbered(ids: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
            number, first = ids - FIRST_CANDIDATE, tf.gather(ragged.starts(count), row)[:, None]
            mention = (number >= 0) & (number < tf.gather(count, row)[:, None]) & (ids < FIRST_WORD)
            return tf.where(mention, ragged.take(own, first + number, mention), ids)

        memories = renumbered(features["memory_window"], features["memory_row"])
        return memories, renumbered(features["window"], tf.range(tf.size(count))), own

    def _penalty(self, features: Batch) -> tf.Tensor:
        """Returns what each candidate loses for being named in the question, `[K]`."""
        return _RULED_OUT * tf.cast(features["candidate_named"], tf.float32)

    def get_config(self) -> dict[str, Any]:
        sizes = ("vocabulary_size", "embedding_size")
        names = (*sizes, "encoding", "row_norm", "slot_sharing", "exclude_named", "renumber")
        return super().get_config() | {name: getattr(self, name) for name in names}
