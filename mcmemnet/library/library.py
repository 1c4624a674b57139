"""`mcmemnet.Library`: a folder of documents that answers questions."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcmemnet.answers.reader import BaseReader, ReadsSpans, cannot_read_documents
from mcmemnet.core.document import Unread
from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import Question
from mcmemnet.files import storage
from mcmemnet.library import each, terminal
from mcmemnet.library.answer import LibraryAnswer
from mcmemnet.library.asking import answers_from
from mcmemnet.library.choosing import documents_meant
from mcmemnet.reading.reader import SpanReader
from mcmemnet.search.index import Index
from mcmemnet.search.snapshot import Within
from mcmemnet.tables import questions as plain_questions

if TYPE_CHECKING:
    from mcmemnet.review.review import Review
    from mcmemnet.tables.output.filled import FilledTable

_BATCH = 32


class Library:
    """Answers questions from a folder of documents. Make one with `open`; threads may share it.

    `index` and `reader` are for the package's own use.
    """

    def __init__(
        self, index: Index, reader: ReadsSpans, options: DataOptions | None = None
    ) -> None:
        self.index, self.reader, self._options = index, reader, options or DataOptions()

    @classmethod
    def open(
        cls,
        path: str | Path,
        reader: ReadsSpans | BaseReader[Any] | None = None,
        *,
        data_dir: str | Path | None = None,
        text_encoding: str | None = None,
    ) -> "Library":
        """Indexes the documents under `path`, or brings their index up to date.

        Args:
            path: A folder, an archive or one file.
            reader: A span reader, whose `always_answer` and `min_confidence` apply here too. By
                default, `Reader.pretrained()`.
            data_dir: Where the index and the reader are kept. By default, with TFDS's datasets.
            text_encoding: That of text files, if it is neither Unicode nor Windows-1252.

        Raises:
            UserError: If there is no such path, or the reader doesn't answer with spans.
        """
        given = None if reader is None else _checked(reader)
        options = DataOptions(
            data_dir=str(data_dir) if data_dir else None, text_encoding=text_encoding
        )
        index = open_index(path, options)
        return cls(index, given or SpanReader.pretrained(data_dir=data_dir), options)

    def refresh(self) -> None:
        """Takes in the files that have come, gone or changed since it was opened or refreshed."""
        self.index.refresh()

    def unread(self) -> list[Unread]:
        """The files that gave no text, each with the reason."""
        return self.index.unread

    def ask(self, question: str, document: str | None = None) -> LibraryAnswer:
        """Answers one question, from all documents or from those that a name or pattern means."""
        if not isinstance(question, str):
            raise UserError("question must be one str. For many, use ask_all.")
        return next(self.ask_all([question], document))

    def ask_all(
        self, questions: Iterable[str | Question], document: str | None = None
    ) -> Iterator[LibraryAnswer]:
        """Answers any number of questions, in order. A `Question`'s own passage is ignored."""
        if isinstance(questions, str):
            raise UserError("questions must be a list. For one question, use ask.")
        within = documents_meant(self.index.snapshot, document)
        asked = itertools.starmap(_as_question, enumerate(questions, 1))
        batches = iter(lambda: list(itertools.islice(asked, _BATCH)), [])
        return itertools.chain.from_iterable(self._answer(batch, within) for batch in batches)

    def ask_each(self, questions: Iterable[str]) -> Iterator[each.Row]:
        """Puts every question to every document. Yields `(document, answers)`, by name."""
        asked, snapshot = plain_questions.checked(questions), self.index.snapshot
        return (each.row_of(snapshot.document(name), self.reader, asked) for name in snapshot.names)

    def fill(
        self,
        columns: Any = None,
        examples: Any = None,
        *,
        min_precision: float | None = None,
        empty_means_none: bool = False,
    ) -> "FilledTable":
        """Fills a table with a row for each document. The result has `to_pandas` and `save`.

        Args:
            columns: A column file's path, a DataFrame like one, or a list of names or of dicts
                with `name` and any of `question`, `kind`, `many` and `options`. By default, those
                of the examples.
            examples: A half-filled sheet: the path of a CSV file or a workbook, a DataFrame, or a
                list of dicts.
            min_precision: Cells are marked unsure, so that this share of the others is right.
            empty_means_none: In a row that has examples, an empty cell means that the document
                doesn't say. Otherwise it wasn't checked.
        """
        from mcmemnet.core.workers import Workers
        from mcmemnet.tables.column_reader.prepared import SpanSource
        from mcmemnet.tables.filling import Filling
        from mcmemnet.tables.folder import FolderDocuments
        from mcmemnet.tables.sheets.inputs import plan_of

        if min_precision is not None and not 0 <= min_precision <= 1:
            raise UserError(f"min_precision is a share, from 0 to 1, not {min_precision}.")
        files = [
            Path(one).expanduser() for one in (columns, examples) if isinstance(one, str | Path)
        ]
        documents = FolderDocuments(self.index, without=files)
        documents.check_not_empty()
        encoding, data_dir = self._options.text_encoding, storage.data_dir(self._options)
        plan = plan_of(
            documents, columns, examples, empty_means_none=empty_means_none, encoding=encoding
        )
        source = SpanSource(self.reader.identity, lambda: self.reader)
        return Filling(plan, documents, source, data_dir, min_precision).fill(Workers(jobs=1))

    def review(self, path: str | Path | None = None) -> "Review":
        """Opens the table that `mcmemnet serve` shows, or that of a file. Close it when done."""
        from mcmemnet.review.review import Review

        return Review.of(self.index, storage.data_dir(self._options), self.reader, path)

    def _answer(self, questions: Sequence[Question], within: Within) -> list[LibraryAnswer]:
        return answers_from(self.index.snapshot, self.reader, questions, within)


def open_index(path: str | Path, options: DataOptions, warn: bool = True) -> Index:
    """Brings the index of `path` up to date, and warns of the files that gave no text."""
    if not str(path).strip():  # As from a variable that isn't set. It would mean this folder.
        raise UserError("The path of the documents is empty. For this folder, give a dot.")
    refuse_url(path, "The folder of documents")
    index = Index(Path(path).expanduser(), storage.data_dir(options), options.text_encoding)
    if warn:
        terminal.warn_of(index.unread)
    return index


def check_not_empty(index: Index) -> None:
    if not index.snapshot.size:
        raise UserError(f"{index.root} holds no text that could be read, so nothing can be asked.")


def _checked(reader: object) -> ReadsSpans:
    if isinstance(reader, ReadsSpans):
        return reader
    if isinstance(reader, BaseReader):
        raise cannot_read_documents(reader.task)
    example = str(reader) if isinstance(reader, str | Path) else "runs/mine"
    raise UserError(f"reader must be a Reader, such as Reader.load({example!r}).")


def _as_question(number: int, item: object) -> Question:
    if isinstance(item, str):
        return Question(id=str(number), passage="", question=item)
    if not isinstance(item, Question) or not isinstance(item.question, str):
        raise UserError(f"questions[{number - 1}] must be a str or a Question, not {item!r:.60}.")
    return item
