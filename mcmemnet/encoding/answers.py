"""Finds a question's answer among the candidates that the encoder kept."""

import unicodedata
from collections.abc import Iterable

from mcmemnet.core.question import Question
from mcmemnet.encoding.status import REASONS, Status

NO_ANSWER = "it has no answer"


def spelling(text: str) -> str:
    """Returns what is left of a candidate without case, accents and spaces."""
    letters = "".join(text.lower().replace("’", "'").split())
    if letters.isascii():
        return letters
    return "".join(
        c for c in unicodedata.normalize("NFD", letters) if not "\u0300" <= c <= "\u036f"
    )


def answer_number(question: Question, columns: Iterable[int], status: int) -> tuple[int, str]:
    """Returns the answer's number, or -1 and the reason why the question can't be scored.

    Args:
        question: With its candidates.
        columns: For each candidate in the encoder's order, its place in `question.candidates`.
        status: The encoder's.
    """
    if not question.answer:
        return -1, NO_ANSWER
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
