"""Reads and encodes the target and the sources, and accounts for every question."""

import collections
import dataclasses
import logging
from typing import Any, NamedTuple

import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import TaskName, Terms
from mcmemnet.data import Dataset, open_data
from mcmemnet.data.corpus import Corpus, Selection, cache_folder
from mcmemnet.data.making.from_target import SelfMade
from mcmemnet.data.opening import warn_of_unused_flags
from mcmemnet.models.registry import check_task
from mcmemnet.questions.dataset import validation_warnings
from mcmemnet.run_files.passages import Passages
from mcmemnet.runs.history import History, Overlap
from mcmemnet.training.duplicates import duplicates

_MANY_HELPED = 0.1
_log = logging.getLogger("mcmemnet")


class Questions(NamedTuple):
    """Which questions to train on. The fields are those of `Config`."""

    target: str
    target_size: int | None
    source: tuple[str, ...]
    source_size: int | None
    self_questions: int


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

    Args:
        earlier: That of the run which this one starts from. Its passages keep their splits.
        interrupted: That of this run, if it goes on.

    Attributes:
        target: Its training split.
        sources: Theirs.
        held_out: The target's validation split, and its test split if it has one.
        cache: The folder that holds them all.
        passages: The record of this run's passages and the earlier one's.
        warnings: What a reader of the results should know.
    """

    def __init__(
        self,
        questions: Questions,
        options: DataOptions,
        task: TaskName,
        terms: Terms,
        text: bool,
        earlier: History | None = None,
        interrupted: History | None = None,
    ) -> None:
        def opened(name: str) -> Dataset:
            dataset = open_data(name, options)
            return interrupted.restore(dataset) if interrupted else dataset

        def selected(dataset: Dataset, split: str, size: int | None) -> Selection:
            training = split not in ("validation", "test")
            return Selection(dataset, split, size, task, terms, training, text)

        self.cache = cache_folder(options)
        target = _divided(opened(questions.target), interrupted or earlier)
        _check_target(target, task)
        sources = [
            SelfMade(target, questions.target_size, terms, questions.self_questions)
            if name == "self"
            else opened(name)
            for name in questions.source
        ]
        self.fingerprints = [dataset.fingerprint for dataset in (target, *sources)]
        self.warnings = [
            *target.warnings,
            *(line for source in sources for line in source.source_warnings),
        ]
        for dataset in sources:
            check_task(dataset.name, dataset.task, task)
            dataset.check_answers()
        warn_of_unused_flags(options, [target, *sources])

        def encode(dataset: Dataset, split: str, size: int | None = None) -> Corpus:
            corpus = Corpus(selected(dataset, split, size), self.cache)
            training = corpus.selection.training
            corpus.report_problems("can't be trained on" if training else "count as wrong")
            return corpus

        self.target = _domain(encode(target, "train", questions.target_size))
        self.held_out: dict[str, Corpus] = {
            split: encode(target, split)
            for split in ("validation", "test")
            if split in target.splits
        }
        self.sources = []
        for dataset in sources:
            corpus = encode(dataset, dataset.source_split, questions.source_size)
            self.sources.append(_domain(corpus, duplicates(corpus, [*self.held_out.values()])))
        before = earlier.passages if earlier else Passages()
        trained_on = (domain.corpus.passages[domain.rows].tolist() for domain in self.training)
        self.passages = Passages(
            splits={**before.splits, **target.passage_splits()},
            trained_on=before.trained_on.union(*trained_on),
            seed=options.split_seed or before.seed,
            by_rank=bool(interrupted and interrupted.passages.by_rank),
        )
        for corpus in self.held_out.values():
            self.warnings += Overlap(corpus, self.passages.trained_on).warnings
        few = validation_warnings(target.name, len(self.held_out["validation"]))
        self.warnings += [line for line in few if line not in self.warnings]
        if (trained := self.target.corpus).helped >= _MANY_HELPED * len(trained):
            self.warnings.append(
                f"The finder doesn't propose the answer to {trained.helped:,} of the "
                f"{len(trained):,} questions in {trained}. Training adds it, but prediction can't, "
                "and will get such questions wrong. List such answers in --terms=FILE, or give "
                "each question its candidates."
            )

    @property
    def training(self) -> list[Domain]:
        return [self.target, *self.sources]

    def word_counts(self) -> collections.Counter[str]:
        return sum((domain.corpus.word_counts() for domain in self.training), collections.Counter())


def _check_target(target: Dataset, task: TaskName) -> None:
    check_task(target.name, target.task, task)
    target.check_answers()
    for split in ("train", "validation"):
        if split not in target.splits:
            raise UserError(
                f"{target.why_no(split)} Training needs questions to learn from "
                "and questions to validate on: add both. A file is divided by passage, so if "
                "it has only one or two, give each question's split in a `split` column."
            )


def _divided(target: Dataset, history: History | None) -> Dataset:
    """Keeps the passages' splits, unless that leaves nothing to train on or to validate on.

    That happens when one split of an earlier target is given alone. The overlap is then warned of.
    """
    kept = history.divide(target) if history else target
    return kept if {"train", "validation"} <= set(kept.splits) else target


def _domain(corpus: Corpus, copies: np.ndarray | None = None) -> Domain:
    usable = corpus.usable.copy()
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
