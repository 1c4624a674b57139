"""Sets two readers' answers to the same held-out labels side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mcmemnet.core.hashes import passage_number
from mcmemnet.core.question import Question
from mcmemnet.evaluation import overlap, paired
from mcmemnet.evaluation.outcomes import Outcomes, percent, wilson_interval
from mcmemnet.teaching.held_out import HeldOut

FEWEST_PASSAGES = 10
"""On fewer, no difference is believed: the test's approximation is poor there."""
ENOUGH_QUESTIONS = 50
"""On fewer, finding no difference says nothing."""


def compared(
    held: HeldOut, asked: Sequence[Question], old: Sequence[str], new: Sequence[str]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Returns the comparison, and the answers that changed, those that got worse first.

    Args:
        asked: The held-out questions, and then any that were made to have no answer.
        old, new: Each reader's answers to those.
    """
    questions = held.questions
    before, after = (_outcomes(questions, answers[: len(questions)]) for answers in (old, new))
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
    test = _tested(after, before)
    verdict, statement = _verdict(test, len(questions), len(set(before.passages.tolist())))
    false_answers, refuses_less = _false_answers(asked, old, new)
    if refuses_less:
        verdict = "unclear" if verdict == "better" else "worse"
    remarks = [_about_refusing(false_answers, refuses_less), *_about_left_out(held)]
    comparison = {
        "verdict": verdict,
        "statement": " ".join(filter(None, [statement, *remarks])),
        "questions": len(questions),
        **_figures("old", before),
        **_figures("new", after),
        "difference": percent((after.correct - before.correct).mean()) if questions else None,
        "interval": [round(end, 2) for end in test.interval] if test else None,
        "changed": len(changes),
        "false_answers": false_answers,
        "near_copies": held.near_copies,
    }
    return comparison, changes


def _tested(after: Outcomes, before: Outcomes) -> paired.Comparison | None:
    enough = len(set(before.passages.tolist())) >= FEWEST_PASSAGES
    return paired.compare(after, before) if enough else None


def _false_answers(
    asked: Sequence[Question], old: Sequence[str], new: Sequence[str]
) -> tuple[dict[str, int], bool]:
    """Counts answers to questions that have none, and says whether the new are clearly more."""
    rows = [row for row, question in enumerate(asked) if question.no_answer]
    before, after = (
        _outcomes([asked[row] for row in rows], [answers[row] for row in rows])
        for answers in (old, new)
    )
    test = _tested(after, before)
    counts = {"old": int(np.sum(before.correct == 0)), "new": int(np.sum(after.correct == 0))}
    return {"questions": len(rows), **counts}, bool(
        test and test.significant and test.difference < 0
    )


def _about_refusing(counts: dict[str, int], refuses_less: bool) -> str:
    if not counts["questions"]:
        return ""
    return (
        f"Where the passage lacks the answer, it gave one {counts['new']:,} of "
        f"{counts['questions']:,} times, and the old reader {counts['old']:,}."
    ) + " It is clearly worse at refusing: label some questions that have no answer." * refuses_less


def _about_left_out(held: HeldOut) -> list[str]:
    counts = {
        "passages that a reader was trained on": held.trained_on,
        "near copies of training passages": held.near_copies,
    }
    return [f"Labels on {why} were left out: {count:,}." for why, count in counts.items() if count]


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
