"""Settles a row in which two columns that should differ have taken the same words.

Each column is read alone, so an invoice without a due date may get its issue date there.
"""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence

from mcmemnet.tables.cells import Cell, State, Value
from mcmemnet.tables.columns import Column

_SHORT_KINDS = ("text", "date", "number", "duration")
"""One sentence may well answer several columns of the other kinds."""
_USERS = (State.GIVEN, State.CHANGED)
_FEWEST_EXAMPLES = 3
_CLEAR_LEAD = 0.05
"""The surer column's cell is marked unsure too, unless it leads by this much."""


def pairs_of(
    columns: Sequence[Column], given: Mapping[str, Mapping[str, Cell]]
) -> list[tuple[str, str]]:
    """Returns the pairs of columns that the examples fill together, and never from the same words.

    Args:
        given: The examples' cells, by column and then by document.
    """
    filled = {
        column.name: {
            name: cell for name, cell in given.get(column.name, {}).items() if cell.values
        }
        for column in columns
        if column.kind in _SHORT_KINDS
    }
    pairs = []
    for (name, ones), (other_name, others) in itertools.combinations(filled.items(), 2):
        both = [(ones[document], others[document]) for document in ones.keys() & others.keys()]
        ever_agree = any(
            first.text.casefold() == second.text.casefold() or _overlap(first, second)
            for one, other in both
            for first, second in itertools.product(one.values, other.values)
        )
        if len(both) >= _FEWEST_EXAMPLES and not ever_agree:
            pairs.append((name, other_name))
    return pairs


def settled(cells: Mapping[str, Cell], pairs: Sequence[tuple[str, str]]) -> dict[str, Cell]:
    """Leaves words that both columns of a pair took to the surer one, or to the user's own cell.

    The other keeps them as an alternative, and is marked unsure.
    """
    row = dict(cells)
    for one, other in (pair for pair in pairs if set(pair) <= cells.keys()):
        for values in itertools.product(row[one].values, row[other].values):
            claims = [
                (_strength(row[name], value), name, value)
                for name, value in zip((one, other), values, strict=True)
            ]
            (weaker, loser, lost), (stronger, winner, _) = sorted(
                claims, key=lambda claim: claim[0]
            )
            if not _overlap(*values) or row[loser].state in _USERS or lost not in row[loser].values:
                continue
            row[loser] = dataclasses.replace(
                row[loser],
                state=State.UNSURE,
                values=tuple(value for value in row[loser].values if value != lost),
                confidence=min(row[loser].confidence, 1 - lost.confidence),
                alternatives=(lost, *row[loser].alternatives),
                note=f'its best guess, "{lost.text}", fits {winner} better',
            )
            if stronger - weaker < _CLEAR_LEAD and row[winner].state == State.VALUE:
                note = f"the same words fit {loser} nearly as well"
                row[winner] = dataclasses.replace(row[winner], state=State.UNSURE, note=note)
    return row


def _strength(cell: Cell, value: Value) -> float:
    return math.inf if cell.state in _USERS else value.confidence


def _overlap(one: Value, other: Value) -> bool:
    """Whether their quotes overlap in the document, as "3" and "3 months" may."""
    return max(one.start or 0, other.start or 0) < min(one.end or 0, other.end or 0)
