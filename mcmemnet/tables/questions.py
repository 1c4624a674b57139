"""Puts plain questions to one document, which the span reader reads as one passage."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core import limits
from mcmemnet.core.document import Document
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.tables.cells import Cell, State, Value

_PART_CHARACTERS = limits.BOOK_BYTES // 4  # A character takes up to four bytes.
_OVERLAP = 2_000


class Answered(NamedTuple):
    """The reader's answer, and where in the document the passage that it read begins."""

    offset: int
    answer: SpanAnswer


def checked(questions: Iterable[str]) -> tuple[str, ...]:
    """Refuses a question that no document could be asked, before any is read."""
    if isinstance(questions, str):
        raise UserError("questions must be a list of str, even if there is only one.")
    listed = tuple(questions)
    if not listed:
        raise UserError("There are no questions to put to the documents.")
    for number, question in enumerate(listed, 1):
        if not isinstance(question, str) or not question.strip():
            raise UserError(f"Question {number} must be some text, not {question!r:.60}.")
        if len(question.encode(errors="replace")) > limits.QUESTION_BYTES:
            raise UserError(f"Question {number} is over {limits.QUESTION_BYTES:,} bytes long.")
    return listed


def answers(document: Document, reader: ReadsSpans, questions: Sequence[str]) -> list[Answered]:
    """Shares no batch with another document, so that a row never depends on its neighbours."""
    by_part = [
        [
            Answered(offset, answer)
            for answer in reader.answer_all(Question(passage=part, question=q) for q in questions)
        ]
        for offset, part in _parts(document.text)
    ]
    return [max(its, key=_worth) for its in zip(*by_part, strict=True)]


def as_cell(document: Document, answered: Answered, min_precision: float | None) -> Cell:
    """With no examples to measure precision on, the reader's own confidence stands for it."""
    offset, read = answered
    state = State.VALUE if read.answer else State.NOT_STATED
    if read.status not in ("ok", "no_answer") or read.confidence < (min_precision or 0):
        state = State.UNSURE
    if not read.answer:
        return Cell(state, confidence=read.confidence)
    value = Value(
        text=" ".join(read.answer.split()),
        quote=read.answer,
        start=offset + read.start,
        end=offset + read.end,
        page=document.page_at(offset + read.start),
        evidence=read.evidence,
        confidence=read.confidence,
    )
    return Cell(state, (value,), read.confidence)


def _parts(text: str) -> Iterator[tuple[int, str]]:
    """Yields the whole text, or overlapping parts of one that is longer than a passage may be."""
    if len(text.encode(errors="replace")) <= limits.BOOK_BYTES:
        yield 0, text
        return
    for offset in range(0, len(text) - _OVERLAP, _PART_CHARACTERS - _OVERLAP):
        yield offset, text[offset : offset + _PART_CHARACTERS]


def _worth(answered: Answered) -> tuple[bool, float]:
    """Any answer beats a refusal, and a document is only as silent as its least silent part."""
    silent, confidence = answered.answer.status == "no_answer", answered.answer.confidence
    return not silent, -confidence if silent else confidence
