"""The table under review: its columns and cells, what to check next, and sheets in and out."""

import base64
import binascii
import urllib.parse
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from mcmemnet.core.errors import UserError
from mcmemnet.review import updates
from mcmemnet.review.entries import Entry
from mcmemnet.server.routes.shared import Json, Served, Shape, Text, Words, gives
from mcmemnet.tables.cells import Cell
from mcmemnet.tables.columns import Column
from mcmemnet.tables.output import files
from mcmemnet.tables.sheets import headers, kinds

router = APIRouter(prefix="/table", tags=["table"])

Kind = Literal["text", "date", "number", "duration", "clause", "choice", "yes_no"]
CellState = Literal["checked", "flagged", "sure", "unsure", "not_stated", "unread", "waiting"]

_REFIT_SECONDS = 0.7
"""The next cell waits so long for the last correction to be learned, which may have mended it."""
_LONGEST_WAIT = 60
_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "jsonl": "application/jsonl",
}
_SEEN = "The `revision` that you last saw. If it is another now, the reply is 409."


class NewColumn(Shape):
    name: Words = Field(max_length=500)
    question: Text = Field("", max_length=2000)
    kind: Kind | None = Field(None, description="By default, what the name suggests.")
    many: bool = False
    options: list[Words] = Field([], max_length=200, description="What a choice is among.")

    def column(self) -> Column:
        options = {one.casefold(): one for one in map(headers.tidy, reversed(self.options))}
        if any("|" in option for option in options):
            raise UserError("An option can't hold a |, which parts options in a sheet.")
        described: dict[str, Any] = {
            "name": headers.tidy(self.name),
            "question": headers.tidy(self.question),
            "many": self.many,
        }
        if kind := self.kind or ("choice" if options else None):
            described["kind"] = kind
        if kind == "choice":
            described["options"] = tuple(reversed(options.values()))
        return kinds.column_of(described, (), {})


class ChangedColumn(NewColumn):
    kind: Kind
    seen: int = Field(description=_SEEN)


class SavedColumn(Shape):
    id: str
    revision: int
    name: str
    question: str
    kind: Kind
    many: bool
    options: list[str]


class Progress(Shape):
    is_learning: bool
    waiting: int = Field(description="Cells that haven't been filled since it last learned.")
    refits: int = Field(description="Counts the times that it has learned something new.")
    changed: int = Field(description="Cells whose values the last of those has changed.")
    error: str


class Audit(Shape):
    unchecked: int
    drawn: int = Field(description="The random checks that count.")
    right: int = Field(description="Those of them that the column now fills rightly.")
    interval: tuple[float, float] = Field(description="95%, for the unchecked cells' share right.")
    goal: float | None
    more: int | None = Field(description="Random checks that would show `goal`, if all are right.")
    behind_gap: int = Field(description="Random checks that wait for a new cell to be checked.")
    can_tell: bool
    finding: str
    advice: str


class TableColumn(SavedColumn):
    progress: Progress
    audit: Audit | None


class TableRow(Shape):
    document: str
    missing: str = Field(description="Why it has no text: it wasn't read, or has gone.")


class Cells(Shape):
    """Lists of one length, with an entry for each cell."""

    row: list[int] = Field(description="Its place in `rows`.")
    state: list[CellState]
    text: list[str] = Field(description="Its values, one a line.")
    unit: list[str] = Field(description="A lone number's currency or %.")
    confidence: list[float | None]


class Table(Shape):
    version: str = Field(description="Give it as `since` to get only the cells that change.")
    file: str = Field(description="Where the review is kept.")
    columns: list[TableColumn]
    removed: list[SavedColumn] = Field(
        description="Those that had checks, which `PUT` brings back."
    )
    rows: list[TableRow] | None = Field(description="Null if they are as at `since`.")
    cells: dict[str, Cells] = Field(description="By the column's id.")


class Value(Shape):
    text: str
    quote: str
    start: int | None
    end: int | None
    page: int | None
    evidence: str
    confidence: float
    unit: str


class Filled(Shape):
    values: list[Value]
    confidence: float
    alternatives: list[Value]
    note: str


class Address(Shape):
    document: Text
    column: Text = Field(description="Its id.")


class CellDetail(Address):
    state: CellState
    content: str = Field(description="Names the document's text.")
    has_text: bool = Field(description="False for a file that wasn't read.")
    revision: int
    checked: Filled | None
    guess: Filled | None


class Given(Shape):
    """A value that is typed, or selected in the document's text, or both."""

    text: Text = Field("", max_length=32_000)
    start: int | None = None
    end: int | None = None
    unit: Text = Field("", max_length=40, description="A number's currency or %.")

    def entry(self) -> Entry:
        return Entry(self.text, self.start, self.end, self.unit)


class Check(Address):
    values: list[Given] | None = Field(
        max_length=500, description="Empty if the document doesn't say. Null takes a check back."
    )
    seen: int = Field(0, description=_SEEN)
    content: Text | None = Field(None, description="As you saw it. If it is another now, 409.")
    as_offered: bool = Field(False, description="Whether `next` gave you this cell.")


class Saved(Shape):
    revision: int


class ToRead(Address, Given):
    pass


class Readings(Shape):
    values: list[Value] = Field(description="What it may mean.")
    caution: str


class Read(Shape):
    readings: list[Readings] = Field(description="One for each value in the text.")


class Wanted(Shape):
    column: Text | None = None
    at_random: bool = Field(False, description="Draw for the column's audit.")
    skipped: list[Address] = []


class Offered(Shape):
    cell: CellDetail | None


class InView(Shape):
    documents: list[Text] = Field(max_length=500)
    columns: list[Text] = Field(max_length=500)


class Sheet(Shape):
    name: Words = Field(description="The file's name, with its ending.")
    content: str = Field(description="Its bytes, in base64.")
    empty_means_none: bool = False


class Uploaded(Shape):
    columns: int
    cells: int
    remarks: list[str]
    warnings: list[str]


@router.get("", **gives(Table))
def get_table(service: Served, since: str = "", wait: bool = False) -> Json:
    """The table in brief. With `wait`, once it is filled or a minute has passed."""
    if wait:
        service.review.wait(seconds=_LONGEST_WAIT)
    return Json(updates.update_of(service.review, since))


@router.post("/columns", **gives(SavedColumn))
def add_column(body: NewColumn, service: Served) -> dict[str, Any]:
    """Adds a column, which is filled in the background."""
    return updates.described(service.review.add_column(body.column()))


@router.put("/columns/{id}", **gives(SavedColumn))
def change_column(id: str, body: ChangedColumn, service: Served) -> dict[str, Any]:
    """Renames or rewords a column, or brings a removed one back. Its checked cells stay."""
    return updates.described(service.review.change_column(id, body.column(), body.seen))


@router.delete("/columns/{id}", **gives(SavedColumn))
def remove_column(id: str, seen: int, service: Served) -> dict[str, Any]:
    """Removes a column. `seen` is its `revision`."""
    return updates.described(service.review.remove_column(id, seen))


@router.get("/cell", **gives(CellDetail))
def get_cell(document: str, column: str, service: Served) -> dict[str, Any]:
    """A cell's values with their quotes, and the other likely ones."""
    row, has_text, checked, guess, revision = service.review.cell(document, column)
    return {
        "document": document,
        "column": column,
        "state": updates.state_of(checked or guess),
        "content": row.content,
        "has_text": has_text,
        "revision": revision,
        "checked": _filled(checked),
        "guess": _filled(guess),
    }


@router.put("/cell", **gives(Saved))
def check_cell(body: Check, service: Served) -> dict[str, int]:
    """Accepts or corrects a cell. It is on the disk when this replies, and its column refits."""
    values = None if body.values is None else [given.entry() for given in body.values]
    revision = service.review.check(
        body.document, body.column, values, body.seen, body.content, body.as_offered
    )
    return {"revision": revision}


@router.post("/readings", **gives(Read))
def read_entry(body: ToRead, service: Served) -> dict[str, Any]:
    """What typed or selected words would be in a cell. Nothing is stored."""
    readings = service.review.readings(body.document, body.column, body.entry())
    listed = [{"values": list(map(vars, one.values)), "caution": one.caution} for one in readings]
    return {"readings": listed}


@router.post("/next", **gives(Offered))
def next_cell(body: Wanted, service: Served) -> dict[str, Any]:
    """The cell to check next: one whose document has changed, the least sure, or a random one."""
    if not body.at_random:
        service.review.wait(body.column, _REFIT_SECONDS)
    skipped = {(one.document, one.column) for one in body.skipped}
    offered = service.review.offer(body.column, body.at_random, skipped)
    return {"cell": offered and get_cell(*offered, service)}


@router.post("/in_view", **gives(Shape))
def look_at(body: InView, service: Served) -> dict[str, Any]:
    """Has these cells filled before any other."""
    service.review.look_at(body.documents, body.columns)
    return {}


@router.post("/upload", **gives(Uploaded))
def upload_sheet(body: Sheet, service: Served) -> dict[str, Any]:
    """Adds the columns and the cells of a CSV file or a workbook. It replaces no checked cell."""
    try:
        content = base64.b64decode(body.content, validate=True)
    except (binascii.Error, ValueError):
        raise UserError('"content" must be the bytes of the file, in base64.') from None
    return service.review.upload(content, body.name, body.empty_means_none)._asdict()


@router.get("/download")
def download_table(service: Served, format: Literal["xlsx", "csv", "jsonl"] = "xlsx") -> Response:
    """The table as `ask --each` writes it. A cell that is still waiting is empty."""
    content = files.to_bytes(service.review.table(), f".{format}")
    name = urllib.parse.quote(f"{service.documents.summary()['name']}.{format}", errors="replace")
    disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(content, headers=disposition, media_type=_MEDIA_TYPES[format])


def _filled(cell: Cell | None) -> dict[str, Any] | None:
    if cell is None:
        return None
    return {name: field for name, field in cell.to_dict().items() if name != "state"}
