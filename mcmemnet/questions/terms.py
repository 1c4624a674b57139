"""A user's file of candidate terms."""

import csv
import re
from pathlib import Path

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Terms
from mcmemnet.files.lines import read_lines
from mcmemnet.files.walk import Member, is_archive, walk
from mcmemnet.records import cells, file_kinds, table, workbook
from mcmemnet.records.columns import plain_name
from mcmemnet.records.record import one_line

_HEADERS = ("term", "terms")


def read_terms(path: str | None, encoding: str | None = None) -> Terms:
    """Reads terms, one a line or from a table's `term` column. Without a path there are none."""
    if path is None:
        return ()
    file = Path(path).expanduser()
    if not file.is_file() or is_archive(file):
        raise UserError(f"--terms names {path!r}, which is not a file of terms.")
    listed = [one_line(term) for term in _column(next(walk(file, encoding)))]
    for number, term in enumerate(listed, 1):
        if len(term.encode()) > limits.CANDIDATE_BYTES:
            raise UserError(
                f"{path}, line {number} is over the limit of {limits.CANDIDATE_BYTES} bytes. "
                "Write one term a line."
            )
    terms = tuple(dict.fromkeys(filter(None, listed)))
    if not terms:
        raise UserError(f"{path} holds no terms. Write one a line.")
    return terms


def _column(member: Member) -> list[str]:
    """Returns the term of each line or row, which may be empty."""
    file_kinds.refuse_other_tables(member)
    suffix = file_kinds.suffix_of(member)
    if suffix in file_kinds.WORKBOOKS:
        sheets = (rows for _, rows in workbook.sheets(member))
        return [term for rows in sheets for term in _named(rows) or _only(rows, member)]
    lines = ["" if line.startswith("```") else line.strip("\r\n") for line in read_lines(member)]
    if suffix == ".json":
        listed = cells.collection_in("".join(lines))
        if not isinstance(listed, list) or not all(isinstance(term, str) for term in listed):
            raise UserError(f"{member.origin} is not a JSON list of terms. Write one a line.")
        return listed
    tables = {
        mark: [next(csv.reader([line[:10_000]], delimiter=mark)) for line in lines]
        for mark in table.SEPARATORS
        if any(mark in line for line in lines)
    }
    for mark, rows in tables.items():
        # A comma in a plain list may be part of a term, as in 1,2-diol.
        wide = [row for row in rows if len(row) > 1]
        if _named(wide if suffix in file_kinds.TABLES else wide[:1]):
            return _named(_quoted_rows(lines, mark, member))
        everywhere = len(wide) == sum(bool(line.strip()) for line in lines)
        all_on_one_line = len(wide) == 1 and len(wide[0]) > 3
        if everywhere and (suffix in file_kinds.TABLES or mark == "\t" or all_on_one_line):
            return _only(rows, member)
    # A spreadsheet puts quotes around a term with a comma.
    rows = [[re.sub(r'^"(.*)"$', r"\1", line.strip())] for line in lines]
    return (suffix in file_kinds.TABLES and _named(rows)) or _only(rows, member)


def _quoted_rows(lines: list[str], separator: str, member: Member) -> list[list[str]]:
    """Splits a table in which a quoted value may run over several lines."""
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise UserError(
            f"{member.origin}, line {reader.line_num} or above: a quotation mark is unpaired. "
            'Put the whole value in quotes and double each " inside it.'
        ) from error


def _named(rows: list[list[str]]) -> list[str]:
    """Returns the column headed `term`, with "" down to its header, or nothing if there is none."""
    for above, header in enumerate(rows[: table.TITLE_LINES + 1], 1):
        for at, name in enumerate(header):
            if plain_name(name) in _HEADERS:
                return [""] * above + ["".join(row[at : at + 1]) for row in rows[above:]]
    return []


def _only(rows: list[list[str]], member: Member) -> list[str]:
    """Returns the one value of each row."""
    filled = [list(filter(str.strip, row)) for row in rows]
    for number, values in enumerate(filled, 1):
        if len(values) > 1:
            raise UserError(
                f"{member.origin}, line {number} has several values, {values[0][:30]!r} and "
                f"{values[1][:30]!r}. Write one term a line, or head their column `term`."
            )
    return ["".join(values) for values in filled]
