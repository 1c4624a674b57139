"""Excel's .xlsx and .xlsm workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.files.walk import Member
from mcmemnet.records import table
from mcmemnet.records.columns import Columns, UnknownColumns, is_question
from mcmemnet.records.entry import split_named
from mcmemnet.records.record import Record

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_PADDED = re.compile("00+")
"""The format that shows the postcode 501 as 00501."""
_UNPACKED_BYTES = 300_000_000


def records(member: Member, columns: Columns, notes: list[str]) -> Iterator[Record]:
    """Yields the rows of each sheet that has our columns. A sheet's name may give their split.

    Adds a line to `notes` for each sheet that holds something else.
    """
    tables, refusals = [], []
    for title, rows in sheets(member):
        origin = f"{member.origin}, sheet {title!r}"
        top = enumerate(rows[: table.TITLE_LINES + 1])
        header = table.likeliest([table.Header(row, at) for at, row in top if any(row)], columns)
        try:
            columns.check(header.names, f"{origin}, row {header.above + 1}: the header")
            tables.append((title, origin, header, rows))
        except UnknownColumns as error:
            refusals.append(error)
    if refusals and not tables:
        raise max(refusals, key=lambda error: error.labelled)
    notes += [f"A sheet is not read. {error}" for error in refusals]
    any_questions = any(is_question(columns.translate(each[2].names)) for each in tables)
    for title, origin, header, rows in tables:
        if any_questions and not is_question(columns.translate(header.names)):
            notes.append(f"{origin} is not read: it holds no questions, as other sheets do.")
            continue
        split = {"split": title} if split_named([title]) and len(tables) > 1 else {}
        numbered = ((row, f"{origin}, row {at}") for at, row in enumerate(rows, 1))
        below = list(numbered)[header.above + 1 :]
        for record in table.records_of_rows(below, header, columns):
            yield Record(split | dict(record.fields), record.origin, record.unused)


def sheets(member: Member) -> Iterator[tuple[str, list[list[str]]]]:
    """Yields the title and the cells, as text, of each sheet that isn't empty."""
    for sheet in load(member.read(_UNPACKED_BYTES), member.origin).worksheets:
        rows = [[shown(cell) for cell in row] for row in cells_of(sheet, member.origin)]
        if any(map(any, rows)):
            yield sheet.title, rows


def cells_of(sheet: Any, origin: str) -> list[list[Any]]:
    """Returns openpyxl's cells, by row. One that is merged downwards stands in each of its rows."""
    if sheet.max_row * sheet.max_column > limits.WORKBOOK_CELLS:
        raise UserError(
            f"{origin}, sheet {sheet.title!r} spans {sheet.dimensions}, over the limit "
            f"of {limits.WORKBOOK_CELLS:,} cells. Save it as CSV, and give that."
        )
    rows = [list(row) for row in sheet.iter_rows()]
    for merged in sheet.merged_cells.ranges:  # As when one passage spans its questions' rows.
        column = merged.min_col - 1
        for row in rows[merged.min_row : merged.max_row]:
            row[column] = rows[merged.min_row - 1][column]
    return rows


def load(content: bytes, origin: str, formulas: bool = False) -> Any:
    """Returns openpyxl's workbook, with either its formulas or the values that they last had."""
    import openpyxl  # Takes a while, so only when needed.

    file = io.BytesIO(content)
    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) <= _UNPACKED_BYTES:
            with warnings.catch_warnings(action="ignore"):  # Of styles that it doesn't know.
                return openpyxl.load_workbook(file, data_only=not formulas, keep_links=False)
    except Exception as error:  # Damage surfaces as almost any kind of error.
        raise UserError(
            f"{origin} is not an Excel workbook, or is damaged, or needs a password. "
            "Save it again as .xlsx or as CSV."
        ) from error
    raise UserError(
        f"{origin} unpacks to over {_UNPACKED_BYTES:,} bytes. Save it as CSV, and give that."
    )


def shown(cell: Any) -> str:
    """Returns what a cell shows, as far as that doesn't depend on the user's locale."""
    match value := cell.value:
        case None:
            return ""
        case str():
            return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float() if cell.number_format.endswith("%"):
            return f"{100 * value:.12g}%"
        case int() if _PADDED.fullmatch(cell.number_format):
            return f"{value:0{len(cell.number_format)}}"
        case float():
            return f"{value:.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return str(value)
