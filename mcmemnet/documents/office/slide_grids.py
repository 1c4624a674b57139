"""Finds the tables that people build on a slide out of text boxes."""

import itertools
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcmemnet.documents.grid import RawRow, wording

SAME_LINE = 150_000
"""Shapes whose tops are nearer than this, a sixth of an inch, stand side by side."""
_FARTHEST_ROW = 6 * SAME_LINE
_FEWEST_ROWS = 3
_LONGEST_CELL = 200
_MOST_BOXES = 2_000
"""This only bounds the work on a slide of scattered words, such as a map."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class TextBox(NamedTuple):
    """`number` is its place in the slide's reading order."""

    number: int
    box: Box
    text: str
    is_bold: bool


class Grid(NamedTuple):
    """A table, and the numbers of the boxes that it was made of."""

    rows: list[RawRow]
    numbers: set[int]


_Line = list[TextBox]


def found_in(boxes: Sequence[TextBox]) -> Iterator[Grid]:
    """Yields each run of lines whose boxes stand in the same columns."""
    lines = _lines([each for each in boxes[:_MOST_BOXES] if len(each.text) <= _LONGEST_CELL])
    while lines:
        line = lines.pop(0)
        columns, run = [each.box for each in line], [line]
        for below in lines if len(line) > 1 else ():
            if _fits(below, run[-1], columns):
                columns += [each.box for each in below if _column(each.box, columns) is None]
                run.append(below)
            elif len(below) > 1:
                break
        while run and len(run[-1]) == 1:
            run.pop()
        if sum(len(each) > 1 for each in run) < _FEWEST_ROWS:
            continue
        lines = [each for each in lines if each not in run]
        if not _are_cards(run):
            rows = [_row(each, sorted(columns)) for each in run]
            yield Grid(rows, {each.number for line in run for each in line})


def _lines(boxes: Sequence[TextBox]) -> list[_Line]:
    lines: list[_Line] = []
    for each in sorted(boxes, key=lambda each: each.box.top + each.box.height / 2):
        near = (line for line in lines[-2:] if _are_level(line[0].box, each.box))
        if line := next(near, None):
            line.append(each)
        else:
            lines.append([each])
    return [sorted(line, key=lambda each: each.box.left) for line in lines]


def _are_level(one: Box, other: Box) -> bool:
    shift, taller = one.top - other.top, one.height - other.height
    return min(abs(shift), abs(shift + taller / 2)) < SAME_LINE


def _column(box: Box, columns: Sequence[Box]) -> int | None:
    """The index of the column with which a box shares its left, its middle or its right."""
    for share in (0, 0.5, 1):
        for at, other in enumerate(columns):
            if abs(box.left - other.left + share * (box.width - other.width)) < SAME_LINE:
                return at
    return None


def _fits(line: _Line, above: _Line, columns: Sequence[Box]) -> bool:
    found = [at for each in line if (at := _column(each.box, columns)) is not None]
    gap = line[0].box.top - max(each.box.top + each.box.height for each in above)
    is_aligned = len(set(found)) == len(found) >= max(len(line) - 1, min(len(line), 2))
    return is_aligned and gap < _FARTHEST_ROW


def _row(line: _Line, columns: Sequence[Box]) -> RawRow:
    cells = [""] * len(columns)
    for each in line:
        at = _column(each.box, columns) or 0
        cells[at] = f"{cells[at]}\n{each.text}".strip()
    return RawRow(cells, is_bold=all(each.is_bold for each in line))


def _are_cards(run: Sequence[_Line]) -> bool:
    """Whether the lines come in pairs, as do figures and their captions, or titles and texts."""
    if len(run) % 2:
        return False
    looks = [
        (
            all(each.is_bold for each in line),
            all(wording.is_figure(each.text) for each in line),
            round(statistics.median(each.box.height for each in line) / SAME_LINE),
        )
        for line in run
    ]
    steps = [below[0].box.top - above[0].box.top for above, below in itertools.pairwise(run)]
    are_paired = min(steps[1::2]) > max(steps[::2]) + SAME_LINE
    return are_paired or (len(set(looks)) == 2 and looks[2:] == looks[:-2])
