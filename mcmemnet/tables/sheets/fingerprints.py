"""Tells the cells that we wrote into a table from those that a person has typed since.

Each row carries a short hash of each of our cells, so the table needs no cache, and may be sorted,
moved to another machine or saved again. A spreadsheet respells dates and numbers when it saves, so
a fingerprint is a hash of the cell's text followed by a hash of its meaning.
"""

import functools
import hashlib
import re
from collections.abc import Mapping, Sequence

from mcmemnet.tables.sheets import headers
from mcmemnet.values import typed

_DIGITS = 6
"""Of each hash, so that one correction in 16 million is mistaken for our own cell."""
_LONGEST_FIGURES = len("Wednesday, September 30, 2020 12:00:00 AM")
_ENTRY = re.compile(rf"\b([0-9a-f]{{{_DIGITS}}})/([0-9a-f]{{{2 * _DIGITS}}})\b")
_MANGLED = re.compile(r"\d(\.\d+)?E\+\d\d|\d\d?(-|\. )[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d")
"""What Excel makes of a long code, or of one such as 1-2. Nobody types these."""

Column = Sequence[tuple[str, str | None]]
"""Each row's text in one column, and its fingerprint if we wrote that cell."""


def of_row(ours: Mapping[str, str]) -> str:
    """Returns the fingerprints of the cells that we wrote, which are given by header."""
    return " ".join(
        f"{_slot(header)}/{_hash(text)}{_hash(next(filter(None, _meanings(text)), ''))}"
        for header, text in ours.items()
    )


def unchanged(
    rows: Sequence[Mapping[str, str]], names: Sequence[str]
) -> dict[str, list[bool | None]]:
    """For each named column and each row: whether the cell is as we wrote it, or None if we didn't.

    Args:
        rows: The text of each row's cells by header, the fingerprints among them.
    """
    marks = [dict(_ENTRY.findall(row.get(headers.FINGERPRINTS, ""))) for row in rows]
    slots = {slot for row in marks for slot in row}
    lost = sorted(slots - set(map(_slot, names)))

    def compared(name: str, slot: str) -> list[bool | None]:
        pairs = zip(rows, marks, strict=True)
        return _compared([(row.get(name, ""), its.get(slot)) for row, its in pairs])

    found = {}
    for name in names:
        found[name] = compared(name, _slot(name))
        if _slot(name) not in slots and any(row.get(name, "").strip() for row in rows):
            # A column that was renamed still holds most of what we wrote under its old name.
            fits = max((compared(name, slot) for slot in lost), key=_kept, default=[])
            if _kept(fits) and _kept(fits) >= fits.count(False):
                found[name] = fits
    return found


def _kept(column: list[bool | None]) -> int:
    return column.count(True)


def _compared(column: Column) -> list[bool | None]:
    """03/04/2019 may be our 2019-04-03 or its correction. It is ours if all are respelled."""
    exact = [mark and mark.startswith(_hash(text)) for text, mark in column]
    respelled = max(
        (
            [_means_the_same(text, mark, convention) for text, mark in column]
            for convention in (0, 1)
        ),
        key=sum,
    )
    as_written = sum(
        bool(same) and _is_figures(text) for same, (text, _) in zip(exact, column, strict=True)
    )
    is_respelled = sum(a and not b for a, b in zip(respelled, exact, strict=True)) > as_written
    found: list[bool | None] = []
    for (text, mark), same_text, same_meaning in zip(column, exact, respelled, strict=True):
        readings = set(_meanings(text)) - {""} if mark and not same_text else set()
        if len(readings) == 1:
            same_meaning = any(_means_the_same(text, mark, convention) for convention in (0, 1))
        is_ours = same_text or (same_meaning and (len(readings) == 1 or is_respelled))
        found.append(bool(is_ours or _MANGLED.fullmatch(text.strip())) if mark else None)
    return found


def _means_the_same(text: str, mark: str | None, convention: int) -> bool:
    """Only what a spreadsheet does counts: a change of case or spelling is a correction."""
    if mark is None or re.fullmatch(r"0\d+", text.strip()):
        return False
    lost_letters = "?" in text  # In a file that wasn't saved as UTF-8.
    may_be_respelled = _is_figures(text) or lost_letters or text.lower() in ("true", "false")
    return may_be_respelled and mark.endswith(_hash(_meanings(text)[convention]))


def _is_figures(text: str) -> bool:
    return _as_figures(text) is not None


def _meanings(text: str) -> tuple[str, str]:
    """A date or a number under each convention, or else the text's ASCII letters and digits."""
    plain = re.sub(r"[^a-z0-9]", "", text.lower())
    return _as_figures(text) or (plain, plain)


@functools.lru_cache(maxsize=4096)
def _as_figures(text: str) -> tuple[str, str] | None:
    if len(text) > _LONGEST_FIGURES or not re.search(r"\d", text):
        return None
    text = re.sub(r"^0+(?=\d+$)", "", text.strip())
    found = typed.mention("date", text) or typed.mention("number", text)
    return found.readings if found else None


def _slot(header: str) -> str:
    return _hash(headers.key(header))


def _hash(text: str) -> str:
    spaced = " ".join(text.split())
    return hashlib.sha256(spaced.encode(errors="replace")).hexdigest()[:_DIGITS]
