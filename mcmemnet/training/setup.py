"""Turns a run's inputs into its model and its plan."""

import dataclasses
import functools
import math
import pkgutil
from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np

from mcmemnet.batching.batch import Batch
from mcmemnet.batching.store import Store
from mcmemnet.data.features import Featurizer
from mcmemnet.models import new_words
from mcmemnet.runs.config import Config
from mcmemnet.text.vocabulary import Vocabulary
from mcmemnet.training.inputs import Inputs
from mcmemnet.training.loop import Recipe
from mcmemnet.training.own_model import own_model
from mcmemnet.training.plan import Regime, plan
from mcmemnet.training.split_features import SplitFeatures

ENOUGH_TO_TELL = 50
"""On fewer validation questions, chance decides which of two readers scores more."""

_MANY_LABELS = 100
"""So many as a rule help, so the untrained model is kept only if it is clearly better."""
_CHANCE = 60.0
"""Twice the standard deviation of the gap between two readers' scores on one question."""


class Setup:
    """What a run has before its first step. Making it draws the model's first weights.

    Args:
        vocabulary: The one that the run had, if it goes on.

    Attributes:
        domains: The questions, as the model needs them.
        vocabulary, model: What is trained.
        stages: The plan.
    """

    def __init__(self, inputs: Inputs, vocabulary: Vocabulary | None = None) -> None:
        self.inputs, self.domains = inputs, inputs.domains
        counts = self.domains.word_counts()
        self.vocabulary = vocabulary or inputs.start.vocabulary(self._known_words, counts)
        self.model = self._first_model()
        inputs.start.adapt(self.model, self._store_of_split)
        if getattr(self.model, "needs_text", False) and not inputs.has_text:
            # A model that a function makes shows this only now.
            self.domains = inputs.read_domains(with_text=True)
        self.stages = plan(regime_of(inputs.config), self.domains)

    def _first_model(self) -> keras.Model:
        own, start, earlier = self.inputs.own, self.inputs.start, self.inputs.earlier
        if own is not None:
            return own_model(own, self.vocabulary, self.inputs.task.name)
        if earlier:
            return start.continued(earlier.model, earlier.manifest.calibration, self.vocabulary)
        return start.new(self.vocabulary)

    def compute_features(self, folder: Path) -> SplitFeatures:
        return SplitFeatures(
            self.model, self.vocabulary, self.domains, folder, self.inputs.start.flags
        )

    def recipe(self, features: SplitFeatures) -> Recipe:
        config = self.inputs.config
        optimizer = pkgutil.resolve_name(config.spec.optimizer)
        switched = [its for flag, its in config.spec.objective_with.items() if config.setting(flag)]
        objective = switched[0] if switched else config.setting("objective")
        keeps = config.flags.get("keep_untrained", True)
        judging = len(self.domains.held_out["validation"])
        is_likely_to_help = len(self.domains.target.corpus) >= _MANY_LABELS
        return Recipe(
            update=functools.partial(optimizer, self.model, config.flags),
            objective=self.inputs.task.graph.objectives[objective],
            metric=self.inputs.task.metric,
            batch_size=config.setting("batch_size"),
            patience=config.patience,
            measure=functools.partial(features.measure, config.spec.train_sample),
            before_steps=functools.partial(features.show_to, self.inputs.start, self.model),
            may_keep_start=keeps and config.spec.works_untrained and self.inputs.own is None,
            leeway=_CHANCE / math.sqrt(judging) if is_likely_to_help else 0.0,
            keeps_last=not keeps and judging < ENOUGH_TO_TELL,
        )

    def after_pretraining(self) -> None:
        """Draws new rows for the words that only the target has."""
        vectors = self.inputs.start.vectors
        taught = {word for source in self.domains.sources for word in source.corpus.word_counts()}
        taught |= {*self._known_words.words, *map(str.lower, vectors.words if vectors else ())}
        new_words.draw_new_words(self.model, self.vocabulary, taught, self.inputs.config.seed)

    def _store_of_split(self, function: Callable[[Batch], Batch], split: str) -> Store:
        domains = self.domains
        corpus = domains.held_out.get(split, domains.target.corpus)
        featurize = Featurizer(
            function, self.inputs.task.graph.batcher(self.vocabulary), domains.cache
        )
        return featurize([(corpus, np.arange(len(corpus)))])

    @property
    def _known_words(self) -> Vocabulary:
        return self.inputs.earlier.vocabulary if self.inputs.earlier else Vocabulary()


def regime_of(config: Config) -> Regime:
    names = [field.name for field in dataclasses.fields(Regime) if field.name != "epoch_budget"]
    settings = {name: config.setting(name) for name in names}
    return Regime(**settings, epoch_budget=config.spec.epoch_budget)
