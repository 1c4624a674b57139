"""Runs a baseline over a split, and tunes its weights."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mcmemnet.baselines.loaded import LoadedBaseline
from mcmemnet.baselines.settings import Baseline
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_number
from mcmemnet.core.progress import progress
from mcmemnet.core.question import Question, Terms
from mcmemnet.data import Dataset
from mcmemnet.english.spelling import spelling
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.text.finder import complete

GRID: dict[str, Sequence[float]] = {
    "distance_weight": (0, 1, 2, 5, 10, 20, 50, 100, 200, 500),
    "vector_window": (3, 5, 8, 10, 12, 16, 20),
    "vector_weight": (1, 2, 3, 5, 8, 12, 20, 50, 100, 1000),
}
TIE_TOLERANCE = 1e-9


def run_baseline(
    settings: Baseline, dataset: Dataset, split: str = "test", terms: Terms = ()
) -> Outcomes:
    """Answers every question of a split. `terms` help to find candidates where none are given."""
    baseline = LoadedBaseline(settings, dataset)
    ids, passages, correct, categories = [], [], [], []
    for question in _labelled(dataset, split, baseline, terms):
        ids.append(question.id)
        passages.append(passage_number(question.passage))
        earned = credit(baseline(question), question, settings.ties) if question.candidates else 0
        correct.append(np.squeeze(earned))
        categories.append(baseline.task.category(question))
    confidence = np.full(len(ids), np.nan)
    return Outcomes(
        np.array(ids), np.array(passages), np.array(correct), confidence, np.array(categories)
    )


def tune_baseline(
    settings: Baseline, dataset: Dataset, splits: Sequence[str] | None = None, terms: Terms = ()
) -> Baseline:
    """Returns `settings` with the best values in `GRID` for the weights that it leaves as None.

    Args:
        settings: Returned as they are if no weight is open.
        dataset: The data to tune on.
        splits: By default validation, and for the small multiple-choice corpora train as well.
        terms: As for `run_baseline`.
    """
    if not settings.open_weights:
        return settings
    names = settings.open_weights
    totals = grid_credit(settings, dataset, names, splits, terms)
    return dataclasses.replace(settings, **best_weights(names, totals))


def grid_credit(
    settings: Baseline,
    dataset: Dataset,
    names: Sequence[str],
    splits: Sequence[str] | None = None,
    terms: Terms = (),
) -> np.ndarray:
    """Returns the total credit at each point of `GRID`, with an axis for each named weight."""
    if set(splits or ()) - {"train", "validation"}:
        raise UserError(f"Weights may be tuned on train and validation only, not on {splits}.")
    baseline = LoadedBaseline(settings, dataset)
    if not splits:
        with_train = not baseline.task.candidates_are_mentioned and "train" in dataset.splits
        splits = ("train", "validation") if with_train else ("validation",)
    grid = {name: GRID[name] for name in names}
    totals = np.zeros([len(values) for values in grid.values()])
    for split in splits:
        for question in _labelled(dataset, split, baseline, terms):
            if question.candidates:
                totals += credit(baseline(question, **grid), question, settings.ties).squeeze()
    return totals


def best_weights(names: Sequence[str], totals: np.ndarray) -> dict[str, Any]:
    """Returns the point of `GRID` at which `totals`, from `grid_credit`, are greatest."""
    best = np.unravel_index(totals.argmax(), totals.shape)
    return {name: GRID[name][int(at)] for name, at in zip(names, best, strict=True)}


def credit(scores: np.ndarray, question: Question, ties: str) -> np.ndarray:
    """Returns what `scores [..., C]` earn, from 0 to 1, under a rule for ties."""
    answers = set(map(spelling, question.answers))
    right = np.array([spelling(each) in answers for each in question.candidates])
    tied = scores >= scores.max(-1, keepdims=True) - TIE_TOLERANCE
    if ties == "first":
        return right[tied.argmax(-1)].astype(np.float64)
    return (tied & right).sum(-1) / tied.sum(-1)


def _labelled(
    dataset: Dataset, split: str, baseline: LoadedBaseline, terms: Terms
) -> Iterator[Question]:
    for question in progress(dataset.questions(split), split):
        where = question.origin or question.id
        if not question.answer:
            raise UserError(f"{where} has no answer, so it can't be scored. Give it one.")
        if not (question.candidates or baseline.task.candidates_are_mentioned):
            raise UserError(f"{where} has no candidates, which --task={baseline.task.name} needs.")
        yield complete(question, terms, add_answer=False)
