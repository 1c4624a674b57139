"""A run's questions as features, ready to train on and to score."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np

from mcmemnet.batching.store import Arrays
from mcmemnet.data.corpus import Corpus
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.models.base import make_weights, task_of
from mcmemnet.models.start import Start
from mcmemnet.runs.history import Overlap
from mcmemnet.runs.scoring import Predictor, concatenated, featurizer_of, summary_of
from mcmemnet.tasks import task_named
from mcmemnet.tasks.task import Calibration
from mcmemnet.text.vocabulary import Vocabulary
from mcmemnet.training.domains import Domains


class Judgement(NamedTuple):
    """What was fitted on validation, and by split, each question's outcome and their summary."""

    calibration: Calibration
    warnings: list[str]
    outcomes: dict[str, Outcomes]
    summaries: dict[str, dict[str, Any]]


class SplitFeatures:
    """Computes the model's features for every split, once, in nameless files under `folder`.

    Attributes:
        training: The trainable questions of the target, and then of each source.
        training_seconds: The time that their features took.
    """

    def __init__(
        self,
        model: keras.Model,
        vocabulary: Vocabulary,
        domains: Domains,
        folder: Path,
        flags: Mapping[str, Any],
    ) -> None:
        make_weights(model)
        self._flags = flags
        self._task, self._domains = task_named(task_of(model)), domains
        self._featurize = featurizer_of(model, vocabulary, folder, training=True)
        self.training = self._featurize([(each.corpus, each.rows) for each in domains.training])
        self.training_seconds = self._featurize.seconds
        self._held_out = {
            split: self._featurize([(corpus, np.arange(len(corpus)))])
            for split, corpus in domains.held_out.items()
        }
        self.trace(model)

    def trace(self, model: keras.Model) -> None:
        """Call it again if a setting of the model changes, as only its weights are followed."""
        self._predict = Predictor(model, self.training)

    def show_to(self, start: Start, model: keras.Model) -> None:
        """Lets a start fit what it needs the features for."""
        seen = np.concatenate([domain.corpus.passages for domain in self._domains.training])
        validation = self._domains.held_out["validation"]
        unseen = np.flatnonzero(validation.usable & ~np.isin(validation.passages, seen))
        start.adapt_to_features(model, self.training, self._held_out["validation"], unseen)

    def measure(self, sample_size: int) -> dict[str, float]:
        """Returns the task's metric on a fixed sample of `train`, and on `validation`."""
        target, validation = self._domains.target, self._domains.held_out["validation"]
        size = len(target.rows)
        sample = np.linspace(0, size - 1, min(size, sample_size)).astype(int)
        measured = {
            "train": (self._predict(self.training, sample), target.corpus, target.rows[sample]),
            "validation": (
                self._predict(self._held_out["validation"]),
                validation,
                np.arange(len(validation)),
            ),
        }
        return {
            split: round(self._task.score(*measured[split], self._flags), 2) for split in measured
        }

    def judge(self) -> Judgement:
        """Calibrates the model on validation, and scores each of the target's splits."""
        train, train_predictions = self._training_split()
        corpora = {"train": train} | self._domains.held_out
        predictions = {"train": train_predictions} | {
            split: self._predict(store) for split, store in self._held_out.items()
        }
        calibration, warnings = self._task.calibrate(
            predictions["validation"], corpora["validation"], self._flags
        )
        outcomes = {
            split: self._task.outcomes(predictions[split], corpus, calibration)
            for split, corpus in corpora.items()
        }
        trained_on = self._domains.passages.trained_on
        summaries = {
            split: Overlap(corpus, trained_on).added_to(summary_of(corpus, outcomes[split]))
            for split, corpus in corpora.items()
        }
        return Judgement(calibration, warnings, outcomes, summaries)

    def _training_split(self) -> tuple[Corpus, Arrays]:
        """Returns the target's training questions as prediction meets them, and its answers."""
        corpus, rows = self._domains.target.corpus, self._domains.target.rows
        if corpus.helped:
            unhelped = dataclasses.replace(corpus.selection, training=False)
            corpus = Corpus(unhelped, self._domains.cache)
            return corpus, self._predict(self._featurize([(corpus, np.arange(len(corpus)))]))
        predictions = self._predict(self.training, np.arange(len(rows)))
        if not len(rest := np.flatnonzero(~corpus.usable)):
            return corpus, predictions
        predictions = concatenated([predictions, self._predict(self._featurize([(corpus, rest)]))])
        order = np.argsort(np.concatenate([rows, rest]))
        return corpus, {name: values[order] for name, values in predictions.items()}
