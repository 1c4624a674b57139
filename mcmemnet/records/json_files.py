"""JSON Lines, and JSON documents on one line or many."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.records import json_layouts
from mcmemnet.records.cells import JSON
from mcmemnet.records.columns import Columns
from mcmemnet.records.record import Record

NOT_DATA = ("//", "#", "```")
_BETWEEN_VALUES = re.compile(r"(?:[\s,\0\x1a]|(?://|#|```).*)*+")


def records(lines: Iterator[str], origin: str, columns: Columns) -> Iterator[Record]:
    """Yields each question or article. Blank lines, comments and code fences are passed over."""
    known: dict[tuple[str, ...], list[str | None]] = {}

    def our_names(row: dict[str, Any]) -> list[str | None]:
        names = tuple(row)
        if names not in known:
            if len(known) > 100:
                known.clear()
            known[names] = columns.translate(names)
        return known[names]

    checked = None
    for value, place in _values(lines, origin):
        for row, where in json_layouts.rows(value, place, our_names):
            if (ours := our_names(row)) is not checked:
                columns.check(list(row), where)
                checked = ours
            yield Record.of(ours, row, row.values(), where)


def _values(lines: Iterator[str], origin: str) -> Iterator[tuple[Any, str]]:
    """Yields each top-level value, and where it starts. Only JSON Lines is read bit by bit."""
    by_line = False
    for number, raw in enumerate(lines, 1):
        line = raw.strip().strip("\0\x1a")
        if not line or line.startswith(NOT_DATA):
            continue
        try:
            value = JSON.decode(line.removesuffix(","))
        except RecursionError:
            value = None
        except json.JSONDecodeError as error:
            if by_line:
                raise _invalid(error, origin, number) from error
            yield from _document(_joined(itertools.chain([raw], lines), origin), origin, number)
            return
        by_line = True
        del raw, line  # It may be the whole of a large file.
        yield value, f"{origin}, line {number}"


def _document(text: str, origin: str, first_line: int) -> Iterator[tuple[Any, str]]:
    """Yields the values of a text in which one may take many lines."""
    start, end, number = 0, 0, first_line
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        number += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = JSON.raw_decode(text, start)
        except RecursionError:
            value, end = None, len(text)
        except json.JSONDecodeError as error:
            raise _invalid(error, origin, first_line) from error
        yield value, f"{origin}, line {number}"


def _joined(lines: Iterator[str], origin: str) -> str:
    parts, size = [], 0
    while part := "".join(itertools.islice(lines, 64)):
        parts.append(part)
        size += len(part)
        if size > limits.JSON_CHARACTERS:
            raise UserError(
                f"{origin} is over the limit of {limits.JSON_CHARACTERS:,} characters for one "
                "JSON document. Write it as JSON Lines, with one question a line."
            )
    return "".join(parts)


def _invalid(error: json.JSONDecodeError, origin: str, first_line: int) -> UserError:
    return UserError(
        f"{origin}, line {first_line + error.lineno - 1}, column {error.colno} is not valid JSON: "
        f"{error.msg}. JSON needs double quotes, every bracket closed, and no comma after the "
        "last item."
    )
