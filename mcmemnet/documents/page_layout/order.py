"""Cuts a page into the parts that are read one after another, such as its columns of prose.

A gutter is white that runs down between lines. It parts columns, unless it is that of a table or
of a form, whose rows are read across. `sides` tells which.
"""

import itertools
import operator
from collections.abc import Iterator
from typing import NamedTuple

from mcmemnet.documents.grid import fields, wording
from mcmemnet.documents.page_layout import sides
from mcmemnet.documents.page_layout.sheet import Line, Row, step

_NARROWEST_GUTTER = 0.5
"""In font sizes."""
_LONG_WORD = 25
_NEXT_LINE, _WHITE, _SECTION, _FAR = 1.6, 1.9, 2.9, 6
"""Steps down, in font sizes: to a line, a paragraph and a section, and the longest in a gutter."""
_DEEPEST, _MOST_GUTTERS, _MOST_TRIED, _MOST_STRETCHES = 10, 100, 20, 8
"""These only bound the work on a page of scattered words, such as a map."""


class _Gutter(NamedTuple):
    """White from `left` to `right`, through the rows from `start` up to `end`."""

    start: int
    end: int
    left: float
    right: float


_Columns = tuple[int, int, list[Row], list[Row]]
"""The rows from a start up to an end, as a left and a right column."""


def regions(rows: list[Row], depth: int = 0) -> Iterator[list[Row]]:
    """Yields the parts of a page in reading order. Each is read from the top, row by row."""
    gutters = _gutters(rows) if depth < _DEEPEST else []
    gutters.sort(key=lambda gutter: (gutter.start - gutter.end, gutter.left))
    for parts, gutter in itertools.product((_fields, _columns), gutters[:_MOST_TRIED]):
        if found := parts(rows, gutter):
            start, end, left, right = found
            while end < len(rows) and _wraps_under(left[-1], rows[end], right):
                left.append(rows[end])
                end += 1
            for part in (rows[:start] + left, right, rows[end:]):
                yield from regions(part, depth + 1)
            return
    if rows:
        yield rows


def _wraps_under(above: Row, row: Row, right: list[Row]) -> bool:
    """Whether a paragraph that stood beside a note goes on under it."""
    is_next = len(row) == 1 and 0 < step(above, row) < _NEXT_LINE and row[0].text[0].islower()
    return is_next and abs(row[0].left - above[0].left) < 1 and row[0].right > right[0][0].left


def _gutters(rows: list[Row]) -> list[_Gutter]:
    found: list[_Gutter] = []
    still_open: list[_Gutter] = []
    for at, row in enumerate(rows):
        if len(found) > _MOST_GUTTERS:
            break
        lines = row
        if at and step(rows[at - 1], row) < 0.9:  # Two columns' lines needn't be level.
            lines = sorted(rows[at - 1] + row, key=lambda line: line.left)
        still_open = [gutter for gutter in still_open if at < gutter.end]
        for before, after in itertools.pairwise(lines):
            is_known = any(before.right <= g.left and g.right <= after.left for g in still_open)
            if not is_known and after.left - before.right > _NARROWEST_GUTTER * after.size:
                gutter = _followed(rows, at, before.right, after.left)
                found.append(gutter)
                still_open.append(gutter)
    return [gutter for gutter in found if gutter.end - gutter.start > 1]


def _followed(rows: list[Row], at: int, left: float, right: float) -> _Gutter:
    """Follows a gap down and then up, for as long as some of it stays white."""
    ends = []
    for direction in (1, -1):
        last = at
        while 0 <= (other := last + direction) < len(rows):
            lines = [line for line in rows[other] if not _overflows(line, rows, other, left)]
            edges = [left, *(edge for line in lines for edge in (line.left, line.right)), right]
            whites = zip(edges[::2], edges[1::2], strict=True)
            start, end = max(
                ((max(start, left), min(end, right)) for start, end in whites),
                key=lambda white: white[1] - white[0],
            )
            is_far = abs(step(rows[last], rows[other])) > _FAR
            if is_far or end - start < _NARROWEST_GUTTER * rows[at][0].size:
                break
            last, left, right = other, start, end
        ends.append(last)
    return _Gutter(ends[1], ends[0] + 1, left, right)


def _overflows(line: Line, rows: list[Row], at: int, gutter: float) -> bool:
    """Whether a line is one word, such as a URL, that is too long for its column."""
    is_long = len(line.words) == 1 and len(line.text) > _LONG_WORD and line.right > gutter
    near = (other for row in rows[max(at - 3, 0) : at + 4] for other in row if other is not line)
    return is_long and line.left < gutter and any(abs(line.left - n.left) < 1 for n in near)


def _parted(rows: list[Row], x: float) -> tuple[list[Row], list[Row]]:
    left = [part for row in rows if (part := [line for line in row if line.left < x])]
    right = [part for row in rows if (part := [line for line in row if line.left >= x])]
    return left, right


def _fields(rows: list[Row], gutter: _Gutter) -> _Columns | None:
    """Finds a block of labels and values on one side of a gutter, and what stands beside it."""
    x = (gutter.left + gutter.right) / 2
    for is_right in (True, False):
        side = {
            at: part
            for at in range(gutter.start, gutter.end)
            if (part := [line for line in rows[at] if (line.left >= x) == is_right])
        }
        for run in _runs_of_fields(side):
            start, end = run[0], run[-1] + 1
            while start > gutter.start and _is_of_block(rows, start, side.get(start - 1, [])):
                start -= 1
            while end < gutter.end and _is_of_block(rows, end, side.get(end, [])):
                end += 1
            left, right = _parted(rows[start:end], x)
            if sides.are_fields_beside([side[at] for at in run], left if is_right else right):
                return start, end, left, right
    return None


def _runs_of_fields(side: dict[int, Row]) -> list[list[int]]:
    runs: list[list[int]] = [[]]
    for at, row in side.items():
        is_field = sides.field_of(row)
        if runs[-1] and (not is_field or step(side[runs[-1][-1]], row) > _SECTION):
            runs.append([])
        if is_field:
            runs[-1].append(at)
    return [run for run in runs if 1 < len(run) <= fields.MOST_FIELDS]


def _is_of_block(rows: list[Row], lower: int, own: Row) -> bool:
    """Whether two rows are close, and the new one has at most a line on the side of the fields."""
    return len(own) < 2 and step(rows[lower - 1], rows[lower]) < _WHITE


def _columns(rows: list[Row], gutter: _Gutter) -> _Columns | None:
    """Returns the rows that a gutter parts into columns, and those columns, if it does."""
    x = (gutter.left + gutter.right) / 2
    turns = _turns(rows, gutter, x)
    is_by_lines = len(turns) > 3 and 3 * len(turns) > 2 * sum(map(len, turns))
    is_by_lines |= rows[0][0].sheet.is_scanned
    stretches = [(gutter.start, gutter.end)]
    if is_by_lines:
        stretches = _between_white(rows, gutter, _SECTION) + _between_white(rows, gutter, _WHITE)
    elif len(turns) > 2:
        pairs = sorted(map(operator.add, turns, turns[1:]), key=len, reverse=True)
        stretches = [(min(pair), max(pair) + 1) for pair in pairs if len(pair) > 3]
    for start, end in stretches[:_MOST_STRETCHES]:
        left, right = _parted(rows[start:end], x)
        if not (sides.has_two_beside(left, right) and sides.has_two_beside(right, left)):
            continue
        is_one_of_many = not is_by_lines and len(left) + len(right) < 0.75 * sum(map(len, turns))
        if is_one_of_many and sides.may_be_cells(left, right):
            continue
        if not sides.is_ruled_across(left, right, x) and sides.are_columns(
            left, right, is_by_lines
        ):
            return start, end, left, right
    if twins := _twins(rows, gutter):
        return *twins, *_parted(rows[slice(*twins)], x)
    return None


def _twins(rows: list[Row], gutter: _Gutter) -> tuple[int, int] | None:
    """Finds two addresses or signatures side by side, by their labels at one height."""
    split = [at for at in range(gutter.start, gutter.end) if len(rows[at]) > 1]
    pairs = {at: rows[at] for at in split if rows[at][0].left < gutter.left < rows[at][1].left}
    if len(pairs) < max(len(split), 2) or any(len(row) > 2 for row in pairs.values()):
        return None
    headed, are_alike = [], False
    for at, (left, right) in pairs.items():
        labels = [found[0] for line in (left, right) if (found := sides.LABEL.match(line.text))]
        if labels == [left.text]:  # It names the value beside it.
            return None
        is_same = len(labels) == 2 and labels[0] == labels[1]
        are_alike |= is_same
        if labels == [left.text, right.text] and not is_same:
            headed.append(at)
    if not (are_alike or headed) or any(wording.is_figure(row[1].text) for row in pairs.values()):
        return None
    end = next((at for at in headed if at > split[0] + 1), gutter.end)
    if end == gutter.end:
        end = split[-1] + 1
        while end < gutter.end and step(rows[end - 1], rows[end]) < _NEXT_LINE:
            end += 1
    return split[0], end


def _between_white(rows: list[Row], gutter: _Gutter, white: float) -> list[tuple[int, int]]:
    """Returns the stretches of a gutter that white across both of its sides sets apart."""
    inner = range(gutter.start + 1, gutter.end)
    cuts = [at for at in inner if step(rows[at - 1], rows[at]) > white]
    return list(itertools.pairwise([gutter.start, *cuts, gutter.end]))


def _turns(rows: list[Row], gutter: _Gutter, x: float) -> list[list[int]]:
    """Returns the rows of each run of lines that was drawn on one side of a gutter."""
    drawn = sorted(
        (line.order, at, line.left >= x)
        for at in range(gutter.start, gutter.end)
        for line in rows[at]
    )
    runs = itertools.groupby(drawn, operator.itemgetter(2))
    return [list(dict.fromkeys(at for _, at, _ in run)) for _, run in runs]
