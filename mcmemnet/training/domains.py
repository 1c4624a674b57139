"""Reads and encodes the target and the sources, and accounts for every question."""

import collections
import dataclasses
import logging
from typing import Any

import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Task, Terms
from mcmemnet.data import Dataset, open_data
from mcmemnet.data.corpus import Corpus, Selection, cache_folder
from mcmemnet.data.dataset import validation_warnings
from mcmemnet.data.making.from_target import SelfMade
from mcmemnet.runs.config import Config
from mcmemnet.training.duplicates import duplicates

_log = logging.getLogger("mcmemnet")


@dataclasses.dataclass(frozen=True)
class Domain:
    """A training split, and the rows of it that can be trained on."""

    corpus: Corpus
    rows: np.ndarray
    duplicates: int = 0

    def describe(self) -> dict[str, Any]:
        dataset = self.corpus.selection.dataset
        return {
            "name": dataset.name,
            "synthetic": dataset.synthetic,
            "questions": len(self.corpus),
            "trained_on": len(self.rows),
            "untrainable": len(self.corpus.problems),
            "duplicates_dropped": self.duplicates,
        }


class Domains:
    """The questions of a run.

    Attributes:
        target: Its training split.
        sources: Theirs.
        held_out: The target's validation split, and its test split if it has one.
        warnings: What a reader of the results should know.
    """

    def __init__(self, config: Config, task: Task, terms: Terms, text: bool) -> None:
        target = open_data(config.target, config)
        sources = [
            SelfMade(target, config.target_size, terms, config.self_questions)
            if name == "self"
            else open_data(name, config)
            for name in config.source
        ]
        self.fingerprints = [dataset.fingerprint for dataset in (target, *sources)]
        self.warnings = [
            *target.warnings,
            *(line for source in sources for line in source.source_warnings),
        ]
        for dataset in (target, *sources):
            check_task(dataset, task)
        for split in ("train", "validation"):
            if split not in target.splits:
                raise UserError(
                    f"{target.name} has no {split} split. Training needs questions to learn from "
                    "and questions to validate on: add both, or give one file to be divided."
                )

        def encode(dataset: Dataset, split: str, size: int | None = None) -> Corpus:
            training = split not in ("validation", "test")
            selection = Selection(dataset, split, size, task, terms, training, text)
            corpus = Corpus(selection, cache_folder(config))
            corpus.report_problems("can't be trained on" if training else "count as wrong")
            return corpus

        self.target = _domain(encode(target, "train", config.target_size))
        self.held_out: dict[str, Corpus] = {
            split: encode(target, split)
            for split in ("validation", "test")
            if split in target.splits
        }
        self.sources = []
        for dataset in sources:
            corpus = encode(dataset, dataset.source_split, config.source_size)
            self.sources.append(_domain(corpus, duplicates(corpus, [*self.held_out.values()])))
        few = validation_warnings(target.name, len(self.held_out["validation"]))
        self.warnings += [line for line in few if line not in self.warnings]

    @property
    def training(self) -> list[Domain]:
        return [self.target, *self.sources]

    def word_counts(self) -> collections.Counter[str]:
        return sum((domain.corpus.word_counts() for domain in self.training), collections.Counter())


def check_task(dataset: Dataset, task: Task) -> None:
    if dataset.task not in (None, task):
        raise UserError(
            f"{dataset.name} holds {dataset.task} questions, and this model answers {task} "
            "questions. --model=choice answers multiple choice; the others answer cloze."
        )


def _domain(corpus: Corpus, copies: np.ndarray | None = None) -> Domain:
    usable = corpus.answers >= 0
    dropped = 0 if copies is None else int((usable & copies).sum())
    if copies is not None and dropped:
        usable &= ~copies
        _log.warning(
            f"{dropped} questions of {corpus} are left out: their passages duplicate the "
            "target's validation or test passages."
        )
    if not usable.any():
        raise UserError(f"No question of {corpus} can be trained on: see the warnings above.")
    return Domain(corpus, np.flatnonzero(usable), dropped)
