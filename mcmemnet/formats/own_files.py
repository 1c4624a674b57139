"""Finds a user's questions or articles under a path, and the split that each belongs to."""

import itertools
import logging
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.formats import articles, json_lines, table
from mcmemnet.formats.entry import split_named
from mcmemnet.formats.lines import read_lines, unpacked_name
from mcmemnet.formats.record import Columns, Record, is_article
from mcmemnet.formats.walk import Member, is_archive, walk

TABLES = (".csv", ".tsv", ".tab")
JSON_LINES = (".jsonl", ".ndjson")
DOCUMENTS = (".txt", ".story", ".md")
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


class Found(NamedTuple):
    """A record, its split or "", and an id made from its place."""

    record: Record
    split: str
    default_id: str


class OwnFiles:
    """A file, folder or archive of tables, JSON Lines or documents."""

    def __init__(self, path: Path, columns: Columns) -> None:
        self.path = path
        self._columns = columns
        self._lone = not path.is_dir() and not is_archive(path)

    def suffixes(self) -> set[str]:
        return {unpacked_name(member).suffix.lower() for member in walk(self.path)}

    def holds_questions(self) -> bool:
        return next(self.questions(), None) is not None

    def questions(self) -> Iterator[Found]:
        """Yields the records of question files. Documents beside them are not read."""
        return self._found(want_articles=False)

    def articles(self) -> Iterator[Found]:
        return self._found(want_articles=True)

    def nothing_found(self, wanted: str) -> UserError:
        """The error for a path that yields no `wanted`."""
        if self.suffixes() & set(SPREADSHEETS):
            verb = "is" if self._lone else "holds"
            return UserError(
                f'{self.path} {verb} a spreadsheet. Save it as CSV ("CSV UTF-8"), and give that.'
            )
        return UserError(
            f"{self.path} holds no {wanted}. Questions are the rows of .csv, .tsv or .jsonl files; "
            "articles are .txt, .md or .story files, or rows with an `article` column."
        )

    def _found(self, want_articles: bool) -> Iterator[Found]:
        seen: set[str] = set()
        unread: set[str] = set()
        for member in walk(self.path):
            name = unpacked_name(member)
            records = self._records(member, name.suffix.lower(), want_articles)
            first = next(records, None)
            if first is None or is_article(first.fields) != want_articles:
                unread.add(name.name)
                continue
            place = name if is_archive(self.path) else name.relative_to(name.parts[0])
            is_document = first.origin == member.origin
            split = self._split_of_file(name, is_document)
            for number, record in enumerate(itertools.chain([first], records), 1):
                seen.update(record.fields)
                label = f"{place.with_suffix('')}" if is_document else f"{place}:{number:06d}"
                label = name.stem if name.suffix.lower() == ".story" else label
                label = label.encode(errors="replace").decode()  # A file's name may be any bytes.
                yield Found(record, _split_of_record(record) or split, label)
        if seen:
            self._columns.check_given(seen, str(self.path))
        if seen and unread and want_articles:
            logging.getLogger("mcmemnet").warning(
                f"{self.path}: {len(unread):,} files, such as {min(unread)}, hold no articles "
                "that can be read. To use one, save it as plain text (.txt)."
            )

    def _records(self, member: Member, suffix: str, want_documents: bool) -> Iterator[Record]:
        lines, origin = read_lines(member), member.origin
        if suffix in DOCUMENTS and self._lone:  # Spreadsheets save tab-separated text as .txt.
            first = next(lines, "")
            lines = itertools.chain([first], lines)
            suffix = ".tsv" if table.is_header(first, self._columns) else suffix
        if suffix in TABLES:
            yield from table.records(lines, origin, self._columns)
        elif suffix in JSON_LINES or (suffix == ".json" and self._lone):
            yield from json_lines.records(lines, origin, self._columns)
        elif suffix in DOCUMENTS and want_documents:
            yield articles.document(lines, origin)

    def _split_of_file(self, name: PurePosixPath, is_document: bool) -> str:
        """A word of the file's name gives it, or else the nearest folder named after a split."""
        words = [] if is_document else re.findall("[a-z]+", name.stem.lower())
        named = {split_named([word]) for word in words} - {""}
        folders = () if self._lone else name.parts[:-1]
        return named.pop() if len(named) == 1 else split_named(folders)


def _split_of_record(record: Record) -> str:
    value = record.text("split")
    if value and not split_named([value]):
        raise UserError(
            f"{record.origin}: split must be train, validation or test, not {value[:40]!r}."
        )
    return split_named([value])
