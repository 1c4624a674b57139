"""The network that the paper trains on CNN, after Hill et al. 2016."""

from typing import Any

import keras
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.layers import SummedAttention
from mcmemnet.readers import base
from mcmemnet.readers.window.model import WindowModel


@keras.saving.register_keras_serializable("mcmemnet")
class SelfSupervised(WindowModel):
    """Scores each window by mᵢ · q, with A alone, and sums the attention for each candidate.

    Takes the arguments of `WindowModel`.
    """

    reads_each_table_once = True

    def __init__(self, vocabulary_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(vocabulary_size, *args, **kwargs)
        self.summed = SummedAttention()
        self.built = True

    def score(self, features: Batch, training: bool = False) -> base.Scores:
        memories, question = self.a.read(features["memory_window"], features["window"])
        logits = memories.dot(question.vectors(), features["memory_row"])
        candidate = base.memory_candidates(features)
        if self.exclude_named:
            logits -= tf.gather(self._penalty(features), candidate)
        summed = self.summed(logits, candidate, tf.size(features["candidate_row"]))
        return base.scores(features, logits, summed)
