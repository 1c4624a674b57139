"""Where a run's steps are taken. `distributed` replaces this for several devices."""

import threading
from typing import Any, Protocol

import keras
import numpy as np

from mcmemnet.batching.store import Store
from mcmemnet.models.base import features_and_score
from mcmemnet.models.updates import Update
from mcmemnet.tasks.graph import Objective
from mcmemnet.training.domains import Domains
from mcmemnet.training.steps import Steps


class Stepper(Protocol):
    """Trains on rows of a store, which `chunk` reads while `run` is busy with the last ones."""

    def chunk(self, rows: np.ndarray, weights: np.ndarray, /) -> Any: ...

    def run(self, chunk: Any, /) -> float: ...


class Devices:
    """One device, which has nobody to tell anything."""

    replicas = 1

    def begin_run(self, model: keras.Model, domains: Domains) -> None:
        """Called once the model exists, before its features are computed."""

    def begin_stage(self, number: int) -> None:
        """Called before `stepper`."""

    def stepper(
        self, model: keras.Model, objective: Objective, update: Update, store: Store, size: int
    ) -> Stepper:
        return Steps(features_and_score(model)[1], objective, update, store, size)

    def after_steps(self, stop: threading.Event) -> None:
        """Called after each run of steps. May set `stop`, to have the run saved and ended."""
