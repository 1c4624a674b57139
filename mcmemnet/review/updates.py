"""The whole table in brief, or only what has changed in it, for a page that keeps a copy."""

import re
import secrets
import weakref
from collections.abc import Iterable, Mapping
from typing import Any

from mcmemnet.review.contents import StoredColumn
from mcmemnet.review.guessing import Guess
from mcmemnet.review.review import Review
from mcmemnet.review.rows import Moment, Rows
from mcmemnet.tables.cells import Cell, State

_VERSION = re.compile(r"(\w+)\.(\d{1,15})\.(\d{1,15})")
_STATES = {
    State.GIVEN: "checked",
    State.CHANGED: "flagged",
    State.VALUE: "sure",
    State.UNSURE: "unsure",
    State.NOT_STATED: "not_stated",
    State.UNREAD: "unread",
}
_names: weakref.WeakKeyDictionary[Rows, str] = weakref.WeakKeyDictionary()
"""A name for each state of the rows, which no other has had, even before a restart."""


def state_of(cell: Cell | None) -> str:
    """What the API calls a cell's state. One that hasn't been filled yet is waiting."""
    return _STATES[cell.state] if cell else "waiting"


def update_of(review: Review, since: str = "") -> dict[str, Any]:
    """Returns every column, and the cells that may differ from those of the version `since`.

    If the rows differ too, `rows` lists them and `cells` is whole. Otherwise it is None.
    """
    tick = review.guesser.tick  # Taken first: a later guess is then sent twice, not never.
    moment = rows, contents = review.now()
    # Another program may have put an older file in its place, whose revisions say nothing.
    name = f"{_names.setdefault(rows, secrets.token_hex(6))}_{review.store.readings}"
    known = _VERSION.fullmatch(since)
    revision, old_tick = (int(known[2]), int(known[3])) if known and known[1] == name else (-1, 0)
    cells = {}
    for stored in contents.columns:
        is_whole = stored.revision > revision
        numbers: Iterable[int] = range(len(rows.all))
        guesses: dict[str, Guess | None] = {}
        guesses |= review.guesser.guesses(stored.id, 0 if is_whole else old_tick)
        if not is_whole:
            if contents.changed_at[stored.id] > revision:
                checks = contents.checks.get(stored.id, {}).values()
                for content in (check.content for check in checks if check.revision > revision):
                    guesses[content] = review.guesser.guess(stored.id, content)
            numbers = [number for content in guesses for number in rows.numbers.get(content, ())]
        if numbers:
            cells[stored.id] = _cells(moment, stored.id, numbers, guesses)
    listed = [{"document": row.name, "missing": row.missing} for row in rows.all if revision < 0]
    return {
        "version": f"{name}.{contents.revision}.{tick}",
        "file": str(review.store.path),
        "columns": [_column(review, moment, stored) for stored in contents.columns],
        "removed": [
            described(stored)
            for stored in contents.all_columns.values()
            if stored.removed and contents.checks.get(stored.id)
        ],
        "rows": listed if revision < 0 else None,
        "cells": cells,
    }


def described(stored: StoredColumn) -> dict[str, Any]:
    return {"id": stored.id, "revision": stored.revision} | vars(stored.column)


def _column(review: Review, moment: Moment, stored: StoredColumn) -> dict[str, Any]:
    audit = review.audit_at(moment, stored)
    return described(stored) | {
        "progress": review.guesser.progress(moment, stored.id)._asdict(),
        "audit": audit
        and vars(audit)
        | {name: getattr(audit, name) for name in ("can_tell", "finding", "advice")},
    }


def _cells(
    moment: Moment, column: str, numbers: Iterable[int], guesses: Mapping[str, Guess | None]
) -> dict[str, list[Any]]:
    rows, contents = moment
    cells: dict[str, list[Any]] = {"row": [], "state": [], "text": [], "unit": [], "confidence": []}
    for number in numbers:
        row = rows.all[number]
        checked, guess = rows.checked_cell(row, column, contents), guesses.get(row.content)
        ours = guess.cell if guess and not row.missing else None
        shown = checked or ours
        cells["row"].append(number)
        cells["state"].append("unread" if row.missing and not shown else state_of(shown))
        cells["text"].append(shown.text if shown else "")
        cells["unit"].append(shown.values[0].unit if shown and len(shown.values) == 1 else "")
        cells["confidence"].append(round(shown.confidence, 3) if shown else None)
    return cells
