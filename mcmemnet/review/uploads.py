"""Takes the columns and the cells of a half-filled sheet into a review."""

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.review.contents import Check
from mcmemnet.review.rows import Moment, Row
from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.reader import ColumnReader
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets import column_file, grids, headers, sheet
from mcmemnet.tables.sheets.document_names import DocumentNames
from mcmemnet.tables.sheets.grids import Grid
from mcmemnet.tables.sheets.notices import some
from mcmemnet.tables.sheets.plan import Plan, kind_in_words, make_plan
from mcmemnet.tables.sheets.typed_values import values_in


class Uploaded(NamedTuple):
    """How many columns and checked cells are new, and sentences on what wasn't taken."""

    columns: int
    cells: int
    remarks: list[str]
    warnings: list[str]


class Upload:
    """A sheet that has been read, and whose values have been looked for in their documents.

    Attributes:
        cells: For each of the sheet's columns, the values of each row that has any or says `none`.
    """

    def __init__(
        self,
        content: bytes,
        name: str,
        empty_means_none: bool,
        moment: Moment,
        reader: ColumnReader,
    ) -> None:
        documents = moment.rows.documents
        begun, described = _read(grids.from_bytes(content, name), documents.lookup())
        its_own = set(map(headers.key, begun.headers if begun else ()))
        known = [
            dict(vars(stored.column))
            for stored in moment.contents.columns
            if headers.key(stored.column.name) in its_own
        ]
        plan = make_plan(begun, described, documents, more=known, empty_means_none=empty_means_none)
        self.cells = {one: _cells(plan, one, moment, reader) for one in plan.columns}
        self._left_out = [
            name
            for name in plan.headers
            if name not in plan.examples and not _names_rows(name, plan)
        ]
        self._warnings = [
            warning.replace("add --empty_means_none", "upload it again and tick that they do")
            for warning in plan.warnings
        ]
        self._new_columns: list[Column] = []
        self._kept: list[str] = []
        self._taken = 0

    def checks(self, column: Column, id: str, moment: Moment) -> list[tuple[Row, Check]]:
        """Returns a column's new checks. A cell that is checked already stays as it is."""
        if id not in moment.contents.all_columns:
            self._new_columns.append(column)
        new: dict[str, tuple[Row, Check]] = {}
        for row, values in self.cells[column].items():
            there = moment.rows.check_in(row, id, moment.contents)
            there = new[row.content][1] if row.content in new else there
            if there is None or there.values is None:
                new[row.content] = row, Check(id, row.content, values)
            elif [one.text for one in there.values] != [one.text for one in values]:
                self._kept.append(f"{column.name} of {row.name}")
        self._taken += len(new)
        return list(new.values())

    def outcome(self) -> Uploaded:
        kinds = [f"{one.name} ({kind_in_words(one)})" for one in self._new_columns]
        remarks = [f"The columns were taken for: {some(kinds, len(kinds))}."] * bool(kinds)
        warnings = list(self._warnings)
        if self._left_out:
            warnings.append(
                f"Left out, as they don't seem to come from the documents: {some(self._left_out)}. "
                "To have one, add a column of that name and upload the sheet again."
            )
        if self._kept:
            warnings.append(
                f"The sheet differs from cells that are checked already, which stay as they are: "
                f"{some(self._kept)}."
            )
        return Uploaded(len(self._new_columns), self._taken, remarks, warnings)


def _read(
    found: Sequence[Grid], names: DocumentNames
) -> tuple[sheet.Sheet | None, list[column_file.Described] | None]:
    """Reads a sheet of examples or, failing that, a column file."""
    try:
        return sheet.read(found, names), None
    except UserError:
        with contextlib.suppress(UserError):
            described = column_file.read(found)
            if any(column.keys() - {"name"} for column in described):
                return None, described
        raise


def _names_rows(header: str, plan: Plan) -> bool:
    cells = ((row.name, row.typed[header].text) for row in plan.rows if header in row.typed)
    return any(name == text.strip() for name, text in cells)


def _cells(
    plan: Plan, column: Column, moment: Moment, reader: ColumnReader
) -> dict[Row, tuple[Value, ...]]:
    examples, cells = plan.examples[column.name], {}
    for example, cell in zip(examples, reader.locate(column, examples), strict=True):
        values = cell.values
        if column.kind in ("text", "clause") and len(values) == len(example.values):
            pairs = zip(values, example.values, strict=True)  # Not the near match that was found.
            values = tuple(dataclasses.replace(value, text=text) for value, text in pairs)
        cells[moment.rows.named(example.document)] = values
    for row in plan.rows:
        is_unread = row.document and row.document not in moment.rows.documents
        if row.document and is_unread and column.name in row.typed:
            texts = values_in(row.typed[column.name].text, column)
            if texts is not None:
                cells[moment.rows.named(row.document)] = tuple(map(Value, texts))
    return cells
