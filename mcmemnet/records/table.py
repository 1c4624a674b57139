"""CSV and TSV, as spreadsheets save them, and the rows of any table as records."""

import csv
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import BLANKS
from mcmemnet.records.cells import without_bytes_quotes
from mcmemnet.records.columns import Columns, is_article, plain_name
from mcmemnet.records.record import Record

SEPARATORS = (",", ";", "\t", "|")
TITLE_LINES = 30
"""How many lines above the header are passed over."""
_LONGEST_NAME = 200


class Header(NamedTuple):
    """A row that may be a table's header, the number of rows above it, and its separator."""

    names: list[str]
    above: int
    separator: str = ""


def records(lines: Iterator[str], origin: str, columns: Columns) -> Iterator[Record]:
    """Yields the rows below the header, each with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    top = list(itertools.islice(lines, TITLE_LINES + 1))
    if not any(line.strip() for line in top):
        return
    header = find_header(top, columns)
    columns.check(header.names, f"{origin}, line {header.above + 1}: the header")
    spaced = f"{header.separator} " in top[header.above]
    rest = itertools.chain(top[header.above + 1 :], lines)
    yield from records_of_rows(_rows(rest, header, spaced, origin), header, columns)


def find_header(top: list[str], columns: Columns) -> Header:
    """Finds the header among a file's first lines.

    The separator is the one that reveals our column names: counting commas misleads in prose.
    """
    guesses = [
        Header(
            next(csv.reader([line[:10_000]], delimiter=mark, skipinitialspace=True)), above, mark
        )
        for above, line in enumerate(top)
        if line.strip()
        for mark in SEPARATORS
    ]
    return likeliest(guesses, columns)


def likeliest(guesses: list[Header], columns: Columns) -> Header:
    """Returns the first row with the names that we need, or else the one with most of ours."""

    def likeness(guess: Header) -> tuple[bool, int, int, int]:
        names = set(columns.translate(guess.names)) - {None}
        return is_article(names), len(names), -guess.above, len(guess.names)

    complete = next((guess for guess in guesses if columns.is_header(guess.names)), None)
    return complete or max(guesses, key=likeness, default=Header([], 0, ","))


def records_of_rows(
    rows: Iterable[tuple[list[str], str]], header: Header, columns: Columns
) -> Iterator[Record]:
    """Yields a record for each row and its origin. Empty rows and further headers give none."""
    names, ours = header.names, columns.translate(header.names)
    known = set(map(plain_name, names)) - {""}
    for row, where in rows:
        if not any(cell.strip().strip("\0\x1a") for cell in row) or row[0].rstrip() == "```":
            continue
        if max(map(len, row)) <= _LONGEST_NAME:
            words = set(map(plain_name, row)) - {""}
            if words == known or (words & known and columns.is_header(row)):
                # Two files were joined, and their columns may be in another order.
                columns.check(row, f"{where}: the header")
                names, ours = row, columns.translate(row)
                continue
        cells = itertools.chain(map(without_bytes_quotes, row), itertools.repeat(""))
        record = Record.of(ours, names, cells, where)
        beyond = row[len(names) :]
        if header.separator and beyond and ("".join(beyond).strip() or _is_shifted(record, row)):
            raise UserError(
                f"{where} has {len(row)} values, but the header has {len(names)}. "
                f"Put quotes around a value that holds {header.separator!r}."
            )
        yield record


def asks(text: str) -> bool:
    """Whether a text looks like a question: it ends in a question mark or has a blank."""
    return text.rstrip().endswith(("?", "？")) or bool(BLANKS.search(text))


def _is_shifted(record: Record, row: list[str]) -> bool:
    """Whether a bare separator inside a value, not padding, pushed an empty cell off the end."""
    if "question" not in record.fields:
        return False
    if not asks(record.verbatim("question")) and any(map(asks, row)):
        return True
    candidates = record.optional("candidates").casefold()
    return bool(candidates) and record.text("answer").casefold() not in candidates


def _rows(
    lines: Iterator[str], header: Header, spaced: bool, origin: str
) -> Iterator[tuple[list[str], str]]:
    """Splits lines into rows.

    If the header is `spaced`, a space after a separator is layout. Otherwise it is part of its
    value, since offsets count a passage's leading spaces.
    """
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=spaced, strict=True)
    while True:
        where = f"{origin}, line {header.above + 2 + reader.line_num}"
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise UserError(
                f"{where}: a quotation mark is unpaired, or text follows the closing one "
                f'({error}). Put the whole value in quotes and double each " inside it.'
            ) from error
        yield row, where
