"""A table as an Excel workbook: the values, then their details, and a sheet on the columns."""

import collections
import datetime
import functools
import io
import re
import textwrap
import zipfile
from typing import Any

import xlsxwriter

from mcmemnet.core.errors import UserError
from mcmemnet.tables.cells import SURE, Cell, State
from mcmemnet.tables.columns import NO, YES
from mcmemnet.tables.output import excel_values, texts
from mcmemnet.tables.sheets import formulas, headers
from mcmemnet.tables.table import Row, Table

_LOOKS: dict[State | None, dict[str, Any]] = {
    State.VALUE: {"font_color": "#1F4E9E"},
    State.NOT_STATED: {"font_color": "#6B7280", "italic": True},
    State.UNSURE: {"bg_color": "#FFE8A3"},
    State.CHANGED: {"bg_color": "#FBD0CB"},
    State.UNREAD: {"bg_color": "#E0E0E0"},
    State.GIVEN: {},
    None: {},
}
_KEY = {
    headers.STATES[State.GIVEN]: "Yours: you typed or accepted it.",
    headers.STATES[State.VALUE]: f"At least {SURE:.0%} likely. Point at the cell for its quote.",
    headers.FOUND: f"Less than {SURE:.0%} likely. Point at the cell for its quote.",
    headers.STATES[State.NOT_STATED]: "The document doesn't seem to say.",
    headers.STATES[State.UNSURE]: "The best guess. Please check it.",
    headers.STATES[State.CHANGED]: "Yours, from an earlier text of it. Please check it again.",
    headers.STATES[State.UNREAD]: "The file gave no text.",
}
_ADVICE = (
    "To teach it more, correct cells or write none in them, and put an x under 'row checked' where "
    "a whole row is right. Then give this workbook as --examples, with another --output."
)
_HEADER = {"bold": True, "bg_color": "#DDE5F0", "bottom": 1}
_NARROWEST, _WIDEST = 10, 48
"""Of a column, in characters."""
_LINE_POINTS, _MOST_LINES = 15, 5
_NOTE_WIDTH, _NOTE_CHARACTERS = 60, 1500
_MOST_ROWS, _MOST_COLUMNS = 1_048_575, 16_384
_CREATED = datetime.datetime(2000, 1, 1)
"""So that one table always gives the same bytes."""


def to_workbook(table: Table, mark: str) -> bytes:
    """Returns the .xlsx file, with `mark` as its archive's comment, which saving it again drops."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        writer = _Writer(book, table)
        writer.write_table()
        writer.write_columns()
    with zipfile.ZipFile(file, "a") as archive:
        archive.comment = mark.encode()
    return file.getvalue()


class _Writer:
    """Writes one table into a workbook."""

    def __init__(self, book: Any, table: Table) -> None:
        self._book, self._table = book, table
        self._names = texts.header(table, beside=())
        self._columns = {column.name: column for column in table.columns}
        self._look = functools.cache(self._new_look)
        self._formats = {name: self._usual_format(name) for name in self._columns}
        if len(table.rows) > _MOST_ROWS or len(self._names) > _MOST_COLUMNS:
            raise UserError("The table is larger than a workbook can be. Write it as .csv.")

    def write_table(self) -> None:
        sheet, names = self._book.add_worksheet("Table"), self._names
        spellings = self._yes_and_no()
        shown = [texts.of_row(self._table, row, spellings) for row in self._table.rows]
        widths = {name: _width(name, [row.get(name, "") for row in shown]) for name in names}
        in_front = names[: len(self._table.layout()) + 1]
        header_look = self._book.add_format(_HEADER | {"text_wrap": True, "valign": "top"})
        for place, name in enumerate(names):
            _write_text(sheet, 0, place, name, header_look)
            hidden = name == headers.FINGERPRINTS
            sheet.set_column(place, place, widths[name], None, {"hidden": hidden})
        for number, (row, its) in enumerate(zip(self._table.rows, shown, strict=True), 1):
            lines = max(_lines(its.get(name, ""), widths[name]) for name in in_front)
            sheet.set_row(number, _LINE_POINTS * min(lines, _MOST_LINES) + 1)
            for place, name in enumerate(names):
                self._write_cell(sheet, (number, place), row, its.get(name, ""), name in in_front)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(shown), len(names) - 1)  # Sorting must move the hidden one too.
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def write_columns(self) -> None:
        """The sheet also serves as a --column_file."""
        sheet, table = self._book.add_worksheet("Columns"), self._table
        cells = (cell for row in table.rows for cell in row.cells.values())
        states = {headers.state_in_words(cell): cell.state for cell in cells}
        key = [words for words in _KEY if words in states]
        for number, words in enumerate(key):
            sheet.write_string(number, 0, words, self._look(states[words]))
            sheet.write_string(number, 1, _KEY[words])
        sheet.write_string(len(key) + 1, 1, _ADVICE)
        top = len(key) + 3
        fields = ("name", "question", "kind", "many", "options", "examples", "accuracy")
        sheet.write_row(top, 0, fields, self._book.add_format(_HEADER))
        for number, column in enumerate(table.columns, top + 1):
            many, options = "yes" if column.many else "no", "|".join(column.options)
            described = (column.name, column.question, column.kind, many, options)
            for place, text in enumerate(described):
                _write_text(sheet, number, place, text)
            if accuracy := table.accuracy.get(column.name):
                sheet.write_row(number, len(described), (accuracy.examples, str(accuracy)))
            elif remark := table.remarks.get(column.name):
                sheet.write_string(number, len(fields) - 1, remark)
        for place, width in enumerate((28, _WIDEST, 10, 8, 20, 12, 28)):
            sheet.set_column(place, place, width)

    def _write_cell(
        self, sheet: Any, at: tuple[int, int], row: Row, text: str, wraps: bool
    ) -> None:
        name = self._names[at[1]]
        cell = row.cells.get(name)
        state = cell.state if cell else None
        as_text = text, "@" if self._is_text(name) else "General"
        value, number_format = self._value(name, row, text) or as_text
        look = self._look(state, number_format, wraps)
        named = row.typed[name].row_formula if name in row.typed and not cell else ""
        if formula := named and formulas.placed(named, at[0] + 1, self._names):
            # Without a last value, a spreadsheet computes it anew from the cells that we filled.
            is_current = all(one.state == State.GIVEN for one in row.cells.values())
            last = value if is_current and isinstance(value, int | float) else ""
            sheet.write_formula(*at, formula, look, last)
        elif isinstance(value, str):
            if value:
                _write_text(sheet, *at, value, look)
            elif wraps:
                sheet.write_blank(*at, None, look)
        else:
            sheet.write(*at, value, look)
        if cell and (note := _note(cell)):
            height = _LINE_POINTS * (_lines(note, _NOTE_WIDTH) + 1) * 4 / 3  # In pixels.
            sheet.write_comment(*at, note, {"width": 420, "height": height, "font_size": 10})

    def _yes_and_no(self) -> dict[tuple[str, str], str]:
        """How the user mostly spells the two in each column, so that its filter shows just two."""
        used = collections.Counter(
            (name, row.cells[name].text, typed.text.strip())
            for row in self._table.rows
            for name, typed in row.typed.items()
            if name in row.cells and self._columns[name].kind == "yes_no"
            if row.cells[name].text in (YES, NO) and typed.text.strip().isalpha()
        )
        return {(name, meant): spelt for (name, meant, spelt), _ in reversed(used.most_common())}

    def _is_text(self, name: str) -> bool:
        """Whether a correction such as 00501 must stay as it is typed."""
        return name in self._columns and self._columns[name].kind == "text"

    def _value(self, name: str, row: Row, text: str) -> tuple[Any, str] | None:
        """The real date or number that a cell holds, and its format, or None for text."""
        column, cell, typed = self._columns.get(name), row.cells.get(name), row.typed.get(name)
        if typed is not None and (typed.value is not None or typed.row_formula):
            return typed.text if typed.value is None else typed.value, typed.number_format
        if column and cell:
            if typed is not None:
                return excel_values.of_typed(column.kind, cell, typed)
            return excel_values.of_guess(column.kind, cell, self._formats[name])
        if typed is not None:
            return excel_values.of_plain(typed)
        detail = headers.as_detail(name)
        if detail and detail[1] == "confidence" and text:
            return float(text), "0.00"
        return (int(text), "0") if detail and detail[1] == "page" and text.isdigit() else None

    def _usual_format(self, name: str) -> str:
        """That of most of the user's own cells in a column, or "" if it would hide part of ours."""
        rows = self._table.rows
        own = [self._value(name, row, "") for row in rows if name in row.typed]
        formats = collections.Counter(real[1] for real in own if real)
        usual = formats.most_common(1)[0][0] if formats else ""
        if self._columns[name].kind == "date":
            is_whole = "d" in usual.lower() and "yy" in usual.lower() and "[" not in usual
            return re.sub("y+", "yyyy", usual.lower()) if is_whole else ""
        cells = (row.cells[name] for row in rows if name in row.cells)
        units = {value.unit for cell in cells for value in cell.values} - {""}
        return usual if len(units) <= 1 and usual in ("General", "0.00", "#,##0.00") else ""

    def _new_look(
        self, state: State | None, number_format: str = "General", wraps: bool = False
    ) -> Any:
        layout = {"num_format": number_format, "text_wrap": wraps, "valign": "top"}
        return self._book.add_format(_LOOKS[state] | layout)


def _write_text(sheet: Any, row: int, place: int, text: str, *look: Any) -> None:
    """Text stays text, even if it begins with = or looks like a link."""
    if len(text) > sheet.xls_strmax:
        raise UserError(f"A cell in row {row + 1} is too long for a workbook. Write it as .csv.")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its markup.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:], *look)
    else:
        sheet.write_string(row, place, text, *look)


def _note(cell: Cell) -> str:
    """What appears when a person points at a cell."""
    lines = [f"{cell.note[:1].upper()}{cell.note[1:]}."] if cell.note else []
    for value in cell.values:
        if quote := value.evidence or value.quote:
            lines.append(f"“{quote}”" + (f" (page {value.page})" if value.page else ""))
    if cell.state == State.UNSURE or (cell.state == State.VALUE and lines):
        lines.append(f"Confidence: {cell.confidence:.0%}")
    if cell.state == State.UNSURE and cell.alternatives:
        lines.append("Or: " + "; ".join(one.text for one in cell.alternatives))
    short = (textwrap.shorten(texts.one_line(line), _NOTE_CHARACTERS) for line in lines)
    return "\n".join(dict.fromkeys(short))[: texts.LONGEST]


def _width(name: str, cells: list[str]) -> int:
    room_for_filter = 3
    longest = max((len(line) for text in cells for line in text.splitlines()), default=0)
    return min(max(_NARROWEST, longest + room_for_filter, len(name) + room_for_filter), _WIDEST)


def _lines(text: str, width: int) -> int:
    return sum(len(line) // width + 1 for line in text.split("\n"))
