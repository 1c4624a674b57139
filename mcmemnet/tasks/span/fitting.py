"""Fits the temperature, the threshold for "no answer" and the confidence on validation."""

import dataclasses
from collections.abc import Callable

import numpy as np
import scipy

from mcmemnet.answers.fitted import Fitted
from mcmemnet.evaluation import confidence, precision
from mcmemnet.tasks.span.judging import Judged

_TEMPERATURES = (0.7, 1.0, 1.5, 2.2)
_FOLDS = 5
_MANY_REFUSED = 0.1


def choose_temperature(judged_at: Callable[[float], Judged]) -> float:
    """A mean of the temperatures, weighted by their F1, as the best one would follow luck."""
    logs = np.log(_TEMPERATURES)
    totals = np.array([judged_at(each).f1.sum() for each in _TEMPERATURES])
    nearness = -np.square(logs - np.log(Fitted.temperature))
    return float(np.exp(scipy.special.softmax(totals + nearness) @ logs))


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
