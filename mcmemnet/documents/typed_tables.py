"""Tables that are typed as lines of text, with bars, tabs or spaces between their columns."""

import re
from collections.abc import Sequence

from mcmemnet.documents import grid
from mcmemnet.documents.grid import RawRow, wording

_BAR = re.compile("[|│║]")
_RULE = re.compile(r"(?=.*[-=─═]{2})[-=+|:_\s─-╿]*+")
_WORDS = re.compile(r"\S+(?: \S+)*")
"""One space parts the words of a cell, and more part cells."""
_LIKE_A_HEADER = re.compile(r"[^\W_a-z].*|[a-z]\w*|[($£€%#].{0,20}|")
_FEWEST_ROWS = 3
_LONGEST_CELL = 80


def has_gap(line: str) -> bool:
    """Whether a line has what might part two cells."""
    return "|" in line or "\t" in line or "  " in line.strip() or "│" in line or "║" in line


def rows_of(lines: Sequence[str]) -> list[RawRow] | None:
    """Returns the rows of some lines, if they are surely a table. Otherwise they stay as typed."""
    if len(lines) < _FEWEST_ROWS or not any(map(has_gap, lines[1:4])):
        return None
    own = [line for line in lines if not _RULE.fullmatch(line)]
    if len(own) < 2 or 2 * sum(map(has_gap, own)) <= len(own):
        return None
    has_bars = all(map(_BAR.search, own))
    cells = _between_bars(own) if has_bars else _between_tabs(own) or _aligned(own)
    if not cells:
        return None
    rules = [at for at, line in enumerate(lines) if at and _RULE.fullmatch(line)]
    is_underlined = bool(rules) and lines[rules[0] - 1] == own[0]
    if is_underlined and rules[1:2] == [rules[0] + 2]:  # Every row may have a rule below it.
        is_underlined = set(lines[rules[0]]) != set(lines[rules[1]]) and "=" in lines[rules[0]]
    rows = [RawRow(row, is_header=is_underlined and not at) for at, row in enumerate(cells)]
    if has_bars and rules:
        return rows
    values = [cell for row in cells[1:] for cell in row[1:] if cell]
    is_full = all(cell[:1].isupper() or cell[:1].isdigit() for row in cells for cell in row)
    is_lined_up = (is_full and len(cells) >= _FEWEST_ROWS) or all("\t" in line for line in own)
    is_regular = has_bars or (len(cells[0]) > 2 and is_lined_up)
    has_figures = 3 * sum(map(_is_value, values)) >= len(values)
    is_brief = all(len(cell) <= _LONGEST_CELL for row in cells for cell in row)
    is_headed = all(map(_LIKE_A_HEADER.fullmatch, cells[0])) and sum(map(bool, cells[0])) > 1
    is_likely = is_brief and (is_underlined or (is_headed and (is_regular or has_figures)))
    return rows if is_likely and grid.has_header(rows) else None


def _is_value(cell: str) -> bool:
    return wording.is_figure(cell) or wording.is_date(cell) or wording.is_time(cell)


def _between_bars(lines: Sequence[str]) -> list[list[str]] | None:
    rows = [[cell.strip() for cell in _BAR.split(line.strip())] for line in lines]
    if all(not row[0] and not row[-1] for row in rows):
        is_divided = 2 * sum(len(row) > 3 for row in rows) > len(rows)
        return [row[1:-1] for row in rows] if is_divided else None
    return rows if len(set(map(len, rows))) == 1 else None


def _between_tabs(lines: Sequence[str]) -> list[list[str]] | None:
    """A program puts one tab between cells. A person puts as many as it takes to line them up."""
    if not all("\t" in line for line in lines):
        return None
    for separator in ("\t+", "\t"):
        rows = [[cell.strip() for cell in re.split(separator, line)] for line in lines]
        width = max(map(len, rows))
        if len(rows[0]) == width - 1 and all(len(row) == width for row in rows[1:]):
            rows[0].insert(0, "")  # The corner above the labels.
        if all(len(row) == width for row in rows):
            return rows
    is_exported = len(rows[0]) == width and all(rows[0])  # Tabs at a line's end are often lost.
    return rows if is_exported else None


def _aligned(lines: Sequence[str]) -> list[list[str]] | None:
    """Columns are the stretches that no line's cells cross from one to the next."""
    found = [list(_WORDS.finditer(line.expandtabs())) for line in lines]
    spans = sorted(cell.span() for row in found if len(row) > 1 for cell in row)
    starts, end = [], -1
    for start, stop in spans:
        if start > end:
            starts.append(start)
        end = max(end, stop)
    if len(starts) < 2:
        return None
    rows = []
    for row in found:
        cells = [""] * len(starts)
        for cell in row:
            column = max(sum(start <= cell.start() for start in starts) - 1, 0)
            if cells[column]:
                return None
            cells[column] = cell[0]
        rows.append(cells)
    return rows
