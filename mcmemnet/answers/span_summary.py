"""The figures that `evaluate` prints for spans."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mcmemnet.answers.span_answer import RIGHT_F1
from mcmemnet.core.hashes import passage_number
from mcmemnet.core.question import Question
from mcmemnet.evaluation import calibration, overlap, precision
from mcmemnet.evaluation.outcomes import Outcomes, percent, wilson_interval

READ = ("ok", "no_answer", "low_confidence")
"""The statuses of a question that could be read."""


class Said(NamedTuple):
    """What scoring needs of a question and its answer, which is not their passage.

    Attributes:
        guess: The likeliest span, even if it wasn't given.
    """

    id: str
    category: str
    passage: int
    labelled: bool
    accepted: list[str]
    status: str
    confidence: float
    guess: str

    @classmethod
    def of(cls, question: Question, status: str, confidence: float, guess: str) -> "Said":
        return cls(
            id=question.id,
            category=question.category,
            passage=passage_number(question.passage or question.question),
            labelled=question.labelled,
            accepted=[question.names.get(text) or text for text in question.answers],
            status=status,
            confidence=confidence,
            guess=guess,
        )


def outcomes_of(said: Sequence[Said]) -> Outcomes:
    """The credit is F1. What is withheld counts as an empty answer."""
    guesses = [each.guess for each in said]
    given = [each.guess if each.status == "ok" else "" for each in said]
    labelled = np.array([each.labelled for each in said])

    def credits(texts: Sequence[str], measure: Any = overlap.f1) -> np.ndarray:
        pairs = zip(texts, said, strict=True)
        return np.array([measure(text, each.accepted) for text, each in pairs]) * labelled

    def among(*statuses: str) -> np.ndarray:
        return np.array([each.status in statuses for each in said]) & labelled

    return Outcomes(
        ids=np.array([each.id for each in said], object),
        passages=np.array([each.passage for each in said]),
        correct=credits(given),
        confidence=np.array([each.confidence for each in said]),
        categories=np.array([each.category for each in said], object),
        details={
            "answer": np.array(given, object),
            "exact": credits(given, overlap.exact_match),
            "labelled": labelled,
            "scored": among(*READ),
            "has_answer": np.array([bool(each.accepted) for each in said]),
            "offered": among("ok", "low_confidence"),
            "answered": among("ok"),
            "span_f1": credits(guesses),
        },
    )


def span_summary(outcomes: Outcomes) -> dict[str, Any]:
    details = outcomes.details
    summary = _figures(outcomes)
    for name, rows in {
        "with_answer": details["has_answer"],
        "without_answer": details["labelled"] & ~details["has_answer"],
    }.items():
        if rows.any():
            summary[name] = _figures(outcomes.select(rows))

    given, offered, right = details["answered"], details["offered"], details["span_f1"] >= RIGHT_F1
    summary["coverage"] = percent(given.mean())
    if given.any():
        summary["precision"] = percent(right[given].mean())
    if offered.any():
        error = calibration.calibration_error(outcomes.confidence[offered], right[offered])
        summary["calibration_error"] = percent(error)
    summary["precision_by_coverage"] = [
        # Rounded down, so that it can be given as --min_confidence.
        {name: round(value, 2) for name, value in row.items()}
        | {"confidence": float(np.floor(row["confidence"] * 1e4) / 1e4)}
        for row in precision.precision_by_coverage(outcomes.confidence, right, offered)
    ]
    if not_scored := int(np.sum(~details["scored"])):
        summary["not_scored"] = not_scored
    return summary


def _figures(outcomes: Outcomes) -> dict[str, Any]:
    return {
        "f1": percent(outcomes.correct.mean()),
        "exact_match": percent(outcomes.details["exact"].mean()),
        "questions": len(outcomes),
        "interval": [percent(end) for end in wilson_interval(outcomes.correct, outcomes.passages)],
    }
