"""Says how a table's columns were filled, and how well, for a program and for a person."""

import collections
from collections.abc import Sequence
from typing import Any

from mcmemnet.tables.cells import Cell
from mcmemnet.tables.columns import Column
from mcmemnet.tables.output.texts import one_line
from mcmemnet.tables.sheets import headers
from mcmemnet.tables.sheets.plan import kind_in_words
from mcmemnet.tables.table import Table

_WIDEST = 40
_ON_ACCURACY = "F1 is about the percentage right on your own rows, each hidden in turn."


def as_data(table: Table) -> dict[str, Any]:
    """Returns each column's kind, its counts of cells, and its F1 and interval in percent."""
    described = {}
    for column in table.columns:
        accuracy = table.accuracy.get(column.name)
        counts = collections.Counter(cell.state for cell in _cells(table, column))
        f1, interval = (accuracy.f1, accuracy.interval) if accuracy else (None, None)
        described[column.name] = {
            "kind": column.kind,
            "many": column.many,
            "options": column.options,
            "examples": accuracy.examples if accuracy else 0,
            "f1": None if f1 is None else round(100 * f1, 1),
            "interval": interval and [round(100 * end, 1) for end in interval],
            "cells": {state.value: counts[state] for state in headers.STATES},
        }
    return described


def as_text(table: Table) -> str:
    """Returns a line for each column. A state that no cell has is left out."""
    counts = [
        collections.Counter(map(headers.state_in_words, _cells(table, column)))
        for column in table.columns
    ]
    checked, sure, *others = headers.STATES.values()
    in_order = (checked, sure, headers.FOUND, *others)
    states = [state for state in in_order if any(its[state] for its in counts)]
    lines = [["column", "kind", *states, "accuracy"]]
    for column, its in zip(table.columns, counts, strict=True):
        accuracy = table.accuracy.get(column.name)
        judged = str(accuracy) if accuracy and accuracy.examples else "no examples to tell by"
        numbers = [f"{its[state]:,}" for state in states]
        lines.append([_short(column.name), _short(kind_in_words(column)), *numbers, judged])
    aligned = _aligned(lines, right=range(2, 2 + len(states)))
    is_judged = any(accuracy.f1 is not None for accuracy in table.accuracy.values())
    return f"{aligned}\n{_ON_ACCURACY}" if is_judged else aligned


def _cells(table: Table, column: Column) -> list[Cell]:
    return [row.cells[column.name] for row in table.rows if column.name in row.cells]


def _short(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _WIDEST else f"{line[: _WIDEST - 3]}..."


def _aligned(lines: Sequence[Sequence[str]], right: range) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            text.rjust(width) if place in right else text.ljust(width)
            for place, (text, width) in enumerate(zip(line, widths, strict=True))
        ).rstrip()
        for line in lines
    )
