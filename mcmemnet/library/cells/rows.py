"""A table's cells as they are matched: with those that are blank, which a document doesn't keep."""

import itertools
import re
from collections.abc import Iterator, Sequence

from mcmemnet.core.document import Block, Cell
from mcmemnet.documents import tick_boxes

_FIELD = re.compile(r"(?i).* (?:by|on|to|no\.?|number):?|.*\b(?:date|signature|signed)\b.*")
"""Alone in a form's row, such a label was left blank. Another opens a section."""
_WRITTEN = re.compile(rf"(?:_{{2,}} ?)?(.*?)(?: ?_{{2,}}|{tick_boxes.NOTE})?")


def is_form(rows: Sequence[Block]) -> bool:
    """Whether each row is a label and its value, so that all are about one thing."""
    has_headers = any(cell.headers for row in rows for cell in row.cells)
    return not has_headers and all(len(row.cells) <= 2 or _has_colons(row) for row in rows)


def with_blanks(rows: Sequence[Block]) -> list[list[Cell]]:
    """Returns each row's cells, with a blank one under each header that only other rows fill."""
    if is_form(rows):
        return [[_written(row, cell, True) for cell in _of_form(row)] for row in rows]
    headers: dict[int, tuple[str, ...]] = {}
    for row in reversed(rows):
        headers |= {cell.column: cell.headers for cell in row.cells if cell.headers}
    found = []
    for row in rows:
        headers |= {cell.column: cell.headers for cell in row.cells if cell.headers}
        filled = {cell.column for cell in row.cells}
        blanks = [
            Cell(0, 0, column, first.label, above, first.section)
            for first in row.cells[:1]
            for column, above in headers.items()
            if column and column not in filled
            if column > first.column or first.headers or not first.is_label
        ]
        own = (_written(row, cell, False) for cell in row.cells)
        found.append(sorted([*own, *blanks], key=lambda cell: cell.column))
    return found


def _written(row: Block, cell: Cell, is_field: bool) -> Cell:
    """A value without the line that it is written on, or the note on its tick boxes."""
    text = row.text[cell.start : cell.end]
    if cell.is_label or not ("__" in text or "ticked" in text) or text.count("(ticked") > 1:
        return cell
    found = _WRITTEN.fullmatch(row.text, cell.start, cell.end)
    if not found or (is_field and text.startswith(tick_boxes.NONE_TICKED)):
        return cell._replace(start=0, end=0) if found else cell
    if "___" not in text and "ticked" not in text:  # It is a name in a program.
        return cell
    start, end = found.span(1) if found[1].strip("_ $£€/") else (0, 0)
    return cell._replace(start=start, end=end)


def _of_form(row: Block) -> list[Cell]:
    if not row.cells:
        return [Cell(0, 0, 1, row.text)] if _FIELD.fullmatch(row.text) else []
    if len(row.cells) == 1 and row.cells[0].is_label:
        return [Cell(0, 0, 1, row.cells[0].label)]
    if _has_colons(row):
        return list(_after_colons(row))
    return [one._replace(section="") if _FIELD.fullmatch(one.section) else one for one in row.cells]


def _has_colons(row: Block) -> bool:
    """Whether it has several fields side by side, as in "Name: | Ivo | Room: | 12"."""
    return sum(row.text[: cell.end].endswith(":") for cell in row.cells) > 1


def _after_colons(row: Block) -> Iterator[Cell]:
    for cell, after in itertools.zip_longest(row.cells, row.cells[1:]):
        if (label := row.text[cell.start : cell.end]).endswith(":"):
            is_filled = after and not row.text[: after.end].endswith(":")
            start, end = (after.start, after.end) if is_filled else (0, 0)
            yield Cell(start, end, cell.column + 1, label)
