"""Carries a formula over its own row, such as `=C2*12`, into a table whose cells lie elsewhere."""

import re
from collections.abc import Sequence

from mcmemnet.tables.sheets import headers

_STRING_OR_CELL = re.compile(r'"[^"]*"|(?<![\w.])\$?([A-Z]{1,3})\$?(\d+)(?![\w(])')
_BEYOND_THE_ROW = re.compile(r"[!\[]|(?<![\d\w])\$?[A-Z]{1,3}:")
"""Another sheet, a named table, or whole columns."""
_MARK = "\0"


def uses_cells(formula: str) -> bool:
    """Whether it is computed from other cells, unlike `=1200+50`."""
    refers = any(found[1] for found in _STRING_OR_CELL.finditer(formula))
    return refers or bool(_BEYOND_THE_ROW.search(formula))


def by_headers(formula: str, row: int, names: Sequence[str]) -> str:
    """Names each cell by its header. Returns "" unless it uses cells, all of them in this row."""
    from openpyxl.utils import column_index_from_string

    def named(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        place = column_index_from_string(found[1]) - 1
        if int(found[2]) != row or place >= len(names) or not names[place]:
            raise LookupError
        return f"{_MARK}{headers.key(names[place])}{_MARK}"

    if not uses_cells(formula) or _BEYOND_THE_ROW.search(formula):
        return ""
    try:
        return _STRING_OR_CELL.sub(named, formula)
    except LookupError:
        return ""


def placed(named: str, row: int, names: Sequence[str]) -> str:
    """Undoes `by_headers`, for another row and order of columns. Returns "" if one is missing."""
    from openpyxl.utils import get_column_letter

    cells = {headers.key(name): f"{get_column_letter(at)}{row}" for at, name in enumerate(names, 1)}
    pieces = named.split(_MARK)
    if not cells.keys() >= set(pieces[1::2]):
        return ""
    return "".join(cells[piece] if number % 2 else piece for number, piece in enumerate(pieces))
