"""Finds the columns of a table from where its lines stand, and the columns that each line spans."""

import dataclasses
import itertools
from collections.abc import Sequence

from mcmemnet.documents.grid import wording
from mcmemnet.documents.page_layout.sheet import Line, Row, step

Span = tuple[int, int]
"""The first and the last of the columns that a line stands in."""
_MOST_HEADER_ROWS = 8
_LEVEL = 0.8
"""In font sizes. Lines whose baselines are nearer than this stand beside each other."""


@dataclasses.dataclass
class _Column:
    """A stretch across the table, and the numbers of the heights at which it has a line."""

    left: float
    right: float
    heights: set[int]

    def take(self, other: "_Column") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.heights |= other.heights


def spans(rows: Sequence[Row]) -> dict[Line, Span]:
    """Returns the columns of each line."""
    headers = _header_rows(rows)
    extents = {
        line: _extent(line, row, at in headers) for at, row in enumerate(rows) for line in row
    }
    columns = _columns(rows, headers, extents)
    found = {line: _span(extent, columns) for line, extent in extents.items()}
    for line, (first, last) in found.items():
        if first < last and wording.is_figure(line.text):  # Its cell lacks a rule.
            found[line] = _span((line.left, line.right), columns)
    for at in headers:
        if at + 1 in headers:
            _widen_headers(rows[at], columns, found)
    return found


def _header_rows(rows: Sequence[Row]) -> set[int]:
    """The rows above the first figure on each page, or else the first row."""
    found: set[int] = set()
    for _, on_page in itertools.groupby(range(len(rows)), lambda at: rows[at][0].page):
        top = list(itertools.islice(on_page, _MOST_HEADER_ROWS + 1))
        with_figures = (at for at in top if any(wording.is_figure(n.text) for n in rows[at][1:]))
        found.update(range(top[0], next(with_figures, top[0] + 1)))
    return found


def _extent(line: Line, row: Row, is_header: bool) -> tuple[float, float]:
    """The left and right of a line's cell, where rules show them, or else its own."""
    walls = line.sheet.walls_at(line.baseline, line.size)
    left = max((wall for wall in walls if wall < line.left + 1), default=None)
    right = min((wall for wall in walls if wall > line.right - 1), default=None)
    boxes = [] if left is None or right is None else [(left + 1, right - 1)]
    if is_header:
        boxes += [
            (rule.start + 1, rule.end - 1)
            for rule in line.sheet.floors
            if 0 < line.baseline - rule.at < 0.8 * line.size
            and rule.start - 1 < line.left < line.right < rule.end + 1
            and abs((rule.start + rule.end) / 2 - line.middle) < line.size
        ]
    for start, end in boxes:
        if sum(start < other.middle < end for other in row) == 1:
            return start, end
    return line.left, line.right


def _columns(
    rows: Sequence[Row], headers: set[int], extents: dict[Line, tuple[float, float]]
) -> list[_Column]:
    """The body's narrowest lines found the columns, so that a wide line is seen to span them."""
    parts, height = [], 0
    for at, row in enumerate(rows):
        height += not (at and 0 <= step(rows[at - 1], row) < _LEVEL)
        for line in row:
            left, right = extents[line]
            rank = (at in headers) + 2 * (len(row) == 1 and not wording.is_figure(line.text))
            parts.append((rank, right - left, _Column(left, right, {height})))
    columns: list[_Column] = []
    for _, _, part in sorted(parts, key=lambda part: part[:2]):
        under = [each for each in columns if each.left < part.right and part.left < each.right]
        if not under:
            columns.append(part)
        elif len(under) == 1 and under[0].heights.isdisjoint(part.heights):
            under[0].take(part)
    columns.sort(key=lambda column: column.left)
    # A header at its cell's left needn't reach over the figures at its right. They are one column.
    for at in range(len(columns) - 1, 0, -1):
        if columns[at - 1].heights.isdisjoint(columns[at].heights):
            if not _is_between(columns, at - 1):
                columns[at - 1].take(columns[at])
                del columns[at]
            else:
                del columns[at - 1]
    return columns


def _is_between(columns: Sequence[_Column], at: int) -> bool:
    """Whether a column is only a header that stands over the gap between two real ones."""
    if not 1 < at < len(columns) - 1:
        return False
    left, own, right = columns[at - 1 : at + 2]
    is_alone = own.heights.isdisjoint(left.heights) and own.heights.isdisjoint(right.heights)
    return is_alone and len(own.heights) < min(len(left.heights), len(right.heights), 3)


def _span(extent: tuple[float, float], columns: Sequence[_Column]) -> Span:
    left, right = extent
    first = sum(column.right <= left for column in columns)
    last = sum(column.left < right for column in columns) - 1
    first, last = sorted((first, last))  # Over a gap, it has the column on each side.
    return max(first, 0), min(last, len(columns) - 1)


def _widen_headers(row: Row, columns: Sequence[_Column], found: dict[Line, Span]) -> None:
    """Gives a header that is centred over several columns the outer ones too."""
    for at, line in enumerate(row):
        first, last = found[line]
        if first == last or not first:
            continue
        lowest = (found[row[at - 1]][1] + first) // 2 + 1 if at and found[row[at - 1]][0] else 1
        highest = len(columns) - 1
        if at + 1 < len(row):
            highest = (last + found[row[at + 1]][0]) // 2
        width = (columns[last].right - columns[first].left) / (last - first + 1)
        centred = [
            (start, end)
            for start in range(min(lowest, first), first + 1)
            for end in range(last, max(highest, last) + 1)
            if abs((columns[start].left + columns[end].right) / 2 - line.middle) < 0.3 * width
        ]
        found[line] = max(centred, key=lambda span: span[1] - span[0], default=(first, last))
