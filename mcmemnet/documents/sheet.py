"""A spreadsheet's rows as titles, notes and tables, since people put several on one sheet."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence

from mcmemnet.documents.grid import RawRow, wording
from mcmemnet.documents.outline import Outline
from mcmemnet.documents.sheet_columns import side_by_side

_TITLE_LEVEL = 2
"""Under the sheet's name."""
_LONGEST_TITLE = 100
_SHORTEST_NOTE = 30
_NOTE = re.compile(r"(?i)[*†‡]|(?:notes?|sources?|n\.?b\.?)(?: \d+)?:")


def add(rows: Sequence[RawRow], outline: Outline, edges: Collection[int] = ()) -> None:
    """Adds a sheet's titles, notes and tables.

    Args:
        rows: With the empty ones, as they may part two tables.
        outline: What they are added to.
        edges: The columns in which the file says that a table starts.
    """
    for part in _under_their_titles(list(_one_below_another(rows)), edges):
        start = _add_titles(part, outline, _TITLE_LEVEL)
        tables = side_by_side(part[start:], edges)
        if len(tables) == 1:
            _add_table(tables[0], outline)
            continue
        for table in tables:
            for own in _one_below_another(table):
                _add_table(own[_add_titles(own, outline, _TITLE_LEVEL + 1) :], outline)


def _under_their_titles(parts: list[list[RawRow]], edges: Collection[int]) -> list[list[RawRow]]:
    """Keeps a row of titles with the tables side by side that start after an empty row."""
    found: list[list[RawRow]] = []
    for part in filter(None, parts):
        above = found[-1] if found else []
        may_be_titles = above and not any(len(_filled(row)) > 1 for row in above[:-1])
        tables = side_by_side([above[-1], *part], edges) if may_be_titles else []
        if len(tables) > 1 and all(len(_filled(table[0])) == 1 for table in tables):
            above += part
        else:
            found.append(part)
    return found


def _add_titles(part: Sequence[RawRow], outline: Outline, level: int) -> int:
    """Adds the rows above a table. Returns how many they are."""
    start = next((at for at, row in enumerate(part) if _is_in_table(row, part)), len(part))
    for row in part[:start]:
        text = " ".join(_filled(row).values())
        if row.is_bold and start < len(part) and len(text) <= _LONGEST_TITLE:
            outline.heading(text, level)
        else:
            outline.lines(text)
    return start


def _add_table(rows: Sequence[RawRow], outline: Outline) -> None:
    """Lone cells right below a table are notes if they say so, or are far longer than a label."""
    end = len(rows)
    while end and _filled(rows[end - 1]).keys() == {min(_filled(rows[0]))}:
        end -= 1
    last = [text for row in rows[end:] for text in _filled(row).values()]
    labels = (next(iter(_filled(row).values())) for row in rows[:end]) if last else ()
    longest = max(2 * max(map(len, labels), default=0), _SHORTEST_NOTE)
    notes = list(itertools.dropwhile(lambda n: len(n) < longest and not _NOTE.match(n), last))
    if rows:
        outline.table(rows[: len(rows) - len(notes)], expects_header=True)
    for text in notes:
        outline.lines(text)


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
        if part and wide and (_starts_anew(run, wide, columns) or _has_only_words(wide, part)):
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


def _has_only_words(wide: list[dict[int, str]], above: list[RawRow]) -> bool:
    """Whether several rows have words in all the columns that had figures in the rows above."""
    ends = [_filled(row) for row in above[-2:]]
    figures = {at for at in ends[0] if all(wording.is_figure(row.get(at, "")) for row in ends)}
    texts = [row.get(at, "") for row in wide for at in figures]
    are_words = (text[:1].isalpha() and not wording.is_verdict(text) for text in texts)
    return len(wide) > 2 and bool(texts) and all(are_words) and len(set(texts)) == len(texts)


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
