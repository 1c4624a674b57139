"""The cells of a CSV file, a workbook or a DataFrame, before anyone knows where its header is."""

import csv
import dataclasses
import datetime
import io
import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.files.lines import decoded
from mcmemnet.files.walk import check_encoding
from mcmemnet.records import file_kinds, spreadsheet, table, workbook

SHEET_BYTES = 200_000_000
"""The largest file of examples or columns. It is held in memory."""

_FENCE = re.compile(r"\A\s*```\w*|(?<=[\r\n])```\s*\Z")
"""Around a table that was copied from a chat."""
_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"


class Typed(NamedTuple):
    """A cell as its author left it.

    Attributes:
        text: What it shows. A workbook's dates are written as 2014-05-20.
        value: The number, date or truth value that a workbook holds. None for text.
        number_format: How the workbook shows `value`.
        formula: What computes it, if anything.
        row_formula: The same as `formulas.by_headers` writes it, once the header is known.
    """

    text: str = ""
    value: Any = None
    number_format: str = "General"
    formula: str = ""
    row_formula: str = ""

    @property
    def is_empty(self) -> bool:
        return not self.text.strip()


@dataclasses.dataclass(frozen=True)
class Grid:
    """One sheet of a workbook, or one way to divide a CSV file.

    Attributes:
        origin: The file and the sheet, for messages.
        separator: That of a CSV file.
        fault: Why it can't be trusted, should it turn out to be the right way.
    """

    origin: str
    rows: list[list[Typed]]
    separator: str = ""
    fault: str = ""

    def where(self, row: int) -> str:
        """Names a row, counted from 0, as a spreadsheet numbers it."""
        return f"{self.origin}, row {row + 1}"


def from_file(path: str | Path, encoding: str | None = None) -> list[Grid]:
    """Reads a CSV file or a workbook. See `from_bytes`."""
    refuse_url(path, "A sheet")
    file = Path(path).expanduser()
    if not file.exists() or file.is_dir():
        raise UserError(f"There is no file {path}. Give a CSV file or an Excel workbook.")
    with file.open("rb") as opened:
        return from_bytes(opened.read(SHEET_BYTES + 1), str(path), encoding)


def from_bytes(content: bytes, name: str, encoding: str | None = None) -> list[Grid]:
    """Returns each sheet of a workbook, or a CSV file as each usual separator would divide it."""
    ending = PurePath(name).suffix.lower()
    others = (*file_kinds.OTHER_SPREADSHEETS, *file_kinds.OTHER_TABLES, *file_kinds.JSON_LINES)
    if len(content) > SHEET_BYTES:
        raise UserError(f"{name} is over the limit of {SHEET_BYTES:,} bytes for a sheet.")
    if not content:
        raise UserError(f"{name} is empty. Its first row should name the columns.")
    if ending in (*others, ".json"):
        raise UserError(f"{name} is a kind of file that isn't read. Save it as CSV or as .xlsx.")
    if ending in file_kinds.WORKBOOKS or content.startswith((_ZIP, _OLD_OR_LOCKED_WORKBOOK)):
        grids = _of_workbook(content, name)
    else:
        check_encoding(encoding)
        text = decoded(content, encoding)
        grids = [_divided(text, name, separator) for separator in table.SEPARATORS]
    filled = [grid for grid in grids if any(not cell.is_empty for row in grid.rows for cell in row)]
    if not filled:
        raise UserError(f"{name} is empty. Its first row should name the columns.")
    return filled


def from_records(records: Iterable[Mapping[Any, Any]], origin: str) -> list[Grid]:
    """Makes a grid of dicts, such as those of `DataFrame.to_dict("records")`."""
    listed = list(records)
    if not listed or not all(isinstance(record, Mapping) for record in listed):
        raise UserError(f"{origin} must be a file's path, a DataFrame or a list of dicts.")
    headers = list(dict.fromkeys(header for record in listed for header in record))
    rows = [[_of_python(record.get(header)) for header in headers] for record in listed]
    return [Grid(origin, [[Typed(str(header)) for header in headers], *rows])]


def _divided(text: str, name: str, separator: str) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    rows: list[list[Typed]] = []
    lines = io.StringIO(_FENCE.sub("", text.rstrip("\x1a")), newline="")
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            rows.append([Typed(spreadsheet.without_apostrophe(cell)) for cell in row])
    except csv.Error as error:
        fault = (
            f"{name}, row {len(rows) + 1}: a quotation mark is unpaired, or text follows the "
            f'closing one ({error}). Put the whole value in quotes and double each " inside it.'
        )
        # The lines as they stand still show whether this is the file's separator.
        rough = (line.split(separator) for line in text.splitlines())
        rows = [[Typed(cell.strip(' "')) for cell in line] for line in rough]
        return Grid(name, rows, separator, fault)
    return Grid(name, rows, separator)


def _of_workbook(content: bytes, name: str) -> list[Grid]:
    values, formulas = workbook.load(content, name), workbook.load(content, name, formulas=True)
    grids = []
    for sheet, source in zip(values.worksheets, formulas.worksheets, strict=True):
        cells = workbook.cells_of(sheet, name)
        rows = [[_of_cell(cell, source[cell.coordinate]) for cell in row] for row in cells]
        grids.append(Grid(f"{name}, sheet {sheet.title!r}", rows))
    return grids


def _of_cell(cell: Any, source: Any) -> Typed:
    formula = str(getattr(source.value, "text", source.value)) if source.data_type == "f" else ""
    if cell.value is None and cell.data_type == "n":  # No program has computed its formula yet.
        return Typed(formula, formula=formula)
    if cell.value is None or isinstance(cell.value, str):
        return Typed(spreadsheet.without_apostrophe(workbook.shown(cell)), formula=formula)
    return Typed(workbook.shown(cell), cell.value, cell.number_format, formula)


def _of_python(value: Any) -> Typed:
    match value:
        case str():
            return Typed(value)
        case list() | tuple():
            return Typed("\n".join(_of_python(item).text for item in value) if value else "none")
        case float():
            return Typed() if math.isnan(value) else Typed(f"{value:.15g}")
        case _ if value is None or str(value) in ("NaT", "<NA>"):  # What pandas has for no value.
            return Typed()
        case datetime.datetime():
            return Typed(value.date().isoformat())
    return Typed(str(value))
