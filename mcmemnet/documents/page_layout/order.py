"""Cuts a page into the parts that are read one after another, such as its columns of prose.

A gutter is white that runs down between lines. It parts columns, unless it is that of a table or
of a form, whose rows are read across.
"""

import itertools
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
_LONG_WORD = 25
_LABEL = re.compile(r"[^\W\d][^:/]{0,30}:(?!/)")
_PARAGRAPH_GAP = 1.25
"""In steps between the lines of a paragraph."""
_FAR = 6
"""In font sizes. So much white across the whole page ends a gutter."""
_DEEPEST = 30
"""Columns within columns. It only bounds the work on a page of scattered words."""


class _Gutter(NamedTuple):
    """White from `left` to `right`, through the rows from `start` up to `end`."""

    start: int
    end: int
    left: float
    right: float


def regions(rows: list[Row], depth: int = 0) -> Iterator[list[Row]]:
    """Yields the parts of a page in reading order. Each is read from the top, row by row."""
    gutters = _gutters(rows) if depth < _DEEPEST else []
    for gutter in sorted(gutters, key=lambda gutter: (gutter.start - gutter.end, gutter.left)):
        if found := _columns(rows, gutter):
            start, end, left, right = found
            for part in (rows[:start], left, right, rows[end:]):
                yield from regions(part, depth + 1)
            return
    if rows:
        yield rows


def _gutters(rows: list[Row]) -> list[_Gutter]:
    found: list[_Gutter] = []
    still_open: list[_Gutter] = []
    for at, row in enumerate(rows):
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

    for start, end in dict.fromkeys([(gutter.start, gutter.end), *_drawn_apart(rows, gutter)]):
        left, right = sides(start, end)
        is_beside = (
            min(len(left), len(right)) > 1 and left[-1][0].baseline < right[0][0].baseline + 1
        )
        if is_beside and not _is_ruled_across(left, right, x) and _are_columns(left, right):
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


def _drawn_apart(rows: list[Row], gutter: _Gutter) -> Iterator[tuple[int, int]]:
    """Yields the longest stretch whose left was drawn before its right, if it is nearly all."""
    drawn = sorted(
        (line.order, line.left > gutter.left, at)
        for at in range(gutter.start, gutter.end)
        for line in rows[at]
    )
    turns = [(side, [at for *_, at in run]) for side, run in itertools.groupby(drawn, _side)]
    pairs = [left + right for (side, left), (_, right) in itertools.pairwise(turns) if not side]
    longest = max(pairs, key=len, default=[])
    if len(longest) > 0.75 * len(drawn):
        yield min(longest), max(longest) + 1


def _side(drawn: tuple[int, bool, int]) -> bool:
    return drawn[1]


def _are_columns(left: list[Row], right: list[Row]) -> bool:
    is_left_prose = _is_prose([row[-1] for row in left])
    is_right_prose = _is_prose([max(row[:2], key=lambda line: len(line.text)) for row in right])
    orders = [[line.order for row in side for line in row] for side in (left, right)]
    is_drawn_apart = max(orders[0]) < min(orders[1]) or max(orders[1]) < min(orders[0])
    if not is_drawn_apart:
        return is_left_prose and is_right_prose and not _has_level_starts(left, right)
    if is_left_prose and is_right_prose:
        return True
    return not _are_values(left, right, is_left_prose or is_right_prose)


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
