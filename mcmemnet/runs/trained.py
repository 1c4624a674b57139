"""Opens the model that a run folder holds."""

import dataclasses
import functools
import pkgutil
from pathlib import Path
from typing import Any

import keras
import numpy as np

from mcmemnet.batching.batcher import Batcher
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import Options
from mcmemnet.layers.pretrained import precision
from mcmemnet.models import registry
from mcmemnet.models.base import make_weights
from mcmemnet.run_files import run_folder, stored_model
from mcmemnet.run_files.manifest import Manifest
from mcmemnet.run_files.stored_model import StoredModel
from mcmemnet.runs.history import History
from mcmemnet.tasks import task_named
from mcmemnet.tasks.task import Task
from mcmemnet.text.vocabulary import Vocabulary


@dataclasses.dataclass(frozen=True)
class Trained:
    """A run's best model, with all that it needs to answer."""

    manifest: Manifest
    vocabulary: Vocabulary
    model: keras.Model
    folder: Path | None = None

    @classmethod
    def load(cls, folder: str | Path, **settings: Any) -> "Trained":
        """Opens a run folder. Each of `settings`, unless None, replaces its model's own.

        Args:
            folder: The `--workdir` of a training run.
            **settings: Fields of `registry.AnsweringFlags`.
        """
        checked = registry.AnsweringFlags(**settings)
        return cls._read(folder)._with_settings(checked, str(folder))

    @classmethod
    def pretrained(
        cls, encoder: str | None = None, download: bool = True, **settings: Any
    ) -> "Trained":
        """Returns the model that needs no training, as a run that has seen no data."""
        spec = registry.UNTRAINED
        flags = {"model": spec.name, "encoder": encoder or spec.default("encoder")}
        start = pkgutil.resolve_name(spec.start)(spec, flags)
        start.read_files(None, download)
        run = cls(History.untrained(encoder).manifest, Vocabulary(), start.untrained())
        return run._with_settings(registry.AnsweringFlags(**settings), "the pretrained reader")

    def _with_settings(self, settings: Options, called: str) -> "Trained":
        for name in settings.given:
            if not hasattr(self.model, name):
                raise UserError(
                    f"--{name} has no effect on {called}: its model has no such setting. "
                    "Leave it out."
                )
            setattr(self.model, name, getattr(settings, name))
        if getattr(self.model, "bfloat16", False):
            self.model.bfloat16 = precision.speeds_up_answers()
        return self

    def always_answering(self, always: bool | None) -> "Trained":
        """Returns the run with `--always_answer` set or unset; for None, as it is."""
        if always is None:
            return self
        calibration = dict(self.task.always_answering(self.manifest.calibration, always))
        described = dataclasses.replace(self.manifest, calibration=calibration)
        return dataclasses.replace(self, manifest=described)

    @classmethod
    def _read(cls, folder: str | Path) -> "Trained":
        stored = stored_model.find(folder)
        stored.warn_if_unfinished()
        try:
            with stored.reporting_damage():
                vocabulary = Vocabulary.load(stored.folder / run_folder.VOCABULARY)
                return cls(stored.manifest, vocabulary, _load_model(stored), stored.folder)
        except TypeError as error:
            raise UserError(
                f"{stored.path} holds a class that isn't known here. Load it from Python, after "
                "importing the module that registers it with "
                f"keras.saving.register_keras_serializable. Keras says: {str(error)[:200]}"
            ) from error

    @property
    def task(self) -> Task:
        return task_named(self.manifest.task)

    @functools.cached_property
    def history(self) -> History:
        """How the run divided its passages, and which it trained on."""
        return History.of(self.manifest, self.folder)

    def batcher(self) -> Batcher:
        return self.task.graph.batcher(self.vocabulary)


def _load_model(stored: StoredModel) -> keras.Model:
    registry.register_with_keras()
    path, config = stored.path, dict(stored.config)
    if not config.pop("build_config", None):
        return keras.saving.load_model(path, compile=False)
    # Keras would rebuild a plain model from shapes, fail on float ids, and leave it no weights.
    model = keras.saving.deserialize_keras_object(config | {"compile_config": None})
    make_weights(model)
    model.load_weights(path)
    return model


def read_matrix_a(folder: Path) -> tuple[list[str], np.ndarray]:
    """Returns a run's words and their rows of A, `[V, p]`, to use as word vectors."""
    run = Trained.load(folder)
    if not hasattr(run.model, "word_vectors"):
        raise UserError(f"{folder} has no matrix A. Give a run of one of the paper's networks.")
    return list(run.vocabulary.words), run.model.word_vectors()
