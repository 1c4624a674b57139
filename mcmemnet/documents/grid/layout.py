"""Puts a table's cells in columns, and joins a figure to the signs that have cells of their own."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcmemnet.documents import line_breaks, tick_boxes
from mcmemnet.documents.grid import fields, wording
from mcmemnet.documents.spacing import spaced

_OPENING_SIGN = re.compile(rf"\(?{wording.CURRENCY} ?\(?|\(")
_CLOSING_SIGN = re.compile(r"\)? ?[%€]? ?\)?")
_TRAILING_CURRENCY = re.compile(rf"(.*[\d)—–]) ({wording.CURRENCY})")
_LONGEST_SIGN = 7
_MOST_TALL = 100
"""The cells that span down at one time. Each is repeated in every row, so there is a limit."""


class RawCell(NamedTuple):
    """A cell as its file has it. As in HTML, a cell that another spans is left out.

    Attributes:
        text: "" for an empty cell, which keeps the cells after it in their columns. A line feed
            is a break or the end of a paragraph.
        columns: How many it spans.
        rows: How many it spans.
    """

    text: str
    columns: int = 1
    rows: int = 1


class RawRow(NamedTuple):
    """A row as its file has it. A plain string stands for a cell with only that text.

    Attributes:
        is_header: Whether the file says that it is one.
        is_bold: Whether it is set apart, as a header, a section's title or a total may be.
    """

    cells: Sequence[RawCell | str]
    is_header: bool = False
    is_bold: bool = False
    page: int | None = None


@dataclasses.dataclass(slots=True)
class Entry:
    """A cell with text, over the columns from `first` to `last`.

    Attributes:
        is_tall: Whether it spans rows. Each of them has an entry for it.
        is_from_above: Whether it starts in an earlier row.
    """

    text: str
    first: int
    last: int
    is_tall: bool = False
    is_from_above: bool = False
    is_figure: bool = False


class Row(NamedTuple):
    """A row's cells that have text, from the left. There is at least one."""

    entries: list[Entry]
    is_header: bool
    is_bold: bool
    page: int | None
    number: int

    @property
    def values(self) -> list[Entry]:
        """Those that aren't in the first column, where labels are."""
        return self.entries[1:] if self.entries[0].first == 0 else self.entries

    @property
    def texts(self) -> list[str]:
        return [entry.text for entry in self.entries]


def laid_out(raw_rows: Sequence[RawRow]) -> list[Row]:
    """Returns the rows that have text. Columns are numbered without those that only make room."""
    if len(raw_rows) <= fields.MOST_FIELDS:
        raw_rows = [row for raw in raw_rows for row in _unstacked(raw)]
    rows = _placed(raw_rows)
    for row in rows:
        _pass_on_currencies(row.entries)
    joined = _join_signs(rows)
    used = {entry.first for row in rows for entry in row.entries}
    width = max((row.entries[-1].last for row in rows), default=0) + 1
    numbers, number, is_taken = [], 0, False
    for column in range(width):
        if is_taken and column not in joined and (column in used or column + 1 in joined):
            number, is_taken = number + 1, False
        is_taken |= column in used
        numbers.append(number)
    for row in rows:
        for entry in row.entries:
            entry.first, entry.last = numbers[entry.first], numbers[entry.last]
            entry.is_figure = wording.is_figure(entry.text)
    return rows


def _unstacked(raw: RawRow) -> Iterator[RawRow]:
    """Makes a row of each line, where one cell has a form's labels and the next has its values."""
    if not any("\n" in (cell if isinstance(cell, str) else cell.text) for cell in raw.cells):
        yield raw
        return
    cells = [RawCell(cell) if isinstance(cell, str) else cell for cell in raw.cells]
    stacks = [list(filter(None, map(str.strip, cell.text.split("\n")))) for cell in cells]
    has_fields = any(
        1 < len(labels) == len(values) and fields.are_named(list(zip(labels, values, strict=True)))
        for labels, values in itertools.pairwise(stacks)
    )
    if not has_fields or raw.is_header or any(cell.rows > 1 for cell in cells):
        yield raw
        return
    for texts in itertools.zip_longest(*stacks, fillvalue=""):
        own = [cell._replace(text=text) for cell, text in zip(cells, texts, strict=True)]
        yield raw._replace(cells=own)


def _placed(raw_rows: Sequence[RawRow]) -> list[Row]:
    rows = []
    tall: list[tuple[Entry, int]] = []  # Each with the number of the last row that it spans.
    for number, raw in enumerate(raw_rows):
        tall = [(entry, last_row) for entry, last_row in tall if last_row >= number]
        taken = {entry.first: entry for entry, _ in tall}
        entries, column = [], 0
        for cell in raw.cells:
            while column in taken:
                column = taken[column].last + 1
            if cell == "":
                column += 1
                continue
            cell = RawCell(cell) if isinstance(cell, str) else cell
            text = tick_boxes.worded(spaced(line_breaks.in_one_line(cell.text)))
            entry = Entry(text, column, column + cell.columns - 1, cell.rows > 1)
            if entry.is_tall and len(tall) < _MOST_TALL:
                tall.append((entry, number + cell.rows - 1))
            if text:
                entries.append(entry)
            column += cell.columns
        if entries:
            above = (entry for entry in taken.values() if entry.text)
            entries += [dataclasses.replace(entry, is_from_above=True) for entry in above]
            entries.sort(key=lambda entry: entry.first)
            rows.append(Row(entries, raw.is_header, raw.is_bold, raw.page, number))
    return rows


def _pass_on_currencies(entries: list[Entry]) -> None:
    """Mends "$ | 3,033 $ | 2,910", where each sign stands nearer to the figure before its own."""
    is_signed = False
    for entry, after in itertools.pairwise(entries):
        found = _TRAILING_CURRENCY.fullmatch(entry.text) if is_signed else None
        if found and _is_amount(after.text):
            entry.text = found[1]
            after.text = found[2] + after.text
        else:
            is_signed = bool(_OPENING_SIGN.match(entry.text) or _OPENING_SIGN.match(after.text))


def _join_signs(rows: list[Row]) -> set[int]:
    """Joins each sign to its figure. Returns the columns that became part of the one before."""
    texts = {
        entry.text for row in rows for entry in row.entries if len(entry.text) <= _LONGEST_SIGN
    }
    opening, closing = (
        set(filter(sign.fullmatch, texts)) for sign in (_OPENING_SIGN, _CLOSING_SIGN)
    )
    if not opening and not closing:
        return set()
    apart: set[tuple[int, int]] = set()  # Columns that each have words of their own in some row.
    for row in rows:
        for left, right in itertools.pairwise(row.entries):
            if left.text not in opening and right.text not in closing:
                apart.add((left.first, right.first))
    joined: set[int] = set()
    for row in rows:
        entries = row.entries[:1]
        for before, right in itertools.pairwise(list(row.entries)):
            left = entries[-1]
            opens = left.text in opening and _is_amount(right.text)
            closes = right.text in closing and _is_amount(left.text)
            if not (opens or closes) or (before.first, right.first) in apart:
                entries.append(right)
                continue
            joined.update(range(left.first + 1, right.first + 1))
            left.text += " " * (left.text[-1].isalpha() and opens)
            left.text, left.last = left.text + right.text, right.last
        row.entries[:] = entries
    return joined


def _is_amount(text: str) -> bool:
    return wording.is_figure(text) or wording.is_nothing(text) or text.isdecimal()
