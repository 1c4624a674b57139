"""Fits on validation: the choice among spans, the threshold for "no answer", and the confidence."""

import dataclasses

import numpy as np
import scipy

from mcmemnet.answers import span_shapes
from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_answer import RIGHT_F1
from mcmemnet.answers.span_rules import FARTHEST
from mcmemnet.evaluation import confidence, precision
from mcmemnet.tasks.span.judging import Judged

_SPREAD = 0.3
"""How far a weight is expected to lie from where the fit starts."""
_SPREAD_OF_HABITS = 0.6
"""Likewise, as a share of the way from a taught reader's weights to the pretrained one's."""
_STRICTNESS = 8
"""A span counts as right by its share of the best F1 to be had, raised to this power."""
_FOLDS = 5
_MANY_REFUSED = 0.1


def fit_shape_weights(
    shapes: np.ndarray, f1: np.ndarray, start: span_shapes.Shape = span_shapes.TAUGHT
) -> list[float]:
    """Returns the weights under whose softmax the best of each question's spans are likeliest.

    A reader that has learned little keeps the pretrained one's habits. That is one unknown and not
    twelve, so a few labels may move all the weights that way together.

    Args:
        shapes: `[N, S, len(Shape)]`. Places left over have a margin under `-FARTHEST`.
        f1: `[N, S]`. A question none of whose spans is right teaches nothing.
    """
    real = shapes[:, :, 0] > -FARTHEST
    f1 = f1 * real
    useful = f1.max(1) >= RIGHT_F1
    real, traits = real[useful], (shapes * real[..., None])[useful].astype(np.float64)
    worth = (f1[useful] / f1[useful].max(1, keepdims=True)) ** _STRICTNESS
    habits = np.subtract(span_shapes.PRETRAINED, span_shapes.TAUGHT)
    moves = np.vstack([_SPREAD * np.eye(len(start)), _SPREAD_OF_HABITS * habits])

    def loss_and_gradient(steps: np.ndarray) -> tuple[float, np.ndarray]:
        logits = np.where(real, traits @ (start + steps @ moves), -np.inf)
        log_shares = scipy.special.log_softmax(logits, 1)
        log_right = scipy.special.logsumexp(log_shares, 1, worth, keepdims=True)
        errors = np.exp(log_shares) - worth * np.exp(np.minimum(log_shares - log_right, 50))
        gradient = moves @ np.einsum("ns,nsk->k", errors, traits)
        return steps @ steps / 2 - log_right.sum(), steps + gradient

    if not useful.any():
        return list(start)
    steps = scipy.optimize.minimize(loss_and_gradient, np.zeros(len(moves)), jac=True).x
    return (start + steps @ moves).tolist()


def fit_margin(judged: Judged) -> float:
    kept = judged.scored
    return confidence.fit_no_answer_threshold(
        judged.pick.margin[kept], judged.f1[kept], judged.has_answer[kept], Fitted.least_margin
    )


def fit_confidence(judged: Judged, fitted: Fitted) -> Fitted:
    kept = judged.scored
    traits = judged.pick.traits[kept]
    span = confidence.fit_logistic(traits, judged.right[kept], fitted.span_weights)
    silence = confidence.fit_logistic(traits[:, :1], judged.silence[kept], fitted.silence_weights)
    return dataclasses.replace(fitted, span_weights=span.tolist(), silence_weights=silence.tolist())


def about_refusals(judged: Judged, fitted: Fitted) -> str:
    """Returns a warning if many questions that have an answer get "no answer", and else ""."""
    refused = (judged.pick.margin < fitted.least_margin)[judged.scored & judged.has_answer]
    if fitted.always_answer or refused.sum() <= _MANY_REFUSED * len(refused):
        return ""
    return (
        f"The reader says no_answer to {refused.sum()} of the {len(refused)} validation questions "
        "that have an answer. If every passage has one, use --always_answer."
    )


def keep_precision(judged: Judged, fitted: Fitted, wanted: float) -> tuple[Fitted, str]:
    """Sets the least confidence that keeps `--min_precision`. Returns "" or why it can't."""
    speaks = fitted.always_answer | (judged.pick.margin >= fitted.least_margin)
    given = speaks[judged.scored]
    traits, right = judged.pick.traits[judged.scored], judged.right[judged.scored]
    least = precision.least_confidence(
        _held_out_confidence(traits, right)[given], right[given], wanted
    )
    if least is not None:
        return dataclasses.replace(fitted, least_confidence=least), ""
    answers, needed = int(given.sum()), precision.fewest_answers(wanted)
    why = (
        f"it takes at least {needed} right answers on validation, and there are only {answers}"
        if answers < needed
        else f"even the most confident of the {answers} answers on validation are too few, or too "
        "often wrong"
    )
    return fitted, (
        f"--min_precision={wanted} can't be promised: {why}. No answer is withheld. Label more "
        "validation questions, or ask for less."
    )


def _held_out_confidence(traits: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Gives each answer its confidence by weights that weren't fitted to its own label."""
    fold, chances = np.arange(len(right)) % _FOLDS, np.zeros(len(right))
    for number in range(_FOLDS):
        held = fold == number
        weights = confidence.fit_logistic(traits[~held], right[~held], Fitted().span_weights)
        chances[held] = scipy.special.expit(traits[held] @ weights[:-1] + weights[-1])
    return chances
