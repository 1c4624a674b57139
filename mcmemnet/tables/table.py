"""A filled table, as data. `output/` writes it."""

import dataclasses
from collections.abc import Mapping, Sequence

from mcmemnet.tables.cells import Cell
from mcmemnet.tables.column_reader.accuracy import Accuracy
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets.grids import Typed


@dataclasses.dataclass(frozen=True)
class Row:
    """One document's cells.

    Attributes:
        cells: By the column's name. One that hasn't been filled yet is missing.
        typed: The user's own cells by header, which are written as they were typed.
    """

    document: str
    cells: Mapping[str, Cell]
    typed: Mapping[str, Typed] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(frozen=True)
class Table:
    """Columns and rows.

    Attributes:
        headers: The names of `columns` and of the user's other columns, in order. By default,
            just the first.
        accuracy: By the column's name.
        nothing: What a cell shows when the document doesn't say.
        remarks: How right a column is, in words, where a review's audit tells and not `accuracy`.
    """

    columns: Sequence[Column]
    rows: Sequence[Row] = dataclasses.field(repr=False)
    headers: Sequence[str] = ()
    accuracy: Mapping[str, Accuracy] = dataclasses.field(default_factory=dict)
    nothing: str = "none"
    remarks: Mapping[str, str] = dataclasses.field(default_factory=dict)

    def layout(self) -> list[tuple[str, Column | None]]:
        """Each header, and its column unless it is the user's own."""
        by_name = {column.name: column for column in self.columns}
        return [(name, by_name.get(name)) for name in self.headers or by_name]
