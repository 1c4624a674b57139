"""A run's questions as features, ready to train on and to score."""

from pathlib import Path
from typing import Any

import keras
import numpy as np

from mcmemnet.answering.scoring import Scorer, accuracy, outcomes_of, summary_of
from mcmemnet.core.ragged import MASKED
from mcmemnet.data.features import Featurizer
from mcmemnet.encoding.encoder import Encoder
from mcmemnet.readers.base import halves, make_weights
from mcmemnet.stats.calibration import fit_temperature
from mcmemnet.stats.outcomes import Outcomes
from mcmemnet.training.domains import Domains

_TRAIN_SAMPLE = 1000


class Prepared:
    """Computes the model's features for every split, once.

    Attributes:
        training: The trainable questions of the target, and then of each source.
        training_seconds: The time that their features took.
    """

    def __init__(
        self, model: keras.Model, encoder: Encoder, domains: Domains, folder: Path
    ) -> None:
        make_weights(model)
        features, score = halves(model)
        featurize = self._featurize = Featurizer(features, encoder, folder)
        self.training = featurize([(domain.corpus, domain.rows) for domain in domains.training])
        self.training_seconds = featurize.seconds
        self._target = domains.target
        self._corpora = {"train": domains.target.corpus} | domains.held_out
        self._held_out = {
            split: featurize([(corpus, np.arange(len(corpus)))])
            for split, corpus in domains.held_out.items()
        }
        self._logits = Scorer(score, self.training)

    def measure(self) -> dict[str, float]:
        """Returns the accuracy on validation, and on a fixed sample of the target's training."""
        size = len(self._target.rows)
        sample = np.linspace(0, size - 1, min(size, _TRAIN_SAMPLE)).astype(int)
        train = accuracy(
            self._logits(self.training, sample), self.training.column("answer")[sample]
        )
        validation = accuracy(
            self._logits(self._held_out["validation"]), self._corpora["validation"].answers
        )
        return {"train_accuracy": round(train, 2), "validation_accuracy": round(validation, 2)}

    def outcomes(self) -> tuple[float, dict[str, Outcomes]]:
        """Fits the temperature on validation, and scores each of the target's splits."""
        corpus, rows = self._target.corpus, self._target.rows
        widest = max(1, corpus.store.column("candidate_count").max())
        logits = {"train": np.full((len(corpus), widest), MASKED, np.float32)}
        parts = [(rows, self._logits(self.training, np.arange(len(rows))))]
        if len(rest := np.flatnonzero(corpus.answers < 0)):
            parts.append((rest, self._logits(self._featurize([(corpus, rest)]))))
        for where, part in parts:
            logits["train"][where, : part.shape[1]] = part
        logits |= {split: self._logits(store) for split, store in self._held_out.items()}
        temperature = fit_temperature(logits["validation"], self._corpora["validation"].answers)
        return temperature, {
            split: outcomes_of(corpus, logits[split], temperature)
            for split, corpus in self._corpora.items()
        }

    def summaries(self, outcomes: dict[str, Outcomes]) -> dict[str, dict[str, Any]]:
        return {split: summary_of(self._corpora[split], outcomes[split]) for split in outcomes}
