"""Turns the text of a date or a number into one that a spreadsheet can sort and sum."""

import datetime
import re
from typing import Any

from mcmemnet.tables.cells import Cell, State, Value
from mcmemnet.tables.sheets.grids import Typed

ISO_DATE = "yyyy-mm-dd"

_FIRST_YEAR = 1901
"""Excel has no earlier dates than 1900, and counts that year wrongly."""
_EXACT_DIGITS = 15
_AMOUNT = re.compile(r"-?([^\d\s\"-]{0,3} ?)(\d[\d,]*)(?:\.(\d+))?( ?[^\d\s\".,]{0,3})")
_DATE_LOOKS = {
    ISO_DATE: "{0:%Y-%m-%d}",
    r"m\/d\/yy": "{0.month}/{0.day}/{0:%y}",
    r"m\/d\/yyyy": "{0.month}/{0.day}/{0.year}",
    r"mm\/dd\/yyyy": "{0:%m/%d/%Y}",
    r"d\/m\/yy": "{0.day}/{0.month}/{0:%y}",
    r"d\/m\/yyyy": "{0.day}/{0.month}/{0.year}",
    r"dd\/mm\/yy": "{0:%d/%m/%y}",
    r"dd\/mm\/yyyy": "{0:%d/%m/%Y}",
    r"dd\.mm\.yyyy": "{0:%d.%m.%Y}",
    "d mmm yyyy": "{0.day} {0:%b %Y}",
    "d mmmm yyyy": "{0.day} {0:%B %Y}",
    "d-mmm-yy": "{0.day}-{0:%b-%y}",
    "mmm d, yyyy": "{0:%b} {0.day}, {0.year}",
    "mmmm d, yyyy": "{0:%B} {0.day}, {0.year}",
}
"""Excel's formats for the usual ways to type a date, and what each shows."""


def of_guess(kind: str, cell: Cell, usual: str) -> tuple[Any, str] | None:
    """Returns the value and number format of a cell that we filled, or None if it stays text.

    Args:
        usual: The format of the user's own cells in its column, or "".
    """
    value = _real(kind, cell)
    if value is None:
        return None
    if kind == "date":
        return value, usual or ISO_DATE
    unit, decimals = cell.values[0].unit, len(cell.text.partition(".")[2])
    if unit == "%":
        return value / 100, f"0{_places(decimals)}%"
    if usual and decimals <= 2:
        return value, usual
    if re.fullmatch(r"[A-Z]{0,3}[$€£¥₹]|[A-Z]{2,3}", unit):
        return value, f'"{unit}{" " * unit.isalpha()}"#,##0{_places(max(decimals, 2))}'
    return value, "General"


def of_typed(kind: str, cell: Cell, typed: Typed) -> tuple[Any, str] | None:
    """Like `of_guess`, for the user's text. It stays text unless it can be shown just as typed."""
    value, text = _real(kind, cell), typed.text.strip()
    if value is None:
        return None
    if kind == "date":
        looks = (code for code, look in _DATE_LOOKS.items() if look.format(value) == text)
        return next(((value, code) for code in looks), None)
    if not (amount := _AMOUNT.fullmatch(text)):
        return None
    before, whole, decimals, after = amount.groups(default="")
    figures = f"{abs(value):{',' * (',' in whole)}.{len(decimals)}f}"
    if f"{'-' * (value < 0)}{before}{figures}{after}" != text:
        return None
    digits = ("#,##0" if "," in whole else "0") + _places(len(decimals))
    if after == "%" and not before:
        return value / 100, f"{digits}%"
    return value, f'"{before}"{digits}"{after}"'.replace('""', "")


def of_plain(typed: Typed) -> tuple[Any, str] | None:
    """For the user's other columns, whose kinds we don't know: only 2014-05-20 and 1250.50."""
    cell = Cell(State.GIVEN, (Value(typed.text),))
    return of_typed("date", cell, typed) or of_typed("number", cell, typed)


def _real(kind: str, cell: Cell) -> Any:
    if kind == "number" and re.fullmatch(r"-?\d+(\.\d+)?", cell.text):
        return float(cell.text) if sum(map(str.isdigit, cell.text)) <= _EXACT_DIGITS else None
    if kind == "date" and re.fullmatch(r"\d{4}-\d\d-\d\d", cell.text):
        try:
            date = datetime.date.fromisoformat(cell.text)
        except ValueError:  # A person typed a day that there never was.
            return None
        return date if date.year >= _FIRST_YEAR else None
    return None


def _places(decimals: int) -> str:
    return "." + "0" * decimals if decimals else ""
