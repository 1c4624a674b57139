"""Takes out a table of contents or an index, whose lines end in the numbers of pages."""

import itertools
import re

from mcmemnet.documents.page_layout.gaps import LEADER
from mcmemnet.documents.page_layout.sheet import Row

_ENTRY = re.compile(r"(?:[.·…] ?){3}\s*(\d{1,5}|[ivx]+)(?:, \d+)*,?$")
_TITLE = re.compile(r"(?i)(?:table of )?contents|(?:\w+ ){0,3}index|list of (?:figures|tables)")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents")
_FEWEST_ENTRIES, _FEWEST_WITHOUT_DOTS = 3, 5
_MOST_ROWS_BETWEEN = 3
"""A chapter's entry often has no dots, and a long entry has them only on its last row."""


def removed(pages: list[list[Row]]) -> list[list[Row]]:
    """Dots also lead to prices, so the list needs its title, on its page or on those before."""
    kept, is_open = [], False
    last_page = max((rows[0][0].page for rows in pages if rows), default=0)
    for rows in pages:
        found = _contents(rows, last_page, is_open) or _without_dots(rows, last_page, is_open)
        kept.append([row for at, row in enumerate(rows) if at not in found])
        is_open = bool(found)
    return kept


def _contents(rows: list[Row], pages: int, is_open: bool) -> set[int]:
    if sum(LEADER in line.text for row in rows for line in row) < _FEWEST_ENTRIES:
        return set()
    texts = [" ".join(line.text for line in row) for row in rows]
    entries = [
        at
        for at, text in enumerate(texts)
        if (entry := _ENTRY.search(text[-60:])) and (entry[1].isalpha() or int(entry[1]) <= pages)
    ]
    if len(entries) < _FEWEST_ENTRIES or not (is_open or any(map(_TITLE.fullmatch, texts))):
        return set()
    found = set(entries)
    for start, end in itertools.pairwise(entries):
        if end - start <= 1 + _MOST_ROWS_BETWEEN:
            found.update(range(start, end))
    for at, step in ((entries[0], -1), (entries[-1], 1)):
        while 0 <= (at := at + step) < len(rows) and (
            _TITLE.fullmatch(texts[at]) or _ends_in_page_number(rows[at], pages)
        ):
            found.add(at)
    return found


def _without_dots(rows: list[Row], pages: int, is_open: bool) -> set[int]:
    """A parcel's contents also end in numbers, but those don't keep rising."""
    entries = [at for at, row in enumerate(rows) if _ends_in_page_number(row, pages)]
    if len(entries) < _FEWEST_WITHOUT_DOTS or 2 * len(entries) < entries[-1] - entries[0]:
        return set()
    titles = [at for at in range(entries[0]) if _CONTENTS.fullmatch(rows[at][0].text)]
    numbers = [int(rows[at][-1].text) for at in entries]
    are_rising = numbers == sorted(numbers) and numbers[0] < numbers[-1]
    if not are_rising or not (titles or is_open):
        return set()
    return {*titles[-1:], *range(entries[0], entries[-1] + 1)}


def _ends_in_page_number(row: Row, pages: int) -> bool:
    text = row[-1].text
    return len(row) > 1 and text.isdecimal() and len(text) < 6 and int(text) <= pages
