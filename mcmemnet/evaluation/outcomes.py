"""How each question of a split was answered: what every figure and test is computed from."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcmemnet.core.errors import UserError
from mcmemnet.evaluation import calibration
from mcmemnet.files import writing

_TYPES = {
    "ids": object,
    "passages": np.int64,
    "correct": np.float64,
    "confidence": np.float64,
    "categories": object,
}


@dataclasses.dataclass(frozen=True, eq=False)
class Outcomes:
    """Arrays of shape `[N]`, a row a question. Sequences are converted.

    Attributes:
        ids: The questions' ids.
        passages: `passage_number` of each passage. Questions on one passage aren't independent.
        correct: Credit from 0 to 1; a fraction for a span's F1, or when tied answers share it.
        confidence: The probability of the given answer, or NaN where there is none.
        categories: A label by which to group, or "".
        details: The `answer` that a reader gave, and what else a task needs for its summary.
    """

    ids: np.ndarray
    passages: np.ndarray
    correct: np.ndarray
    confidence: np.ndarray
    categories: np.ndarray
    details: dict[str, np.ndarray] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, kind in _TYPES.items():
            object.__setattr__(self, name, np.asarray(getattr(self, name), kind))
        details = {name: np.asarray(values) for name, values in self.details.items()}
        object.__setattr__(self, "details", details)
        shapes = {name: getattr(self, name).shape for name in _TYPES}
        shapes |= {name: values.shape for name, values in details.items()}
        if self.ids.ndim != 1 or len(set(shapes.values())) > 1:
            raise ValueError(f"Outcomes need one row a question, but the shapes are {shapes}.")
        if not np.all((self.correct >= 0) & (self.correct <= 1)):
            raise ValueError("`correct` must lie between 0 and 1.")

    def __len__(self) -> int:
        return len(self.ids)

    def select(self, rows: ArrayLike) -> "Outcomes":
        """Returns the rows that a mask or an array of indices picks."""
        rows = np.asarray(rows)
        details = {name: values[rows] for name, values in self.details.items()}
        return Outcomes(**{name: getattr(self, name)[rows] for name in _TYPES}, details=details)

    def summary(self) -> dict[str, Any]:
        """Returns what `evaluate` prints: percentages, with a 95% interval for the accuracy."""
        if not len(self):
            raise UserError("There are no questions to score.")
        result = {
            "accuracy": percent(self.correct.mean()),
            "questions": len(self),
            "interval": [percent(end) for end in wilson_interval(self.correct, self.passages)],
        }
        if not np.isnan(self.confidence).any():
            for measure in (calibration.calibration_error, calibration.confident_half_accuracy):
                result[measure.__name__] = percent(measure(self.confidence, self.correct))
        return result

    def save(self, path: str | Path) -> None:
        columns = {name: getattr(self, name).tolist() for name in _TYPES}
        columns["confidence"] = [None if np.isnan(p) else p for p in columns["confidence"]]
        if self.details:
            columns["details"] = {name: values.tolist() for name, values in self.details.items()}
        writing.write_text(Path(path), json.dumps(columns) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> "Outcomes":
        try:
            return cls(**json.loads(Path(path).read_bytes()))
        except OSError as error:
            raise UserError(f"Can't read {path}: {error.strerror}.") from error
        except (ValueError, TypeError, OverflowError) as error:
            raise UserError(f"{path} is damaged, or is not a file of outcomes: {error}") from error


def clustered_variance(values: np.ndarray, passages: np.ndarray) -> tuple[float, int]:
    """Returns the variance of the mean of `values [N]`, and its degrees of freedom.

    Passages, not questions, are the independent draws. One passage gives (0, 0).
    """
    sums = np.bincount(np.unique(passages, return_inverse=True)[1], values - values.mean())
    freedom = len(sums) - 1
    return float(sums @ sums / len(values) ** 2 * len(sums) / freedom) if freedom else 0.0, freedom


def wilson_interval(correct: np.ndarray, passages: np.ndarray) -> tuple[float, float]:
    """Returns Wilson's 95% interval, for as many independent questions as these are worth."""
    mean = float(correct.mean())
    variance, freedom = clustered_variance(correct, passages)
    if freedom and 0 < mean < 1:
        size = min(len(correct), mean * (1 - mean) / max(variance, 1e-300))
        quantile = scipy.special.stdtrit(freedom, 0.975)
    else:  # Nothing shows how alike a passage's questions are, so assume that they are the same.
        size = len(correct) ** 2 / np.square(np.unique(passages, return_counts=True)[1]).sum()
        quantile = scipy.special.ndtri(0.975)
    pull = quantile**2 / size
    centre = (mean + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def percent(fraction: float) -> float:
    return round(100 * float(fraction), 2)
