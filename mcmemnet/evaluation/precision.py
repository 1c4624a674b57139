"""Trades the share of questions answered (coverage) for the share of answers right (precision)."""

import math

import numpy as np
import scipy
from numpy.typing import ArrayLike

RISK = 0.1
"""The greatest chance that a threshold from `least_confidence` falls short of its precision."""

_ERRORS_AT_FIRST_TEST = 4
_ROWS = 10


def least_confidence(
    confidence: ArrayLike, right: ArrayLike, precision: float, risk: float = RISK
) -> float | None:
    """Returns the lowest confidence at which these answers support a share of right ones.

    Ever larger sets of the most confident answers get an exact binomial test, until one fails.
    As the order is fixed beforehand and the first failure ends it, the tests share one risk
    (fixed-sequence testing: Angelopoulos et al. 2021, "Learn then Test").

    The guarantee: at most `risk` of all validation sets give a threshold at or above which less
    than `precision` of new answers are right. It assumes that validation questions and new ones
    are drawn alike and independently, that the confidence wasn't fitted to these labels, and that
    a more confident answer is no less likely to be right.

    Args:
        confidence: `[N]`, of each answer given on validation.
        right: `[N]`, whether it was right.
        precision: The share of right answers to promise, between 0 and 1.
        risk: The chance allowed of a false promise, between 0 and 1.

    Returns:
        One of the confidences, or None if the answers are too few or too often wrong.
    """
    confidences, correct = np.asarray(confidence, np.float64), np.asarray(right, bool)
    if len(correct) < fewest_answers(precision, risk):
        return None
    supported = None
    descending = np.sort(confidences)[::-1]
    for size in _sizes_to_test(len(correct), precision, risk):
        kept = correct[confidences >= descending[size - 1]]
        if scipy.stats.binom.sf(kept.sum() - 1, len(kept), precision) > risk:
            break
        supported = float(descending[size - 1])
    return supported


def fewest_answers(precision: float, risk: float = RISK) -> int:
    """Returns how many validation answers it takes to promise a precision, if all are right."""
    if not (0 < precision < 1 and 0 < risk < 1):
        raise ValueError(f"precision and risk must be between 0 and 1, not {precision}, {risk}.")
    return math.ceil(math.log(risk) / math.log(precision))


def _sizes_to_test(count: int, precision: float, risk: float) -> np.ndarray:
    """The sizes at which the test first forgives one more error: those between only fail sooner.

    A small set fails by one unlucky error, and would end the sequence. So it starts at the size
    that forgives four, or at the last within half of the answers if that comes sooner.
    """
    sizes = np.arange(1, count + 1)
    least_right = scipy.stats.binom.isf(risk, sizes, precision) + 1
    forgiven = sizes - least_right
    sizes = sizes[np.diff(forgiven, prepend=-1) > 0]
    within_half = int((sizes <= count / 2).sum())
    return sizes[min(_ERRORS_AT_FIRST_TEST, max(within_half - 1, 0)) :]


def precision_by_coverage(
    confidence: ArrayLike, right: ArrayLike, answered: ArrayLike
) -> list[dict[str, float]]:
    """Returns a row for the most confident tenth of the answers, for two tenths, and so on.

    A row holds the least `confidence` kept, the number of `answers` kept, their `coverage` of
    all questions and their `precision`, both in percent. Equal confidences stay together.

    Args:
        confidence: `[N]`, for each question.
        right: `[N]`, whether its answer was right.
        answered: `[N]`, whether it got an answer. The others count only as questions.
    """
    given = np.asarray(answered, bool)
    confidences, correct = np.asarray(confidence, np.float64)[given], np.asarray(right, bool)[given]
    if not given.any():
        return []
    sizes = -(-len(correct) * np.arange(1, _ROWS + 1) // _ROWS)
    rows = []
    for least in np.unique(np.sort(confidences)[-sizes])[::-1]:
        kept = correct[confidences >= least]
        rows.append(
            {
                "confidence": float(least),
                "answers": len(kept),
                "coverage": 100 * len(kept) / len(given),
                "precision": 100 * float(kept.mean()),
            }
        )
    return rows
