"""A run on several devices: the chief trains as usual, and the other workers follow its steps."""

import hashlib
import json
import logging
import threading
from collections.abc import Callable, Mapping
from typing import Any, cast

import keras
import tensorflow as tf

from mcmemnet.batching.store import Store
from mcmemnet.models.base import make_weights
from mcmemnet.models.updates import DenseUpdate, Update
from mcmemnet.runs.config import Config
from mcmemnet.tasks.graph import Objective
from mcmemnet.training import interrupts
from mcmemnet.training.devices import Devices, Stepper
from mcmemnet.training.distributed.shared_steps import SharedSteps
from mcmemnet.training.distributed.team import Team, joined
from mcmemnet.training.domains import Domains
from mcmemnet.training.inputs import Inputs
from mcmemnet.training.own_model import OwnModel
from mcmemnet.training.seeds import seeded
from mcmemnet.training.setup import Setup

Ending = tuple[keras.Model, list[dict[str, Any]], dict[str, Any]]
"""The best model, the history and the results."""

# Each machine may keep its copies elsewhere.
_PATHS = ("target", "source", "terms", "init_from", "word_vectors", "difficulty", "encoder")
_log = logging.getLogger("mcmemnet")


def train_together(
    config: Config, own: OwnModel | None, train: Callable[[Config, Any, Devices], Ending]
) -> Ending:
    """Joins the other workers. Only the chief calls `train`, but all return what it returned."""
    with joined(config.distribute, config.spec) as team:
        devices = TeamDevices(team, config.flags)
        if not team.chief:
            return _follow(config, own, devices)
        model, history, results = train(config, own, devices)
        if team.workers > 1:
            team.exchange(*model.get_weights(), history=history, results=results, last=True)
        return model, history, results


class TeamDevices(Devices):
    """Keeps the workers of a team in step."""

    def __init__(self, team: Team, flags: Mapping[str, Any]) -> None:
        self.team, self.replicas, self._flags = team, team.replicas, flags

    def begin_run(self, model: keras.Model, domains: Domains) -> None:
        """Checks that all workers mean the same run, and gives them the chief's first weights."""
        if self.team.workers == 1:
            return
        make_weights(model)
        self.team.agree(
            {f"--{name}": value for name, value in self._flags.items() if name not in _PATHS}
            | {
                "its training data": _describe(domains),
                "its count of weights": model.count_params(),
                "its TensorFlow": tf.__version__,
                "its Keras": keras.__version__,
            }
        )
        # Features may depend on frozen weights, such as word vectors.
        weights = model.get_weights() if self.team.chief else ()
        model.set_weights(self.team.exchange(*weights)[0].arrays)

    def begin_stage(self, number: int) -> None:
        self.team.exchange(stage=number)

    def stepper(
        self, model: keras.Model, objective: Objective, update: Update, store: Store, size: int
    ) -> Stepper:
        if self.replicas == 1:
            return super().stepper(model, objective, update, store, size)
        return SharedSteps(model, objective, cast(DenseUpdate, update), store, size, self.team)

    def after_steps(self, stop: threading.Event) -> None:
        self.team.spread(stop)


def _follow(config: Config, own: OwnModel | None, devices: TeamDevices) -> Ending:
    """Takes part in the chief's steps, and ends with its best weights. Writes no run folder."""
    team, inputs = devices.team, Inputs(config, own)
    with seeded(config.seed):
        setup = Setup(inputs)
        model = setup.model
        devices.begin_run(model, setup.domains)
        features = setup.compute_features(setup.domains.cache)
        store, recipe = features.training, setup.recipe(features)
        _log.info(f"Training as one of {team.workers} workers. The chief writes the run.")
        with interrupts.deferred() as stop:
            while "results" not in (order := team.exchange()[0]).fields:
                if "stage" in order.fields:
                    size = recipe.batch_size
                    update = recipe.update(setup.stages[order.fields["stage"]].steps(size))
                    steps: Any = devices.stepper(model, recipe.objective, update, store, size)
                else:
                    steps.follow(order)
                    devices.after_steps(stop)
    model.set_weights(order.arrays)
    return model, order.fields["history"], order.fields["results"]


def _describe(domains: Domains) -> str:
    """Goes by content: a dataset's fingerprint may depend on where and when it was copied."""
    digest = hashlib.sha256()
    for domain in domains.training:
        corpus = domain.corpus
        digest.update(json.dumps(corpus.words).encode())
        for values in (domain.rows, corpus.counts, corpus.store.column("answer"), corpus.passages):
            digest.update(values.tobytes())
    questions = sum(len(domain.rows) for domain in domains.training)
    return f"{questions:,} questions with digest {digest.hexdigest()[:8]}"
