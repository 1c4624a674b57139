"""Turns a learner's confidence into the chance of being right, judged on held-out examples."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from mcmemnet.tables.column_reader.accuracy import Trial
from mcmemnet.tables.column_reader.learner import Reading

_EDGE = 1e-3
"""No learner is taken to be surer than this from 0 or 1."""
_PRIOR = np.array([0.7, -0.3])
_PRIOR_SPREAD = np.array([0.3, 1.0])
"""The slope and the shift that are expected before any trial, and how far they may be off."""
_CAUTION = 0.5
"""A cell goes unmarked only if it is sure enough this many standard errors below the estimate."""


class Curve(NamedTuple):
    """A logistic curve over the log odds of a confidence (Platt scaling), with its uncertainty.

    Attributes:
        weights: The slope and the shift.
        covariance: `[2, 2]`, of the weights.
    """

    weights: np.ndarray
    covariance: np.ndarray

    @classmethod
    def fitted(cls, confidences: Sequence[float], right: Sequence[bool]) -> "Curve":
        """The likeliest curve, given the prior and these outcomes."""
        traits, outcomes = _traits(confidences), np.array(right, float)
        prior_precision = np.diag(_PRIOR_SPREAD**-2)

        def cost(weights: np.ndarray) -> float:
            odds, apart = traits @ weights, weights - _PRIOR
            misfit = np.logaddexp(0, odds).sum() - outcomes @ odds
            return float(misfit + apart @ prior_precision @ apart / 2)

        weights = scipy.optimize.minimize(cost, _PRIOR, bounds=[(0.1, None), (None, None)]).x
        chances = scipy.special.expit(traits @ weights)
        curvature = (traits.T * chances * (1 - chances)) @ traits + prior_precision
        return cls(weights, np.linalg.inv(curvature))

    def chance(self, confidence: float, caution: float = 0.0) -> float:
        traits = _traits([confidence])[0]
        error = np.sqrt(traits @ self.covariance @ traits)
        return float(scipy.special.expit(traits @ self.weights - caution * error))


@dataclasses.dataclass(frozen=True)
class Calibration:
    """A column's curves: for one value, for a whole cell with values, and for an empty cell."""

    value: Curve
    cell: Curve
    empty: Curve

    @classmethod
    def fitted(cls, trials: Sequence[Trial], many: bool) -> "Calibration":
        filled = [one for one in trials if one.hits]
        empty = [one for one in trials if not one.hits]
        return cls(
            value=Curve.fitted(
                [value.confidence for one in filled for value in one.reading.values],
                [hit for one in filled for hit in one.hits],
            ),
            cell=Curve.fitted(
                [_whole(one.reading, many) for one in filled], [one.is_right for one in filled]
            ),
            empty=Curve.fitted(
                [one.reading.nothing for one in empty], [one.is_right for one in empty]
            ),
        )

    def of_cell(self, reading: Reading, many: bool) -> tuple[float, float]:
        """The chance that a whole cell is right, and a cautious figure for deciding to mark it."""
        curve = self.cell if reading.values else self.empty
        confidence = _whole(reading, many) if reading.values else reading.nothing
        return curve.chance(confidence), curve.chance(confidence, _CAUTION)


def _whole(reading: Reading, many: bool) -> float:
    """The learner's confidence that every value is right and, in a list, that none is missing."""
    confidence = np.prod([value.confidence for value in reading.values])
    complete = np.prod([1 - value.confidence for value in reading.alternatives]) if many else 1
    return float(confidence * complete)


def _traits(confidences: Sequence[float]) -> np.ndarray:
    odds = scipy.special.logit(np.clip(np.array(confidences, float), _EDGE, 1 - _EDGE))
    return np.stack([odds, np.ones(len(odds))], axis=1)
