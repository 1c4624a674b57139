"""Cuts a page's words into lines, and a line at the gaps between a table's cells."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_MARK = re.compile(r"[^\w\s]|o|\(?\w{1,4}[.)]|[A-Z\d]{1,2}(?:\.\d+)+\.?|\[\d+\]")
_COLUMN_GAP = 1.1
"""In font sizes. A wider gap, among narrow ones, may part two cells of a row."""
_TABLE_ROWS = 12
"""Columns are looked for so many lines up and down."""


class Word(NamedTuple):
    """A word and its place. Lengths are in points.

    Attributes:
        start: The number of its first letter on the page.
    """

    text: str
    start: int
    left: float
    right: float
    baseline: float
    size: float


class _Row(NamedTuple):
    """Words at one height, and the numbers of those that come after a wide gap."""

    words: list[Word]
    cuts: list[int]


def of_words(words: Iterable[Word]) -> Iterator[list[Word]]:
    """Yields each line of prose, and each line of a cell."""
    rows = [_Row(row, list(_wide_gaps(row))) for row in _rows(words)]
    for number, row in enumerate(rows):
        near = [*rows[max(number - 1, 0) : number], *rows[number + 1 : number + 2]]
        cuts = [at for at in row.cuts if not _is_stretched_space(row.words, at, near)]
        table = rows[max(number - _TABLE_ROWS, 0) : number + _TABLE_ROWS]
        cuts = sorted({*cuts, *_column_starts(row.words, table)})
        for start, end in itertools.pairwise([0, *cuts, len(row.words)]):
            yield row.words[start:end]


def _rows(words: Iterable[Word]) -> Iterator[list[Word]]:
    row: list[Word] = []
    for word in words:
        if row:
            last = row[-1]
            size = max(word.size, last.size)
            if abs(word.baseline - last.baseline) > 0.6 * size or word.left < last.left - size:
                yield row
                row = []
        row.append(word)
    if row:
        yield row


def _wide_gaps(row: list[Word]) -> Iterator[int]:
    """Justified text has only wide gaps, all alike. The gap after a bullet doesn't count."""
    gaps = [after.left - before.right for before, after in itertools.pairwise(row)]
    usual = sorted(gaps)[len(gaps) // 2] if len(gaps) > 2 else 0
    for at, gap in enumerate(gaps, 1):
        size = row[at].size
        is_wide = gap > 2.5 * size or gap > max(_COLUMN_GAP * size, 2.2 * usual)
        if is_wide and not (at == 1 and _MARK.fullmatch(row[0].text) and gap < 4 * size):
            yield at


def _column_starts(words: list[Word], rows: list[_Row]) -> Iterator[int]:
    """The words after a narrow gap that start just where a cell of another row does."""
    lefts = [other[at].left for other, cuts in rows if other is not words for at in (0, *cuts)]
    gaps = [after.left - before.right for before, after in itertools.pairwise(words)]
    for at, gap in enumerate(gaps, 1) if lefts else ():
        word = words[at]
        is_wider = gap > 0.7 * word.size and (len(gaps) == 1 or gap > 2 * min(gaps))
        is_aligned = is_wider and any(abs(word.left - left) < 0.03 * word.size for left in lefts)
        if is_aligned and not (at == 1 and _MARK.fullmatch(words[0].text)):
            yield at


def _is_stretched_space(words: list[Word], at: int, rows: list[_Row]) -> bool:
    """Whether prose runs across a gap just above or below it, and no column starts there."""
    before, after = words[at - 1], words[at]
    size = after.size
    is_crossed = False
    for other, cuts in rows:
        if abs(other[0].baseline - after.baseline) > 1.7 * size:
            continue
        is_justified = abs(other[-1].right - words[-1].right) < 0.3 * size
        starts = [other[start] for start in (0, *cuts)] if is_justified else other
        if any(abs(word.left - after.left) < 0.03 * size for word in starts):
            return False
        if is_justified or after.left - before.right < 3 * size:
            is_crossed |= any(
                other[start].left < before.right and after.left < other[end - 1].right
                for start, end in itertools.pairwise([0, *cuts, len(other)])
            )
    return is_crossed
