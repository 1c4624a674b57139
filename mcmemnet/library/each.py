"""Puts the same questions to one document, which is read as one passage."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core import limits
from mcmemnet.core.document import BETWEEN_BLOCKS, Document
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.library.answer import Found, LibraryAnswer, Source
from mcmemnet.search.passages import Passage

_PART_CHARACTERS = limits.BOOK_BYTES // 4  # A character takes up to four bytes.
_OVERLAP = 2_000


class Row(NamedTuple):
    """A document's name, and its answer to each question in their order."""

    document: str
    answers: tuple[LibraryAnswer, ...]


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


def row_of(document: Document, reader: ReadsSpans, questions: Sequence[str]) -> Row:
    """Shares no batch with another document, so that a row never depends on its neighbours."""
    by_part = [
        [
            _placed(document, offset, number, answer)
            for number, answer in enumerate(
                reader.answer_all(Question(passage=part, question=each) for each in questions), 1
            )
        ]
        for offset, part in _parts(document.text)
    ]
    return Row(document.name, tuple(max(its, key=_worth) for its in zip(*by_part, strict=True)))


def _parts(text: str) -> Iterator[tuple[int, str]]:
    """Yields the whole text, or overlapping parts of one that is longer than a passage may be."""
    if len(text.encode(errors="replace")) <= limits.BOOK_BYTES:
        yield 0, text
        return
    for offset in range(0, len(text) - _OVERLAP, _PART_CHARACTERS - _OVERLAP):
        yield offset, text[offset : offset + _PART_CHARACTERS]


def _worth(answer: LibraryAnswer) -> tuple[bool, float]:
    """Any answer beats a refusal, and a document is only as silent as its least silent part."""
    silent = answer.status == "no_answer"
    return not silent, -answer.confidence if silent else answer.confidence


def _placed(document: Document, offset: int, number: int, read: SpanAnswer) -> LibraryAnswer:
    """Says where in the document an answer stands, given where its part begins."""
    found: tuple[Found, ...] = ()
    if read.answer:
        text = read.question.passage
        first = text.find(read.evidence, max(read.end - len(read.evidence), 0))
        sentence = read.evidence
        if not 0 <= first <= read.start:
            first, sentence = read.start, read.answer
        ends = itertools.accumulate(len(b.text) + len(BETWEEN_BLOCKS) for b in document.blocks)
        block = document.blocks[bisect.bisect(list(ends), offset + read.start)]
        passage = Passage(document.name, block.page, block.headings, offset + first, sentence)
        source = Source(passage, read.start - first, read.end - first)
        found = (Found(read.answer, read.confidence, (source,)),)
    asked = Question(id=str(number), passage="", question=read.question.question)
    return LibraryAnswer(
        question=asked, status=read.status, confidence=read.confidence, found=found
    )
