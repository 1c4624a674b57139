"""Learns a plan's columns from its examples, and makes a table of their cells and the user's."""

import collections
import logging
from collections.abc import Collection, Mapping
from pathlib import Path

from mcmemnet.core.progress import progress
from mcmemnet.core.workers import Workers
from mcmemnet.tables import rivals
from mcmemnet.tables.cells import Cell, State, Value
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.prepared import SpanSource
from mcmemnet.tables.column_reader.reader import ColumnReader, Learning
from mcmemnet.tables.columns import Column
from mcmemnet.tables.filler import Filler
from mcmemnet.tables.folder import FolderDocuments
from mcmemnet.tables.output.filled import FilledTable
from mcmemnet.tables.output.texts import one_line
from mcmemnet.tables.sheets.grids import Typed
from mcmemnet.tables.sheets.notices import some
from mcmemnet.tables.sheets.plan import Plan
from mcmemnet.tables.sheets.sheet import SheetRow
from mcmemnet.tables.sheets.typed_values import is_undecided, values_in
from mcmemnet.tables.table import Row

FEATURES = "mcmemnet_features"
"""The folder under `--data_dir` in which documents' features are kept."""

_SHOWN_CHARACTERS = 60
_log = logging.getLogger("mcmemnet")


class Filling:
    """A table that is being filled. Making one learns its columns.

    Attributes:
        filler: Fills the cells of any document.
        waiting: The documents that have a cell to fill.
        added: How many files get a row although there is a sheet, and it doesn't list them.
        not_found: For each column, the document and typed value of each example that wasn't found.
    """

    def __init__(
        self,
        plan: Plan,
        documents: FolderDocuments,
        span_source: SpanSource | None,
        data_dir: Path,
        min_precision: float | None = None,
    ) -> None:
        self.plan, self.documents = plan, documents
        for remark in plan.remarks:
            _log.info(one_line(remark))
        for warning in plan.warnings:
            _log.warning(one_line(warning))
        self._learnings: dict[str, Learning] = {}
        known = collections.ChainMap(dict(plan.earlier), documents)  # type: ignore[arg-type]
        reader = ColumnReader(known, FeatureCache(data_dir / FEATURES), span_source)
        learnt = () if plan.is_plain else plan.columns
        for column in progress(learnt, "Learning", unit=" columns"):
            self._learnings[column.name] = reader.learn(column, plan.examples[column.name])
        self._example_texts = {  # Of two rows about one document, the first is the example.
            (name, row.document): cell.text
            for row in reversed(plan.rows)
            for name, cell in row.typed.items()
            if not is_undecided(cell.text)
        }
        given = {name: learning.given for name, learning in self._learnings.items()}
        self._rivals = rivals.pairs_of(plan.columns, given)
        self.not_found = {name: its.not_found for name, its in self._learnings.items()}
        self._warn_of_not_found()
        self.filler = Filler(
            learned=tuple(learning.learned for learning in self._learnings.values()),
            asked=plan.headers if plan.is_plain else (),
            span_source=span_source,
            features=data_dir / FEATURES,
            min_precision=min_precision,
        )
        listed = {row.document for row in plan.rows}
        others = [name for name in documents.row_names() if name not in listed]
        computed = _computed_cells(plan)
        self._rows = [*plan.rows, *(SheetRow(0, name, name, computed) for name in others)]
        unfinished = {
            row.document
            for row in self._rows
            if any(column.name not in row.typed for column in plan.columns)
        }
        self.waiting = [name for name in documents if name in unfinished]
        self.added = len(others) if plan.rows else 0

    def fill(self, workers: Workers, only: Collection[str] | None = None) -> FilledTable:
        """Fills every document, or `only` these, without keeping anything on the way."""
        names = [name for name in self.waiting if only is None or name in only]
        finished = self.filler.fill_all((self.documents[name] for name in names), workers)
        return self.table(dict(progress(finished, "Filling", total=len(names), unit=" documents")))

    def table(self, filled: Mapping[str, Mapping[str, Cell]]) -> FilledTable:
        """Returns the sheet's rows in their order, and then the other documents' by name.

        Args:
            filled: The cells of the documents that have been filled so far.
        """
        rows = [
            Row(row.document or row.name, self._cells(row, filled), row.typed)
            for row in self._rows
            if row.number or row.document in filled or row.document not in self.documents
        ]
        accuracy = {name: learning.accuracy for name, learning in self._learnings.items()}
        nothing = "" if self.plan.is_plain else "none"
        return FilledTable(self.plan.columns, rows, self.plan.headers, accuracy, nothing)

    def _cells(self, row: SheetRow, filled: Mapping[str, Mapping[str, Cell]]) -> dict[str, Cell]:
        ours = filled.get(row.document or "", {})
        if row.name and row.document not in self.documents:
            reason = self.documents.unread.get(row.document or "", "it wasn't found in the folder")
            unread = Cell(State.UNREAD, confidence=0.0, note=reason)
            ours = {column.name: unread for column in self.plan.columns}
        ours = {**ours, **self.plan.checked.get(row.name, {})}
        cells = {
            column.name: self._given(column, row) if column.name in row.typed else ours[column.name]
            for column in self.plan.columns
            if column.name in row.typed or column.name in ours
        }
        return rivals.settled(cells, self._rivals)

    def _given(self, column: Column, row: SheetRow) -> Cell:
        """The user's cell, normalised and with its quotes if it was an example."""
        text = row.typed[column.name].text
        values = values_in(text, column)
        found = self._learnings[column.name].given.get(row.document or "")
        if found and self._example_texts.get((column.name, row.document)) == text:
            return found
        return Cell(State.GIVEN, tuple(map(Value, (text,) if values is None else values)))

    def _warn_of_not_found(self) -> None:
        for name, lost in self.not_found.items():
            if lost:
                places = some(f"{text[:_SHOWN_CHARACTERS]!r} in {where}" for where, text in lost)
                words = f"{name}: couldn't find {places}. Your cells are kept."
                if self._learnings[name].learned.column.kind == "text":
                    words += " If they are labels, not quotes, make it a choice in a --column_file."
                _log.warning(one_line(words))


def _computed_cells(plan: Plan) -> dict[str, Typed]:
    """The formulas that all of a sheet's rows share, which new rows get too."""
    filled, computed = {column.name for column in plan.columns}, {}
    for name in (name for name in plan.headers if name not in filled):
        cells = [row.typed[name] for row in plan.rows if row.document and name in row.typed]
        if len({cell.row_formula for cell in cells}) == 1 and cells[0].row_formula:
            computed[name] = cells[0]._replace(text="", value=None)
    return computed
