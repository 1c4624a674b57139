"""Doubts a row in which two columns that should differ have taken the same words.

Each column is read alone, so an invoice without a due date may get its issue date there.
"""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence

from mcmemnet.tables.cells import Cell, State
from mcmemnet.tables.columns import Column

_SHORT_KINDS = ("text", "date", "number", "duration")
"""One sentence may well answer several columns of the other kinds."""
_FEWEST_EXAMPLES = 2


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
        ever_agree = any(_share_a_value(*cells) or _share_words(*cells) for cells in both)
        if len(both) >= _FEWEST_EXAMPLES and not ever_agree:
            pairs.append((name, other_name))
    return pairs


def doubted(cells: Mapping[str, Cell], pairs: Sequence[tuple[str, str]]) -> dict[str, Cell]:
    """Marks both guesses of such a pair as unsure, unless one of them already is."""
    marked = dict(cells)
    for pair in pairs:
        if not all(name in cells and cells[name].state != State.UNSURE for name in pair):
            continue
        for name, rival in (pair, pair[::-1]):
            if cells[name].state == State.VALUE and _share_words(cells[name], cells[rival]):
                note = f"{rival} is taken from the same words"
                marked[name] = dataclasses.replace(cells[name], state=State.UNSURE, note=note)
    return marked


def _share_a_value(one: Cell, other: Cell) -> bool:
    texts = {value.text.casefold() for value in one.values}
    return any(value.text.casefold() in texts for value in other.values)


def _share_words(one: Cell, other: Cell) -> bool:
    """Whether two of their quotes overlap in the document, as "3" and "3 months" may."""
    return any(
        max(first.start or 0, second.start or 0) < min(first.end or 0, second.end or 0)
        for first, second in itertools.product(one.values, other.values)
    )
