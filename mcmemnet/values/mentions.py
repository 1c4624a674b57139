"""A value where a text mentions it, which may read in two ways."""

from collections.abc import Iterable
from typing import NamedTuple


class Mention(NamedTuple):
    """A date, number or duration in a text.

    Attributes:
        readings: Its normalised value under each of two conventions: for a date, month first and
            day first; for a number, a decimal point and a decimal comma. They are equal where the
            convention doesn't matter, and one is "" where the spelling rules it out.
        unit: A number's currency or "%", as it is written.
    """

    start: int
    end: int
    readings: tuple[str, str]
    unit: str = ""

    @property
    def values(self) -> tuple[str, ...]:
        """Its one or two possible values."""
        return tuple(dict.fromkeys(filter(None, self.readings)))

    @property
    def is_percent(self) -> bool:
        return self.unit.lower().startswith(("%", "per"))


def votes(readings: Iterable[tuple[str, str]]) -> tuple[int, int]:
    """How many mentions make sense only under the first convention, and only under the second."""
    pairs = list(readings)
    return sum(not second for _, second in pairs), sum(not first for first, _ in pairs)


def without_overlaps(mentions: Iterable[Mention]) -> list[Mention]:
    """Returns mentions in order. Of two that overlap, the earlier stays, or else the longer."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda one: (one.start, -one.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept
