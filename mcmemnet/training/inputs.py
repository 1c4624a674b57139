"""Reads all that a run starts from: its files, an earlier run and its questions."""

import logging
import pkgutil
from collections.abc import Callable
from typing import Any

import keras

from mcmemnet.models.base import task_of
from mcmemnet.models.start import Start
from mcmemnet.questions.terms import read_terms
from mcmemnet.run_files import manifest, passages, run_folder
from mcmemnet.runs.config import Config
from mcmemnet.runs.history import History
from mcmemnet.runs.trained import Trained
from mcmemnet.tasks import task_named
from mcmemnet.training.base_run import trained_base
from mcmemnet.training.domains import Domains, Questions
from mcmemnet.training.own_model import OwnModel

_log = logging.getLogger("mcmemnet")


class Inputs:
    """What a run reads before it makes its model.

    Args:
        own: The user's own model, if there is one.
        train: Trains the model that this one is built on, unless a run of that was given.
        resumed_format: That of the run's folder, if the run goes on.

    Attributes:
        start: How the model is made.
        earlier: The run of `--init_from` or of the base model, if there is one.
        terms: The user's own candidate terms, with those of the earlier run.
        domains: The questions.
        has_text: Whether `domains` keeps their text.
    """

    def __init__(
        self,
        config: Config,
        own: OwnModel | None = None,
        train: Callable[[Config], Any] | None = None,
        resumed_format: int | None = None,
    ) -> None:
        self.config, self.own = config, own
        start_class = pkgutil.resolve_name(config.spec.start) if own is None else Start
        self.start: Start = start_class(config.spec, config.flags)
        self.start.resumed_format = resumed_format
        self.earlier = Trained.load(config.init_from) if config.init_from else None
        self.start.read_files(self.earlier.model if self.earlier else None, config.download)
        earlier_terms = self.earlier.manifest.terms if self.earlier else ()
        if train and config.spec.base_model and not self.earlier and own is None:
            self.earlier = trained_base(config, config.spec.base_model, train)
        own_terms = read_terms(config.terms, config.text_encoding)
        self.terms = tuple(dict.fromkeys([*earlier_terms, *own_terms]))

        kind = self._kind_of_model()
        self.task = task_named(task_of(kind))
        self.has_text: bool = getattr(kind, "needs_text", False)
        self.domains = self.read_domains(self.has_text)
        for warning in self.domains.warnings:
            _log.warning(warning)

    def read_domains(self, with_text: bool) -> Domains:
        histories = (self.earlier.history if self.earlier else None, _interrupted(self.config))
        questions = questions_of(self.config)
        return Domains(questions, self.config, self.task.name, self.terms, with_text, *histories)

    def _kind_of_model(self) -> Any:
        """The model if it exists already, as a user's own may, and else its class."""
        if isinstance(self.own, keras.Model):
            return self.own
        if self.earlier and not self.config.spec.base_model:
            return self.earlier.model
        return self.start.model_class


def _interrupted(config: Config) -> History | None:
    """The history of the run in the folder, if it is to go on and has divided its data."""
    folder = config.folder
    if config.overwrite or run_folder.finished(folder) or not (folder / run_folder.FLAGS).exists():
        return None
    described = manifest.read(folder)
    return History(described, passages.read(folder, described))


def questions_of(config: Config) -> Questions:
    return Questions(*map(config.setting, Questions._fields))
