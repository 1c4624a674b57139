"""Cuts a page into the parts that are read one after another, such as its columns of prose.

A gutter is white that runs down between lines. It parts columns, unless it is that of a table or
of a form, whose rows are read across.
"""

import itertools
import operator
import re
import statistics
from collections.abc import Iterator
from typing import NamedTuple

from mcmemnet.documents.grid import wording
from mcmemnet.documents.page_layout.sheet import Line, Row, step

_NARROWEST_GUTTER = 0.5
_NARROWEST_PROSE = 9
"""Both in font sizes."""
_PROSE_WORDS = 3.5
_FEWEST_LINES, _TALLEST_CELL = 3, 15
_ADDRESS_LINES = 7
_STREET = re.compile(r"\d+\w?,? [A-Z][a-z]+ [A-Z][a-z]|P\.? ?O\.? Box")
_LONG_WORD = 25
_LABEL = re.compile(r"[^\W\d][^:/]{0,30}:(?!/)")
_PARAGRAPH_GAP = 1.25
"""In steps between the lines of a paragraph."""
_WHITE, _SECTION, _FAR = 1.9, 2.9, 6
"""Steps down, in font sizes: to a new paragraph, to a new section, and the longest in a gutter."""
_DEEPEST, _MOST_GUTTERS, _MOST_TRIED, _MOST_STRETCHES = 10, 100, 20, 8
"""These only bound the work on a page of scattered words, such as a map."""


class _Gutter(NamedTuple):
    """White from `left` to `right`, through the rows from `start` up to `end`."""

    start: int
    end: int
    left: float
    right: float


def regions(rows: list[Row], depth: int = 0) -> Iterator[list[Row]]:
    """Yields the parts of a page in reading order. Each is read from the top, row by row."""
    gutters = _gutters(rows) if depth < _DEEPEST else []
    gutters.sort(key=lambda gutter: (gutter.start - gutter.end, gutter.left))
    for gutter in gutters[:_MOST_TRIED]:
        if found := _columns(rows, gutter):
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
    is_next = len(row) == 1 and 0 < step(above, row) < 1.6 and row[0].text[0].islower()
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


def _columns(rows: list[Row], gutter: _Gutter) -> tuple[int, int, list[Row], list[Row]] | None:
    """Returns the rows that a gutter parts into columns, and those columns, if it does."""
    x = (gutter.left + gutter.right) / 2

    def sides(start: int, end: int) -> tuple[list[Row], list[Row]]:
        left = [part for row in rows[start:end] if (part := [n for n in row if n.left < x])]
        right = [part for row in rows[start:end] if (part := [n for n in row if n.left >= x])]
        return left, right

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
        left, right = sides(start, end)
        if not (_has_two_beside(left, right) and _has_two_beside(right, left)):
            continue
        is_one_of_many = not is_by_lines and len(left) + len(right) < 0.75 * sum(map(len, turns))
        if is_one_of_many and _may_be_cells(left, right):
            continue
        if not _is_ruled_across(left, right, x) and _are_columns(left, right, is_by_lines):
            return start, end, left, right
    if twins := _twins(rows, gutter):
        return *twins, *sides(*twins)
    return None


def _twins(rows: list[Row], gutter: _Gutter) -> tuple[int, int] | None:
    """Finds two addresses or signatures side by side, by their labels at one height."""
    split = [at for at in range(gutter.start, gutter.end) if len(rows[at]) > 1]
    pairs = {at: rows[at] for at in split if rows[at][0].left < gutter.left < rows[at][1].left}
    if len(pairs) < max(len(split), 2) or any(len(row) > 2 for row in pairs.values()):
        return None
    headed, are_alike = [], False
    for at, (left, right) in pairs.items():
        labels = [found[0] for line in (left, right) if (found := _LABEL.match(line.text))]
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
        while end < gutter.end and step(rows[end - 1], rows[end]) < _PARAGRAPH_GAP * 1.3:
            end += 1
    return split[0], end


def _has_two_beside(side: list[Row], other: list[Row]) -> bool:
    if not other:
        return False
    top, foot = other[0][0], other[-1][0]
    low, high = foot.baseline - 0.6 * foot.size, top.baseline + 0.6 * top.size
    return sum(low < row[0].baseline < high for row in side) > 1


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


def _may_be_cells(left: list[Row], right: list[Row]) -> bool:
    """Whether two sides that were drawn one after the other may be just one row of a table."""
    if min(len(left), len(right)) < _FEWEST_LINES:
        return True
    if _is_prose([row[-1] for row in left]) and _is_prose([row[0] for row in right]):
        has_paragraphs = any(_starts(left)) and any(_starts(right))
        return not has_paragraphs and min(len(left), len(right)) < _TALLEST_CELL
    if any(len(row) > 1 for row in left + right):
        return not (len(left) > _FEWEST_LINES and _is_prose([row[-1] for row in left]))
    return abs(left[0][0].baseline - right[0][0].baseline) < 1 and any(
        _is_prose([row[0] for row in side]) for side in (left, right)
    )


def _are_columns(left: list[Row], right: list[Row], is_by_lines: bool) -> bool:
    is_left_prose = _is_prose([row[-1] for row in left])
    is_right_prose = _is_prose([max(row[:2], key=lambda line: len(line.text)) for row in right])
    orders = [[line.order for row in side for line in row] for side in (left, right)]
    is_drawn_apart = max(orders[0]) < min(orders[1]) or max(orders[1]) < min(orders[0])
    if not is_drawn_apart:
        if is_left_prose and is_right_prose:
            return is_by_lines and not _has_level_starts(left, right)
        if is_by_lines and (is_left_prose or is_right_prose):
            return _is_note(right, left) if is_left_prose else _is_note(left, right)
        return _are_addresses(left, right)
    if is_left_prose and is_right_prose:
        return True
    return not _are_values(left, right, is_left_prose or is_right_prose)


def _is_note(side: list[Row], prose: list[Row]) -> bool:
    """Whether short lines beside one paragraph are a box of their own, and not its rows' cells."""
    lines = [row[0] for row in side if len(row) == 1 and len(row[0].text) > 5]
    if len(lines) < max(len(side), _FEWEST_LINES) or any(wording.is_figure(n.text) for n in lines):
        return False
    if any(len(row) > 1 for row in prose) or any(_starts(side)) or any(_starts(prose)):
        return False
    return statistics.fmean(len(row[0].words) for row in prose) > 2 * _PROSE_WORDS


def _are_addresses(left: list[Row], right: list[Row]) -> bool:
    """Whether two short blocks far apart are each an address, or a list of its own fields."""
    rows = left + right
    if any(len(row) > 1 or wording.is_figure(row[0].text) for row in rows):
        return False
    if (
        not _FEWEST_LINES
        <= min(len(left), len(right))
        <= max(len(left), len(right))
        <= _ADDRESS_LINES
    ):
        return False
    gutter = min(row[0].left for row in right) - max(row[0].right for row in left)
    if gutter < _FAR * left[0][0].size or any(_starts(left[1:])) or any(_starts(right[1:])):
        return False

    def stands_alone(side: list[Row]) -> bool:
        fields = sum(bool(_LABEL.match(row[0].text)) and row[0].text[-1] != ":" for row in side)
        streets = sum(bool(_STREET.match(row[0].text)) for row in side)
        return 2 * fields >= len(side) or 0 < 2 * streets <= len(side)

    return stands_alone(left) and stands_alone(right)


def _is_ruled_across(left: list[Row], right: list[Row], x: float) -> bool:
    """Whether the rules of a table cross the gutter."""
    head, foot = left[0][0], left[-1][0]
    top = min(head.baseline, right[0][0].baseline)
    bottom = max(foot.baseline, right[-1][0].baseline)
    return any(bottom < rule.at < top and rule.start < x < rule.end for rule in head.sheet.floors)


def _is_prose(lines: list[Line]) -> bool:
    """Whether the lines are long, and sentences run from one to the next."""
    width = statistics.median(line.right - line.left for line in lines)
    full = [line for line in lines if line.right - line.left > 0.8 * width]
    if len(lines) < 2 or width < _NARROWEST_PROSE * lines[0].size:
        return False
    if statistics.fmean(len(line.words) for line in full) < _PROSE_WORDS:
        return False
    run_on = sum(line.text[0].islower() for line in lines[1:])
    return run_on >= 0.3 * (len(lines) - 1)


def _has_level_starts(left: list[Row], right: list[Row]) -> bool:
    """Whether the paragraphs on both sides start at the same heights, as a table's cells do."""
    starts = [set(_starts(side)) for side in (left, right)]
    shared = sum(any(abs(one - other) < 2 for other in starts[1]) for one in starts[0])
    return shared >= max(0.75 * max(map(len, starts)), 1)


def _starts(rows: list[Row]) -> Iterator[float]:
    steps = [step(above, below) for above, below in itertools.pairwise(rows)]
    for row, distance in zip(rows[1:], steps, strict=True):
        if distance > _PARAGRAPH_GAP * min(steps):
            yield row[0].baseline


def _are_values(left: list[Row], right: list[Row], has_prose: bool) -> bool:
    """Whether what was drawn apart is yet read across: a form's values, or a table's columns.

    If not, it is a note in the margin, or one address beside another.
    """
    heights = {round(row[0].baseline): row for row in left}
    pairs = []
    for row in right:
        height, reach = round(row[0].baseline), round(0.5 * row[0].size)
        near = (heights.get(height + shift) for shift in range(-reach, reach + 1))
        if label := next(filter(None, near), None):
            pairs.append((label[-1], row[0]))
    if not has_prose and 2 * sum(len(row) > 1 for row in right) > len(right) and len(left) < 4:
        return True  # These are headers that are wrapped.
    if len(pairs) < 0.6 * min(len(left), len(right)):
        return False
    labelled = sum(a.text.endswith(":") and not b.text.endswith(":") for a, b in pairs)
    figures = sum(wording.is_figure(b.text) or wording.is_date(b.text) for _, b in pairs)
    if max(labelled, figures) >= 0.5 * len(pairs):
        return True
    if has_prose:
        return False
    if sum(len(row) > 1 for row in left + right) >= 0.5 * len(pairs):
        return not all(":" in row[0].text for row in (left[0], right[0]))
    has_own_labels = any(_LABEL.match(value.text) for _, value in pairs)
    has_numbers = any(word.text[0].isdigit() for row in left for word in row[0].words)
    return not has_own_labels and not has_numbers
