"""A sheet whose rows each put a question to a document, and where its answers stand there."""

import dataclasses
import logging
import re
from collections.abc import Iterable
from pathlib import Path

from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import Question
from mcmemnet.files.walk import is_archive, walk
from mcmemnet.questions import cbt, own, question_list
from mcmemnet.records.columns import plain_name
from mcmemnet.records.entry import split_named
from mcmemnet.records.record import Record
from mcmemnet.search.passages import Passage
from mcmemnet.teaching.labels.words import whole_matches
from mcmemnet.values import typed

_DOCUMENT_COLUMNS = ("document", "file", "filename", "file name", "file_name")
_NOT_STATED = "none"
"""As in a sheet of examples, it means that the document doesn't say."""
_LEAD_CHARACTERS = 40
"""Words of the question that stand so near before a place, as in "Total: 2.10", speak for it."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class DocumentQuestion(Question):
    """A question for one document, which is named as the user typed it."""

    document: str


def read_sheet(path: Path, options: DataOptions, split: str) -> list[DocumentQuestion] | None:
    """Returns None unless it is a file of questions that name documents and have no passages."""
    if not path.is_file() or is_archive(path):
        return None
    member = next(walk(path, options.text_encoding))
    if cbt.resembles(member):
        return None
    records = []
    notes: list[str] = []
    for record in question_list.records(member, options.columns, notes):
        if record.verbatim("passage").strip():
            return None
        records.append(record)
    if not any(map(_document, records)):
        return None
    for note in notes:
        logging.getLogger("mcmemnet").warning(note)
    return [
        _question(record)
        for record in records
        if split in ("all", split_named([record.optional("split")]))
    ]


def likeliest_place(
    asked: Question, passages: Iterable[Passage]
) -> tuple[Passage, tuple[int, int]] | None:
    """Finds the answer. Of places that are led by as many of the question's words, the first."""
    wanted = {word for word in _words(asked.question) if len(word) > len("the")}

    def lead(place: tuple[Passage, tuple[int, int]]) -> int:
        passage, (start, _) = place
        return len(wanted & {*_words(passage.text[max(0, start - _LEAD_CHARACTERS) : start])})

    places = ((each, span) for each in passages for span in places_of(asked.answer, each.text))
    return max(places, key=lead, default=None)


def places_of(answer: str, text: str) -> list[tuple[int, int]]:
    """Where a text says what a cell does, however it writes a date, a number or its commas."""
    spans = whole_matches(text, r"\s+".join(map(re.escape, answer.split())), re.IGNORECASE)
    values = {kind: {*typed.readings(kind, answer)} for kind in typed.FINDERS}
    if not any(values.values()):
        any_marks = r"\W*".join(map(re.escape, re.findall(r"\w+", answer)))
        return spans or whole_matches(text, any_marks, re.IGNORECASE)
    return spans or [
        (mention.start, mention.end)
        for kind, find in typed.FINDERS.items()
        if values[kind]
        for mention in find(text)
        if values[kind].intersection(mention.values)
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _document(record: Record) -> str:
    cells = {plain_name(name): value for name, value in record.unused.items()}
    return next((str(cells[name]).strip() for name in _DOCUMENT_COLUMNS if cells.get(name)), "")


def _question(record: Record) -> DocumentQuestion:
    placeless = {name: value for name, value in record.fields.items() if name != "answer_start"}
    asked = own.parse(dataclasses.replace(record, fields=placeless), "")
    if asked.answer.casefold() == _NOT_STATED:
        asked = dataclasses.replace(asked, answer="", no_answer=True)
    return DocumentQuestion(**vars(asked), document=_document(record))
