"""Opens questions that are to be asked of documents, and so need no passages."""

import collections
import dataclasses
from collections.abc import Iterator
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.data.opening import open_data
from mcmemnet.data.subset import smallest_ids
from mcmemnet.files import storage
from mcmemnet.files.walk import is_archive, walk
from mcmemnet.questions import cbt, own, question_list
from mcmemnet.questions.dataset import Dataset
from mcmemnet.records.entry import split_named
from mcmemnet.records.record import Record


def open_questions(data: str, options: DataOptions) -> Dataset:
    """Opens any DATA, or one file of questions that have no passages."""
    path = Path(data).expanduser()
    if not path.is_file() or is_archive(path):
        return open_data(data, options)
    notes: list[str] = []
    member = next(walk(path, options.text_encoding))
    if cbt.resembles(member):
        return open_data(data, options)
    records = []
    for record in question_list.records(member, options.columns, notes):
        if record.verbatim("passage").strip():
            return open_data(data, options)
        records.append(record)
    if not records:
        raise UserError(f"{data} holds no questions. Write one on each line.")
    return _QuestionList(path, records, notes)


class _QuestionList(Dataset):
    """Only a `split` column divides it, as there are no passages to divide it by."""

    task = None
    source_split = "all"
    reading_flags = ("columns",)

    def __init__(self, path: Path, records: list[Record], notes: list[str]) -> None:
        self.name, self.warnings = str(path), tuple(notes)
        self.fingerprint = storage.fingerprint(path)
        self._rows = [
            (split_named([record.optional("split")]), _parse(record, number))
            for number, record in enumerate(records, 1)
        ]
        if any(split for split, _ in self._rows):
            self.source_split = "train"

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(split for split in SPLITS if any(its == split for its, _ in self._rows))

    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        self._check(split, size, collections.Counter(its for its, _ in self._rows))
        questions = (question for its, question in self._rows if split in ("all", its))
        yield from questions if size is None else smallest_ids(questions, size)


def _parse(record: Record, number: int) -> Question:
    placeless = {name: value for name, value in record.fields.items() if name != "answer_start"}
    return own.parse(dataclasses.replace(record, fields=placeless), str(number))
