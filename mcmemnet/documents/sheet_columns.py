"""Finds the tables that stand side by side on a spreadsheet."""

import itertools
from collections.abc import Collection, Sequence

from mcmemnet.documents.grid import RawCell, RawRow, fields, wording

_OVERFLOWS = 20
"""In characters. Longer words may run on through the empty column after theirs."""
_Column = dict[int, str]
"""The words of its cells, by the index of their row."""


def side_by_side(rows: Sequence[RawRow], edges: Collection[int] = ()) -> list[list[RawRow]]:
    """Returns each table's rows, with the empty ones. `edges` are where the file starts tables."""
    placed = _placed(rows)
    columns: dict[int, _Column] = {}
    crossed: set[int] = set()
    for number, cells in enumerate(placed):
        for at, cell in cells.items():
            if not isinstance(cell, str):
                crossed.update(range(at + 1, at + cell.columns))
            if text := (cell if isinstance(cell, str) else cell.text).strip():
                columns.setdefault(at, {})[number] = text
    used, cuts = sorted(columns), [0]
    for before, at in itertools.pairwise(used):
        is_declared = at in edges and any(rows[number].is_header for number in columns[at])
        if at in crossed or not (is_declared or (at > before + 1 and at - 1 not in crossed)):
            continue
        left = [columns[each] for each in used if cuts[-1] <= each < at]
        right = [columns[each] for each in itertools.takewhile(columns.get, itertools.count(at))]
        if is_declared or _are_two(left, right):
            cuts.append(at)
    if len(cuts) == 1:
        return [list(rows)]
    return [_cut(rows, placed, *ends) for ends in itertools.pairwise([*cuts, used[-1] + 1])]


def _placed(rows: Sequence[RawRow]) -> list[dict[int, RawCell | str]]:
    """Each row's cells by their column, since a row lacks those that another cell spans."""
    placed: list[dict[int, RawCell | str]] = []
    spanned: dict[int, set[int]] = {}
    for number, row in enumerate(rows):
        if number not in spanned and all(isinstance(cell, str) for cell in row.cells):
            placed.append(dict(enumerate(row.cells)))
            continue
        taken = spanned.setdefault(number, set())
        free = itertools.filterfalse(taken.__contains__, itertools.count())
        placed.append({})
        for cell, at in zip(row.cells, free, strict=False):
            placed[-1][at] = cell
            if not isinstance(cell, str):
                for below in range(number, number + cell.rows):
                    spanned.setdefault(below, set()).update(range(at, at + cell.columns))
    return placed


def _are_two(left: list[_Column], right: list[_Column]) -> bool:
    """Whether an empty column parts two tables, and isn't just room in one."""
    if len(right) == 2 and len(left) == 1:
        return _are_fields_beside(right, left[0])
    if len(right) == 1 and len(left) == 2:
        return _are_fields_beside(left, right[0])
    if len(left) < 2 or len(right) < 2 or len(right[0]) < 2:
        return False
    has_figures = any(map(wording.is_figure, left[-1].values()))
    if not has_figures and any(len(text) > _OVERFLOWS for text in list(left[-1].values())[1:]):
        return False
    ours, theirs = (set[int]().union(*side) for side in (left, right))
    own = sorted(theirs - ours)
    is_longer = any(at > min(ours) and not wording.is_total(right[0].get(at, "")) for at in own)
    header, *keys = right[0].values()
    if any(wording.is_figure(text) or wording.is_nothing(text) for text in (header, *keys)):
        is_headed = not wording.is_figure(header) and not wording.has_year(header)
        return is_headed and (is_longer or (ours != theirs and _are_steps(keys)))
    if len(keys) < 2:
        return is_longer or (len(ours - theirs) > 1 and theirs <= right[1].keys())
    return is_longer or len(set(keys)) == len(keys) or len(ours - theirs) > len(keys) / 2


def _are_steps(texts: list[str]) -> bool:
    """Whether figures are the steps of a scale, by which a table's rows are looked up."""
    steps = [int(text) for each in texts if (text := each.replace(",", "")).isdecimal()]
    return len(steps) == len(texts) > 1 and steps == sorted(set(steps)) and steps[0] <= 1


def _are_fields_beside(columns: list[_Column], lines: _Column) -> bool:
    labels, values = columns
    own = [(label, values[at]) for at, label in labels.items() if at in values]
    return bool(own) and fields.stand_alone(own, list(lines.values()))


def _cut(
    rows: Sequence[RawRow], placed: list[dict[int, RawCell | str]], start: int, end: int
) -> list[RawRow]:
    """A cell's span counts only the rows that have text, so it may get shorter."""
    own = [[cell for at, cell in cells.items() if start <= at < end] for cells in placed]
    has_text = [any(not isinstance(cell, str) or cell.strip() for cell in row) for row in own]
    return [
        row._replace(
            cells=[
                cell
                if isinstance(cell, str)
                else cell._replace(rows=sum(has_text[number : number + cell.rows]))
                for cell in cells
            ]
        )
        for number, (row, cells) in enumerate(zip(rows, own, strict=True))
    ]
