"""Baselines as jobs that leave their outcomes in a folder, as training runs do."""

import dataclasses
import functools
import heapq
import json
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from mcmemnet.baselines import Baseline, run_baseline
from mcmemnet.baselines.scoring import best_weights, grid_credit
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import SPLITS, Question, TaskName
from mcmemnet.data import Dataset, open_data
from mcmemnet.experiments.jobs.runner import file_fingerprint
from mcmemnet.experiments.jobs.workers import Job
from mcmemnet.files import storage, writing
from mcmemnet.questions.terms import read_terms
from mcmemnet.run_files.run_folder import OUTCOMES, RESULTS
from mcmemnet.tasks import task_named

TRAIN_SAMPLE = 1000
"""A baseline learns nothing, so its accuracy on more of the training split would add nothing."""


class Procedure(NamedTuple):
    """How one of the paper's tables tunes and scores its baselines.

    Attributes:
        splits: Those that are scored.
        train_sample: If not None, only so many questions of the training split are read.
        fixed_weights: Those that keep their defaults, and aren't tuned.
    """

    task: TaskName
    splits: tuple[str, ...]
    train_sample: int | None = None
    fixed_weights: tuple[str, ...] = ()


TABLE_2 = Procedure("cloze", SPLITS, train_sample=TRAIN_SAMPLE)
# w stays as published, so that SW+D is still the baseline of MCTest's authors.
TABLE_4 = Procedure("choice", ("test",), fixed_weights=("distance_weight",))


@dataclasses.dataclass(frozen=True)
class BaselineRun:
    """One seed of a baseline's row.

    Attributes:
        tuned_as: The settings of the row's first seed, whose tuned weights serve every seed.
        tuning: The file that keeps those weights.
        needs: The training runs from which `settings` or `tuned_as` take their word vectors.
    """

    folder: Path
    settings: Baseline
    data: str
    options: DataOptions
    procedure: Procedure
    tuned_as: Baseline
    tuning: Path
    needs: tuple[Path, ...]

    @property
    def open_weights(self) -> list[str]:
        """The weights to tune."""
        names = self.settings.open_weights
        return [name for name in names if name not in self.procedure.fixed_weights]


def pending_baselines(
    runs: Iterable[BaselineRun], unusable: Container[Path]
) -> tuple[dict[Path, Job], dict[Path, str]]:
    """Returns a job for each run that has no result for its inputs as they are now.

    Also returns the reason for each run that needs one of the `unusable` training runs.
    """
    data_fingerprint = functools.cache(lambda name, options: open_data(name, options).fingerprint)

    def inputs(run: BaselineRun, settings: Baseline) -> str:
        sources = [
            name
            if name.startswith("random:")
            else file_fingerprint(
                Path(name, RESULTS if Path(name) in run.needs else "").expanduser()
            )
            for name in settings.word_vectors
        ]
        terms = read_terms(run.options.terms, run.options.text_encoding)
        return storage.fingerprint(data_fingerprint(run.data, run.options), *sources, repr(terms))

    jobs: dict[Path, Job] = {}
    blocked = {}
    for run in runs:
        if missing := [folder.name for folder in run.needs if folder in unusable]:
            blocked[run.folder] = f"It needs the vectors of {missing[0]}."
            continue
        tuning = inputs(run, run.tuned_as)
        own = inputs(run, run.settings) + tuning
        if _read_if_current(run.folder / RESULTS, own) is None:
            jobs[run.folder] = functools.partial(_score, run, own, tuning)
    return jobs, blocked


def _read_if_current(path: Path, inputs: str) -> dict[str, Any] | None:
    """Returns what is stored at `path`, unless it was computed from other inputs."""
    stored = json.loads(path.read_bytes()) if path.is_file() else {}
    return stored if stored.get("inputs") == inputs else None


def _score(run: BaselineRun, inputs: str, tuning_inputs: str) -> None:
    writing.remove(run.folder / RESULTS)
    opened = open_data(run.data, run.options)
    dataset = _InMemory(opened, run.options, run.procedure)
    terms = read_terms(run.options.terms, run.options.text_encoding)
    weights = {}
    if names := run.open_weights:
        run.tuning.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(run.tuning.with_suffix(".lock")):
            if (tuned := _read_if_current(run.tuning, tuning_inputs)) is None:
                totals = grid_credit(run.tuned_as, dataset, names, terms=terms)
                tuned = {"inputs": tuning_inputs, "weights": best_weights(names, totals)}
                writing.write_json(run.tuning, tuned)
        weights = tuned["weights"]
    settings = dataclasses.replace(run.settings, **weights)
    results: dict[str, Any] = {"inputs": inputs, "weights": weights}
    for split in run.procedure.splits:
        outcomes = run_baseline(settings, dataset, split, terms)
        outcomes.save(run.folder / OUTCOMES / f"{split}.json")
        results[split] = outcomes.summary()
    writing.write_json(run.folder / RESULTS, results)


class _InMemory(Dataset):
    """A dataset that is read once a process, as a `Procedure` wants it."""

    def __init__(self, dataset: Dataset, options: DataOptions, procedure: Procedure) -> None:
        self.name, self.task, self.stop_words = dataset.name, dataset.task, dataset.stop_words
        self._key = (dataset.name, options, dataset.fingerprint, procedure)
        self._splits = dataset.splits

    @property
    def splits(self) -> tuple[str, ...]:
        return self._splits

    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        return iter(_read(*self._key, split))


@functools.lru_cache(maxsize=9)
def _read(
    name: str, options: DataOptions, fingerprint: str, procedure: Procedure, split: str
) -> list[Question]:
    """Reads a split, and finds its candidates and categories once for all the baselines.

    `fingerprint` only keeps the cache from serving data that has since changed.
    """
    questions = open_data(name, options).questions(split)
    if split == "train" and (size := procedure.train_sample):
        questions = iter(heapq.nsmallest(size, questions, key=lambda item: item.id))
    task, terms = task_named(procedure.task), read_terms(options.terms, options.text_encoding)
    completed = (task.complete(question, terms) for question in questions)
    return [dataclasses.replace(each, category=task.category(each)) for each in completed]
