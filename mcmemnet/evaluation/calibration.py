"""Makes a model's probabilities mean something, and measures how well they do."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

TEMPERATURES = (0.02, 50.0)
"""The least and greatest temperature that a fit can return."""

_PADDING = -1e8
_BINS = 10


def fit_temperature(logits: ArrayLike, answers: ArrayLike) -> float:
    """Returns the T for which `softmax(logits / T)` gives the answers the greatest likelihood.

    A set that is small or answered perfectly would send T to zero, and every probability to 1.
    So, as in Platt scaling, each of N answers is taken to be wrong with probability 1 / (N + 2),
    and a weak prior holds T near 1. Both fade as N grows.

    Args:
        logits: `[N, C]`, padded with -1e9.
        answers: `[N]`, the column of each right answer. A row whose answer is padding or
            negative says nothing about T, and is left out.
    """
    scores, columns = np.asarray(logits, np.float64), np.asarray(answers, np.int64)
    if not scores.size:
        return 1.0
    real = np.isfinite(scores) & (scores > _PADDING)
    usable = (columns >= 0) & real[np.arange(len(columns)), columns] & (real.sum(1) > 1)
    scores, real, columns = np.where(real, scores, -np.inf)[usable], real[usable], columns[usable]
    count = len(columns)
    if not count:
        return 1.0
    right = scores[np.arange(count), columns]
    others = np.where(np.arange(scores.shape[1]) == columns[:, None], -np.inf, scores)
    # The doubt goes to the best rival: spread over all, it would follow the remotest logits.
    target = right + (others.max(1) - right) / (count + 2)

    def loss(log_temperature: float) -> float:
        scale = np.exp(-log_temperature)
        surprise = scipy.special.logsumexp(scores * scale, axis=1) - target * scale
        return float(surprise.sum() + log_temperature**2 / 2)

    best = scipy.optimize.minimize_scalar(loss, bounds=np.log(TEMPERATURES), method="bounded")
    return float(np.exp(best.x))


def calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """Returns the expected calibration error, from 0 to 1, over ten bins of equal width.

    Args:
        confidence: `[N]`, the probability of each given answer.
        correct: `[N]`, its credit.
    """
    bins = np.clip((confidence * _BINS).astype(np.int64), 0, _BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(correct))


def confident_half_accuracy(confidence: np.ndarray, correct: np.ndarray) -> float:
    """Returns the mean credit of the most confident half. Ties at the cut share its places."""
    half = (len(correct) + 1) // 2
    cut = np.sort(confidence)[-half]
    above, tied = correct[confidence > cut], correct[confidence == cut]
    return float((above.sum() + (half - len(above)) * tied.mean()) / half)
