"""Reads a sheet whose rows each put a question to a document, with or without its answer."""

import dataclasses
from pathlib import Path

from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import Question
from mcmemnet.files.walk import is_archive, walk
from mcmemnet.questions import cbt, own, question_list
from mcmemnet.records.columns import plain_name
from mcmemnet.records.entry import split_named
from mcmemnet.records.record import Record

_DOCUMENT_COLUMNS = ("document", "file", "filename", "file name", "file_name")
_NOT_STATED = "none"
"""As in a sheet of examples, it means that the document doesn't say."""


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
    for record in question_list.records(member, options.columns, []):
        if record.verbatim("passage").strip():
            return None
        records.append(record)
    if not any(map(_document, records)):
        return None
    return [
        _question(record)
        for record in records
        if split in ("all", split_named([record.optional("split")]))
    ]


def _document(record: Record) -> str:
    cells = {plain_name(name): value for name, value in record.unused.items()}
    return next((str(cells[name]).strip() for name in _DOCUMENT_COLUMNS if cells.get(name)), "")


def _question(record: Record) -> DocumentQuestion:
    placeless = {name: value for name, value in record.fields.items() if name != "answer_start"}
    asked = own.parse(dataclasses.replace(record, fields=placeless), "")
    if asked.answer.casefold() == _NOT_STATED:
        asked = dataclasses.replace(asked, answer="", no_answer=True)
    return DocumentQuestion(**vars(asked), document=_document(record))
