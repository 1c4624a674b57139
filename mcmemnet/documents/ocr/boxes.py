"""Finds the tick boxes in a picture, which the model mostly passes over."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

_SIDES = (0.4, 1.3)
"""The least and the most, in heights of a line."""
_DARKER = 20
"""Out of 255. Ink is so much darker than what is around it."""
_MOST_OBLONG = 1.2
_DRAWN_SHARE = 0.92
"""Of each side. The round corners of an O or a D leave less."""
_INSET = 0.27
"""In sides. A box's middle starts this far in."""
_TICK_SHARE, _BLOT_SHARE = 0.08, 0.95
"""The shares of a box's middle from which it is ticked, and from which it is a bullet."""


class TickBox(NamedTuple):
    """In pixels, from the picture's top left."""

    left: int
    top: int
    right: int
    bottom: int
    is_ticked: bool


def found_in(picture: Image.Image, line_height: float) -> Iterator[TickBox]:
    """Yields the small squares that touch no other straight line."""
    grey = np.asarray(picture.convert("L"), np.float32)
    is_inked = grey < ndimage.uniform_filter(grey, round(3 * line_height)) - _DARKER
    least, most = (round(share * line_height) for share in _SIDES)
    is_straight = _runs(is_inked, least, axis=0) | _runs(is_inked, least, axis=1)
    for rows, columns in ndimage.find_objects(ndimage.label(is_straight)[0]):
        if max(rows.stop - rows.start, columns.stop - columns.start) > 2 * most:
            continue
        part = is_straight[rows, columns]
        top, bottom = _between_sides(part, rows.start)
        left, right = _between_sides(part.T, columns.start)
        short, long = sorted((bottom - top, right - left))
        is_square = least < short and long < min(most, _MOST_OBLONG * short)
        if is_square and _is_frame(is_straight[top:bottom, left:right]):
            inset = round(_INSET * short)
            filled = is_inked[top + inset : bottom - inset, left + inset : right - inset].mean()
            if filled < _BLOT_SHARE:
                yield TickBox(left, top, right, bottom, bool(filled > _TICK_SHARE))


def _between_sides(part: Any, start: int) -> tuple[int, int]:
    """The first row with a long line, and that after the last. A pen's tick may reach further."""
    lengths = part.sum(axis=1)
    long = np.flatnonzero(lengths > lengths.max() / 2)
    return start + int(long[0]), start + int(long[-1]) + 1


def _runs(is_inked: Any, length: int, axis: int) -> Any:
    """The ink that runs straight down, or straight across, for at least a length."""
    length |= 1  # Only an odd one has a middle.
    return ndimage.maximum_filter1d(ndimage.minimum_filter1d(is_inked, length, axis), length, axis)


def _is_frame(square: Any) -> bool:
    depth = max(round(0.1 * len(square)), 2)
    sides = (square[:depth], square[-depth:], square.T[:depth], square.T[-depth:])
    return all(side.any(axis=0).mean() > _DRAWN_SHARE for side in sides)
