"""A spreadsheet's rows as titles, notes and tables, since people put several on one sheet."""

import itertools
from collections.abc import Iterator, Sequence

from mcmemnet.documents.grid import RawCell, RawRow, wording
from mcmemnet.documents.outline import Outline

_TITLE_LEVEL = 2
"""Under the sheet's name."""
_LONGEST_TITLE = 100


def add(rows: Sequence[RawRow], outline: Outline) -> None:
    """Adds rows, among which the empty ones are kept, as they may part two tables."""
    for part in _one_below_another(rows):
        start = next((at for at, row in enumerate(part) if _is_in_table(row, part)), len(part))
        for row in part[:start]:
            text = " ".join(_filled(row).values())
            if row.is_bold and start < len(part) and len(text) <= _LONGEST_TITLE:
                outline.heading(text, _TITLE_LEVEL)
            else:
                outline.lines(text)
        for table in _side_by_side(part[start:]):
            outline.table(table, expects_header=True)


def _filled(row: RawRow) -> dict[int, str]:
    """The words of a row's cells, by their place among its cells."""
    texts = (cell if isinstance(cell, str) else cell.text for cell in row.cells)
    return {at: text.strip() for at, text in enumerate(texts) if text.strip()}


def _is_in_table(row: RawRow, part: Sequence[RawRow]) -> bool:
    """A lone cell at the top is a title, unless it stands over the columns on the right."""
    filled = _filled(row)
    return len(filled) > 1 or (len(part) > 1 and min(filled) > min(_filled(part[-1])))


def _one_below_another(rows: Sequence[RawRow]) -> Iterator[list[RawRow]]:
    """After an empty row comes a new table if it has a header of its own, or other columns."""
    part: list[RawRow] = []
    columns: set[int] = set()
    notes_from: int | None = None  # Lone cells below an empty row are notes, unless rows follow.
    for has_text, group in itertools.groupby(rows, key=lambda row: bool(_filled(row))):
        if not has_text:
            continue
        run = list(group)
        wide = [filled for filled in map(_filled, run) if len(filled) > 1]
        if part and wide and _starts_anew(run, wide, columns):
            titles = []
            while part and len(_filled(part[-1])) == 1 and (part[-1].is_bold or not columns):
                titles.append(part.pop())
            yield from _with_notes(part, notes_from)
            part, columns = titles[::-1], set()
        is_note = bool(columns) and not wide
        notes_from = (len(part) if notes_from is None else notes_from) if is_note else None
        part += run
        columns = columns.union(*wide)
    yield from _with_notes(part, notes_from)


def _with_notes(part: list[RawRow], notes_from: int | None) -> Iterator[list[RawRow]]:
    yield part[:notes_from]
    if notes_from is not None:
        yield from ([row] for row in part[notes_from:])


def _starts_anew(run: list[RawRow], wide: list[dict[int, str]], columns: set[int]) -> bool:
    first = wide[0]
    if len(wide) < 2 or not columns:
        return False
    if any(map(wording.is_figure, first.values())):
        return False
    is_bold = next(row.is_bold for row in run if len(_filled(row)) > 1)
    heads = any(
        wording.is_figure(text) and at in first and not wording.is_nothing(first[at])
        for at, text in wide[1].items()
    )
    return is_bold or heads or not first.keys() <= columns


def _side_by_side(rows: Sequence[RawRow]) -> Iterator[Sequence[RawRow]]:
    """An empty column parts two tables if words, and not more figures, follow it."""
    if not rows:
        return
    cuts = [0]
    if not any(_spans(cell) for row in rows for cell in row.cells):
        filled = [_filled(row) for row in rows]
        used = sorted({at for row in filled for at in row})
        for place in range(2, len(used) - 1):
            column = used[place]
            if column > used[place - 1] + 1 and used[place + 1] == column + 1:
                texts = [row[column] for row in filled if column in row]
                before = [row[used[place - 1]] for row in filled if used[place - 1] in row]
                is_worded = not any(map(wording.is_figure, texts)) and len(texts) > 2
                if (
                    is_worded
                    and any(map(wording.is_figure, before))
                    and used[place - 2] >= cuts[-1]
                ):
                    cuts.append(column)
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        yield [row._replace(cells=row.cells[start:end]) for row in rows] if cuts[1:] else rows


def _spans(cell: RawCell | str) -> bool:
    return isinstance(cell, RawCell) and cell.columns * cell.rows > 1
