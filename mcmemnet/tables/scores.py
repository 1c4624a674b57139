"""Scores a filled table against a sheet of the right values."""

import collections
from collections.abc import Sequence
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.tables.cells import State
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets import headers
from mcmemnet.tables.sheets.sheet import Sheet
from mcmemnet.tables.sheets.typed_values import convention_of, values_in
from mcmemnet.tables.table import Table
from mcmemnet.values import typed

_Counts = collections.Counter[str]


def score(table: Table, right: Sheet) -> dict[str, Any]:
    """Returns F1, precision and recall over values, in percent, for all columns and for each.

    Each value counts once, and `Column.hits` says which are right. A cell isn't scored if it is
    empty in `right`, or if it was one of the examples. An unsure cell counts with its best guess.
    """
    filled = {row.document: row.cells for row in table.rows}
    counts: dict[str, _Counts] = {}
    for column in table.columns:
        total = counts[column.name] = collections.Counter()
        for document, wanted in _right_values(right, column):
            cell = filled.get(document, {}).get(column.name)
            if cell and cell.state == State.GIVEN:
                total["examples"] += 1
                continue
            given = [value.text for value in cell.values] if cell else []
            hits = sum(column.hits(given, wanted))
            is_whole = hits == len(given) == len(wanted)
            total.update(cells=1, whole=is_whole, hits=hits, given=len(given), wanted=len(wanted))
            if cell and cell.state == State.VALUE:
                total.update(sure_cells=1, sure_hits=hits, sure_given=len(given))
    whole = sum(counts.values(), collections.Counter[str]())
    if not whole["cells"]:
        why = "was an example" if whole["examples"] else "is under another header than the table's"
        raise UserError(f"There is nothing to score: every filled cell of {right.origin} {why}.")
    columns = {name: _figures(its) for name, its in counts.items() if its["cells"]}
    return _figures(whole) | {"examples_left_out": whole["examples"], "columns": columns}


def _figures(counts: _Counts) -> dict[str, float]:
    def percent(part: int, whole: int) -> float:
        return round(100 * part / max(whole, 1), 1)

    return {
        "f1": percent(2 * counts["hits"], counts["given"] + counts["wanted"]),
        "precision": percent(counts["hits"], counts["given"]),
        "recall": percent(counts["hits"], counts["wanted"]),
        "cells": counts["cells"],
        "cells_right": percent(counts["whole"], counts["cells"]),
        "cells_sure": percent(counts["sure_cells"], counts["cells"]),
        "precision_when_sure": percent(counts["sure_hits"], counts["sure_given"]),
    }


def _right_values(sheet: Sheet, column: Column) -> list[tuple[str, list[str]]]:
    """Returns the document and the normalised values of each cell that a person has filled."""
    header = next((h for h in sheet.headers if headers.key(h) == headers.key(column.name)), None)
    cells = [
        (row.document or row.name, values)
        for row in sheet.rows
        if row.name and header and header in row.typed
        if (values := values_in(row.typed[header].text, column)) is not None
    ]
    if column.kind not in typed.FINDERS:
        return [(document, list(values)) for document, values in cells]
    texts = [text for _, values in cells for text in values]
    convention = convention_of(column.kind, texts)
    return [(name, _normalised(values, column, convention, sheet)) for name, values in cells]


def _normalised(
    texts: Sequence[str], column: Column, convention: int | None, sheet: Sheet
) -> list[str]:
    values = []
    for text in texts:
        found = typed.mention(column.kind, text)
        if found and len(found.values) > 1 and convention is None and column.kind == "date":
            raise UserError(
                f"{sheet.origin}: {text!r} under {column.name} may be either "
                f"{' or '.join(found.values)}. Write it as one of those."
            )
        values.append((found.readings[convention or 0] or found.values[0]) if found else text)
    return values
