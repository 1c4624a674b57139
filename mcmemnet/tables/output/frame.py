"""A table as a pandas DataFrame."""

from typing import Any

import pandas as pd

from mcmemnet.tables.cells import Cell
from mcmemnet.tables.columns import Column
from mcmemnet.tables.output import files, texts
from mcmemnet.tables.sheets import headers
from mcmemnet.tables.table import Table


def to_frame(table: Table) -> pd.DataFrame:
    """Has the CSV file's columns, with dates as datetimes, numbers as floats and lists as lists.

    A cell without a value is missing, and its `(state)` says why.
    """
    shown = [texts.of_row(table, row) for row in table.rows]
    names = texts.header(table, files.BESIDE)
    frame = pd.DataFrame([[row.get(name, "") for name in names] for row in shown], columns=names)
    for column in table.columns:
        cells = [row.cells.get(column.name) for row in table.rows]
        frame[column.name] = _series(column, cells)
        confidence = headers.detail_header(column.name, "confidence")
        frame[confidence] = pd.to_numeric(frame[confidence], errors="coerce")
    return frame


def _series(column: Column, cells: list[Cell | None]) -> Any:
    values = [[value.text for value in cell.values] if cell else [] for cell in cells]
    if column.many:
        return pd.Series(values, dtype=object)
    plain = pd.Series(["\n".join(its) or None for its in values], dtype=object)
    try:
        if column.kind == "date":
            return pd.to_datetime(plain, format="%Y-%m-%d")
        if column.kind == "number":
            return plain.astype(float)
    except ValueError:  # A person typed something else, which mustn't be lost.
        pass
    return plain
