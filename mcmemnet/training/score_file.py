"""Reads a user's difficulty scores."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from mcmemnet.errors import UserError
from mcmemnet.formats.lines import read_lines
from mcmemnet.formats.own_files import SPREADSHEETS
from mcmemnet.formats.table import SEPARATORS
from mcmemnet.formats.walk import walk

_COLUMNS = ["id", "difficulty"]


def read_scores(path: Path) -> dict[str, float]:
    """Reads a CSV or TSV file with the columns `id` and `difficulty`."""
    if not path.is_file():
        raise UserError(
            f"--difficulty={path} is not a file. Give frequency, length, module:function, or a "
            "CSV file with the columns id and difficulty."
        )
    if path.suffix.lower() in SPREADSHEETS:
        raise UserError(f"{path} is a spreadsheet. Save it as CSV.")
    scores: dict[str, float] = {}
    for where, id, text in _rows(path):
        score = _number(text, where)
        if scores.setdefault(id, score) != score:
            raise UserError(f"{where} gives {id!r} a second difficulty. Keep one.")
    return scores


def _rows(path: Path) -> Iterator[tuple[str, str, str]]:
    """Yields the place, id and difficulty of each row below the header."""
    lines = enumerate(read_lines(next(walk(path))), 1)
    for _, line in lines:
        headers = {separator: _cells(line.lower(), separator) for separator in SEPARATORS}
        if fitting := [item for item in headers.items() if set(_COLUMNS) <= set(item[1])]:
            separator, header = fitting[0]
            break
    else:
        raise UserError(f"{path} needs a header line that names the columns id and difficulty.")
    for number, line in lines:
        where, cells = f"{path}, line {number}", _cells(line, separator)
        if len(cells) > len(header):
            raise UserError(f"{where} has more values than the header. Write decimals as in 0.5.")
        row = dict(zip(header, cells, strict=False))
        id, text = (row.get(name, "") for name in _COLUMNS)
        if (id or text) and [id.lower(), text.lower()] != _COLUMNS:
            yield where, unicodedata.normalize("NFC", id), text


def _cells(line: str, separator: str) -> list[str]:
    cut = line[: csv.field_size_limit()]
    cells = next(csv.reader([cut], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _number(text: str, where: str) -> float:
    # A comma is a decimal point unless it could be dividing thousands.
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text)
    try:
        value = float(text if grouped else text.replace(",", "."))
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise UserError(f"{where}: the difficulty must be a number such as 1234.5, not {text!r}.")
    return value
