"""Excel workbooks, with values as they are shown, and without hidden sheets, rows and columns."""

import collections
import io
import itertools
import re
import warnings
import zipfile
from typing import Any

import lxml.html
import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from mcmemnet.core import limits
from mcmemnet.documents import sheet, symbols
from mcmemnet.documents.grid import RawCell, RawRow
from mcmemnet.documents.office import drawings, number_formats
from mcmemnet.documents.office.package import Package, R, local_name
from mcmemnet.documents.outline import Outline, Text, Unreadable

_NEVER_WORKED_OUT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[ >][^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_UNNAMED = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|blad) ?\d*")
_STRICT = b"http://purl.oclc.org/ooxml/"
_LENIENT = lxml.html.HTMLParser(encoding="utf-8", no_network=True)
_MOVED = {"superscript": symbols.RAISED, "subscript": symbols.LOWERED}


def read(content: bytes, encoding: str | None) -> Text:
    package = Package(content, "Excel", ".xlsx")
    links = package.links(package.main)
    parts = {
        each.get("name"): links[each.get(f"{R}id")].part
        for each in package.tree(package.main).iter("{*}sheet")
        if each.get(f"{R}id") in links
    }
    sources = {name: package.content(part) for name, part in parts.items()}
    if sum(source.count(b"<c ") for source in sources.values()) > limits.WORKBOOK_CELLS:
        raise Unreadable(f"it is over the limit of {limits.WORKBOOK_CELLS:,} cells. Save it as CSV")
    book = _load(content, package)
    outline, hidden, partly_hidden, formulas = Outline(), [], [], 0
    for name in book.sheetnames:
        if book[name].sheet_state != "visible":
            hidden.append(name)
            continue
        outline.end_headings()
        start = len(outline.blocks)
        if not _UNNAMED.fullmatch(name):
            outline.heading(name, 1)
        first = len(outline.blocks)
        if book[name] in book.worksheets:
            rows, edges = _rows(book[name])
            sheet.add(rows, outline, edges)
            if _has_hidden_cells(book[name]):
                partly_hidden.append(name)
        _add_drawings(package, parts[name], outline)
        if len(outline.blocks) == first:
            del outline.blocks[start:]
        formulas += len(_NEVER_WORKED_OUT.findall(sources[name]))
    reasons = [f"its hidden sheets are left out: {', '.join(hidden)}"] if hidden else []
    if partly_hidden:
        reasons.append(f"hidden rows or columns are left out of {', '.join(partly_hidden)}")
    if formulas:
        reasons.append(
            f"formulas without a value: {formulas:,} (saving it in Excel works them out)"
        )
    return Text(outline.blocks, "; ".join(reasons))


def _load(content: bytes, package: Package) -> Any:
    if _STRICT in package.content(package.main):
        with zipfile.ZipFile(usual := io.BytesIO(), "w") as copy:
            for name in zipfile.ZipFile(io.BytesIO(content)).namelist():
                copy.writestr(name, package.in_usual_form(name))
        content = usual.getvalue()
    try:
        with warnings.catch_warnings(action="ignore"):  # Of styles that it doesn't know.
            return openpyxl.load_workbook(
                io.BytesIO(content), data_only=True, keep_links=False, rich_text=True
            )
    except MemoryError:
        raise
    except Exception as error:  # Damage surfaces as almost any kind of error.
        raise package.damaged from error


def _unseen(worksheet: Any) -> tuple[set[int], set[int]]:
    """Returns the numbers of the hidden rows, and of the hidden columns."""
    rows = {at for at, row in worksheet.row_dimensions.items() if row.hidden or row.ht == 0}
    ranges = [each for each in worksheet.column_dimensions.values() if each.hidden and each.min]
    return rows, {at for each in ranges for at in range(each.min, each.max + 1)}


def _has_hidden_cells(worksheet: Any) -> bool:
    rows, columns = _unseen(worksheet)
    return bool(rows or columns) and any(
        (row in rows or column in columns) and cell.value is not None
        for (row, column), cell in worksheet._cells.items()
    )


def _rows(worksheet: Any) -> tuple[list[RawRow], set[int]]:
    """Returns the rows, and the columns in which what Excel calls a table starts beside another.

    It looks only at the cells that the file holds, since one stray cell can span a billion.
    """
    unseen_rows, unseen_columns = _unseen(worksheet)
    texts: dict[int, dict[int, str]] = collections.defaultdict(dict)
    in_plain_type = set()
    is_on_white = not (worksheet.tables or worksheet.conditional_formatting)  # These also shade.
    for (row, column), cell in worksheet._cells.items():
        if cell.value is None or row in unseen_rows or column in unseen_columns:
            continue
        font = cell.font
        if is_on_white and _is_white(font.color) and not getattr(cell.fill, "patternType", True):
            continue
        if text := _text(cell, font).strip():
            texts[row][column] = text
            if not font.b:
                in_plain_type.add(row)
    used = sorted({column for cells in texts.values() for column in cells})
    # Of several empty columns in a row, one is enough to show the gap.
    columns = sorted({*used, *(at + 1 for at in used[:-1])} - unseen_columns)
    if len(texts) * len(columns) > 10 * limits.WORKBOOK_CELLS:
        raise Unreadable(f"a sheet spans far over the limit of {limits.WORKBOOK_CELLS:,} cells")
    spans, covered = {}, set()
    for merged in worksheet.merged_cells.ranges:
        if merged.min_col in texts.get(merged.min_row, ()):
            across = [at for at in columns if merged.min_col <= at <= merged.max_col]
            down = [at for at in range(merged.min_row, merged.max_row + 1) if at in texts]
            spans[merged.min_row, merged.min_col] = (len(across), len(down))
            covered |= {(row, column) for row in down for column in across}
    headers = _header_rows(worksheet)
    rows, last = [], 0
    for row in sorted(texts):
        if any(at not in unseen_rows for at in range(last + 1, row)):
            rows.append(RawRow(()))
        cells = [
            RawCell(texts[row][at], *spans[row, at])
            if (row, at) in spans
            else texts[row].get(at, "")
            for at in columns
            if (row, at) in spans or (row, at) not in covered
        ]
        rows.append(RawRow(cells, row in headers, row not in in_plain_type))
        last = row
    starts = _starts_beside(worksheet)
    return rows, {at for at, column in enumerate(columns) if column in starts}


def _starts_beside(worksheet: Any) -> set[int]:
    ranges = [CellRange(table.ref) for table in worksheet.tables.values()]
    return {
        right.min_col
        for left, right in itertools.permutations(ranges, 2)
        if left.max_col < right.min_col
        and max(left.min_row, right.min_row) <= min(left.max_row, right.max_row)
    }


def _is_white(colour: Any) -> bool:
    if colour is None or colour.tint:
        return False
    return colour.value == 0 if colour.type == "theme" else str(colour.value)[2:] == "FFFFFF"


def _header_rows(worksheet: Any) -> set[int]:
    """The rows that have a filter's buttons, or that head what Excel calls a table."""
    ranges = [table.ref for table in worksheet.tables.values() if table.headerRowCount]
    starts = (re.search(r"\d+", each or "") for each in (*ranges, worksheet.auto_filter.ref))
    return {int(start[0]) for start in starts if start}


def _text(cell: Any, font: Any) -> str:
    value = cell.value
    if isinstance(value, CellRichText):
        runs = (
            _styled(run, font, font.name)
            if isinstance(run, str)
            else _styled(run.text, run.font, run.font.rFont)
            for run in value
        )
        return symbols.level("".join(runs))
    if isinstance(value, str):
        return "" if cell.number_format == ";;;" else symbols.level(_styled(value, font, font.name))
    return "" if font.strike else number_formats.shown(value, cell.number_format)


def _styled(text: str, font: Any, name: str | None) -> str:
    if font.strike:
        return ""
    text = symbols.shown(name or "", unescape(text))
    return _MOVED[font.vertAlign] + text + symbols.LEVEL if font.vertAlign in _MOVED else text


def _add_drawings(package: Package, part: str, outline: Outline) -> None:
    """Adds a sheet's text boxes, diagrams, charts and tick boxes."""
    for controls in package.related(part, "vmlDrawing"):  # Not always well-formed XML.
        root = lxml.html.fromstring(package.content(controls), parser=_LENIENT)
        for shape in root.iter("v:shape"):
            kinds = {data.get("objecttype") for data in shape.iter("x:clientdata")}
            if kinds & {"Checkbox", "Radio"}:
                is_ticked = any(mark.text != "0" for mark in shape.iter("x:checked"))
                label = " ".join(box.text_content() for box in shape.iter("v:textbox"))
                outline.paragraph(f"{symbols.TICKED if is_ticked else symbols.UNTICKED} {label}")
    for drawing in package.related(part, "drawing"):
        for element in package.tree(drawing).iter("{*}txBody", *drawings.LINKED):
            if local_name(element) != "txBody":
                drawings.add_linked(element, package, drawing, outline)
            elif element.getparent().find(".//{*}cNvPr[@hidden='1']") is None:
                for text in drawings.paragraphs(element):
                    outline.lines(text)
