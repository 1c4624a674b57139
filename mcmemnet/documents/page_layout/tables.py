"""Finds the tables among a document's rows, also those that run over pages."""

import dataclasses
import itertools
import re
import statistics
from collections.abc import Iterator, Sequence

from mcmemnet.documents.grid import wording
from mcmemnet.documents.page_layout.gaps import TICK_BOXES
from mcmemnet.documents.page_layout.sheet import Line, Row, joined, reads_on, step

_SIGN = re.compile(r"[^\w\s$£€%]|o|[* ]+")
_ITEM_NUMBER = re.compile(
    r"(?i)\(?(?:\d{1,3}|[a-z]{1,2}|[ivxl]{1,6})[.)]|\d\d?|\[\d+\]|[⁰¹²³⁴-⁹]+"
    r"|(?:(?:section|article|clause|§) ?)?"
    r"(?:[A-Z\d]{1,3}(?:\.\d+)+|(?<=[ §])[\dIVX]+)\.?(?: ?\(\w+\))*(?: ?[-–—:])?"
)
_PROSE_WORDS = 5
_LEVEL, _NEXT_LINE, _NEXT_ROW, _FAR = 0.8, 1.5, 2.4, 4.2
"""Steps down, in font sizes: to a line that is still beside this one, to the next in its cell, to
the next row, and the longest inside a table."""
_SET_APART = 1.3
"""In usual steps from one row to the next."""
_SPACES, _TYPED_SPACES = 1.2, 1.5
"""In font sizes. No two spaces are as wide as this, in print and on a typewriter."""
_ALIGNED = 0.3
_MOST_HEADER_ROWS = 6
_MOST_LABEL_ROWS = 6
"""More rows than this with nothing but a first cell are a list between two tables."""
_ROWS_COMPARED = 8
_FEWEST_CLOSE_ROWS = 3


@dataclasses.dataclass
class Table:
    rows: list[Row]


def found_in(rows: Sequence[Row], breaks: set[int]) -> Iterator[Line | Table]:
    """Yields the tables, and the lines of all other rows.

    Args:
        rows: Those of a whole document, in reading order.
        breaks: The indices of the rows that no table runs into from above.
    """
    rows = _with_markers_joined(rows)
    done = 0
    while (first := _next_split(rows, done, breaks)) is not None:
        end = _end(rows, first, breaks)
        start = _start(rows, first, done, breaks)
        yield from map(_as_line, rows[done:start])
        if _is_prose(rows, start, end):
            yield from map(_as_line, rows[start:end])
        else:
            yield Table(list(rows[start:end]))
        done = end
    yield from map(_as_line, rows[done:])


def taken_apart(table: Table) -> Iterator[Line | Table]:
    """Yields the parts that white sets apart in a table without columns, or else its lines."""
    rows = table.rows
    steps = [step(above, below) for above, below in itertools.pairwise(rows)]
    widest = _SET_APART * max(statistics.median(steps), 1)
    breaks = {at for at, distance in enumerate(steps, 1) if not 0 < distance < widest}
    yield from found_in(rows, breaks) if breaks else map(_as_line, rows)


def _as_line(row: Row) -> Line:
    return row[0] if len(row) == 1 else joined(row)


def _with_markers_joined(rows: Sequence[Row]) -> list[Row]:
    """Joins each bullet or clause's number to its text, unless it stands in a table's column."""
    found: list[Row] = []
    for at, row in enumerate(rows):
        if len(row) > 1 and _has_options(row[-1]) and (_has_options(row[-2]) or len(row) == 2):
            row = [joined(row)]
        elif len(row) > 1 and _is_item(row) and not _has_wall(row):
            above = next((each for each in found[:-4:-1] if len(each) > 1), None)
            is_clause = row[0].text.endswith(")") and len(row[-1].words) > 2 * _PROSE_WORDS
            is_under_cells = above and _are_aligned(above[-1], row[-1])
            is_under_cells = is_under_cells and not (is_clause or _is_bullet(row))
            is_among_cells = any(
                len(other) > len(row) and not _is_item(other) and abs(step(row, other)) < _NEXT_ROW
                for other in rows[max(at - 1, 0) : at + 2]
            )
            if not is_under_cells and (_is_bullet(row) or not is_among_cells):
                row = [joined(row)]
        found.append(row)
    return found


def _has_options(line: Line) -> bool:
    """Whether a line has a tick box with its label. Those of one question are read together."""
    return len(line.words) > 1 and not TICK_BOXES.isdisjoint(line.text)


def _is_bullet(row: Row) -> bool:
    return len(row) == 2 and bool(_SIGN.fullmatch(row[0].text))


def _is_item(row: Row) -> bool:
    marks = all(_SIGN.fullmatch(n.text) or _ITEM_NUMBER.fullmatch(n.text) for n in row[:-1])
    return marks and not wording.is_figure(row[-1].text) and not wording.are_units(row[-1].text)


def _has_wall(row: Row) -> bool:
    walls = row[0].sheet.walls_at(row[0].baseline, row[0].size)
    return any(row[0].right < wall < row[-1].left for wall in walls)


def _is_prose(rows: Sequence[Row], start: int, end: int) -> bool:
    """Whether what looked like a table is a list, or a paragraph with a tab in its first line."""
    split = [row for row in rows[start:end] if len(row) > 1]
    if split and all(_is_item(row) and not _has_wall(row) for row in split):
        return True
    if split and len(split) < _FEWEST_CLOSE_ROWS and all(map(_has_only_spaces, split)):
        return True
    if len(split) != 1 or _has_wall(split[0]):
        return False
    row = split[0]
    if len(row) == 2 and (row[0].text.isdecimal() or row[0].text.endswith(":")):
        return True
    if sum(n[0].left < row[0].right for n in rows[start:end] if len(n) == 1) > 1:
        return len(row[0].words) >= _PROSE_WORDS  # A note stands at the end of a line.
    if end - start > 1 or end == len(rows) or len(row[-1].words) < _PROSE_WORDS:
        return False
    return rows[end][0].sheet is row[0].sheet and 0 < step(row, rows[end]) < _NEXT_ROW


def _has_only_spaces(row: Row) -> bool:
    """Whether a row's gaps may be double spaces that happen to stand above each other."""
    pairs = list(itertools.pairwise(row))
    widest = _TYPED_SPACES if row[0].is_typed else _SPACES
    are_narrow = all(after.left - before.right < widest * after.size for before, after in pairs)
    return are_narrow and not _has_wall(row) and not any(wording.is_figure(n.text) for n in row[1:])


def _next_split(rows: Sequence[Row], start: int, breaks: set[int]) -> int | None:
    return next((at for at in range(start, len(rows)) if _cells(rows, at, breaks)), None)


def _cells(rows: Sequence[Row], at: int, breaks: set[int]) -> Row:
    """Returns the lines that stand side by side at a row, if there are several."""
    row = rows[at]
    if len(row) > 1:
        return row
    for other, lower in ((at + 1, at + 1), (at - 1, at)):
        if 0 <= other < len(rows) and lower not in breaks and rows[other][0].sheet is row[0].sheet:
            is_level = abs(step(row, rows[other])) < _LEVEL
            if is_level and not any(map(row[0].overlaps, rows[other])):
                return sorted(row + rows[other], key=lambda line: line.left)
    return []


def _end(rows: Sequence[Row], first: int, breaks: set[int]) -> int:
    """Returns the index after the last row of the table whose first split row is given."""
    split = [_cells(rows, first, breaks)]
    end = at = first + 1
    labels, spanning, is_parted = 0, 0, False
    while at < len(rows) and at not in breaks:
        above, row = rows[at - 1], rows[at]
        is_new_page = above[0].sheet is not row[0].sheet
        is_walled = not is_new_page and _share_wall(above, row, split[-1])
        distance = 0 if is_new_page or is_walled else step(above, row)
        if distance > _FAR:
            break
        is_parted |= is_new_page or distance > _NEXT_ROW
        if cells := _cells(rows, at, breaks):
            is_parted |= _has_wall(cells) != _has_wall(split[-1])
            is_doubted = (is_parted or labels or spanning) and not is_walled
            if is_doubted and not _goes_on(split, cells, is_new_page, spanning > 0):
                break
            split.append(cells)
            end, labels, spanning, is_parted = at + 1, 0, 0, False
        elif row[0].size > 1.15 * max(line.size for line in split[-1]):
            break
        elif end == at and (is_walled or _is_rest_of_cell(row[0], above, split[-1], distance)):
            end = at + 1
        else:
            spanning += _spans_label_and_value(row[0], split[-_ROWS_COMPARED:])
            labels += not reads_on(row[0])
            if labels > _MOST_LABEL_ROWS or spanning > 1:
                break
        at += 1
    return end


def _share_wall(above: Row, row: Row, cells: Row) -> bool:
    """Whether a rule between the table's columns runs on from one row to the next."""
    low, high = row[0].baseline + 0.3 * row[0].size, above[0].baseline + 0.3 * above[0].size
    return any(
        cells[0].right - 1 < wall.at < cells[-1].left + 1 and wall.start < low < high < wall.end
        for wall in row[0].sheet.walls
    )


def _is_rest_of_cell(line: Line, above: Row, cells: Row, distance: float) -> bool:
    """Whether a line of its own is wrapped from a cell above it, or is the sum of a column."""
    over = [cell for cell in cells if cell.overlaps(line)]
    if len(over) > 1:
        return False
    if line.left > cells[0].right and (over or any(map(line.overlaps, above))):
        if wording.is_figure(line.text):
            return distance < _NEXT_ROW
        return 0 < distance < _NEXT_LINE or (not distance and line.text[0].islower())
    is_drawn_first = line.order < max(cell.order for cell in cells)
    return bool(over) and 0 < distance < _NEXT_LINE and (is_drawn_first or reads_on(line))


def _spans_label_and_value(line: Line, split: Sequence[Row]) -> bool:
    widest = max(split, key=len)
    return line.left < widest[0].right and line.right > min(widest[1].right, widest[1].middle)


def _goes_on(split: Sequence[Row], cells: Row, is_new_page: bool, is_after_prose: bool) -> bool:
    """Whether a row that something parts from a table is still of that table."""
    texts = [line.text for line in cells]
    if is_new_page and any(texts == [n.text for n in row] for row in split[:_MOST_HEADER_ROWS]):
        return True
    has_figures = any(wording.is_figure(text) for text in texts[1:])
    is_other_style = _has_wall(cells) != _has_wall(split[-1]) or all(n.is_bold for n in cells)
    if is_other_style and not has_figures and len(split) > 1:
        return False  # It is the header of another.
    if is_after_prose and not has_figures:
        return False
    recent = [line for row in split[-_ROWS_COMPARED:] for line in row]
    aligned = sum(any(_are_aligned(line, other) for other in recent) for line in cells[1:])
    if aligned > 0.6 * (len(cells) - 1):
        return True
    is_only_header = len(split) <= _MOST_HEADER_ROWS and not any(
        wording.is_figure(line.text) or ":" in line.text or len(line.words) > 2 * _PROSE_WORDS
        for row in split
        for line in row
    )
    if is_after_prose or not (is_only_header or has_figures):
        return False
    last = split[-1]
    crosses = any(sum(map(line.overlaps, last)) > 1 for line in cells)
    is_under = all(any(map(line.overlaps, recent)) for line in cells[1:])
    return not crosses and (is_under or (is_only_header and abs(len(cells) - len(last)) <= 1))


def _are_aligned(one: Line, other: Line) -> bool:
    shifts = (one.left - other.left, one.right - other.right, one.middle - other.middle)
    return min(map(abs, shifts)) < _ALIGNED * one.size * (2 if one.sheet.is_scanned else 1)


def _start(rows: Sequence[Row], first: int, earliest: int, breaks: set[int]) -> int:
    """Returns the index of a table's top row, which may be a header over several columns."""
    cells = _cells(rows, first, breaks)
    below = [row for row in rows[first : first + _ROWS_COMPARED] if len(row) > 1] or [cells]
    left, right = min(row[0].left for row in below), max(row[-1].right for row in below)
    labels_end = min(row[0].right for row in below)
    reach = min(max(_NEXT_ROW, 1.1 * step(below[0], below[min(1, len(below) - 1)])), _FAR)
    start = first
    while start > earliest and start not in breaks:
        above, row = rows[start - 1], rows[start]
        line = above[0]
        if line.sheet is not row[0].sheet or line.size > 1.15 * max(n.size for n in cells):
            break
        distance = step(above, row)
        centres = ((left + right) / 2, line.sheet.frame.inverse().point(0.5, 0.5)[0])
        is_title = any(abs(line.middle - centre) < 0.7 * line.size for centre in centres)
        is_title &= not any(abs(line.left - cell.left) < 0.5 for cell in row)
        is_over_values = labels_end < line.left and line.right < right + line.size
        is_header = is_over_values and distance < reach and not is_title
        is_header &= len(below) > 1 and first - start < _MOST_HEADER_ROWS
        is_wrapped = (
            distance < _NEXT_LINE
            and row[0].text[0].islower()
            and abs(line.left - row[0].left) < 2 * line.size
            and line.right < cells[1].left
        )
        is_wrapped |= distance < _NEXT_LINE and line.order > min(cell.order for cell in cells)
        if not (is_header or is_wrapped or _share_wall(above, row, cells)):
            break
        start -= 1
    return start
