"""Chooses the reader for one of a user's files."""

import itertools
import re
from collections.abc import Iterator

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.files.lines import read_lines, unpacked_name
from mcmemnet.files.walk import Member
from mcmemnet.records import articles, json_files, labelled_text, table, workbook
from mcmemnet.records.columns import Columns, UnknownColumns
from mcmemnet.records.record import Record

TABLES = (".csv", ".tsv", ".tab")
JSON_LINES = (".jsonl", ".ndjson")
WORKBOOKS = (".xlsx", ".xlsm")
DOCUMENTS = (".txt", ".story", ".md")
READABLE = (*TABLES, *JSON_LINES, ".json", *WORKBOOKS, *DOCUMENTS)
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
OTHER_TABLES = (".parquet", ".arrow", ".feather")
TOP_LINES = 60
"""So many lines tell whether a text file holds data."""

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def suffix_of(member: Member) -> str:
    """The ending that tells a file's kind, such as ".csv" for FAQ.CSV.gz."""
    return unpacked_name(member).suffix.lower()


def records(member: Member, columns: Columns, notes: list[str]) -> Iterator[Record]:
    """Yields the rows of a workbook, of JSON, or else of a table of text.

    Adds a line to `notes` for each part of the file that is passed over.
    """
    suffix = suffix_of(member)
    refuse_other_tables(member)
    if suffix in WORKBOOKS:
        yield from workbook.records(member, columns, notes)
    elif suffix == ".json":
        lines = read_lines(member, limits.JSON_CHARACTERS)
        yield from json_files.records(lines, member.origin, columns)
    else:
        reader = json_files if suffix in JSON_LINES else table
        yield from reader.records(read_lines(member), member.origin, columns)


def records_of_text(member: Member, columns: Columns, lone: bool) -> Iterator[Record]:
    """Yields a document as one record, or the rows of a table or of JSON that is named like one.

    Args:
        member: A file with one of the endings in `DOCUMENTS`.
        columns: By which a table is recognised.
        lone: Whether the user named this very file. Only then may a .md file be a table.
    """
    lines = read_lines(member)
    top = list(itertools.islice(lines, TOP_LINES))
    lines = itertools.chain(top, lines)
    may_be_data = lone or suffix_of(member) == ".txt"
    if may_be_data and _JSON_START.match("".join(top[:3])):
        yield from json_files.records(lines, member.origin, columns)
    elif may_be_data and _starts_a_table(top, columns):
        yield from table.records(lines, member.origin, columns)
    elif suffix_of(member) == ".txt" and (layout := labelled_text.layout_of(top)):
        raise UnknownColumns(
            f"{member.origin} holds {layout}, and that layout isn't read. Write the questions as "
            "a table or JSON Lines with the columns passage, question and answer. If it is "
            "prose to make questions of, rename it to .md.",
            labelled=True,
        )
    else:
        yield articles.document(lines, member.origin)


def starts_like_data(top: list[str], columns: Columns) -> bool:
    """Whether a file's first lines are JSON, a table of ours, or questions in another layout."""
    is_json = _JSON_START.match("".join(top[:3]))
    return bool(is_json or _starts_a_table(top, columns) or labelled_text.layout_of(top))


def refuse_other_tables(member: Member) -> None:
    """Says how to convert a table in a format that we don't read."""
    if suffix_of(member) in OTHER_SPREADSHEETS:
        raise UserError(
            f"{member.origin} is a kind of spreadsheet that isn't read. Save it as CSV or as "
            ".xlsx, and give that."
        )
    if suffix_of(member) in OTHER_TABLES:
        raise UserError(
            f"{member.origin} is a kind of table that isn't read. Save it as JSON Lines, as with "
            '`to_json("questions.jsonl", orient="records", lines=True)`, and give that.'
        )


def _starts_a_table(top: list[str], columns: Columns) -> bool:
    """Prose may quote a header, so one below the first line counts only if it has tabs."""
    filled = [line for line in top[: table.TITLE_LINES + 1] if line.strip()]
    possible = [line for at, line in enumerate(filled) if not at or "\t" in line]
    short = [line for line in possible if len(line) < 2_000]
    names = table.find_header(short, columns).names
    ours = set(columns.translate(names))
    # With two of our names it is a table, and a missing column gets its own message.
    return columns.is_header(names) or {"question", "answer"} <= ours
