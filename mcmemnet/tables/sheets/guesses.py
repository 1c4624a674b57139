"""Takes our own guesses out of a table that we wrote and a person has corrected."""

import collections
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.tables.cells import State
from mcmemnet.tables.sheets import fingerprints, headers
from mcmemnet.tables.sheets.grids import Typed
from mcmemnet.tables.sheets.notices import counted
from mcmemnet.tables.sheets.typed_values import YES_OR_NO, is_in, parts, plain
from mcmemnet.values import typed

_UNTICKED = ("", "no", "n", "false", "0")
_CONFIDENCE = re.compile(r"[01]([.,]\d+)?|\d+%")
_GUESSED = {headers.FOUND} | {
    words for state, words in headers.STATES.items() if state not in (State.GIVEN, State.UNREAD)
}


class SortedRow(NamedTuple):
    """A row's cells by whose they are. `SheetRow` explains the three."""

    typed: dict[str, Typed]
    guesses: dict[str, str]
    emptied: set[str]


class SortedOut(NamedTuple):
    """The rows, and the headers without those that we added. `Sheet` explains the rest."""

    rows: list[SortedRow]
    headers: tuple[str, ...]
    filled_before: frozenset[str] = frozenset()
    remarks: tuple[str, ...] = ()


def sort_out(rows: Sequence[Mapping[str, Typed]], names: Sequence[str], origin: str) -> SortedOut:
    """Divides each row's cells into the person's and ours. In their own sheet, all are theirs."""
    table = _Written(rows, names, origin)
    if not table.is_ours:
        own = [{name: row[name] for name in names if name in row} for row in rows]
        return SortedOut([SortedRow(row, {}, set()) for row in own], tuple(names))
    sorted_rows = [table.sorted_row(number) for number in range(len(rows))]
    remark = (
        f"{origin} is a table that mcmemnet wrote. You corrected "
        f"{counted(table.counts['corrected'], 'cell')} and accepted {table.counts['accepted']:,}. "
        f"Its {table.counts['guessed']:,} other guesses aren't examples, and are made again."
    )
    if headers.FINGERPRINTS not in names:
        remark += " If you corrected more, delete the confidence beside each such cell."
    theirs = tuple(
        name for name in names if name in table.values or any(name in r.typed for r in sorted_rows)
    )
    filled = (name for name in table.values if table.was_filled(name))
    return SortedOut(sorted_rows, theirs, frozenset(filled), (remark,))


class _Written:
    """A sheet that may be a table of ours.

    Attributes:
        values: The headers, less those of details and the other columns that we add.
        counts: How many cells `sorted_row` has found corrected, accepted or still guessed.
    """

    def __init__(
        self, rows: Sequence[Mapping[str, Typed]], names: Sequence[str], origin: str
    ) -> None:
        self._rows = rows
        self._texts = [{name: cell.text for name, cell in row.items()} for row in rows]
        self._by_key = {headers.key(name): name for name in names}
        self._tick = self._by_key.get(headers.ROW_CHECKED, "")
        added = (self._tick, self._by_key.get(headers.WHY), headers.FINGERPRINTS)
        self.values = [name for name in names if name not in added and not self._is_detail(name)]
        self.counts = collections.Counter[str]()
        cells = [(number, name) for number in range(len(rows)) for name in self.values]
        if headers.FINGERPRINTS in names:
            details = [header for name in self.values for header in self._shared_details(name)]
            self._unchanged = fingerprints.unchanged(self._texts, [*self.values, *details])
            self.is_ours = True
        elif any(self._detail(*cell, "state").lower() in _GUESSED for cell in cells):
            raise UserError(
                f"{origin} is a table that mcmemnet wrote, but its last column, "
                f"{headers.FINGERPRINTS!r}, is gone, so your corrections can't be told from its "
                "guesses. Put that column back. Or keep only the rows that you have checked, and "
                "delete the (confidence) and (state) columns."
            )
        else:
            self._unchanged = self._judged_by_evidence()
            self.is_ours = any(_CONFIDENCE.fullmatch(self._detail(*c, "confidence")) for c in cells)

    def header_of(self, name: str, detail: str) -> str:
        """The header of one of a column's details as the sheet spells it, or ""."""
        return self._by_key.get(headers.key(headers.detail_header(name, detail)), "")

    def was_filled(self, name: str) -> bool:
        return bool(self.header_of(name, "confidence")) or any(self._unchanged[name])

    def sorted_row(self, number: int) -> SortedRow:
        row, result = self._rows[number], SortedRow({}, {}, set())
        is_row_checked = plain(self._texts[number].get(self._tick, "")) not in _UNTICKED
        for name in self.values:
            unchanged, state = self._unchanged[name][number], self._detail(number, name, "state")
            is_guess = state.lower() in _GUESSED and name in row if unchanged is None else unchanged
            is_checked = is_row_checked or state.lower() == headers.STATES[State.GIVEN]
            if is_guess and not is_checked:
                result.guesses[name] = row.get(name, Typed()).text
                self.counts["guessed"] += 1
            elif is_guess:
                result.typed[name] = row.get(name, Typed("none"))
                self.counts["accepted"] += 1
            elif name in row:
                result.typed[name] = row[name]
                self.counts["corrected"] += unchanged is False
            elif unchanged is False:
                result.emptied.add(name)
            for header in self._shared_details(name) if name in result.typed else ():
                # What we said of a guess that was then corrected would mislead.
                if header in row and (is_guess or not self._unchanged[header][number]):
                    result.typed[header] = row[header]
        return result

    def _shared_details(self, name: str) -> list[str]:
        return list(filter(None, (self.header_of(name, one) for one in headers.SHARED_DETAILS)))

    def _is_detail(self, header: str) -> bool:
        """Without its column or its confidence, `Address (state)` is a person's own column."""
        detail = headers.as_detail(header)
        if detail is None:
            return False
        return headers.key(detail[0]) in self._by_key or bool(
            self.header_of(detail[0], "confidence")
        )

    def _detail(self, number: int, name: str, detail: str) -> str:
        return self._texts[number].get(self.header_of(name, detail), "").strip()

    def _judged_by_evidence(self) -> dict[str, list[bool | None]]:
        """Without fingerprints, a cell with a confidence is a guess if its evidence may give it."""
        judged: dict[str, list[bool | None]] = {}
        for name in self.values:
            judged[name] = [
                _may_follow(row.get(name, ""), self._detail(number, name, "evidence"))
                if _CONFIDENCE.fullmatch(self._detail(number, name, "confidence"))
                else None
                for number, row in enumerate(self._texts)
            ]
            for header in self._shared_details(name):
                judged[header] = [one is not None for one in judged[name]]
        return judged


def _may_follow(text: str, evidence: str) -> bool:
    if plain(text) in ("", "none"):
        return not text or not evidence
    kinds = ("text", *typed.FINDERS)
    return plain(text) in YES_OR_NO or all(
        part in evidence or any(is_in(part, kind, evidence) for kind in kinds)
        for part in parts(text, at_semicolons=False)
    )
