"""The network that the paper trains on CNN, after Hill et al. 2016."""

from typing import Any

import keras
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.layers import SummedAttention
from mcmemnet.models import base
from mcmemnet.models.window.model import WindowModel
from mcmemnet.ragged import MASKED


@keras.saving.register_keras_serializable("mcmemnet")
class SelfSupervised(WindowModel):
    """Scores each window by mᵢ · q, with A alone, and sums the attention for each candidate.

    Args:
        top_window: Outside training, a candidate scores as its best window does, not their sum.
        **kwargs: Those of `WindowModel`.
    """

    reads_each_table_once = True

    def __init__(
        self, vocabulary_size: int, *args: Any, top_window: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, *args, **kwargs)
        self.top_window = top_window
        self.summed = SummedAttention()
        self.built = True

    @property
    def only_multiplies(self) -> bool:
        return not (self.exclude_named or self.renumber)

    def score(self, features: Batch, training: bool = False) -> base.Scores:
        memories, question = self.a.read(*self._ids(features, training)[:2])
        logits = memories.dot(question.vectors(), features["memory_row"])
        candidate = base.memory_candidates(features)
        if self.exclude_named:
            logits -= tf.gather(self._penalty(features), candidate)
        candidates = tf.size(features["candidate_row"])
        if self.top_window and not training:
            best = tf.math.unsorted_segment_max(logits, candidate, candidates)
            return base.scores(features, logits, tf.maximum(best, MASKED))
        return base.scores(features, logits, self.summed(logits, candidate, candidates))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"top_window": self.top_window}
