"""Finds a question's answer among the candidates that its batch kept."""

from collections.abc import Iterable

from mcmemnet.answers.status import REASONS, Status
from mcmemnet.core.question import Question
from mcmemnet.english.spelling import spelling
from mcmemnet.tasks.task import UNLABELLED


def answer_number(question: Question, columns: Iterable[int], status: int) -> tuple[int, str]:
    """Returns the answer's number, or -1 and the reason why the question can't be scored.

    Args:
        question: With its candidates.
        columns: For each candidate in the batch's order, its place in `question.candidates`.
        status: The batch's.
    """
    if not question.answer:
        return -1, UNLABELLED
    if status != Status.OK:
        return -1, REASONS[Status(status)]
    kept = [question.candidates[column] for column in columns]
    if question.answer in kept:  # Two candidates may differ only in case, accents or spaces.
        return kept.index(question.answer), ""
    wanted = spelling(question.answer)
    for number, candidate in enumerate(kept):
        if spelling(candidate) == wanted:
            return number, ""
    listed = wanted in map(spelling, question.candidates)
    where = "in the passage" if listed else "among the candidates"
    return -1, f"its answer {question.answer[:80]!r} is not {where}"
