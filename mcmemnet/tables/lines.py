"""The table's lines, as CSV that a spreadsheet opens as text."""

import csv
import io
from collections.abc import Iterable, Sequence

from mcmemnet.library.each import Row
from mcmemnet.library.terminal import safe
from mcmemnet.records.spreadsheet import as_text


def header(questions: Sequence[str]) -> str:
    """Begins with a byte-order mark, without which Excel doesn't read UTF-8."""
    names = ((each, f"{each} (confidence)", f"{each} (evidence)") for each in questions)
    return "\ufeff" + _line("document", names)


def line_of(row: Row) -> str:
    cells = ((each.answer, f"{each.confidence:.3f}", each.evidence) for each in row.answers)
    return _line(row.document, cells)


def _line(first: str, groups: Iterable[Sequence[str]]) -> str:
    """Quotes every cell, so that none is cut at a semicolon where that is the local separator."""
    cells, written = [first, *(cell for group in groups for cell in group)], io.StringIO()
    csv.writer(written, quoting=csv.QUOTE_ALL).writerow(as_text(safe(cell)) for cell in cells)
    return written.getvalue()
