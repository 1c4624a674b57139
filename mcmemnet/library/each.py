"""One document's answers to the same questions, in the form in which a library gives answers."""

from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.document import Document
from mcmemnet.core.question import Question
from mcmemnet.library.answer import Found, LibraryAnswer, Source
from mcmemnet.search.passages import Passage
from mcmemnet.tables.questions import Answered, answers


class Row(NamedTuple):
    """A document's name, and its answer to each question in their order."""

    document: str
    answers: tuple[LibraryAnswer, ...]


def row_of(document: Document, reader: ReadsSpans, questions: Sequence[str]) -> Row:
    numbered = enumerate(answers(document, reader, questions), 1)
    return Row(document.name, tuple(_placed(document, *one) for one in numbered))


def _placed(document: Document, number: int, answered: Answered) -> LibraryAnswer:
    """Says where in the document an answer stands."""
    offset, read = answered
    found: tuple[Found, ...] = ()
    if read.answer:
        text = read.question.passage
        first = text.find(read.evidence, max(read.end - len(read.evidence), 0))
        sentence = read.evidence
        if not 0 <= first <= read.start:
            first, sentence = read.start, read.answer
        page = document.page_at(offset + read.start)
        headings = document.block_at(offset + read.start)[1].headings
        passage = Passage(document.name, page, headings, offset + first, sentence)
        source = Source(passage, read.start - first, read.end - first)
        found = (Found(read.answer, read.confidence, (source,)),)
    asked = Question(id=str(number), passage="", question=read.question.question)
    return LibraryAnswer(
        question=asked, status=read.status, confidence=read.confidence, found=found
    )
