"""CSV and TSV that hold an ordinary table."""

import collections
import csv
import io
import itertools
import re
from collections.abc import Iterator

from mcmemnet.core import limits
from mcmemnet.core.document import Block
from mcmemnet.documents import sheet
from mcmemnet.documents.grid import RawRow
from mcmemnet.documents.outline import Outline, Unreadable

_SEPARATORS = ("\t", ";", ",", "|")
"""Where two fit equally, the first is taken: commas also stand in numbers."""
_EXCELS_HINT = re.compile(r'"?sep=(.)"?\n')
_ROWS_SAMPLED = 100


def read(text: str) -> list[Block]:
    outline = Outline()
    sheet.add([RawRow(list(map(_as_shown, cells))) for cells in rows_of(text)], outline)
    return outline.blocks


def _as_shown(cell: str) -> str:
    """Programs write ="007" to keep Excel from dropping the zeros."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def rows_of(text: str) -> Iterator[list[str]]:
    """Splits by the separator that gives the most rows the same number of cells."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    if hint := _EXCELS_HINT.match(text):
        return _split(text[hint.end() :], hint[1])

    def fit(separator: str) -> int:
        rows = itertools.islice(_split(text, separator), _ROWS_SAMPLED)
        widths = collections.Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    return _split(text, max(_SEPARATORS, key=fit))


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise Unreadable("a quotation mark in it is never closed") from None
