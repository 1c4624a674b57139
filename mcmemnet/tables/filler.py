"""Fills one document's cells, in this process or on a worker."""

import dataclasses
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import joblib

from mcmemnet.core.document import Document
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import code_version
from mcmemnet.core.workers import Surroundings, Workers, as_worker, joblib_backend
from mcmemnet.tables import questions
from mcmemnet.tables.cells import Cell
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.prepared import SpanSource
from mcmemnet.tables.column_reader.reader import ColumnReader, LearnedColumn

_CODE = ("english", "values", "tables")


@dataclasses.dataclass(frozen=True)
class Filler:
    """All that filling a row takes. It holds no document, and is sent to each worker.

    Attributes:
        learned: The columns that the column reader fills.
        asked: Further columns, which are plain questions for the span reader.
        features: The folder in which documents' features are kept.
    """

    learned: tuple[LearnedColumn, ...] = ()
    asked: tuple[str, ...] = ()
    span_source: SpanSource | None = None
    features: Path | None = None
    min_precision: float | None = None

    def key_of(self, document: Document) -> str:
        """Differs whenever the document's cells might: with it, the columns, the model or code."""
        columns = [learned.key for learned in self.learned], self.asked, self.min_precision
        model = self.span_source and self.span_source.key
        described = repr((columns, model, code_version(_CODE), document))
        return hashlib.sha256(described.encode()).hexdigest()[:32]

    def cells(self, document: Document) -> dict[str, Cell]:
        """Returns the document's cells, by the column's name."""
        reader = ColumnReader({}, FeatureCache(self.features), self.span_source)
        names = [learned.column.name for learned in self.learned]
        filled = reader.fill(self.learned, document, self.min_precision)
        cells = dict(zip(names, filled, strict=True))
        if self.asked and self.span_source:
            answers = questions.answers(document, self.span_source.load(), self.asked)
            for question, answered in zip(self.asked, answers, strict=True):
                cells[question] = questions.as_cell(document, answered, self.min_precision)
        return cells

    def fill_all(
        self, documents: Iterable[Document], workers: Workers
    ) -> Iterator[tuple[str, dict[str, Cell]]]:
        """Yields each document's name and cells, as they are finished."""
        surroundings = workers.surroundings()
        if surroundings is None:
            yield from ((document.name, self.cells(document)) for document in documents)
            return
        with joblib_backend(workers) as process_died:
            parallel = joblib.Parallel(return_as="generator_unordered", max_nbytes=None)
            try:
                fill = joblib.delayed(_on_worker)
                yield from parallel(fill(self, one, surroundings) for one in documents)
            except process_died as error:
                raise UserError(
                    "A worker died, perhaps for lack of memory. Run the command again, with fewer "
                    "--jobs, to go on."
                ) from error


def _on_worker(
    filler: Filler, document: Document, surroundings: Surroundings
) -> tuple[str, dict[str, Cell]]:
    with as_worker(surroundings):
        return document.name, filler.cells(document)
