"""Turns a configuration into the data, the model and the plan of a run."""

import dataclasses
import functools
import logging
import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import numpy as np

from mcmemnet.batching.batch import Batch
from mcmemnet.batching.store import Store
from mcmemnet.data.features import Featurizer
from mcmemnet.models import new_words
from mcmemnet.models.base import task_of
from mcmemnet.models.start import Start
from mcmemnet.questions.terms import read_terms
from mcmemnet.run_files import manifest, passages, run_folder
from mcmemnet.runs.config import Config
from mcmemnet.runs.history import History
from mcmemnet.runs.trained import Trained
from mcmemnet.tasks import task_named
from mcmemnet.text.vocabulary import Vocabulary
from mcmemnet.training.base_run import trained_base
from mcmemnet.training.domains import Domains, Questions
from mcmemnet.training.loop import Recipe
from mcmemnet.training.own_model import OwnModel, own_model
from mcmemnet.training.plan import Regime, plan
from mcmemnet.training.split_features import SplitFeatures

_log = logging.getLogger("mcmemnet")


class Setup:
    """What a run has before its first step. The methods that fill it in are called in order.

    Attributes:
        start: How the model is made.
        earlier: The run of `--init_from` or of the base model, if there is one.
        terms: The user's own candidate terms, with those of the earlier run.
        domains: The questions.
        vocabulary, model: What is trained.
        stages: The plan.
    """

    def __init__(self, config: Config, own: OwnModel | None) -> None:
        self._config, self._own = config, own
        kind = pkgutil.resolve_name(config.spec.start) if own is None else Start
        self.start: Start = kind(config.spec, config.flags)
        self.earlier = Trained.load(config.init_from) if config.init_from else None
        self.start.read_files(self.earlier.model if self.earlier else None, config.download)

    def train_base_model(self, train: Callable[[Config], Any]) -> None:
        """Does nothing unless the model is built on another, and no run of that was given."""
        if (base := self._config.spec.base_model) and not self.earlier and self._own is None:
            self.earlier = trained_base(self._config, base, train)

    def read_data(self) -> None:
        earlier_terms = (
            self.earlier.manifest.terms if self.earlier and self._config.init_from else ()
        )
        self.terms = tuple(
            dict.fromkeys(
                [*earlier_terms, *read_terms(self._config.terms, self._config.text_encoding)]
            )
        )
        kind = self.start.model_class
        if self.earlier and not self._config.spec.base_model:
            kind = self.earlier.model  # It may be a user's own.
        kind = self._own if isinstance(self._own, keras.Model) else kind
        self.task = task_named(task_of(kind))
        self._read_domains(getattr(kind, "needs_text", False))
        for warning in self.domains.warnings:
            _log.warning(warning)

    def make_model(self, vocabulary: Vocabulary | None = None) -> None:
        """Makes the model and its plan. A run that goes on gives the vocabulary that it had."""
        counts = self.domains.word_counts()
        self.vocabulary = vocabulary or self.start.vocabulary(self._known_words, counts)
        if self._own is not None:
            self.model = own_model(self._own, self.vocabulary, self.task.name)
        elif self.earlier:
            model, calibration = self.earlier.model, self.earlier.manifest.calibration
            self.model = self.start.continued(model, calibration, self.vocabulary)
        else:
            self.model = self.start.new(self.vocabulary)
        self.start.adapt(self.model, self._store_of_split)
        if getattr(self.model, "needs_text", False) and not self._has_text:
            self._read_domains(True)  # A model that a function makes shows this only now.
        self.stages = plan(regime_of(self._config), self.domains)

    def compute_features(self, folder: Path) -> SplitFeatures:
        return SplitFeatures(self.model, self.vocabulary, self.domains, folder, self.start.flags)

    def recipe(self, features: SplitFeatures) -> Recipe:
        config = self._config
        optimizer = pkgutil.resolve_name(config.spec.optimizer)
        switched = [its for flag, its in config.spec.objective_with.items() if config.setting(flag)]
        objective = switched[0] if switched else config.setting("objective")
        keeps = config.flags.get("keep_untrained", True)
        return Recipe(
            update=functools.partial(optimizer, self.model, config.flags),
            objective=self.task.graph.objectives[objective],
            metric=self.task.metric,
            batch_size=config.setting("batch_size"),
            patience=config.patience,
            measure=functools.partial(features.measure, config.spec.train_sample),
            before_steps=functools.partial(features.show_to, self.start, self.model),
            may_keep_start=keeps and config.spec.works_untrained and self._own is None,
        )

    def after_pretraining(self) -> None:
        """Draws new rows for the words that only the target has."""
        vectors = self.start.vectors
        taught = {word for source in self.domains.sources for word in source.corpus.word_counts()}
        taught |= {*self._known_words.words, *map(str.lower, vectors.words if vectors else ())}
        new_words.draw_new_words(self.model, self.vocabulary, taught, self._config.seed)

    def _store_of_split(self, function: Callable[[Batch], Batch], split: str) -> Store:
        domains = self.domains
        corpus = domains.held_out.get(split, domains.target.corpus)
        featurize = Featurizer(function, self.task.graph.batcher(self.vocabulary), domains.cache)
        return featurize([(corpus, np.arange(len(corpus)))])

    @property
    def _known_words(self) -> Vocabulary:
        return self.earlier.vocabulary if self.earlier else Vocabulary()

    def _read_domains(self, text: bool) -> None:
        self._has_text, questions = text, questions_of(self._config)
        histories = (self.earlier.history if self.earlier else None, _interrupted(self._config))
        self.domains = Domains(
            questions, self._config, self.task.name, self.terms, text, *histories
        )


def _interrupted(config: Config) -> History | None:
    """The history of the run in the folder, if it is to go on and has divided its data."""
    folder = config.folder
    if config.overwrite or run_folder.finished(folder) or not (folder / run_folder.FLAGS).exists():
        return None
    described = manifest.read(folder)
    return History(described, passages.read(folder, described))


def questions_of(config: Config) -> Questions:
    return Questions(*map(config.setting, Questions._fields))


def regime_of(config: Config) -> Regime:
    names = [field.name for field in dataclasses.fields(Regime) if field.name != "epoch_budget"]
    settings = {name: config.setting(name) for name in names}
    return Regime(**settings, epoch_budget=config.spec.epoch_budget)
