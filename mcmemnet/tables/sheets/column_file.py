"""Reads `--column_file`: a table with a row for each column that is to be filled."""

import re
from collections.abc import Sequence
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.records.table import TITLE_LINES
from mcmemnet.tables.columns import KINDS
from mcmemnet.tables.sheets import headers
from mcmemnet.tables.sheets.grids import Grid

Described = dict[str, Any]
"""The arguments of a `Column` that the user gave. The examples suggest the others."""

_FIELDS = {
    **dict.fromkeys(("name", "column", "column name", "field", "field name"), "name"),
    **dict.fromkeys(("question", "description", "prompt"), "question"),
    **dict.fromkeys(("kind", "type"), "kind"),
    **dict.fromkeys(("many", "multiple", "several"), "many"),
    **dict.fromkeys(("options", "choices"), "options"),
}
_KINDS = {
    **{headers.key(kind): kind for kind in KINDS},
    **dict.fromkeys(("yes/no", "yes or no", "yesno", "y/n", "boolean", "bool"), "yes_no"),
    **dict.fromkeys(("amount", "money", "currency", "integer", "percent"), "number"),
    **dict.fromkeys(("string", "name"), "text"),
}
_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "1", "x"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
_BLANK = ("", "-", "n/a", "na", "none", "null", "nan")


def read(grids: Sequence[Grid]) -> list[Described]:
    """Returns what the file says of each column, in its order."""
    places = [(grid, row) for grid in grids for row in range(min(len(grid.rows), TITLE_LINES + 1))]
    grid, top = max(places, key=lambda place: _likeness(*place))
    if not _likeness(grid, top)[0]:
        raise UserError(
            f"{grid.origin} has no column called name. Its header should be "
            "name,question,kind,many,options, of which only name is needed."
        )
    names = headers.of_row(grid, top)
    places_of: dict[str | None, int] = {}
    for place, name in enumerate(names):
        places_of.setdefault(_FIELDS.get(headers.key(name)), place)
    described: dict[str, Described] = {}
    for number, row in enumerate(grid.rows[top + 1 :], top + 1):
        texts = [headers.tidy(cell.text) for cell in row] + [""] * len(names)
        cells = {field: texts[place] for field, place in places_of.items() if field}
        if not any(cells.values()) or texts[: len(names)] == names:
            continue
        column = _described(cells, grid.where(number))
        if described.setdefault(headers.key(column["name"]), column) != column:
            raise UserError(f"{grid.where(number)}: {column['name']!r} is described twice.")
    if not described:
        raise UserError(f"{grid.origin} names no columns. Add a row for each below its header.")
    return list(described.values())


def is_one(grid: Grid) -> bool:
    """Whether a grid has a column file's whole header, as the last sheet of our workbook does."""
    fields = len(set(_FIELDS.values()))
    top = range(min(len(grid.rows), TITLE_LINES + 1))
    return any(_likeness(grid, row)[:2] == (True, fields) for row in top)


def _likeness(grid: Grid, row: int) -> tuple[bool, int, bool]:
    fields = {_FIELDS.get(headers.key(cell.text)) for cell in grid.rows[row]} - {None}
    return "name" in fields, len(fields), not grid.fault


def _described(cells: dict[str, str], where: str) -> Described:
    if not cells["name"]:
        raise UserError(f"{where}: the column has no name.")
    given = {field: text for field, text in cells.items() if text.lower() not in _BLANK}
    column: Described = given | {"name": cells["name"]}
    if "kind" in given:
        column["kind"] = _one_of(_KINDS, given["kind"], f"{where}: the kind", ", ".join(KINDS))
    if "many" in given:
        column["many"] = _one_of(_TRUTH, given["many"], f"{where}: many", "yes or no")
    if "options" in given:
        separator = r"\|" if "|" in given["options"] else "[;,]"
        options = (option.strip() for option in re.split(separator, given["options"]))
        column["options"] = tuple(dict.fromkeys(filter(None, options)))
        column.setdefault("kind", "choice")
    return column


def _one_of(meanings: dict[str, Any], text: str, what: str, allowed: str) -> Any:
    spelling = headers.key(text).rstrip(".")
    if spelling not in meanings:
        raise UserError(f"{what} must be {allowed}, not {text[:60]!r}.")
    return meanings[spelling]
