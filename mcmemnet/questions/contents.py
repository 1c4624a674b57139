"""Sorts the files under a path into questions, articles and strays, and accounts for each."""

import collections
import dataclasses
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from mcmemnet.core.document import Unread
from mcmemnet.core.errors import UserError
from mcmemnet.documents.kinds import kind_by_name
from mcmemnet.documents.listing import printable
from mcmemnet.files.lines import unpacked_name
from mcmemnet.files.walk import ARCHIVES, ArchiveError, Member
from mcmemnet.questions.split_names import starts_or_ends_with_split
from mcmemnet.records import file_kinds
from mcmemnet.records.columns import UnknownColumns, is_article, suggests_questions
from mcmemnet.records.file_kinds import DOCUMENTS, JSON_LINES, TABLES
from mcmemnet.records.record import Record

_MAY_HOLD_DATA = (*file_kinds.READABLE, *file_kinds.OTHER_SPREADSHEETS, *file_kinds.OTHER_TABLES)
_ABOUT_THE_DATA = re.compile(r"(?i)(readme|licen[cs]e|copying|notice|changelog)\b")
_SHOWN = 5


class Stray(NamedTuple):
    """A file that could not be read as questions or articles, and why."""

    path: PurePosixPath
    error: UserError

    @property
    def seems_labelled(self) -> bool:
        if isinstance(self.error, UnknownColumns):
            return self.error.labelled
        by_name = suggests_questions(self.path.stem) or starts_or_ends_with_split(self.path)
        return by_name and self.path.suffix.lower() not in DOCUMENTS


@dataclasses.dataclass
class Contents:
    """The files under a path. Mappings go from a file's name to its path less any .gz.

    Attributes:
        questions: Files of questions.
        articles: Documents, and files with an article in each row.
        documents: The names of those `articles` that are one text each.
        unopened: The names of those `documents` that can hold no questions, such as PDFs. They
            are costly to read, so it isn't known yet whether they give any text.
        archives: Those that lie in a folder. Only their articles are read.
        first_articles: The first record of each of the other `articles`.
        strays: Files of a kind that we read, but with neither in them.
        others: Files of other kinds, such as programs.
    """

    questions: dict[str, PurePosixPath] = dataclasses.field(default_factory=dict)
    articles: dict[str, PurePosixPath] = dataclasses.field(default_factory=dict)
    documents: set[str] = dataclasses.field(default_factory=set)
    unopened: set[str] = dataclasses.field(default_factory=set)
    archives: dict[str, PurePosixPath] = dataclasses.field(default_factory=dict)
    first_articles: list[Record] = dataclasses.field(default_factory=list)
    strays: list[Stray] = dataclasses.field(default_factory=list)
    others: list[PurePosixPath] = dataclasses.field(default_factory=list)

    def likeliest_error(self) -> UserError | None:
        """Why the file that the user most probably meant could not be read."""
        stray = max(self.strays, key=lambda stray: stray.seems_labelled, default=None)
        return stray.error if stray else None

    def check_questions(self) -> None:
        """Refuses to go on without a file that is evidently one of the question files."""
        for stray in self.strays:
            faulty = not isinstance(stray.error, UnknownColumns)
            if faulty and stray.path.suffix.lower() in (*TABLES, *JSON_LINES):
                raise stray.error
            if stray.seems_labelled and starts_or_ends_with_split(stray.path):
                raise stray.error

    def unread_beside_questions(self) -> list[str]:
        """Warnings of every file that might hold questions, but isn't read."""
        texts = [path for path in self.articles.values() if not _ABOUT_THE_DATA.match(path.name)]
        archives = list(self.archives.values())
        return [
            *self._stray_warnings(),
            *_not_read(texts, "only questions are read where there are some"),
            *_not_read(archives, "an archive inside a folder isn't opened for questions"),
        ]

    def unread_beside_articles(self) -> list[str]:
        """Warnings of every file that gives no articles."""
        return [
            *self._stray_warnings(),
            *_not_read(list(self.questions.values()), "questions are not articles"),
            *_not_read(self.others, "to use a document, save it as PDF, .docx or plain text"),
        ]

    def _stray_warnings(self) -> list[str]:
        strays = [stray for stray in self.strays if not _ABOUT_THE_DATA.match(stray.path.name)]
        strays.sort(key=lambda stray: not stray.seems_labelled)
        lines = [f"A file is not read. {stray.error}" for stray in strays[:_SHOWN]]
        return lines + _not_read([stray.path for stray in strays[_SHOWN:]], "for like reasons")


def survey(
    members: Iterable[Member], read: Callable[[Member], Iterator[Record]], lone: bool
) -> Contents:
    """Looks at the first record of each file.

    Args:
        members: The files.
        read: Yields a file's records.
        lone: Whether the user named the one file, so that any fault in it is an error.
    """
    found = Contents()
    for member in members:
        path = unpacked_name(member)
        if path.suffix.lower() not in _MAY_HOLD_DATA:
            if member.name.lower().endswith(ARCHIVES):
                found.archives[member.name] = PurePosixPath(member.name)
            elif kind_by_name(member):
                found.articles[member.name] = path
                found.documents.add(member.name)
                found.unopened.add(member.name)
            else:
                found.others.append(path)
            continue
        try:
            first = next(read(member), None)
        except UserError as error:
            if lone or isinstance(error, ArchiveError):
                raise
            # Its traceback would keep the file's text in memory.
            found.strays.append(Stray(path, error.with_traceback(None)))
            continue
        if first is None:
            cause = f"{member.origin} holds no questions or articles: it has no rows of data."
            found.strays.append(Stray(path, UnknownColumns(cause)))
            continue
        (found.articles if is_article(first.fields) else found.questions)[member.name] = path
        if first.origin == member.origin:
            found.documents.add(member.name)
        elif is_article(first.fields):
            found.first_articles.append(first)
    _set_copies_aside(found)
    about = [name for name in found.unopened if _ABOUT_THE_DATA.match(found.articles[name].name)]
    if found.strays and len(about) == len(found.articles):
        found.articles.clear()  # The user meant the faulty file, not its licence.
    return found


def _set_copies_aside(found: Contents) -> None:
    """Where faq.xlsx was saved again as faq.csv, reading both would double each question."""
    plain = {
        path.with_suffix(""): path
        for path in found.questions.values()
        if path.suffix.lower() in (*TABLES, *JSON_LINES)
    }
    for name, path in list(found.questions.items()):
        twin = plain.get(path.with_suffix(""))
        if twin and path.suffix.lower() not in (*TABLES, *JSON_LINES):
            del found.questions[name]
            cause = f"{path} is taken for a copy of {twin.name}. If it isn't, rename it."
            found.strays.append(Stray(path, UnknownColumns(cause)))


def by_reason(unread: Iterable[Unread]) -> list[str]:
    """A warning for each reason, which names its files."""
    paths = collections.defaultdict(list)
    for name, reason in unread:
        paths[reason].append(PurePosixPath(printable(name)))
    return [line for reason, each in paths.items() for line in _not_read(each, reason)]


def _not_read(paths: list[PurePosixPath], reason: str) -> list[str]:
    if not paths:
        return []
    names = ", ".join(map(str, paths[:_SHOWN]))
    more = f" and {len(paths) - _SHOWN:,} more" if len(paths) > _SHOWN else ""
    return [f"Not read: {names}{more} ({reason})."]
