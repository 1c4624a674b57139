"""Answers questions from an index: with a table's cell, with the reader's words, or not at all."""

import dataclasses
import functools
from collections.abc import Sequence

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core import limits
from mcmemnet.core.question import Question
from mcmemnet.library import refusals
from mcmemnet.library.answer import LibraryAnswer
from mcmemnet.library.inquiry import Inquiry, inquire, spelling
from mcmemnet.library.pooling import pooled
from mcmemnet.search.passages import Passage
from mcmemnet.search.scoring import Hit
from mcmemnet.search.snapshot import Snapshot, Within

_NEAREST = 3
_SURE_OF_ABSENCE = 0.9
"""A name that no document has may still be there in other words."""


def answers_from(
    snapshot: Snapshot,
    reader: ReadsSpans,
    questions: Sequence[Question],
    document: Within = None,
) -> list[LibraryAnswer]:
    """Asks the named documents, or all of them. The questions' own passages are ignored."""
    sound = [question.question for question in questions if not _fault_of(question.question)]
    inquiries, answers = iter(inquire(snapshot, reader, sound, document)), []
    for question in questions:
        if fault := _fault_of(question.question):
            answer = LibraryAnswer(question=question, status=fault)
        else:
            answer = decide(question, next(inquiries))
        if answer.status == "no_answer":
            why, confidence = refusals.qualified(
                snapshot, document, answer.reason, answer.confidence
            )
            answer = dataclasses.replace(answer, why=why, confidence=confidence)
        answers.append(answer)
    return answers


def decide(question: Question, inquiry: Inquiry) -> LibraryAnswer:
    """Gives the likeliest answer, if any."""
    scope, cells, fitted = inquiry.scope, inquiry.cells, inquiry.fitted
    said = functools.partial(LibraryAnswer, question=question, nearest=_nearest(scope.hits))
    if scope.missing:
        why = refusals.not_named(scope.missing)
        return said(status="no_answer", confidence=_SURE_OF_ABSENCE, why=why)
    read = pooled(inquiry)
    found = read.found if read else ()
    is_answered = read is not None and (fitted.always_answer or read.is_supported)
    if cells.beat(found[0].sources[0] if is_answered else None):
        if not cells.blank:
            found, is_answered = cells.found(), True
        elif not (fitted.always_answer and found):
            row, chance = (cells.blank,), cells.blank_confidence
            return said(status="no_answer", confidence=chance, nearest=row, why=refusals.BLANK)
    confidence = found[0].confidence if found else 0.0
    if not is_answered:
        return said(status="no_answer", confidence=1 - confidence, found=found)
    if confidence < fitted.least_confidence:
        return said(status="low_confidence", confidence=confidence, found=found)
    return said(status="ok", confidence=confidence, found=found, nearest=())


def _fault_of(question: str) -> str:
    """The status of a question that can't be asked, or ""."""
    if len(question.encode(errors="replace")) > limits.QUESTION_BYTES:
        return "too_long"
    return "" if question.strip() else "no_blank"


def _nearest(hits: Sequence[Hit]) -> tuple[Passage, ...]:
    distinct: dict[str, Passage] = {}
    for hit in hits:
        distinct.setdefault(spelling(hit.passage.text), hit.passage)
    return tuple(distinct.values())[:_NEAREST]
