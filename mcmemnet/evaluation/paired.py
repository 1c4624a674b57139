"""Whether one way of training beats another, given chance in both the passages and the seeds.

Every result here is a sum of mean accuracies of sets of runs, with signs. Its variance has one
part from which passages were drawn, taken from the paired per-question differences, and one from
each set's seeds. Welch and Satterthwaite's rule gives the degrees of freedom. The noise of one
seed on one question is in both parts, so the test leans towards caution.
"""

import dataclasses
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import scipy

from mcmemnet.core.errors import UserError
from mcmemnet.evaluation.outcomes import Outcomes, clustered_variance, wilson_interval

Run = Outcomes | str | os.PathLike[str]
Runs = Run | Iterable[Run]
"""Run folders or `Outcomes`, one for each seed; or a single one."""

_LEVEL = 0.05


@dataclasses.dataclass(frozen=True)
class Comparison:
    """A difference in accuracy, in points, with its 95% interval and two-sided p-value."""

    difference: float
    interval: tuple[float, float]
    p_value: float
    verdict: str

    @property
    def significant(self) -> bool:
        return self.p_value < _LEVEL


@dataclasses.dataclass(frozen=True)
class MeanAccuracy:
    """A mean over seeds, in percent, with a 95% interval that allows for passages and seeds."""

    accuracy: float
    interval: tuple[float, float]
    questions: int
    seeds: int


def compare(runs_a: Runs, runs_b: Runs, split: str = "test") -> Comparison:
    """Tests whether A's accuracy differs from B's. A positive difference favours A.

    Args:
        runs_a: Run folders or `Outcomes` that differ only in their seed.
        runs_b: Likewise, for the same questions. Their number may differ.
        split: Which outcomes to read from a run folder: `validation` or `test`.

    Raises:
        UserError: If the runs didn't all answer the same questions.
    """
    return _contrast([runs_a, runs_b], [1, -1], split, ("A is better than B", "A is worse than B"))


def compare_gains(
    first: tuple[Runs, Runs], second: tuple[Runs, Runs], split: str = "test"
) -> Comparison:
    """Tests whether A gains more over B in the `first` pair (A, B) than in the `second`.

    Transfer fades as the target grows if, with the small target first, the difference is positive.
    """
    claims = ("The first gain is larger than the second", "The first gain is less than the second")
    return _contrast([*first, *second], [1, -1, -1, 1], split, claims)


def mean_accuracy(runs: Runs, split: str = "test") -> MeanAccuracy:
    """Averages runs over their seeds. For one run this is its own accuracy and interval."""
    (correct,), passages = _align([runs], split)
    mean = float(correct.mean())
    # Wilson's interval stays sound near 0% and 100%, so the seeds may only widen it.
    reaches = np.abs(np.array(wilson_interval(correct.mean(0), passages)) - mean)
    seeds = _seed_variance(correct)
    if seeds[0]:
        variance, freedom = _combine([clustered_variance(correct.mean(0), passages), seeds])
        reaches = np.maximum(
            reaches, scipy.special.stdtrit(freedom, 1 - _LEVEL / 2) * np.sqrt(variance)
        )
    low, high = (100 * (mean + reaches * [-1, 1])).clip(0, 100).tolist()
    return MeanAccuracy(100 * mean, (low, high), correct.shape[1], len(correct))


def _contrast(
    sets: Sequence[Runs], signs: Sequence[int], split: str, claims: tuple[str, str]
) -> Comparison:
    tables, passages = _align(sets, split)
    differences = np.array(signs) @ [table.mean(0) for table in tables]
    sampling, passage_freedom = clustered_variance(differences, passages)
    if not passage_freedom:
        raise UserError("A paired test needs questions on at least two passages.")
    mean = float(differences.mean())
    # If every passage differs alike the variance is 0, but three such passages prove nothing.
    # With this floor the p-value is close to that of a sign test.
    if sampling < 1e-20:
        sampling = mean**2 / (passage_freedom + 1)
    variance, freedom = _combine([(sampling, passage_freedom), *map(_seed_variance, tables)])
    error = float(np.sqrt(variance))
    p_value = float(2 * scipy.special.stdtr(freedom, -abs(mean) / error)) if error > 1e-12 else 1.0
    reach, most = float(scipy.special.stdtrit(freedom, 1 - _LEVEL / 2)) * error, len(signs) / 2
    low, high = 100 * max(mean - reach, -most), 100 * min(mean + reach, most)
    claim = claims[mean < 0] if p_value < _LEVEL else "No clear difference"
    chance = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    verdict = (
        f"{claim}: {100 * mean:+.1f} points (95% interval {low:+.1f} to {high:+.1f}, {chance})."
    )
    if min(map(len, tables)) == 1:
        verdict += " Where there is only one run, the spread over seeds is not counted."
    return Comparison(100 * mean, (low, high), p_value, verdict)


def _seed_variance(correct: np.ndarray) -> tuple[float, int]:
    """The variance that seeds give the mean of `correct [seeds, N]`, and its degrees of freedom."""
    seeds = len(correct)
    return float(correct.mean(1).var(ddof=1) / seeds) if seeds > 1 else 0.0, seeds - 1


def _combine(parts: Sequence[tuple[float, int]]) -> tuple[float, float]:
    """Adds independent variances, each with its degrees of freedom."""
    total = sum(variance for variance, _ in parts)
    spread = sum(variance**2 / freedom for variance, freedom in parts if freedom)
    return total, total**2 / spread if spread else 1.0


def _align(sets: Sequence[Runs], split: str) -> tuple[list[np.ndarray], np.ndarray]:
    """Returns each set's credit `[seeds, N]`, questions in one order, and their passages `[N]`."""
    tables, first = [], None
    for runs in sets:
        listed = [runs] if isinstance(runs, Outcomes | str | os.PathLike) else list(runs)
        if not listed:
            raise UserError("A set of runs is empty. Give at least one run folder in each.")
        rows = []
        for run in listed:
            name = "a set of outcomes" if isinstance(run, Outcomes) else str(run)
            outcomes = run if isinstance(run, Outcomes) else _load(Path(run), split)
            outcomes = outcomes.select(np.lexsort((outcomes.passages, outcomes.ids.astype(str))))
            keys = list(zip(outcomes.ids, outcomes.passages.tolist(), strict=True))
            first = first or (name, keys, outcomes.passages)
            if not keys:
                raise UserError(f"There are no questions in {name}.")
            if keys != first[1]:
                raise UserError(
                    f"Runs can be paired only on the same questions, but {first[0]} has "
                    f"{len(first[1]):,}, {name} has {len(keys):,}, and they share "
                    f"{len(set(keys) & set(first[1])):,}. Use the same data and split for all."
                )
            rows.append(outcomes.correct)
        tables.append(np.array(rows))
    assert first is not None
    return tables, first[2]


def _load(folder: Path, split: str) -> Outcomes:
    path = folder.expanduser() / "outcomes" / f"{split}.json"
    if not path.is_file():
        raise UserError(
            f"{folder} has no outcomes/{split}.json. Give the folder of a finished run, and a "
            "split that it was scored on: validation or test."
        )
    return Outcomes.load(path)
