"""CSV and TSV, as spreadsheets save them."""

import csv
import itertools
from collections.abc import Iterator

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.formats.record import Columns, Record, is_article

SEPARATORS = (",", ";", "\t", "|")
TITLE_LINES = 30
"""How many lines above the header are passed over."""


def records(lines: Iterator[str], origin: str, columns: Columns) -> Iterator[Record]:
    """Yields the rows below the header, each with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    top = list(itertools.islice(lines, TITLE_LINES + 1))
    if not any(line.strip() for line in top):
        return
    above, separator, header = _find_header(top, columns)
    columns.check(header, f"{origin}, line {above + 1}: the header")
    names = columns.translate(header)
    rest = itertools.chain(top[above + 1 :], lines)
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        where = f"{origin}, line {above + 2 + reader.line_num}"
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise UserError(
                f"{where}: a quotation mark is unpaired, or text follows the closing one "
                f'({error}). Put the whole value in quotes and double each " inside it.'
            ) from error
        if not "".join(row).strip() or row == header or row[0].rstrip() == "```":
            continue
        if len(row) > len(header):
            raise UserError(
                f"{where} has {len(row)} values, but the header has {len(header)}. "
                f"Put quotes around a value that holds {separator!r}."
            )
        cells = itertools.zip_longest(names, row, fillvalue="")
        yield Record({name: cell for name, cell in cells if name}, where)


def is_header(line: str, columns: Columns) -> bool:
    """Whether a line names the columns of questions."""
    return {"passage", "question"} <= set(columns.translate(_find_header([line], columns)[2]))


def _find_header(top: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """Returns the number of lines above the header, the separator and the header's cells.

    The separator is the one that reveals our column names: counting commas misleads in prose.
    """
    guesses = [
        (
            above,
            separator,
            next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)),
        )
        for above, line in enumerate(top)
        if line.strip()
        for separator in SEPARATORS
    ]
    for guess in guesses:
        names = columns.translate(guess[2])
        if {"passage", "question"} <= set(names):
            return guess

    def likeness(guess: tuple[int, str, list[str]]) -> tuple[bool, int, int, int]:
        names = set(columns.translate(guess[2])) - {None}
        return is_article(names), len(names), -guess[0], len(guess[2])

    return max(guesses, key=likeness, default=(0, ",", []))
