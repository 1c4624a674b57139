"""Sets two readers' answers to the same held-out labels side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mcmemnet.core.hashes import passage_number
from mcmemnet.core.question import Question
from mcmemnet.evaluation import overlap, paired
from mcmemnet.evaluation.outcomes import Outcomes, percent, wilson_interval

FEWEST_PASSAGES = 10
"""On fewer, no difference is believed: the test's approximation is poor there."""
ENOUGH_QUESTIONS = 50
"""On fewer, finding no difference says nothing."""


def compared(
    questions: Sequence[Question], old: Sequence[str], new: Sequence[str]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Returns the comparison, and the answers that changed, those that got worse first."""
    before, after = _outcomes(questions, old), _outcomes(questions, new)
    changes = [
        {
            "question": question.question,
            "expected": question.answer,
            "old": {"answer": old[row], "f1": percent(before.correct[row])},
            "new": {"answer": new[row], "f1": percent(after.correct[row])},
        }
        for row in np.argsort(after.correct - before.correct, kind="stable")
        if old[row] != new[row]
        for question in [questions[row]]
    ]
    passages = len(set(before.passages.tolist()))
    test = paired.compare(after, before) if passages >= FEWEST_PASSAGES else None
    verdict, statement = _verdict(test, len(questions), passages)
    comparison = {
        "verdict": verdict,
        "statement": statement,
        "questions": len(questions),
        **_figures("old", before),
        **_figures("new", after),
        "difference": percent((after.correct - before.correct).mean()) if questions else None,
        "interval": [round(end, 2) for end in test.interval] if test else None,
        "changed": len(changes),
    }
    return comparison, changes


def _outcomes(questions: Sequence[Question], answers: Sequence[str]) -> Outcomes:
    scores = [overlap.f1(text, each.answers) for text, each in zip(answers, questions, strict=True)]
    return Outcomes(
        ids=np.arange(len(questions)),
        passages=np.array([passage_number(question.passage) for question in questions]),
        correct=np.array(scores),
        confidence=np.full(len(questions), np.nan),
        categories=np.full(len(questions), ""),
    )


def _figures(name: str, outcomes: Outcomes) -> dict[str, Any]:
    if not len(outcomes):
        return {f"{name}_f1": None, f"{name}_interval": None}
    ends = wilson_interval(outcomes.correct, outcomes.passages)
    return {
        f"{name}_f1": percent(outcomes.correct.mean()),
        f"{name}_interval": [*map(percent, ends)],
    }


def _verdict(test: paired.Comparison | None, questions: int, passages: int) -> tuple[str, str]:
    held_out = f"{questions:,} held-out label{'' if questions == 1 else 's'}"
    more = "About one label in ten is held out, so label more and teach again."
    if not questions:
        return "too_few", f"No label is held out yet, so the readers can't be compared. {more}"
    if not test:
        return "too_few", (
            f"With {held_out} on {passages} passage{'' if passages == 1 else 's'}, any difference "
            f"may be chance. It takes at least {FEWEST_PASSAGES} passages to tell. {more}"
        )
    if test.significant:
        verdict, way = ("better", "higher") if test.difference > 0 else ("worse", "lower")
        return verdict, (
            f"On {held_out} its F1 is {abs(test.difference):.1f} points {way}, which is more than "
            "chance would explain."
        )
    if questions < ENOUGH_QUESTIONS:
        return "too_few", f"With {held_out}, only a large difference would show. {more}"
    return "unclear", f"On {held_out}, the difference is no more than chance would explain."
