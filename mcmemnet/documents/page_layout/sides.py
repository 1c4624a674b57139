"""Tells whether the two sides of a gutter are read one after the other, or across, row by row."""

import itertools
import re
import statistics
from collections.abc import Iterator

from mcmemnet.documents.grid import fields, wording
from mcmemnet.documents.line_breaks import BULLET
from mcmemnet.documents.page_layout.sheet import Line, Row, step

LABEL = re.compile(r"[^\W\d][^:/]{0,30}:(?!/)")
"""The name of a field, at the start of a line."""
_NARROWEST_PROSE, _ADDRESS_GUTTER, _LEVEL = 9, 6, 0.15
"""In font sizes."""
_PROSE_WORDS = 3.5
_FEWEST_LINES, _ADDRESS_LINES, _TALLEST_CELL = 3, 7, 15
"""The fewest lines of a block, and the most of an address and of a table's cell."""
_PARAGRAPH_GAP = 1.25
"""In steps between the lines of a paragraph."""


def are_columns(left: list[Row], right: list[Row], is_by_lines: bool) -> bool:
    """`is_by_lines` says that the sides were drawn in turns, line by line, or were scanned."""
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
    are_lists = all(any(row[0].text[0] == BULLET for row in side) for side in (left, right))
    if are_lists or (is_left_prose and is_right_prose):
        return True
    return not _are_values(left, right, is_left_prose or is_right_prose)


def field_of(row: Row) -> fields.Field | None:
    """Returns a row's label and value, if it may be no more than those."""
    if len(row) == 2:
        return row[0].text, row[1].text
    label = LABEL.match(row[0].text) if len(row) == 1 else None
    value = label and row[0].text[label.end() :].strip()
    return (label[0], value) if label and value else None


def are_fields_beside(own: list[Row], other: list[Row]) -> bool:
    """Whether one side is a block of fields, such as an invoice's number beside an address."""
    if 2 * sum(len(row) == 2 for row in own) < len(own) or not has_two_beside(other, own):
        return False
    if any(len(row) > 2 or wording.is_figure(row[-1].text) for row in other):
        return False
    if 2 * sum(row[0].text[-1] == ":" != row[-1].text[-1] for row in other) >= len(own):
        return False  # Both sides are of one form.
    shifts = [min(abs(step(row, each)) for each in other) for row in own]
    is_askew = 2 * sum(_LEVEL < shift < 1 - _LEVEL for shift in shifts) >= len(own)
    found = [field for row in own if (field := field_of(row))]
    return fields.stand_alone(found, [row[0].text for row in other], is_askew)


def may_be_cells(left: list[Row], right: list[Row]) -> bool:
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


def is_ruled_across(left: list[Row], right: list[Row], x: float) -> bool:
    """Whether the rules of a table cross the gutter."""
    head, foot = left[0][0], left[-1][0]
    top = min(head.baseline, right[0][0].baseline)
    bottom = max(foot.baseline, right[-1][0].baseline)
    return any(bottom < rule.at < top and rule.start < x < rule.end for rule in head.sheet.floors)


def has_two_beside(side: list[Row], other: list[Row]) -> bool:
    """Whether at least two rows of one side stand beside the other side."""
    if not other:
        return False
    top, foot = other[0][0], other[-1][0]
    low, high = foot.baseline - 0.6 * foot.size, top.baseline + 0.6 * top.size
    return sum(low < row[0].baseline < high for row in side) > 1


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
    if not all(_FEWEST_LINES <= len(side) <= _ADDRESS_LINES for side in (left, right)):
        return False
    gutter = min(row[0].left for row in right) - max(row[0].right for row in left)
    if (
        gutter < _ADDRESS_GUTTER * left[0][0].size
        or any(_starts(left[1:]))
        or any(_starts(right[1:]))
    ):
        return False

    def stands_alone(side: list[Row]) -> bool:
        labelled = sum(bool(LABEL.match(row[0].text)) and row[0].text[-1] != ":" for row in side)
        streets = sum(bool(fields.STREET.match(row[0].text)) for row in side)
        return 2 * labelled >= len(side) or 0 < 2 * streets <= len(side)

    return stands_alone(left) and stands_alone(right)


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
    if all(_font(label) != _font(value) for label, value in pairs):
        return True
    if sum(len(row) > 1 for row in left + right) >= 0.5 * len(pairs):
        return not all(":" in row[0].text for row in (left[0], right[0]))
    has_own_labels = any(LABEL.match(value.text) for _, value in pairs)
    has_numbers = any(word.text[0].isdigit() for row in left for word in row[0].words)
    return not has_own_labels and not has_numbers


def _has_level_starts(left: list[Row], right: list[Row]) -> bool:
    """Whether the paragraphs on both sides start at the same heights, as a table's cells do."""
    starts = [set(_starts(side)) for side in (left, right)]
    shared = sum(any(abs(one - other) < 2 for other in starts[1]) for one in starts[0])
    return shared >= max(0.75 * max(map(len, starts)), 1)


def _starts(rows: list[Row]) -> Iterator[float]:
    """Yields the height of each paragraph's first line, but the first's."""
    steps = [step(above, below) for above, below in itertools.pairwise(rows)]
    for row, distance in zip(rows[1:], steps, strict=True):
        if distance > _PARAGRAPH_GAP * min(steps):
            yield row[0].baseline


def _font(line: Line) -> tuple[float, bool, bool]:
    return line.size, line.is_bold, line.is_typed
