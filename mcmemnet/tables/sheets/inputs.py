"""Takes the columns and the examples in any form that a caller may give them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.tables.cells import State
from mcmemnet.tables.columns import Column
from mcmemnet.tables.folder import FolderDocuments
from mcmemnet.tables.sheets import column_file, grids, headers, sheet
from mcmemnet.tables.sheets.column_file import Described
from mcmemnet.tables.sheets.grids import Grid
from mcmemnet.tables.sheets.plan import Plan, make_plan


def plan_of(
    documents: FolderDocuments,
    columns: Any,
    examples: Any,
    questions: Sequence[str] = (),
    *,
    empty_means_none: bool = False,
    encoding: str | None = None,
) -> Plan:
    """Reads the columns and the examples, either of which may be None. Questions add columns."""
    if columns is None and examples is None:
        raise UserError("There is nothing to fill. Give columns, examples, or both.")
    described = None if columns is None else columns_of(columns, encoding)
    begun = None
    if examples is not None:
        begun = sheet.read(grids_of(examples, "examples", encoding), documents.lookup())
    more = [{"name": question} for question in questions]
    return make_plan(begun, described, documents, more=more, empty_means_none=empty_means_none)


def grids_of(given: Any, name: str, encoding: str | None = None) -> list[Grid]:
    """Reads a file's path, a DataFrame or a list of dicts. `name` is for messages."""
    if isinstance(given, str | os.PathLike):
        return grids.from_file(os.fspath(given), encoding)
    if hasattr(given, "reset_index"):
        given = _records_of(given.reset_index(drop=not any(given.index.names)))
    return grids.from_records(given if isinstance(given, Iterable) else (), name)


def columns_of(given: Any, encoding: str | None = None) -> list[Described]:
    """Reads what `grids_of` does, or a list of names, dicts and `Column`s."""
    if isinstance(given, list | tuple):
        given = [_as_record(column) for column in given]
    return column_file.read(grids_of(given, "columns", encoding))


def _records_of(frame: Any) -> list[dict[Any, Any]]:
    """In a DataFrame that we made, only a cell's state shows that it means `none`."""
    silent = [words for state, words in headers.STATES.items() if state != State.UNREAD]
    frame = frame.astype(object)
    for name in frame.columns:
        if (state := headers.detail_header(name, "state")) in frame.columns:
            frame.loc[frame[name].isna() & frame[state].isin(silent), name] = "none"
    return frame.to_dict("records")


def _as_record(column: object) -> Mapping[str, Any]:
    if isinstance(column, str):
        return {"name": column}
    fields = vars(column) if isinstance(column, Column) else column
    if not isinstance(fields, Mapping):
        raise UserError(f"A column must be a name or a dict, not {column!r:.60}.")
    options = fields.get("options") or ""
    return {**fields, "options": options if isinstance(options, str) else "|".join(options)}
