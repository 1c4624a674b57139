"""Sees in a line's ink what the model passes over: spaces, strikes and raised digits."""

import itertools
import math
import re
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage

from mcmemnet.documents import symbols

Extent = tuple[float, float]
"""The x where something starts, and where it ends."""
Corners = Sequence[Sequence[float]]

_FAINTEST_INK = 40
"""Out of 255."""
_SMALLEST_CAPITAL = 12
"""In pixels."""
_LIKE_A_SPACE = 0.8
"""A missed space is at least this share of the line's others."""
_NARROWEST_SPACE, _USUAL_SPACE = 0.16, 0.4
"""In heights of the line's box."""
_OVER_LETTER_GAPS = 2.2
_LETTER_SHADE, _HAIRLINE_SHADE = 0.45, 0.25
"""The shares of the line's strongest ink from which a pixel is a letter's, and a thin line's."""
_BREAKS_A_LINE = 10
"""A letter's thin strokes may be broken, by white that fits so many times in the line's height."""
_STRIKE_HEIGHTS = (0.3, 0.75)
_SHORTEST_STRIKE, _THICKEST_STRIKE = 1.25, 0.3
_RISES, _RAISED_SIZES = (0.25, 0.85), (0.45, 0.9)
"""All in heights of a capital letter, and heights count from the baseline."""
_BARE_SHARE = 0.1
"""At least so much of a strike lies between letters. Blurred letters that touch show less."""
_EVENNESS = 0.6
"""A strike's faintest part is at least this share of its usual shade between letters."""
_FEWEST_IN_PART = 3
_INSIDE_FIGURE = re.compile(r"(?<=\d)[.,]\d|(?<=\d[.,])\d")
_WORD_MEETS_FIGURE = re.compile(r"(?<=[A-Za-z][a-z]{2})\d|(?<=\d)[A-Z][a-z]{2}")
_DASHES, _CROSSBARS = frozenset("-–—=_*~一+"), frozenset("4AEFHeft")


def words_of(
    picture: Image.Image, corners: Corners, text: str, letters: list[Extent]
) -> tuple[list[tuple[str, float, float]], list[int]]:
    """Returns each word with its extent, and the indices of those that are struck out.

    Args:
        picture: The whole page.
        corners: Those of the line, clockwise from the top left.
        text: What the model read there.
        letters: The extent of each of its letters.
    """
    joined = "".join(text.split())
    letters = (letters + letters[-1:] * len(joined))[: len(joined)]
    cuts = set(itertools.accumulate(map(len, text.split()), initial=0))
    struck: set[int] = set()
    raised: set[int] = set()
    if strip := _Strip.of(picture, corners, joined, letters):
        cuts |= _missed_spaces(joined, cuts, strip.gaps())
    if strip and strip.is_clear:
        struck, raised = strip.struck(cuts), strip.raised(cuts)
        cuts |= {at for at in range(1, len(joined)) if (at in struck) != (at - 1 in struck)}
    marked = [
        f"{symbols.RAISED}{letter}{symbols.LEVEL}" if at in raised else letter
        for at, letter in enumerate(joined)
    ]
    spans = list(itertools.pairwise(sorted(cuts)))
    words = [
        (symbols.level("".join(marked[start:end])), letters[start][0], letters[end - 1][1])
        for start, end in spans
    ]
    return words, [number for number, (start, _) in enumerate(spans) if start in struck]


def _missed_spaces(text: str, cuts: set[int], gaps: dict[int, float]) -> set[int]:
    inside = [gap for at, gap in gaps.items() if at not in cuts]
    if not inside:
        return set()
    seen = [gap for at, gap in gaps.items() if at in cuts and gap]
    usual = statistics.median(seen) if len(seen) > 1 else max([*seen, _USUAL_SPACE])
    least = max(
        _LIKE_A_SPACE * usual, _OVER_LETTER_GAPS * statistics.median(inside), _NARROWEST_SPACE
    )
    return {at for at, gap in gaps.items() if gap > least and _may_part(text, at)}


def _may_part(text: str, at: int) -> bool:
    """A narrow sign, such as 1 or a point, leaves white around it, so no figure is ever cut."""
    before, after = text[at - 1], text[at]
    if before in ",;:":
        return after.isalpha()
    if _WORD_MEETS_FIGURE.match(text, at):
        return True
    is_narrow = before in "1iIl" or after in "1Il"
    is_in_code = before.isdigit() and any(map(str.isdigit, text[at : at + 2]))
    return (before + after).isalnum() and not is_in_code and not is_narrow


def _is_edge(text: str, at: int, cuts: set[int]) -> bool:
    """Whether a word starts or ends before a letter. A sign or a stop is no part of it."""
    if at in cuts:
        return True
    return not text[at - 1 : at + 1].isalnum() and not _INSIDE_FIGURE.match(text, at)


def _may_be_struck(text: str, start: int, end: int, cuts: set[int]) -> bool:
    """People strike whole words. The correction may follow without a space."""
    letters = text[start:end]
    if len(letters) == 1:
        return letters.isdecimal() and {start, end} <= cuts
    if sum(map(str.isalnum, letters)) < 2 + 2 * sum(letter in _DASHES for letter in letters):
        return False
    edges = _is_edge(text, start, cuts) + _is_edge(text, end, cuts)
    is_whole = edges == 2 or (edges == 1 and len(letters) >= _FEWEST_IN_PART)
    return is_whole and not _CROSSBARS.issuperset(letters)


class _Strip:
    """A line, cut out of its page and set straight. Lengths are in pixels, and rows count down.

    Args:
        shades: By row and column, how far each pixel is from the paper's shade.
        text: Its letters.
        middles: The column of each of them, roughly.
    """

    def __init__(self, shades: Any, text: str, middles: Any) -> None:
        self._shades, self._text, self._middles = shades, text, middles
        self._inner = shades[len(shades) // 6 : len(shades) - len(shades) // 6]  # No other line's.
        self._strongest = np.percentile(self._inner.max(axis=0), 90)
        self._is_inked = shades > _LETTER_SHADE * self._strongest
        middle = len(shades) / 2
        bridged = ndimage.maximum_filter1d(self._is_inked, len(shades) // _BREAKS_A_LINE | 1, 0)
        self._blots = ndimage.find_objects(ndimage.label(bridged)[0] * self._is_inked)
        rows = [own for own, _ in self._blots if own.start < middle < own.stop]
        self._baseline = statistics.median_low([own.stop for own in rows] or [0])
        self._capital = self._baseline - np.percentile([own.start for own in rows] or [0], 25)

    @classmethod
    def of(
        cls, picture: Image.Image, corners: Corners, text: str, letters: list[Extent]
    ) -> "_Strip | None":
        """Returns None for a line that lies on its side, or is too faint."""
        top_left, top_right, bottom_right, bottom_left = corners
        width, height = (round(math.dist(top_left, end)) for end in (top_right, bottom_left))
        if width < height or not height or top_right[0] <= top_left[0]:
            return None
        outline = (*top_left, *bottom_left, *bottom_right, *top_right)
        line = picture.transform((width, height), Image.Transform.QUAD, outline).convert("L")
        grey = np.asarray(line, float)
        shades = np.abs(grey - np.median(grey[height // 6 : height - height // 6]))
        xs = np.array([(left + right) / 2 for left, right in letters])
        middles = (xs - top_left[0]) * width / (top_right[0] - top_left[0])
        strip = cls(shades, text, middles)
        return strip if strip._inner.max() >= _FAINTEST_INK else None

    @property
    def is_clear(self) -> bool:
        """Whether its letters are large enough to show more than the gaps between them."""
        return bool(self._capital >= _SMALLEST_CAPITAL)

    def gaps(self) -> dict[int, float]:
        """Returns the widest white before each letter but the first, in heights of the line."""
        inked = np.flatnonzero(self._inner.max(axis=0) > 0.4 * self._strongest)
        following = np.searchsorted(self._middles, (inked[:-1] + inked[1:]) / 2)
        widest = np.zeros(len(self._text) + 1)
        np.maximum.at(widest, following, (np.diff(inked) - 1) / len(self._shades))
        return {at: float(widest[at]) for at in range(1, len(self._text))}

    def struck(self, cuts: set[int]) -> set[int]:
        """Returns the letters that a thin line runs through. Words start and end at `cuts`."""
        found: set[int] = set()
        for row, start, end in self._level_lines():
            first, last = np.searchsorted(self._middles, (start, end)).tolist()
            if _may_be_struck(self._text, first, last, cuts) and self._is_bare(row, start, end):
                found.update(range(first, last))
        return found

    def raised(self, cuts: set[int]) -> set[int]:
        """Returns the small digits that end a word, and stand clear above the letter before."""
        found, level = set(), None
        for blot in sorted(self._blots, key=lambda blot: blot[1].start):
            rows, columns = blot
            if rows.stop - rows.start < _RAISED_SIZES[0] * self._capital:
                continue
            if level and self._is_raised(blot, level):
                found.add(int(np.abs(self._middles - (columns.start + columns.stop) / 2).argmin()))
            else:
                level = blot
        kept: set[int] = set()
        for at in sorted(found, reverse=True):
            is_last = at + 1 in kept or _is_edge(self._text, at + 1, cuts)
            if self._text[at].isdecimal() and is_last and at not in cuts:
                kept.add(at)
        return kept

    def _is_raised(self, blot: tuple[slice, slice], before: tuple[slice, slice]) -> bool:
        """A digit whose foot has faded also hangs in the air, but no higher than its neighbours."""
        (rows, columns), (level, _) = blot, before
        rise = (level.stop - rows.stop) / self._capital
        is_small = rows.stop - rows.start < _RAISED_SIZES[1] * self._capital
        is_highest = rows.start < min(level.start, self._baseline - self._capital) - 1
        has_foot = self._is_inked[rows.stop : level.stop, columns].any()
        return _RISES[0] < rise < _RISES[1] and is_small and is_highest and not has_foot

    def _level_lines(self) -> Iterator[tuple[int, int, int]]:
        """Yields the row, start and end of each long run of ink at the height of a strike."""
        is_marked = self._shades > _HAIRLINE_SHADE * self._strongest
        low, high = (round(self._baseline - share * self._capital) for share in _STRIKE_HEIGHTS)
        for row in range(max(high, 1), low):
            is_on = is_marked[row - 1 : row + 1].any(axis=0)  # It may slope a little.
            edges = np.flatnonzero(np.diff(is_on, prepend=False, append=False))
            for start, end in edges.reshape(-1, 2).tolist():
                if end - start > _SHORTEST_STRIKE * self._capital:
                    yield row, start, end

    def _is_bare(self, row: int, start: int, end: int) -> bool:
        """Whether a line stands alone in places, and has letters above and below it in others."""
        reach = math.ceil(_THICKEST_STRIKE * self._capital / 2)
        top = max(round(self._baseline - self._capital), 0)
        above = self._is_inked[top : max(row - reach, 0), start:end].any(axis=0)
        below = self._is_inked[row + reach : self._baseline, start:end].any(axis=0)
        is_bare = ~above & ~below
        if min(np.mean(is_bare), np.mean(above & below)) < _BARE_SHARE:
            return False
        along = self._shades[row - 1 : row + 2, start:end].max(axis=0)
        least = max(_EVENNESS * np.median(along[is_bare]), _LETTER_SHADE * self._strongest)
        return bool(along[reach:-reach].min() > least)
