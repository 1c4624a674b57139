"""Takes our own guesses out of a table that we wrote and a person has corrected."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.tables.cells import State
from mcmemnet.tables.sheets import fingerprints, headers
from mcmemnet.tables.sheets.grids import Typed
from mcmemnet.tables.sheets.notices import counted

_UNTICKED = ("", "no", "n", "false", "0")
_CONFIDENCE = re.compile(r"[01]([.,]\d+)?|\d+%")


class SortedRow(NamedTuple):
    """A row's cells by whose they are. `SheetRow` explains the three."""

    typed: dict[str, Typed]
    guesses: dict[str, str]
    emptied: frozenset[str]


class SortedOut(NamedTuple):
    """The rows, and the headers without those that we added. `Sheet` explains the rest."""

    rows: list[SortedRow]
    headers: tuple[str, ...]
    filled_before: frozenset[str]
    notices: list[str]


def sort_out(rows: Sequence[Mapping[str, Typed]], names: Sequence[str], origin: str) -> SortedOut:
    """Divides each row's cells into the person's and ours. In their own sheet, all are theirs."""
    details = {name: detail for name in names if (detail := headers.as_detail(name))}
    by_key = {headers.key(name): name for name in names}
    has_fingerprints = headers.FINGERPRINTS in names
    confidences = [name for name, (_, detail) in details.items() if detail == "confidence"]
    texts = [{name: cell.text for name, cell in row.items()} for row in rows]
    if not has_fingerprints and not any(
        _CONFIDENCE.fullmatch(row.get(name, "")) for row in texts for name in confidences
    ):
        own = [{name: row[name] for name in names if name in row} for row in rows]
        return SortedOut(
            [SortedRow(row, {}, frozenset()) for row in own], tuple(names), frozenset(), []
        )

    def detail_of(name: str, detail: str) -> str:
        return by_key.get(headers.key(headers.detail_header(name, detail)), "")

    tick = by_key.get(headers.ROW_CHECKED, "")
    values = [name for name in names if name not in (*details, tick, headers.FINGERPRINTS)]
    evidence = {name: detail_of(name, "evidence") for name in values if detail_of(name, "evidence")}
    if has_fingerprints:
        unchanged = fingerprints.unchanged(texts, [*values, *evidence.values()])
    else:
        _refuse_without_fingerprints(details, origin)
        unchanged = {}
        for name in values:
            judged = [
                _is_quoted(row, name, evidence.get(name, ""), detail_of(name, "confidence"))
                for row in texts
            ]
            unchanged[name] = judged
            if name in evidence:
                unchanged[evidence[name]] = [None if one is None else True for one in judged]

    sorted_rows, corrected, accepted = [], 0, 0
    for number, row in enumerate(rows):
        typed, guessed, emptied = {}, {}, set()
        row_checked = texts[number].get(tick, "").strip().lower() not in _UNTICKED
        for name in values:
            cell, is_ours = row.get(name, Typed()), unchanged[name][number]
            state = texts[number].get(detail_of(name, "state"), "").strip().lower()
            if is_ours is None and state in _GUESSED and not cell.is_empty:
                is_ours = True  # Its fingerprint is lost.
            is_accepted = is_ours and (row_checked or state == headers.STATES[State.GIVEN])
            if is_accepted:
                typed[name] = Typed("none") if cell.is_empty else cell
                accepted += 1
            elif is_ours:
                guessed[name] = cell.text
            elif name in row:
                typed[name] = cell
                corrected += is_ours is False
            elif is_ours is False:
                emptied.add(name)
            quotes = evidence.get(name, "")
            if name in typed and quotes in row and (is_accepted or not unchanged[quotes][number]):
                typed[quotes] = row[quotes]
        sorted_rows.append(SortedRow(typed, guessed, frozenset(emptied)))
    filled = {name for name in values if detail_of(name, "confidence") or any(unchanged[name])}
    guesses = sum(len(row.guesses) for row in sorted_rows)
    notice = (
        f"{origin} is a table that mcmemnet wrote. You corrected {counted(corrected, 'cell')} and "
        f"accepted {accepted:,}. Its {guesses:,} other guesses aren't examples, and are made again."
    )
    return SortedOut(sorted_rows, (*values, *evidence.values()), frozenset(filled), [notice])


_GUESSED = {headers.STATES[state] for state in (State.VALUE, State.NOT_STATED, State.UNSURE)}


def _is_quoted(row: Mapping[str, str], name: str, evidence: str, confidence: str) -> bool | None:
    """In a table with confidences but no fingerprints, a guess is words from its own evidence."""
    if not _CONFIDENCE.fullmatch(row.get(confidence, "")):
        return None
    return " ".join(row.get(name, "").split()) in " ".join(row.get(evidence, "").split())


def _refuse_without_fingerprints(details: Mapping[str, tuple[str, str]], origin: str) -> None:
    if any(detail == "state" for _, detail in details.values()):
        raise UserError(
            f"{origin} is a table that mcmemnet wrote, but its last column, "
            f"{headers.FINGERPRINTS!r}, is gone, so your corrections can't be told from its "
            "guesses. Put that column back. Or keep only the rows that you have checked, and "
            "delete the (confidence) columns."
        )
