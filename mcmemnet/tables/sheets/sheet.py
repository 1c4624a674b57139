"""A sheet of examples: its header, each row's document, and the cells that a person typed."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.records.table import TITLE_LINES
from mcmemnet.tables.sheets import column_file, formulas, guesses, headers
from mcmemnet.tables.sheets.document_names import DocumentNames
from mcmemnet.tables.sheets.grids import Grid, Typed
from mcmemnet.tables.sheets.notices import some

_NAMES_A_FILE = re.compile(r"(source |document |doc |pdf )?(document|doc|file|pdf) ?(name|path)?s?")
_SAMPLE_ROWS = 300
"""How many rows are looked at to find the column that names the documents."""


@dataclasses.dataclass(frozen=True)
class SheetRow:
    """A row below the header.

    Attributes:
        number: As its spreadsheet counts it.
        name: What it calls its document.
        document: The name of that document in the folder, or None if it wasn't found.
        typed: The person's own cells that aren't empty, by header.
        guesses: The cells that are still as we wrote them, by header. They are never examples.
        emptied: The headers under which a person deleted our guess and typed nothing.
    """

    number: int
    name: str
    document: str | None
    typed: dict[str, Typed]
    guesses: dict[str, str] = dataclasses.field(default_factory=dict)
    emptied: frozenset[str] = frozenset()


@dataclasses.dataclass(frozen=True)
class Sheet:
    """What `read` returns.

    Attributes:
        headers: Those of the person's columns, in order, without the one that is `document`.
        filled_before: Those of them that we filled, if this is a table that we wrote.
        described: Its columns, as the last sheet of a workbook that we wrote describes them.
        remarks: Sentences on how it was understood.
        notices: Sentences on what couldn't be used.
    """

    origin: str
    headers: tuple[str, ...] = ()
    rows: tuple[SheetRow, ...] = ()
    filled_before: frozenset[str] = frozenset()
    described: tuple[column_file.Described, ...] = ()
    remarks: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()


class _Layout(NamedTuple):
    """Where a grid's header is, which column names the documents, and how many it names."""

    grid: Grid
    top: int
    names_at: int | None
    found: int

    @property
    def keys(self) -> set[str]:
        return {headers.key(cell.text) for cell in self.grid.rows[self.top] if not cell.is_empty}


def read(grids: Sequence[Grid], names: DocumentNames) -> Sheet:
    """Reads the grid that names most documents, and any other sheet with the same header."""
    layouts = [_layout_of(grid, names) for grid in grids]
    best = max(layouts, key=lambda one: (one.found, one.names_at is not None, len(one.keys)))
    columns = headers.of_row(best.grid, best.top)
    others = [one for one in layouts if one is not best and not one.grid.separator]
    alike = [one for one in layouts if one is best or (one in others and one.keys == best.keys)]
    named_by = None if best.names_at is None else columns[best.names_at]
    spelling = {headers.key(name): name for name in columns if name}
    spelling[headers.key(headers.FINGERPRINTS)] = headers.FINGERPRINTS
    numbered = [row for layout in alike for row in _rows_of(layout, spelling)]
    ambiguous: dict[str, list[str]] = {}
    rows = []
    for number, cells in numbered:
        name = cells.get(named_by or "", Typed()).text.strip()
        meant = names.meant_by(name) if name else []
        if len(meant) > 1:
            ambiguous[name] = meant
        rows.append(SheetRow(number, name, meant[0] if len(meant) == 1 else None, cells))
    _refuse_without_documents(best, rows, ambiguous)

    own_headers = [spelling[headers.key(name)] for name in columns if name]
    # A column of names stays beside `document` only if it says more, as a full path does.
    is_ours = named_by and headers.key(named_by) == headers.DOCUMENT
    says_no_more = all(row.name.lower() in row.document.lower() for row in rows if row.document)
    if named_by and (is_ours or says_no_more):
        own_headers.remove(named_by)
    sorted_out = guesses.sort_out([row.typed for row in rows], own_headers, best.grid.origin)
    rows = [
        dataclasses.replace(
            row, typed=its.typed, guesses=its.guesses, emptied=frozenset(its.emptied)
        )
        for row, its in zip(rows, sorted_out.rows, strict=True)
    ]
    unread = [one.grid for one in others if one not in alike]
    explaining = [grid for grid in unread if sorted_out.filled_before and column_file.is_one(grid)]
    notices = [
        f"{grid.origin} isn't read: its header isn't that of {best.grid.origin}."
        for grid in unread
        if grid not in explaining
    ]
    above = [cell.text for row in best.grid.rows[: best.top] for cell in row if not cell.is_empty]
    on_title = [f"What stands above the header isn't copied: {text[:60]!r}." for text in above[:1]]
    return Sheet(
        origin=best.grid.origin,
        headers=sorted_out.headers,
        rows=tuple(rows),
        filled_before=sorted_out.filled_before,
        described=tuple(column_file.read(explaining)) if explaining else (),
        remarks=(*on_title, *sorted_out.remarks),
        notices=(*_on_documents(best.grid.origin, rows, ambiguous), *notices),
    )


def _layout_of(grid: Grid, names: DocumentNames) -> _Layout:
    """The header is above the first row that names a document. Titles have fewer cells than it."""
    naming: dict[int, list[int]] = {}
    for number, row in enumerate(grid.rows[:_SAMPLE_ROWS]):
        for place, cell in enumerate(row):
            if not cell.is_empty and names.meant_by(cell.text):
                naming.setdefault(place, []).append(number)
    top_rows = list(enumerate(grid.rows[: TITLE_LINES + 1]))
    labelled = [
        (number, place, headers.key(cell.text) == headers.DOCUMENT)
        for number, row in top_rows
        for place, cell in enumerate(row)
        if _NAMES_A_FILE.fullmatch(headers.key(cell.text))
    ]

    def width(number: int) -> int:
        return sum(not cell.is_empty for cell in grid.rows[number])

    def found_below(number: int, place: int) -> int:
        return sum(row > number for row in naming.get(place, ()))

    def worth(label: tuple[int, int, bool]) -> tuple[bool, bool, int, int]:
        number, place, is_ours = label
        return found_below(number, place) > 0, is_ours, width(number), found_below(number, place)

    if labelled:
        top, place, is_ours = max(labelled, key=worth)
        if found_below(top, place) or not naming or (is_ours and width(top) > 1):
            return _Layout(grid, top, place, found_below(top, place))
    if not naming:
        return _Layout(grid, max((number for number, _ in top_rows), key=width), None, 0)
    place = max(sorted(naming), key=lambda place: len(naming[place]))
    above = [number for number in range(naming[place][0]) if width(number)]
    if not above:
        return _Layout(grid, naming[place][0], None, len(naming[place]))
    return _Layout(grid, max(above, key=width), place, len(naming[place]))


def _rows_of(layout: _Layout, spelling: dict[str, str]) -> Iterator[tuple[int, dict[str, Typed]]]:
    """Yields each row's number and its cells by header, but not for empty rows or headers."""
    columns = headers.of_row(layout.grid, layout.top)
    for number, row in enumerate(layout.grid.rows[layout.top + 1 :], layout.top + 2):
        cells = {
            spelling.get(headers.key(header), header): cell._replace(
                row_formula=cell.formula and formulas.by_headers(cell.formula, number, columns)
            )
            for header, cell in zip(columns, row, strict=False)
            if header and not cell.is_empty
        }
        repeats = all(headers.key(cell.text) == headers.key(name) for name, cell in cells.items())
        if not repeats:
            yield number, cells


def _refuse_without_documents(
    layout: _Layout, rows: Sequence[SheetRow], ambiguous: dict[str, list[str]]
) -> None:
    origin = layout.grid.origin
    if layout.names_at is None and layout.found:
        raise UserError(
            f"{origin} has no header: its first row names a document. Add a row that names the "
            "columns, and call the one with the files' names document."
        )
    if not rows or ambiguous or any(row.document for row in rows):
        return
    if layout.names_at is None:
        raise UserError(
            f"No column of {origin} names a file in the folder. Add one called document, with each "
            "row's file name, and check that the folder is the right one."
        )
    raise UserError(
        f"None of the documents in {origin} is in the folder: "
        f"{some(repr(row.name) for row in rows)}. Check that the folder is the right one."
    )


def _on_documents(
    origin: str, rows: Sequence[SheetRow], ambiguous: dict[str, list[str]]
) -> Iterator[str]:
    ending = "Their rows are kept, and aren't examples."
    lost = [row for row in rows if row.document is None and row.name not in ambiguous]
    if missing := [repr(row.name) for row in lost if row.name]:
        yield f"{origin} names documents that aren't in the folder: {some(missing)}. {ending}"
    if nameless := [str(row.number) for row in lost if not row.name]:
        yield f"{origin} names no document in row {some(nameless)}. Those rows aren't examples."
    if ambiguous:
        choices = (f"{name!r} ({some(meant, 2)})" for name, meant in ambiguous.items())
        yield (
            f"{origin} has names that fit several documents: {some(choices)}. {ending} "
            "Add the folder or the ending."
        )
