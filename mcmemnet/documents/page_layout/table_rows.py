"""Gathers a table's lines into cells and rows, since a cell may be wrapped over several lines."""

import bisect
import dataclasses
import itertools
import re
import statistics
from collections.abc import Iterator, Sequence

from mcmemnet.documents.grid import wording
from mcmemnet.documents.line_breaks import ITEM, UNFINISHED
from mcmemnet.documents.page_layout import table_columns
from mcmemnet.documents.page_layout.sheet import Line, Row, reads_on, step
from mcmemnet.documents.page_layout.table_columns import Span

_LEVEL, _NEXT_LINE = 0.8, 1.6
"""Steps down, in font sizes: to a line that is still beside this one, and to a cell's next line."""
_PADDED = 1.38
"""Rows that are further apart than this, in font sizes, have padding between them."""
_NEARER = 0.92
_ASTRAY_SHARE = 0.25
"""So many cells over several columns, below the headers, show that the columns aren't real."""
_FILLED_SHARE = 0.72
"""Positions from OCR are rough, so a scan's table needs so many of its cells and rows filled."""
_CENTS = re.compile(r"\d[.,]\d\d(?![\d.,])")
_WHOLE_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}")


@dataclasses.dataclass
class Cell:
    """A cell's lines, over the columns from `first` to `last` and so many `rows`."""

    first: int
    last: int
    lines: list[Line]
    rows: int = 1


def cells_of(rows: Sequence[Row]) -> list[list[Cell]]:
    """Returns the table's own rows, each with the cells that have text, from the left."""
    spans = table_columns.spans(rows)
    gathered = _Gatherer(rows, spans).gathered()
    table = [_cells(lines, spans) for lines in gathered]
    for number in range(len(table) - 1):
        _span_rows(table, number)
    return table


def is_ragged(table: list[list[Cell]]) -> bool:
    """Whether the rows have gaps but no columns, as a receipt's do, so that no header is sure."""
    lines = [cell.lines[0] for row in table for cell in row]
    if lines[0].sheet.walls or len(table) < 2:
        return False
    split = [row for row in table if len(row) > 1]
    body = [cell for row in split[len(split) // 3 :] for cell in row]
    astray = sum(cell.first < cell.last for cell in body)
    if astray > _ASTRAY_SHARE * len(body) and len(split) > 2:
        return True
    if not lines[0].sheet.is_scanned:
        return False
    columns = 1 + max(row[-1].last for row in table if row)
    filled = sum(map(len, split)) / (columns * max(len(split), 1))
    if columns > 3 and sum(len(row) == columns for row in split) > 2:
        return False  # The rows that aren't full are its totals.
    fields = sum(":" in row[0].lines[0].text for row in split)
    is_list = 2 * sum(len(row) > 2 for row in split) < len(split)  # Of labels and their values.
    if is_list or fields > _ASTRAY_SHARE * len(split):
        return True
    return filled < _FILLED_SHARE or len(split) < max(_FILLED_SHARE * len(table), 3)


def _is_value(line: Line) -> bool:
    """Whether a line is a figure or the like, of which a cell holds only one."""
    has_cents = len(line.words) <= 3 and _CENTS.search(line.text)
    if has_cents or _WHOLE_DATE.fullmatch(line.text):
        return True
    return wording.is_figure(line.text) or wording.is_nothing(line.text)


def _cells(lines: list[Line], spans: dict[Line, Span]) -> list[Cell]:
    cells: list[Cell] = []
    for line in sorted(lines, key=spans.__getitem__):
        first, last = spans[line]
        if not cells or first > cells[-1].last:
            cells.append(Cell(first, last, []))
        cells[-1].last = max(cells[-1].last, last)
        cells[-1].lines.append(line)
    position = {line: at for at, line in enumerate(lines)}
    for cell in cells:
        cell.lines.sort(key=position.__getitem__)
    return cells


def _span_rows(table: list[list[Cell]], number: int) -> None:
    """In a ruled table, a cell runs on into the empty ones that no rule parts from it."""
    for cell in list(table[number]):
        line = cell.lines[0]
        if cell.rows > 1 or len(line.sheet.walls_at(line.baseline, line.size)) < 2:
            continue
        top = bottom = number
        while top and _is_open(table, top - 1, top - 1, cell):
            top -= 1
        while bottom + 1 < len(table) and _is_open(table, bottom, bottom + 1, cell):
            bottom += 1
        cell.rows = bottom - top + 1
        if top < number:
            table[number].remove(cell)
            bisect.insort(table[top], cell, key=lambda each: each.first)


def _is_open(table: list[list[Cell]], upper: int, empty: int, cell: Cell) -> bool:
    """Whether the rule under row `upper` stops short of a cell, under which row `empty` is."""
    if any(each.first <= cell.last and cell.first <= each.last for each in table[empty]):
        return False
    above, below = (
        [line for each in table[at] if each is not cell and each.rows == 1 for line in each.lines]
        for at in (upper, upper + 1)
    )
    if not above or not below or above[0].sheet is not below[0].sheet:
        return False
    low, high = max(line.baseline for line in below), min(line.baseline for line in above)
    rules = [rule for rule in above[0].sheet.floors if low < rule.at < high]
    return bool(rules) and not any(r.start < cell.lines[0].middle < r.end for r in rules)


class _Gatherer:
    """Decides for each row of lines whether it starts one of the table's own rows."""

    def __init__(self, rows: Sequence[Row], spans: dict[Line, Span]) -> None:
        self._rows, self._spans = rows, spans
        self._figures = {line for row in rows for line in row if _is_value(line)}
        self._rights: dict[Span, float] = {}
        for line, span in spans.items():
            self._rights[span] = max(self._rights.get(span, line.right), line.right)
        self._ruled: set[int] = set()
        for at in range(1, len(rows)):
            if self._is_ruled_off(at):
                self._ruled.add(at)
        self._is_ruled = self._rules_part_all_rows()
        self._runs = list(self._drawn_together())
        self._row_step = self._usual_row_step()
        self._is_top_aligned = any(
            len(rows[start]) > 1 and len(rows[end - 1]) == 1 and not spans[rows[end - 1][0]][0]
            for start, end in self._runs
        )

    def gathered(self) -> list[list[Line]]:
        found: list[list[Line]] = []
        for start, end in self._runs:
            lines = [line for row in self._rows[start:end] for line in row]
            if start and self._goes_on(found[-1], start, end):
                found[-1] += lines
            else:
                found.append(lines)
        return found

    def _drawn_together(self) -> Iterator[tuple[int, int]]:
        """Most programs finish each cell before the next, so a row's lines are drawn in a run."""
        orders = [[line.order for line in row] for row in self._rows]
        firsts = [
            min(row) for row in orders
        ]  # Then the least from each row down to its page's end.
        for at in range(len(orders) - 1, 0, -1):
            if not self._is_new_page(at):
                firsts[at - 1] = min(firsts[at - 1], firsts[at])
        start, last = 0, -1
        for at, row in enumerate(orders):
            last = max(last, *row)
            end = at + 1
            if end == len(orders) or self._is_new_page(end) or last <= firsts[end]:
                if self._may_be_one_row(start, end):
                    yield start, end
                else:
                    yield from itertools.pairwise(range(start, end + 1))
                start, last = end, -1

    def _may_be_one_row(self, start: int, end: int) -> bool:
        """It isn't if the table was drawn column by column, or its values after its labels."""
        lines = list(self._rows[start])
        for at in range(start + 1, end):
            if at in self._ruled or self._clashes(lines, self._rows[at]):
                return False
            lines += self._rows[at]
        labels = [[line] for line in lines if not self._spans[line][0]]
        for above, below in itertools.pairwise(() if self._is_ruled else labels):
            if step(above, below) > _NEXT_LINE or above[0].text[-1] == below[0].text[-1] == ":":
                return False
        rest = self._rows[start + 1 : end]
        whole = sum(
            len(row) >= len(self._rows[start]) > 1 and not any(map(reads_on, row)) for row in rest
        )
        return self._is_ruled or whole < 2 or whole < 0.5 * len(self._rows)

    def _goes_on(self, lines: list[Line], start: int, end: int) -> bool:
        above, row = self._rows[start - 1], self._rows[start]
        below = [line for each in self._rows[start:end] for line in each]
        if start in self._ruled or any(self._clashes(lines, r) for r in self._rows[start:end]):
            return False
        if self._is_new_page(start):
            return all(map(reads_on, row)) and self._is_partial(below, lines)
        distance = step(above, row)
        if distance < _LEVEL or self._is_ruled:
            return True
        if distance > _NEXT_LINE:
            return False
        if distance < _NEARER * self._row_step:
            return True
        if self._row_step > _PADDED and not reads_on(row[0]):
            return False
        is_label = len({self._spans[line] for line in lines}) == 1
        return (end - start == 1 or is_label) and self._reads_on(lines, row)

    def _reads_on(self, lines: list[Line], row: Row) -> bool:
        """Where rows are as close as wrapped lines, only the words and empty cells tell."""
        over = {self._spans[line][0]: line for line in lines}
        first = row[0]
        above = over.get(self._spans[first][0])
        if above is None:  # It fills an empty cell, as figures do under the end of a long label.
            return len(over) == 1 < len(lines) and self._spans[first][0] > max(over)
        if (
            above.text.endswith(":")
            or above.is_bold != first.is_bold
            or ITEM.match(f"{first.text} ")
        ):
            return False
        is_unfinished = reads_on(first) or bool(UNFINISHED.search(above.text))
        if len(over) == 1:
            may_wrap = len(above.words) > 3 and not (self._is_top_aligned and len(row) > 1)
            return is_unfinished or (may_wrap and self._is_full(above, first))
        if self._spans[first][0] > min(over):
            return self._figures.isdisjoint(row) or above not in self._figures and len(row) == 1
        is_lower_case_table = first.text[0].islower() and lines[0].text[0].islower()
        if is_lower_case_table:
            return False
        return is_unfinished if self._is_partial(row, lines) else all(map(reads_on, row))

    def _is_partial(self, row: Row, lines: list[Line]) -> bool:
        return len({self._spans[line] for line in row}) < len({self._spans[n] for n in lines})

    def _is_full(self, above: Line, below: Line) -> bool:
        """Whether the first word of a line would not have fitted on the line above."""
        word = below.words[0]
        return above.right + word.right - word.left > self._rights[self._spans[above]]

    def _clashes(self, lines: Sequence[Line], row: Row) -> bool:
        """Whether a row would put a second figure or label in a cell, or two cells under one."""
        for line in lines[-4 * len(row) - 20 :]:
            first, last = self._spans[line]
            under = [n for n in row if self._spans[n][0] <= last and first <= self._spans[n][1]]
            if len({self._spans[other] for other in under}) > 1:
                return True
            if under and line in self._figures and under[0] in self._figures:
                return True
            if under and len(row) > 1 and line.text[-1] == under[0].text[-1] == ":":
                return True
            if (
                under
                and first
                and (first < last) != (self._spans[under[0]][0] < self._spans[under[0]][1])
            ):
                return True
        return False

    def _is_ruled_off(self, at: int) -> bool:
        """Whether a rule runs between a row and the one above, other than under its words."""
        above, row = self._rows[at - 1], self._rows[at]
        if above[0].sheet is not row[0].sheet:
            return False
        is_beside = at > 1 and step(above, row) < _LEVEL and at - 1 not in self._ruled
        before = self._rows[at - 2] if is_beside else []
        floors = row[0].sheet.floors
        top = max([above[0].baseline, *(n.baseline for n in before if n.sheet is row[0].sheet)])
        start = bisect.bisect(floors, (row[0].baseline + 0.5 * row[0].size,))
        for rule in floors[start : bisect.bisect(floors, (top,))]:
            is_over = any(rule.start < line.middle < rule.end for line in row)
            is_underline = any(
                line.left - 2 < rule.start and rule.end < line.right + 2
                for line in above
                if line.baseline - rule.at < 0.25 * line.size
            )
            if is_over and not is_underline and (rule.at < above[0].baseline or len(above) == 1):
                return True
        return False

    def _rules_part_all_rows(self) -> bool:
        """Whether all between two rules is one row, which it isn't if only totals are ruled off."""
        first = self._rows[0][0]
        has_walls = bool(first.sheet.walls_at(first.baseline, first.size))
        if len(self._ruled) < (2 if has_walls else 3):
            return False
        turns = (at for at in range(1, len(self._rows)) if self._is_new_page(at))
        starts = sorted({0, *self._ruled, *turns, len(self._rows)})
        crowded = 0
        for start, end in itertools.pairwise(starts):
            figures = [
                self._spans[n] for row in self._rows[start:end] for n in row if n in self._figures
            ]
            crowded += len(set(figures)) < len(figures)
        return crowded < 0.15 * len(starts)

    def _is_new_page(self, at: int) -> bool:
        return self._rows[at - 1][0].sheet is not self._rows[at][0].sheet

    def _usual_row_step(self) -> float:
        """From one row's last line to the next row. With padding, a wrapped line is nearer."""
        steps = []
        for (top, start), (_, end) in itertools.pairwise(self._runs):
            above = [line for row in self._rows[top:start] for line in row]
            are_two = any(self._clashes(above, row) for row in self._rows[start:end])
            if are_two and not self._is_new_page(start):
                steps.append(step(self._rows[start - 1], self._rows[start]))
        return statistics.median_low(steps) if steps else self._step_over_blank_lines()

    def _step_over_blank_lines(self) -> float:
        """A typist parts rows that have wrapped cells by an empty line. Returns 0 if none did."""
        steps = [(step(above, row), row) for above, row in itertools.pairwise(self._rows)]
        wide = [distance for distance, _ in steps if distance > _NEXT_LINE]
        close = [row for distance, row in steps if 0 < distance <= _NEXT_LINE]
        are_wrapped = 2 * sum(any(map(reads_on, row)) for row in close) > len(close)
        return min(wide) if len(wide) > 1 and are_wrapped else 0
