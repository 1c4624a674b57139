"""Where words are on a page or picture. A document has one for each word, so they are packed."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the page as it is shown, from its top left."""
PlainPlace = tuple[int, int, int, Box]
"""A `Place`, or only its fields, which are quicker to make."""
_ROW = struct.Struct("<3I4H")
_STEPS = 10_000
"""A ten-thousandth of a page is finer than any screen shows it."""


class Place(NamedTuple):
    """Where the text from `start` to `end`, which is at most a line, is on the original."""

    start: int
    end: int
    page: int
    box: Box

    def moved(self, by: int) -> "Place":
        return Place(self.start + by, self.end + by, self.page, self.box)


def pack(places: Iterable[PlainPlace]) -> bytes:
    """Takes a block's places, in the order of its text."""
    rows = []
    for start, end, page, (left, top, right, bottom) in places:
        if not (0 <= left <= right <= 1 and 0 <= top <= bottom <= 1):
            left, top, right, bottom = (min(max(side, 0), 1) for side in (left, top, right, bottom))
        left, top = int(left * _STEPS + 0.5), int(top * _STEPS + 0.5)  # Quicker than `round`.
        right, bottom = int(right * _STEPS + 0.5), int(bottom * _STEPS + 0.5)
        rows.append(_ROW.pack(start, end, page, left, top, right, bottom))
    return b"".join(rows)


def unpack(packed: bytes) -> list[Place]:
    return [
        Place(start, end, page, (left / _STEPS, top / _STEPS, right / _STEPS, bottom / _STEPS))
        for start, end, page, left, top, right, bottom in _ROW.iter_unpack(packed)
    ]


def turns(packed: bytes, page: int | None) -> list[tuple[int, int]]:
    """Returns the offset and the page of the first words on each page after the given one."""
    found: list[tuple[int, int]] = []
    if packed and _ROW.unpack(packed[-_ROW.size :])[2] != page:
        for place in unpack(packed):
            if place.page != page:
                page = place.page
                found.append((place.start, place.page))
    return found
