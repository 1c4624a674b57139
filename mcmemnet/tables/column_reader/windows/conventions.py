"""Whether 03/04/2019 is in March or April, and whether 1,250 is above a thousand.

A convention is 0 (month first, or a decimal point), 1 (day first, or a decimal comma), or
`UNKNOWN`. A document's own unambiguous mentions decide first, then the examples and the folder.
"""

from collections.abc import Iterable

import numpy as np

from mcmemnet.tables.column_reader.prepared import Folder
from mcmemnet.tables.column_reader.windows.candidates import mentions_in
from mcmemnet.values.mentions import Mention, votes

UNKNOWN, DECIMAL_COMMA = -1, 1

_AGREEMENT = 0.9
"""The share of votes that settles it. A folder of both American and British papers stays open."""


def settled(for_first: float, for_second: float) -> int:
    """The convention that nearly all votes are for."""
    if max(for_first, for_second) < max(_AGREEMENT * (for_first + for_second), 1):
        return UNKNOWN
    return int(for_second > for_first)


def of_document(mentions: Iterable[Mention], kind: str, otherwise: int = UNKNOWN) -> int:
    """The convention that a document's own mentions show, or else the one that is given."""
    if kind == "number":
        mentions = _telling(mentions)
    for_first, for_second = votes(one.readings for one in mentions)
    return settled(for_first, for_second) if for_first or for_second else otherwise


def of_folder(folder: Folder, kind: str, shown_by_examples: Iterable[int]) -> int:
    """The convention of documents that don't show their own, by a vote of those that do."""
    shown = [one for one in shown_by_examples if one != UNKNOWN]
    if kind == "date":
        shown += folder.shared(_date_orders)
    elif kind == "number":
        shown += folder.shared(_decimal_marks)
    return settled(*np.bincount(np.array(shown, int), minlength=2))


def value_of(mention: Mention, convention: int) -> str:
    """Its value under a convention. If that is unknown or impossible, its first."""
    return mention.readings[max(convention, 0)] or mention.values[0]


def _telling(numbers: Iterable[Mention]) -> list[Mention]:
    """Section 3.1 is written so in any country, and "3,4" or a lone "10,11" may be a list."""

    def is_bare(number: Mention, places: int) -> bool:
        value = max(number.readings)
        return number.end - number.start == len(value) and len(value.partition(".")[2]) == places

    telling = [one for one in numbers if not is_bare(one, places=1)]
    with_comma = [one for one in telling if not one.readings[0]]
    if len(with_comma) == 1 and is_bare(with_comma[0], places=2):
        telling.remove(with_comma[0])
    return telling


def _date_orders(folder: Folder) -> list[int]:
    return _shown_in(folder, "date")


def _decimal_marks(folder: Folder) -> list[int]:
    return _shown_in(folder, "number")


def _shown_in(folder: Folder, kind: str) -> list[int]:
    shown = (of_document(mentions_in(one, kind), kind) for one in folder.sample)
    return [one for one in shown if one != UNKNOWN]
