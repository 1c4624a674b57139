"""A question's answers, in the shapes that datasets and annotation tools give them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.records import cells
from mcmemnet.records.columns import ANSWER_LIST
from mcmemnet.records.record import Record

_OFFSET = re.compile(r"-?\d{1,12}([.,]0{0,2})?|\d(\.\d+)?[eE]\+?0?\d")
_STARTS, _ENDS = ("answer_start", "start", "start_offset"), ("answer_end", "end", "end_offset")


class Span(NamedTuple):
    """An answer's text, and the offset in the passage at which it is said to start.

    Attributes:
        cuts_a_word: Whether it was given by offsets alone, and they lie inside a word. Then they
            were probably counted in another text or in other units.
    """

    text: str
    start: int | None = None
    cuts_a_word: bool = False


def read_labels(record: Record, passage: str) -> tuple[list[Span], bool]:
    """Returns a record's answers as given, and whether it says that the passage has none."""
    column = ANSWER_LIST if ANSWER_LIST in record.fields else "answer"
    value, no_answer = record.fields.get(column), record.flag("no_answer")
    if value is None:
        value = record.fields.get("answer")
    if no_answer and cells.is_missing(value):
        return [], True
    if isinstance(value, str) and (listed := cells.collection_in(value)) is not None:
        # An answer may really be "[1]" or "(2, 3)".
        as_written = listed and value.strip() in f"{passage}|{record.fields.get('candidates')}"
        value = value if as_written else listed
    spans = list(_spans(value, record, passage))
    starts = _offsets(record.fields.get("answer_start"), record)
    spans[: len(starts)] = [
        span if start is None else span._replace(start=start)
        for span, start in zip(spans, starts, strict=False)
    ]
    spans = [span for span in spans if span.text.strip()]
    if no_answer and spans:
        raise UserError(
            f"{record.origin} is marked as having no answer, yet gives {spans[0].text[:40]!r}. "
            "Remove the mark or the answer."
        )
    if no_answer is None:
        squad_like = isinstance(value, dict) or (column == ANSWER_LIST and isinstance(value, list))
        no_answer = squad_like and not spans
    return spans, no_answer


def _spans(value: Any, record: Record, passage: str) -> Iterator[Span]:
    if isinstance(value, dict):
        yield from _spans_of_object(value, record, passage)
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, list) and len(item) in (2, 3) and all(map(_is_offset, item[:2])):
                item = {"start": item[0], "end": item[1]}  # doccano's [start, end, label].
            if isinstance(item, dict):
                yield from _spans_of_object(item, record, passage)
            else:
                yield Span(record.as_text(item, "answer"))
    else:
        yield Span(record.as_text(value, "answer"))


def _spans_of_object(value: dict[str, Any], record: Record, passage: str) -> Iterator[Span]:
    """Reads {"text": ..., "answer_start": ...} and its like. Each value may be a list."""
    starts, ends = (
        _offsets(next((value[name] for name in names if name in value), None), record)
        for names in (_STARTS, _ENDS)
    )
    texts = value.get("text", value.get("choices"))
    if texts is None and not (starts and ends) and "text" not in value:
        raise UserError(
            f"{record.origin}: an answer must be a text, or have `text`, or `start` and `end`, "
            f"but it is {value!r:.60}."
        )
    for at, item in enumerate(texts if isinstance(texts, list) else [texts]):
        start, end = (offsets[at] if at < len(offsets) else None for offsets in (starts, ends))
        text = record.as_text(item, "answer")
        if start is None or end is None or not passage:
            yield Span(text, start)
        elif item is None:
            yield _span_between(start, end, record, passage)
        else:  # Label Studio writes a line end in a span as a backslash and an n.
            shown = passage[start:end]
            yield Span(shown if shown.replace("\n", r"\n") == text else text, start)


def _span_between(start: int, end: int, record: Record, passage: str) -> Span:
    if not start < end <= len(passage):
        raise UserError(
            f"{record.origin}: the answer runs from {start} to {end}, but the passage has "
            f"{len(passage):,} characters. Correct the offsets."
        )
    # Scripts without letter case may have no spaces between words either.
    pairs = (passage[at - 1 : at + 1] for at in (start, end) if 0 < at < len(passage))
    cuts = any(all(letter.lower() != letter.upper() for letter in pair) for pair in pairs)
    return Span(passage[start:end], start, cuts)


def _offsets(value: Any, record: Record) -> list[int | None]:
    """Reads one offset or a list of them. A negative one, like an empty one, is unknown."""
    if isinstance(value, str) and (listed := cells.collection_in(value)) is not None:
        value = listed
    offsets: list[int | None] = []
    for item in value if isinstance(value, list) else [] if value is None else [value]:
        if not cells.is_missing(item) and not _is_offset(item):
            raise UserError(
                f"{record.origin}: an answer's offset must be a whole number, not {item!r:.40}."
            )
        offset = -1 if cells.is_missing(item) else round(float(item.replace(",", ".")))
        offsets.append(offset if offset >= 0 else None)
    return offsets


def _is_offset(value: Any) -> bool:
    return isinstance(value, str) and bool(_OFFSET.fullmatch(value.strip()))
