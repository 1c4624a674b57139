"""Turns cues, such as a sentence's score and rank, into the chance that an answer is right."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

Cues = dict[str, np.ndarray | float]
"""By name: an array with a number for each candidate, or one number for them all."""

SCORE_FLOOR = 0.03
"""Is added to a score before its log is taken."""
CUT_RISE = 0.03
"""How much a cut rises with the log of the number of examples."""


def cut_for(examples: int, without_examples: float) -> float:
    """The least chance at which a value is given.

    A value raises the expected F1 if its chance is over half of that F1, which grows with examples.
    """
    return without_examples + CUT_RISE * float(np.log1p(min(examples, 100)))


def log_odds(cues: Cues, weights: Mapping[str, float]) -> np.ndarray:
    """The weighted sum of the cues, and of the weight named "constant"."""
    return np.asarray(weights["constant"] + sum(weights[name] * cues[name] for name in cues))


def log_score(scores: np.ndarray | float) -> np.ndarray:
    return np.log(np.maximum(scores, 0) + SCORE_FLOOR)


def shift_for(odds: np.ndarray, right: np.ndarray, spread: float) -> float:
    """Returns what to add to a column's log odds, so that they fit its held-out examples.

    This is the column's own cut, shrunk towards the one that all columns share.

    Args:
        odds: [candidates]. The log odds of each.
        right: [candidates]. Whether it was right.
        spread: The standard deviation of such shifts, before any example is seen.
    """
    shift = 0.0
    for _ in range(12):  # Newton's method, with steps kept short.
        chances = expit(odds + shift)
        slope = np.sum(right - chances) - shift / spread**2
        curvature = np.sum(chances * (1 - chances)) + 1 / spread**2
        shift += float(np.clip(slope / curvature, -1, 1))
    return shift
