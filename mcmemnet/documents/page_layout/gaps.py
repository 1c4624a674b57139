"""Tells the gaps between columns from the spaces between words, which justified text stretches.

A gap between columns is part of a channel of white that runs on through the rows above and below.
Widths are in font sizes.
"""

import bisect
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from mcmemnet.documents.grid import wording
from mcmemnet.documents.line_breaks import BULLET
from mcmemnet.documents.page_layout.sheet import Sheet, Word

LEADER = "..."
"""The word that stands for a row of dots."""
TICK_BOXES = frozenset("☐☑☒")

_LOOSE, _CLEAR, _WIDE, _VERY_WIDE = 0.42, 0.7, 1.1, 2.5
"""A usual space is 0.25 to 0.33. The wider a gap, the fewer other rows need to share it."""
_NARROWEST_CHANNEL = 0.1
"""Where no space was typed, as between cells that have no padding."""
_TYPED_SPACE = 0.33
"""How much wider a typewriter's space is."""
_ROWS_FOLLOWED = 5
_FLUSH_ROWS = 4
_FEWEST_BOXED = 3
_ALIKE_GAPS = 8
"""A gap that is so many times as wide as another is rather the end of a paragraph."""
_NEXT_LINE, _NEXT_ROW = 1.6, 4.5
"""The furthest down that the next line of a paragraph is, and the next row of a table."""
_PROSE_WORDS = 5
_CURRENCY = re.compile(rf"\(?{wording.CURRENCY}\(?")
_AMOUNT = re.compile(r"[-−–(]?[\d.][\d.,]*\)?|[-–—]+")
_CLOSES = frozenset((")", "%", "%)", ")%", ":"))


class _Channel(NamedTuple):
    """What the rows above and below a gap say of it.

    Attributes:
        rows: How many it runs through between words, or along the edge of a word.
        aligned: In how many of those a word starts or ends just where one beside the gap does.
        is_crossed: Whether it ends at words that are as close above or below as a next line is.
        is_blocked: Whether those are prose.
    """

    rows: int
    aligned: int
    is_crossed: bool
    is_blocked: bool


def cut(rows: list[list[Word]], sheet: Sheet) -> Iterator[list[list[Word]]]:
    """Yields each row of words, cut into lines of prose and lines of cells."""
    for number, row in enumerate(rows):
        uneven = [
            at
            for at, (before, word) in enumerate(itertools.pairwise(row), 1)
            if word.is_set_apart or not -word.size < word.left - before.right < _LOOSE * word.size
        ]
        cuts = {at for at in uneven if _parts_columns(rows, number, at)}
        cuts.update(_at_walls(row, sheet))
        if cuts:
            row, cuts = _with_boxed_letters(row, cuts, sheet)
            row, cuts = _with_signs(row, cuts)
        yield [row[start:end] for start, end in itertools.pairwise([0, *sorted(cuts), len(row)])]


def _width(row: list[Word], at: int) -> float:
    """That of the gap before a word."""
    before, word = row[at - 1], row[at]
    width = (word.left - before.right) / max(word.size, before.size)
    return width - _TYPED_SPACE * (word.is_typed or before.is_typed)


def _at_walls(row: list[Word], sheet: Sheet) -> Iterator[int]:
    for wall in sheet.walls_at(row[0].baseline, row[0].size):
        at = bisect.bisect(row, wall, key=lambda word: (word.left + word.right) / 2)
        if 0 < at < len(row) and row[at - 1].right - 1 < wall < row[at].left + 1:
            yield at


def _with_boxed_letters(
    row: list[Word], cuts: set[int], sheet: Sheet
) -> tuple[list[Word], set[int]]:
    """Makes one word of the letters that a form has in a row of boxes, one in each."""
    size, height = row[0].size, row[0].baseline + 0.3 * row[0].size
    pairs = [
        at for at in cuts if len(row[at - 1].text + row[at].text) == 2 and _width(row, at) < _WIDE
    ]
    if len(pairs) < _FEWEST_BOXED:
        return row, cuts
    walls = [w.at for w in sheet.walls if w.start < height < w.end < w.start + _VERY_WIDE * size]
    boxed = {at for at in pairs if any(row[at - 1].left < x < row[at].right for x in walls)}
    glued = [word._replace(is_glued=True) if at in boxed else word for at, word in enumerate(row)]
    return glued, cuts - boxed


def _parts_columns(rows: list[list[Word]], number: int, at: int) -> bool:
    row = rows[number]
    before, word, width = row[at - 1], row[at], _width(row, at)
    if width < 0:  # A line that runs into the next column was drawn apart from that.
        is_next = abs(word.order - before.order) <= 2 * len(before.text) + 2
        return word.left < before.right - word.size and not is_next
    if width < _LOOSE and not word.is_set_apart:
        return False
    channel = _channel(rows, number, at)
    if word.is_set_apart and _is_shared(channel, _has_digit(before) and _has_digit(word)):
        return True
    if width < _LOOSE:
        return False
    if width > _CLEAR and channel.aligned >= _ROWS_FOLLOWED:
        return True
    if width < _CLEAR and channel.is_blocked and word.text[0].islower():
        return False
    if _is_justified(rows, number, at, channel):
        return False
    is_stretched = _is_stretched(row, at)
    if channel.is_blocked and channel.rows < _rows_needed_in_prose(width, is_stretched):
        return False
    if is_stretched:
        return _parts_even_cells(width, channel, _has_lower_case(row, at))
    return _parts_uneven_cells(before, word, width, channel)


def _rows_needed_in_prose(width: float, is_stretched: bool) -> int:
    """How many rows must share a gap, if prose runs across it just above or below them."""
    if is_stretched or width < _WIDE:
        return 4
    return 1 if width > _VERY_WIDE else 2


def _parts_even_cells(width: float, channel: _Channel, has_lower_case: bool) -> bool:
    """Gaps that are all alike are mostly stretched spaces, but may be the padding of a header."""
    if width < _CLEAR or (has_lower_case and channel.is_crossed):
        return channel.aligned >= 3
    if has_lower_case:
        return channel.aligned > 0 or (width > _VERY_WIDE and channel.rows > 1)
    if channel.is_crossed:
        return channel.aligned >= 2 or channel.rows >= _ROWS_FOLLOWED
    return channel.aligned > 0 or channel.rows >= 2 or width > 2 * _VERY_WIDE


def _parts_uneven_cells(before: Word, word: Word, width: float, channel: _Channel) -> bool:
    if channel.is_crossed and not channel.rows and width < 2 * _VERY_WIDE:
        return False  # It is a blank in a sentence.
    if width > _WIDE:
        return True
    if before.text[-1] in ".,;:?!":  # Typists put two spaces here.
        return channel.aligned >= 4
    if width > _CLEAR and (channel.aligned or word.order < before.order):
        return True
    return channel.rows >= 2 and (channel.aligned >= 2 or _has_digit(word) or width > _CLEAR)


def _is_shared(channel: _Channel, is_between_figures: bool) -> bool:
    """Whether more rows have a gap than would by chance, where words may be a space apart."""
    chance = channel.is_blocked + (channel.is_crossed and not is_between_figures)
    is_clear = channel.rows >= 2 and not channel.is_crossed
    return is_clear or channel.aligned > max(chance, channel.rows / 2)


def _has_digit(word: Word) -> bool:
    return any(map(str.isdigit, word.text))


def _is_justified(rows: list[list[Word]], number: int, at: int, channel: _Channel) -> bool:
    """Whether a gap is in a line whose spaces are all alike, and that is flush with another."""
    row, width = rows[number], _width(rows[number], at)
    start, end = at - 1, at + 1
    while start > 0 and _are_alike(_width(row, start), width):
        start -= 1
    while end < len(row) and _are_alike(_width(row, end), width):
        end += 1
    if any(0 < edge < len(row) and _width(row, edge) < _LOOSE for edge in (start, end)):
        return False
    words = row[start:end]
    is_prose = len(words) > 2 and 2 * sum(word.text[0].islower() for word in words) > len(words)
    if not is_prose and not (channel.is_crossed and channel.aligned < 2 and channel.rows < 4):
        return False
    left, right, near = words[0].left, words[-1].right, 0.1 * words[0].size
    return any(
        any(abs(word.left - left) < near for word in other)
        and any(abs(word.right - right) < near for word in other)
        for other in rows[max(number - _FLUSH_ROWS, 0) : number + _FLUSH_ROWS + 1]
        if other is not row and not _is_white(other, words[1].left)
    )


def _is_white(row: list[Word], x: float) -> bool:
    """Whether a row has a wide gap at a place."""
    at = bisect.bisect(row, x - 0.1, key=lambda word: word.left)
    return 0 < at < len(row) and row[at - 1].right < x and _width(row, at) > _VERY_WIDE


def _are_alike(one: float, other: float) -> bool:
    """A letter such as "f" reaches a little into the space after it."""
    return abs(one - other) < 0.1 + 0.01 * other


def _is_stretched(row: list[Word], at: int) -> bool:
    """Whether a gap is one of several alike among words of prose, as in a justified line."""
    width = _width(row, at)
    near = [other for other in (at - 1, at + 1) if 0 < other < len(row)]
    is_alike = any(_are_alike(_width(row, other), width) for other in near)
    are_figures = all(map(_has_digit, row[at - 1 : at + 1])) and not _has_lower_case(row, at)
    is_beside_space = width > _VERY_WIDE and any(_width(row, other) < _LOOSE for other in near)
    return is_alike and not are_figures and not is_beside_space


def _has_lower_case(row: list[Word], at: int) -> bool:
    return any(word.text[0].islower() for word in row[max(at - 2, 0) : at + 2])


def _channel(rows: list[list[Word]], number: int, at: int) -> _Channel:
    before, word = rows[number][at - 1], rows[number][at]
    size, width = word.size, _width(rows[number], at)
    least = size * (0.9 * _LOOSE + _TYPED_SPACE * word.is_typed)
    if word.is_set_apart:
        least = size * _NARROWEST_CHANNEL
    count, aligned, is_crossed, is_blocked = 0, 0, False, False
    for direction in (-1, 1):
        left, right, height = before.right, word.left, word.baseline
        is_close = True
        for other in range(
            number + direction, number + direction * (_ROWS_FOLLOWED + 1), direction
        ):
            if not 0 <= other < len(rows):
                break
            row = rows[other]
            distance, height = abs(row[0].baseline - height) / size, row[0].baseline
            if distance > _NEXT_ROW:
                break
            is_close &= distance < _NEXT_LINE
            after, left, right = _widest_gap(row, left, right)
            if right - left < least:
                is_crossed |= is_close
                is_blocked |= is_close and _is_prose_around(row, word.left)
                break
            is_aligned = after < len(row) and abs(row[after].left - word.left) < 0.06 * size
            is_aligned |= after > 0 and abs(row[after - 1].right - before.right) < 0.06 * size
            aligned += is_aligned
            is_between = 0 < after < len(row) and _width(row, after) < _ALIKE_GAPS * width
            count += is_aligned or is_between
    return _Channel(count, aligned, is_crossed, is_blocked)


def _widest_gap(row: list[Word], left: float, right: float) -> tuple[int, float, float]:
    """Returns the index of the word after the widest white in a stretch, and the ends of that."""
    at = bisect.bisect(row, left, key=lambda word: word.right)
    widest = (at, left, left)
    while True:
        is_last = at == len(row) or row[at].left >= right
        end = right if is_last else row[at].left
        if end - left > widest[2] - widest[1]:
            widest = (at, left, end)
        if is_last:
            return widest
        left, at = max(left, row[at].right), at + 1


def _is_prose_around(row: list[Word], x: float) -> bool:
    """Whether a row has a long stretch of words at a place, where a table would have a header."""
    at = max(bisect.bisect(row, x, key=lambda word: word.left) - 1, 0)
    start, end = at, at + 1
    while start > 0 and _width(row, start) < _WIDE:
        start -= 1
    while end < len(row) and _width(row, end) < _WIDE:
        end += 1
    lower_case = sum(word.text[0].islower() for word in row[start:end])
    return end - start >= 2 * _PROSE_WORDS or lower_case >= _PROSE_WORDS - 2


def _with_signs(row: list[Word], cuts: set[int]) -> tuple[list[Word], set[int]]:
    """Keeps a sign, a bracket or a bullet with its words, and ends a cell after its dots."""
    row, cuts = list(row), set(cuts)
    signs = [at for at, word in enumerate(row) if _CURRENCY.fullmatch(word.text)]
    if signs and signs[-1] + 1 < len(row) and _AMOUNT.match(row[signs[-1] + 1].text):
        is_trailing = _follows_amount(row, signs[0], cuts) and "$" not in row[signs[0]].text
        for at in () if is_trailing else signs:
            is_symbol = not row[at].text[-1].isalpha()
            if is_symbol and _AMOUNT.match(row[at + 1].text):
                cuts.discard(at + 1)
                row[at + 1] = row[at + 1]._replace(is_glued=True)
                if _follows_amount(row, at, cuts):
                    cuts.add(at)
    for at, word in enumerate(row[1:], 1):
        if word.text in _CLOSES and (word.text == ":" or _width(row, at) < _WIDE):
            cuts.discard(at)
        elif row[at - 1].text == LEADER:
            cuts.add(at)
        elif word.text == LEADER or _follows_bullet(row, at):
            cuts.discard(at)
    cuts -= {_gap_to_label(row, at) for at, word in enumerate(row) if word.text in TICK_BOXES}
    return row, cuts


def _gap_to_label(row: list[Word], at: int) -> int | None:
    """Returns the gap between a tick box and its label, by the index of the word after it."""
    sides = [gap for gap in (at + 1, at) if 0 < gap < len(row)]
    sides = [gap for gap in sides if not {row[gap - 1].text, row[gap].text} <= TICK_BOXES]
    nearest = min(sides, key=lambda gap: _width(row, gap), default=None)
    return nearest if nearest and _width(row, nearest) < _VERY_WIDE else None


def _follows_bullet(row: list[Word], at: int) -> bool:
    return row[at - 1].text == BULLET and row[at].text[0].isalnum() and _width(row, at) < _VERY_WIDE


def _follows_amount(row: list[Word], at: int, cuts: set[int]) -> bool:
    is_cell = at - 1 in cuts or at == 1 or _CURRENCY.fullmatch(row[at - 2].text)
    return at > 0 and at not in cuts and bool(is_cell and _AMOUNT.match(row[at - 1].text))
