"""Fits the chance that an answer is right, and the margin below which to give no answer."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

_PRIOR_LABELS = 10
_FEWEST_OF_A_KIND = 5
_THRESHOLDS_TRIED = 400
_MOST_REFUSED = 1 / 3
_CLEARANCE = 0.25
"""Rounding, as to 8 bits, moves a margin by about this much."""


def fit_logistic(features: ArrayLike, right: ArrayLike, prior: ArrayLike) -> np.ndarray:
    """Returns weights w for which `sigmoid(features @ w[:-1] + w[-1])` is the chance of `right`.

    What the prior predicts counts as much as ten labels, and each weight's distance from it is
    penalised. So a handful of labels moves the weights little, even if all agree, and hundreds
    decide them.

    Args:
        features: `[N, F]`, each with a spread of about 1. N may be 0.
        right: `[N]`, whether each answer was right.
        prior: `[F + 1]`, the weights to use without labels. The last is the intercept.
    """
    start, labels = np.array(prior, np.float64), np.asarray(right, np.float64)
    if not len(labels):
        return start
    inputs = np.column_stack([np.asarray(features, np.float64), np.ones(len(labels))])
    if not np.isfinite(inputs).all():
        raise ValueError("features must be finite.")
    prior_share = _PRIOR_LABELS / len(labels)
    targets = labels + prior_share * scipy.special.expit(inputs @ start)

    def loss_and_gradient(change: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ (start + change)
        surprise = (1 + prior_share) * np.logaddexp(0, logits) - targets * logits
        errors = (1 + prior_share) * scipy.special.expit(logits) - targets
        return surprise.sum() + change @ change / 2, errors @ inputs + change

    return start + scipy.optimize.minimize(loss_and_gradient, np.zeros_like(start), jac=True).x


def fit_no_answer_threshold(
    margin: ArrayLike, f1_if_answered: ArrayLike, has_answer: ArrayLike, default: float
) -> float:
    """Returns the margin at or above which answering gives a better F1 than saying "no answer".

    The single best threshold would follow the luck of a few questions. So this is a mean of all
    thresholds, each weighted by the exponential of the questions' summed F1 under it, and by its
    nearness to the default. With under five questions that have an answer, or under five that
    have none, it starts from the default.

    Silence is always right where there is no answer, so it would win wherever such questions are
    many and answers are hard. Together they therefore count no more than the others, and the
    threshold refuses at most a third of the others; of fewer than five, it leaves at least one.

    Args:
        margin: `[N]`, by how much each best span outscores "no answer".
        f1_if_answered: `[N]`, that span's F1, from 0 to 1.
        has_answer: `[N]`, whether the passage has an answer.
        default: The threshold to use without labels.
    """
    margins, answerable = np.asarray(margin, np.float64), np.asarray(has_answer, bool)
    if not np.isfinite(margins).all():
        raise ValueError("margin must be finite.")
    if not (count := int(answerable.sum())):
        return default
    refusable = int(_MOST_REFUSED * count) if count >= _FEWEST_OF_A_KIND else count - 1
    highest = float(np.sort(margins[answerable])[refusable]) - _CLEARANCE
    if min(count, len(margins) - count) < _FEWEST_OF_A_KIND or not np.ptp(margins):
        return min(default, highest)
    cost = min(1.0, count / (len(margins) - count))
    gain_of_answering = np.where(answerable, f1_if_answered, -cost)
    spread = margins.std()
    thresholds = np.linspace(margins.min() - spread, margins.max() + spread, _THRESHOLDS_TRIED)
    gains = np.array([gain_of_answering[margins >= each].sum() for each in thresholds])
    weights = scipy.special.softmax(gains - ((thresholds - default) / spread) ** 2 / 2)
    return min(float(weights @ thresholds), highest)
