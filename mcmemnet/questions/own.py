"""Reads a record as a question, and writes a question as a line of our own format."""

import enum
import functools
import json
import re
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question, distinct_candidates
from mcmemnet.questions import placing
from mcmemnet.questions.labels import Span, read_labels
from mcmemnet.records.record import Record, one_line

_POSITION = re.compile(r"\(?([0-9]{1,3}|[A-Za-z])[.)]?")
_UNREAD_LIST = re.compile(r"[,;]|^[\[{].*\s.*[\]}]$")


class Flaw(enum.Enum):
    """What may be amiss with a question that can still be read. The value ends a sentence."""

    EMPTY_PASSAGE = "an empty passage. Give each its passage, even where it repeats the one above"
    EMPTY_QUESTION = "an empty question"
    MOVED_OFFSET = "a wrong answer offset, which was moved to where the answer's text stands"
    LOST_OFFSET = "an answer offset, but the answer's text is nowhere in the passage"
    CUT_WORD = "answer offsets that fall inside a word. They may be of another copy of the text"
    ANSWER_IS_POSITION = (
        "a candidate's number or letter as the answer. The answer must be the candidate's text"
    )


def parse(record: Record, default_id: str) -> Question:
    """Reads a question. Whether it can be answered is for the encoder to say."""
    return parse_with_flaws(record, default_id)[0]


def parse_with_flaws(record: Record, default_id: str) -> tuple[Question, set[Flaw]]:
    """Reads a question, and says what was amiss with it."""
    passage = _shared(record.verbatim("passage"))
    candidates = _candidates(record, passage)
    given, no_answer = read_labels(record, passage)
    flaws = {Flaw.CUT_WORD for span in given if span.cuts_a_word}
    given = [span for span in map(placing.trimmed, given) if one_line(span.text)]
    spans = [_resolved(span, passage, candidates) for span in given]
    flaws |= {
        Flaw.LOST_OFFSET if span.start is None else Flaw.MOVED_OFFSET
        for span, original in zip(spans, given, strict=True)
        if span.start != original.start
    }
    spans = list(dict.fromkeys(spans))
    starts = tuple(span.start for span in spans)
    question = Question(
        id=record.text("id") or default_id,
        passage=passage,
        question=record.text("question"),
        candidates=candidates,
        answer=spans[0].text if spans else "",
        other_answers=tuple(span.text for span in spans[1:]),
        answer_starts=starts if any(start is not None for start in starts) else (),
        no_answer=no_answer,
        category=record.text("category"),
        origin=record.origin,
    )
    if not passage or passage.isspace():
        flaws.add(Flaw.EMPTY_PASSAGE)
    if not question.question:
        flaws.add(Flaw.EMPTY_QUESTION)
    if _answer_is_position(question):
        flaws.add(Flaw.ANSWER_IS_POSITION)
    return question, flaws


def to_line(question: Question, **more: str) -> str:
    """Writes a question, and any further columns that aren't empty, as a line of JSON."""
    answers, starts = question.answers, question.answer_starts
    fields: dict[str, Any] = {
        "id": question.id,
        "passage": question.passage,
        "question": question.question,
        "answer": answers if len(answers) > 1 else question.answer,
        "answer_start": starts,
        "no_answer": question.no_answer,
        "candidates": question.candidates,
        "category": question.category,
    } | more
    kept = {key: value for key, value in fields.items() if value or key in ("passage", "question")}
    if len(starts) == 1:
        kept["answer_start"] = starts[0]
    return json.dumps(kept, ensure_ascii=False) + "\n"


@functools.lru_cache(maxsize=32)
def _shared(passage: str) -> str:
    """Returns the first of equal passages, so that their questions hold one copy between them."""
    return passage


def _candidates(record: Record, passage: str) -> tuple[str, ...]:
    candidates = distinct_candidates(record.items("candidates", "|"))
    only = candidates[0] if len(candidates) == 1 else ""
    if _UNREAD_LIST.search(only) and only.casefold() not in one_line(passage).casefold():
        raise UserError(
            f"{record.origin}: the candidates are one text, {only[:40]!r}. Join them with |, "
            "as in Oslo|Bergen."
        )
    return candidates


def _resolved(span: Span, passage: str, candidates: tuple[str, ...]) -> Span:
    """Spells an answer as the candidates do or, if it has an offset or is none, as the passage."""
    if span.start is None and candidates:
        text = one_line(span.text).casefold()
        spellings = {candidate.casefold(): candidate for candidate in candidates}
        if listed := spellings.get(text) or spellings.get(placing.without_decimal(text, "")):
            return Span(listed)
    return placing.placed(span, passage)


def _answer_is_position(question: Question) -> bool:
    position = _POSITION.fullmatch(question.answer)
    if not position or question.answer_starts or question.answer in question.candidates:
        return False
    mark = position[1].lower()
    number = int(mark) if mark.isdigit() else ord(mark) - ord("a") + 1
    return len(question.candidates) >= max(number, 2)
