"""The names of columns: how people spell them, and those that we add to a table."""

import functools
import re
import statistics
import unicodedata

from mcmemnet.core.errors import UserError
from mcmemnet.records.columns import plain_name
from mcmemnet.tables.cells import SURE, Cell, State
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets.grids import Grid

DOCUMENT = "document"
ROW_CHECKED = "row checked"
"""Anything in this column says that a person has checked each of the row's cells."""
WHY = "why to check"
"""The reason for each of the row's unsure cells."""
FINGERPRINTS = "mcmemnet (leave as it is)"
DETAILS = ("confidence", "evidence", "page", "unit", "state")
"""What a table says of each cell besides its value, each in a column such as `Total (page)`.
Only a number has a unit."""
SHARED_DETAILS = ("evidence", "page", "unit")
"""Those that a person may write too, beside a cell of their own."""
STATES = {
    State.GIVEN: "checked",
    State.VALUE: "sure",
    State.NOT_STATED: "not in the document",
    State.UNSURE: "unsure",
    State.CHANGED: "document changed",
    State.UNREAD: "file not read",
}
"""What a `(state)` column calls each, as the review's page does."""
FOUND = "found"
"""What a value is called that is neither sure nor marked as unsure. A review marks every such."""

_DETAIL = re.compile(rf"(.+?)[\s_]*\(({'|'.join(DETAILS)})\)\s*", re.IGNORECASE | re.DOTALL)
_SPLIT_AMOUNT = re.compile(r"\d\0\d{3}\b")


@functools.lru_cache(maxsize=4096)
def key(header: str) -> str:
    """What is left of a header when letter case and the way of parting words don't count."""
    return plain_name(re.sub(r"[_-]", " ", header)).rstrip(":") or header.strip()


def tidy(text: str) -> str:
    """One line, with accents in their usual form."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").split())


def detail_header(name: str, detail: str) -> str:
    return f"{name} ({detail})"


def state_in_words(cell: Cell) -> str:
    return FOUND if cell.state == State.VALUE and cell.confidence < SURE else STATES[cell.state]


def details_of(column: Column) -> list[str]:
    return [detail for detail in DETAILS if detail != "unit" or column.kind == "number"]


def as_detail(header: str) -> tuple[str, str] | None:
    """Undoes `detail_header`, or returns None for any other header."""
    found = _DETAIL.fullmatch(header)
    return (found[1], found[2].lower()) if found else None


def of_row(grid: Grid, number: int) -> list[str]:
    """Reads a row as the grid's header, and checks that the rows below it fit.

    A column with cells but no header is named by its letter. One with neither gets "".
    """
    from openpyxl.utils import get_column_letter

    if grid.fault:
        raise UserError(grid.fault)
    names = [tidy(cell.text) for cell in grid.rows[number]]
    usual = statistics.mode(len(row) for row in grid.rows[number:] if row)
    for below, row in enumerate(grid.rows[number + 1 :], number + 1):
        if grid.separator and len(row) > len(names):
            _refuse_bare_separator(grid, below, len(names), is_like_the_rest=len(row) == usual)
        for place, cell in enumerate(row[: len(names)]):
            if not names[place] and not cell.is_empty:
                names[place] = unnamed(get_column_letter(place + 1))
    keys = [key(name) for name in names if name]
    for name in filter(None, names):
        if keys.count(key(name)) > 1:
            raise UserError(f"{grid.where(number)} has two columns named {name!r}. Rename one.")
    return names


def unnamed(letter: str) -> str:
    return f"(column {letter})"


def is_unnamed(header: str) -> bool:
    """Whether we, or pandas, made a header up for a column that had none."""
    return bool(re.fullmatch(r"\(column [A-Z]+\)|Unnamed: \d+", header))


def _refuse_bare_separator(grid: Grid, number: int, width: int, is_like_the_rest: bool) -> None:
    """Empty cells past the header are padding, unless $1,250 has pushed them there."""
    row = grid.rows[number]
    cut_amount = grid.separator == "," and _SPLIT_AMOUNT.search("\0".join(c.text for c in row))
    if not all(cell.is_empty for cell in row[width:]) or (cut_amount and not is_like_the_rest):
        raise UserError(
            f"{grid.where(number)} has {len(row)} values, but the header has {width}. Put quotes "
            f"around a value that holds {grid.separator!r}, and give each column a name."
        )
