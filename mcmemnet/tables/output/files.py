"""A table as a file."""

import csv
import io
import json
from pathlib import Path, PurePath

from mcmemnet.core.errors import UserError
from mcmemnet.files import private
from mcmemnet.records.spreadsheet import as_text_or_amount
from mcmemnet.tables.output import seal, texts
from mcmemnet.tables.sheets import headers
from mcmemnet.tables.table import Table

ENDINGS = (".csv", ".xlsx", ".jsonl")
BESIDE = ("confidence", "evidence")
"""The details that stand next to their column in a CSV file or a DataFrame."""


def ending_of(name: str | PurePath) -> str:
    """Returns one of `ENDINGS`, or refuses the name."""
    ending = PurePath(name).suffix.lower()
    if ending not in ENDINGS:
        raise UserError(
            f"A table is written as {', '.join(ENDINGS)}. Name such a file, as in "
            "--output=filled.xlsx."
        )
    return ending


def to_bytes(table: Table, ending: str, source: str = "") -> bytes:
    """Returns the file.

    Args:
        ending: One of `ENDINGS`.
        source: What the table was made from, which `seal.is_from` can tell later.
    """
    if ending == ".xlsx":
        from mcmemnet.tables.output.workbook import to_workbook

        content = to_workbook(table, seal.blank(source))
    else:
        write = {".csv": _to_csv, ".jsonl": _to_json_lines}[ending]
        content = write(table, seal.blank(source)).encode(errors="replace")
    return seal.sealed(content, source)


def content_of(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def is_untouched(content: bytes) -> bool:
    """Whether nobody's work is lost with a file: it is empty, or just as we wrote it."""
    return not content or seal.is_intact(content)


def replace(path: Path, content: bytes) -> None:
    """Writes a file whole or not at all. Only its owner can read a new one, as it has quotes."""
    private.write(path, [content], like=path)


def _to_csv(table: Table, mark: str) -> str:
    """Begins with a byte-order mark, without which Excel doesn't read UTF-8.

    Every cell is quoted, so that none is cut at a semicolon where that is the local separator.
    """
    names, written = texts.header(table, BESIDE), io.StringIO()
    writer = csv.writer(written, quoting=csv.QUOTE_ALL)
    writer.writerow(map(as_text_or_amount, names))
    for number, row in enumerate(table.rows):
        shown = texts.of_row(table, row)
        if number == 0:
            shown[headers.FINGERPRINTS] = f"{mark} {shown[headers.FINGERPRINTS]}"
        writer.writerow(as_text_or_amount(shown.get(name, "")) for name in names)
    return "\ufeff" + written.getvalue()


def _to_json_lines(table: Table, mark: str) -> str:
    lines = []
    for number, row in enumerate(table.rows):
        record = {
            "document": row.document,
            "cells": {name: cell.to_dict() for name, cell in row.cells.items()},
            "typed": {name: cell.text for name, cell in row.typed.items()},
        }
        lines.append(json.dumps(record if number else record | {"seal": mark}, ensure_ascii=False))
    return "".join(f"{line}\n" for line in lines)
