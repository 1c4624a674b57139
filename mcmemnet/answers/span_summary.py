"""The figures that `evaluate` prints for spans."""

from typing import Any

import numpy as np

from mcmemnet.answers.span_answer import RIGHT_F1
from mcmemnet.evaluation import calibration, precision
from mcmemnet.evaluation.outcomes import Outcomes, percent, wilson_interval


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
