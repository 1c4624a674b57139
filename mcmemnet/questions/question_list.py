"""A file of questions without passages: a table, JSON, or plain text with one on each line."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator

from mcmemnet.core.errors import UserError
from mcmemnet.files.lines import read_lines
from mcmemnet.files.walk import Member
from mcmemnet.records import file_kinds, json_files, table
from mcmemnet.records.columns import Columns
from mcmemnet.records.record import Record

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


class _NeedingNoPassage(Columns):
    def is_header(self, names: Iterable[str]) -> bool:
        return "question" in self.translate(names)

    def check(self, names: list[str], origin: str) -> None:
        if "passage" in self.translate(names):
            super().check(names, origin)
        elif not self.is_header(names):
            raise UserError(
                f"{origin} has no {self.given.get('question', 'question')!r}. Give the questions "
                "that name, or say what theirs is, as in --columns=question=Query. A .txt file "
                "with a question on each line needs no header."
            )
        elif self.translate(names).count("question") > 1:
            raise UserError(f"{origin} has two columns named 'question'. Rename one.")


def records(member: Member, columns: str | None, notes: list[str]) -> Iterator[Record]:
    """Yields a record for each question. `columns` is the value of --columns."""
    names, suffix = _NeedingNoPassage(columns), file_kinds.suffix_of(member)
    if suffix not in ("", ".txt", *file_kinds.TABLES):
        yield from file_kinds.records(member, names, notes)
        return
    lines = read_lines(member)
    top = list(itertools.islice(lines, table.TITLE_LINES + 1))
    lines, header = itertools.chain(top, lines), table.find_header(top, names)
    is_text = suffix not in file_kinds.TABLES
    # In plain text, "question" may as well be a word between two commas of a later line.
    headed = names.is_header(header.names) and not (
        is_text and any(map(str.strip, top[: header.above]))
    )
    if is_text and _JSON_START.match("".join(top[:3])):
        yield from json_files.records(lines, member.origin, names)
    elif len(header.names) > 1 if headed else not is_text:
        yield from table.records(lines, member.origin, names)
    else:
        skipped = header.above + 1 if headed else 0
        rest = itertools.islice(lines, skipped, None)
        for number, text in enumerate(rest, skipped + 1) if is_text else _cells(rest, skipped):
            if text.replace("\0", "").replace("\x1a", "").strip():
                yield Record({"question": text}, f"{member.origin}, line {number}")


def _cells(lines: Iterator[str], skipped: int) -> Iterator[tuple[int, str]]:
    """A table of one column has no separator, so a comma is part of its question."""
    rows = csv.reader(lines, delimiter="\x1f")
    for row in rows:
        yield skipped + rows.line_num, " ".join(row)
