"""Cuts a recognised line into words. The model at times misses a space, so the ink is looked at."""

import itertools
import math
import statistics
from collections.abc import Sequence

from PIL import Image

Extent = tuple[float, float]
"""The x where something starts, and where it ends."""
_LIKE_A_SPACE = 0.8
"""A missed space is at least this share of the line's others."""
_NARROWEST_SPACE, _USUAL_SPACE = 0.16, 0.4
"""In heights of the line's box."""
_OVER_LETTER_GAPS = 2.2
_FAINTEST_INK = 40
"""Out of 255."""


def words_of(
    picture: Image.Image, corners: Sequence[Sequence[float]], text: str, letters: list[Extent]
) -> list[tuple[str, float, float]]:
    """Returns each word with its extent, given a line's corners and the extent of each letter."""
    joined = "".join(text.split())
    letters = (letters + letters[-1:] * len(joined))[: len(joined)]
    cuts = set(itertools.accumulate(map(len, text.split()), initial=0))
    gaps = _gaps(picture, corners, letters)
    inside = [gap for at, gap in gaps.items() if at not in cuts]
    if inside:
        seen = [gap for at, gap in gaps.items() if at in cuts and gap]
        usual = statistics.median(seen) if len(seen) > 1 else max([*seen, _USUAL_SPACE])
        least = max(
            _LIKE_A_SPACE * usual, _OVER_LETTER_GAPS * statistics.median(inside), _NARROWEST_SPACE
        )
        cuts |= {at for at, gap in gaps.items() if gap > least and _may_part(joined, at)}
    pairs = itertools.pairwise(sorted(cuts))
    return [(joined[start:end], letters[start][0], letters[end - 1][1]) for start, end in pairs]


def _may_part(text: str, at: int) -> bool:
    """A narrow sign, such as 1 or a point, leaves white around it, so no figure is ever cut."""
    before, after = text[at - 1], text[at]
    if before in ",;:":
        return after.isalpha()
    is_narrow = before in "1iIl" or after in "1Il"
    is_in_code = before.isdigit() and any(map(str.isdigit, text[at : at + 2]))
    return (before + after).isalnum() and not is_in_code and not is_narrow


def _gaps(
    picture: Image.Image, corners: Sequence[Sequence[float]], letters: list[Extent]
) -> dict[int, float]:
    """Returns the widest white before each letter but the first, in heights of the line."""
    import numpy as np  # Only here, since a PDF without scans is read without it.

    top_left, top_right, bottom_right, bottom_left = corners
    width, height = round(math.dist(top_left, top_right)), round(math.dist(top_left, bottom_left))
    if width < height or not height:
        return {}
    outline = (*top_left, *bottom_left, *bottom_right, *top_right)
    line = picture.transform((width, height), Image.Transform.QUAD, outline).convert("L")
    shades = np.asarray(line, float)[height // 6 : height - height // 6]  # Not the next lines.
    ink = np.abs(shades - np.median(shades)).max(axis=0)
    if ink.max() < _FAINTEST_INK:
        return {}
    inked = np.flatnonzero(ink > 0.4 * np.percentile(ink, 90))
    whites = np.diff(inked) - 1
    xs = top_left[0] + (inked[:-1] + inked[1:]) / 2 * (top_right[0] - top_left[0]) / width
    following = np.searchsorted([(left + right) / 2 for left, right in letters], xs)
    widest = np.zeros(len(letters) + 1)
    np.maximum.at(widest, following, whites / height)
    return {at: float(widest[at]) for at in range(1, len(letters))}
