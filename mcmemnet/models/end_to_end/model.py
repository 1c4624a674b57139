"""The end-to-end memory network of the paper's section 4."""

from typing import Any

import keras

from mcmemnet.batching.batch import Batch
from mcmemnet.layers import CandidateScorer, MemoryAttention
from mcmemnet.models import base
from mcmemnet.models.window.model import WindowModel


@keras.saving.register_keras_serializable("mcmemnet")
class EndToEnd(WindowModel):
    """Attends with A, retrieves with B (equation 1), and scores candidates with U (equation 2).

    Args:
        hops: How many times to attend. Each hop adds what it retrieved to the query.
        tied: Use A as U.
        **kwargs: Those of `WindowModel`.
    """

    reads_each_table_once = True

    def __init__(
        self, vocabulary_size: int, *args: Any, hops: int = 1, tied: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, *args, **kwargs)
        if hops < 1:
            raise ValueError(f"`hops` must be at least 1. Received: {hops}")
        self.hops, self.tied = hops, tied
        self.b = self._table("b", self.slots)
        # B and U start alike, so that retrieving a window votes for the candidate at its centre.
        # Learning that afresh for each entity id takes more questions than there are.
        centre = self.slots // 2
        if tied:
            votes = self.b.by_slot()
            votes[centre] = self.a.by_slot()[centre]
            self.b.table.assign(votes.reshape(self.b.table.shape))
        else:
            self.u = self._table("u", 1)
            self.u.table.assign(self.b.by_slot()[centre])
        self.attention, self.scorer = MemoryAttention(), CandidateScorer()
        self.built = True

    def score(self, features: Batch, training: bool = False) -> base.Scores:
        windows, query, ids = self._ids(features, training)
        if self.tied:
            keys, question, candidates = self.a.read(windows, query, ids[:, None])
        else:
            keys, question = self.a.read(windows, query)
            [candidates] = self.u.read(ids[:, None])
        [values] = self.b.read(windows)

        state = question.vectors()
        for _ in range(self.hops):
            memory_logits, retrieved = self.attention(state, keys, values, features["memory_row"])
            state += retrieved
        logits = self.scorer(state, candidates, features["candidate_row"])
        if self.exclude_named:
            logits -= self._penalty(features)
        return base.scores(features, memory_logits, logits)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"hops": self.hops, "tied": self.tied}
