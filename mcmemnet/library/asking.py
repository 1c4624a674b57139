"""Answers a batch of questions from an index: search, read the best passages, rank the answers."""

from collections.abc import Sequence

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core import limits
from mcmemnet.core.question import Question
from mcmemnet.library import ranking
from mcmemnet.library.answer import LibraryAnswer
from mcmemnet.library.ranking import Reading
from mcmemnet.search.scoring import Hit, search
from mcmemnet.search.snapshot import Snapshot


def answers_from(
    snapshot: Snapshot,
    reader: ReadsSpans,
    questions: Sequence[Question],
    document: str | None = None,
) -> list[LibraryAnswer]:
    """Asks the document of that name, or all of them. The questions' own passages are ignored."""
    fitted = reader.fitted
    faults = [_fault_of(question.question) for question in questions]
    hits = [
        [] if fault else _hits(snapshot, question.question, document, fitted.always_answer)
        for question, fault in zip(questions, faults, strict=True)
    ]
    readings, searched = _read(reader, questions, hits), snapshot.size_of(document)
    return [
        LibraryAnswer(question=question, status=faults[row])
        if faults[row]
        else ranking.decide(question, hits[row], readings[row], searched, fitted)
        for row, question in enumerate(questions)
    ]


def _fault_of(question: str) -> str:
    """The status of a question that can't be asked, or ""."""
    if len(question.encode(errors="replace")) > limits.QUESTION_BYTES:
        return "too_long"
    return "" if question.strip() else "no_blank"


def _hits(snapshot: Snapshot, question: str, document: str | None, needed: bool) -> list[Hit]:
    hits = search(snapshot, question, document)
    if hits or not needed:
        return hits
    return [Hit(passage) for passage in snapshot.opening(1, document)]


def _read(
    reader: ReadsSpans, questions: Sequence[Question], hits: Sequence[Sequence[Hit]]
) -> list[list[Reading]]:
    """Reads in rounds, since what one passage gave decides whether the next is needed."""
    readings: list[list[Reading]] = [[] for _ in questions]
    while wanted := {
        row: copies
        for row in range(len(questions))
        if (copies := ranking.to_read(hits[row], readings[row]))
    }:
        answers = reader.answer_all(
            Question(passage=copies[0].shown, question=questions[row].question)
            for row, copies in wanted.items()
        )
        for (row, copies), read in zip(wanted.items(), answers, strict=True):
            readings[row].append(Reading(copies, read))
    return readings
