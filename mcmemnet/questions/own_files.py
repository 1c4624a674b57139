"""Finds a user's questions or articles under a path, and the split that each belongs to."""

import functools
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mcmemnet.core.document import Unread
from mcmemnet.core.errors import UserError
from mcmemnet.documents.listing import printable
from mcmemnet.files.lines import unpacked_name
from mcmemnet.files.walk import ArchiveError, Member, is_archive, walk
from mcmemnet.questions import contents, document_articles
from mcmemnet.questions.contents import Contents
from mcmemnet.questions.split_names import splits_of_files, starts_or_ends_with_split
from mcmemnet.records import file_kinds
from mcmemnet.records.columns import Columns
from mcmemnet.records.entry import split_named
from mcmemnet.records.record import Record


class PlacedRecord(NamedTuple):
    """A record, its split or "", an id made from its place, and the name of its file."""

    record: Record
    split: str
    default_id: str
    file: str


_Files = Iterator[tuple[str, Iterator[PlacedRecord]]]


class OwnFiles:
    """A file, folder or archive of tables, JSON or documents.

    Attributes:
        notes: What reading has passed over so far, or had to assume, for the user to be told.
    """

    def __init__(self, path: Path, columns: Columns, encoding: str | None = None) -> None:
        self.path = path
        self.columns = columns
        self.notes: list[str] = []
        self._unread: list[Unread] = []
        self._encoding = encoding
        self._in_archive = is_archive(path)
        self._lone = not path.is_dir() and not self._in_archive

    @functools.cached_property
    def contents(self) -> Contents:
        """What each file holds, judged by its first record."""
        return contents.survey(walk(self.path, self._encoding), self._records, self._lone)

    def questions(self) -> Iterator[PlacedRecord]:
        """Yields the records of the question files."""
        return self._checked(self.question_files())

    def question_files(self) -> _Files:
        """Yields each question file's name and records. Records that aren't taken aren't read."""
        names = self.contents.questions
        splits = self._splits(names)
        for name, split in splits.items():
            plain = starts_or_ends_with_split(names[name]) or split_named(names[name].parts[:-1])
            if split and not plain and not self._lone:
                self._note(f"The name of {names[name].name} puts it in the {split} split.")
        return self._read(splits)

    def articles(self) -> Iterator[PlacedRecord]:
        """Yields the records of the documents and the files of articles."""
        found = self.contents
        splits = self._splits(found.articles) | dict.fromkeys(found.archives, "")
        opened = [name for name in found.articles if name not in found.unopened]
        if any(map(_split_of_record, found.first_articles)) or (
            opened and all(splits[name] for name in opened)
        ):
            loose = {name for name in (*found.unopened, *found.archives) if not splits[name]}
            reason = "it lies in no split, and the other articles do"
            self._note(*contents.by_reason(Unread(name, reason) for name in sorted(loose)))
            splits = {name: split for name, split in splits.items() if name not in loose}
        if any(splits.values()) and not all(splits.values()):
            example = next(name for name, split in splits.items() if split)
            self._note(
                f"Only some articles, such as {example}, lie under the name of a split, so those "
                "names are ignored."
            )
            splits = dict.fromkeys(splits, "")
        return self._checked(self._read(splits))

    def nothing_found(self, wanted: str) -> UserError:
        """The error for a path that yields no `wanted`."""
        if self._lone and self._unread:
            return UserError(f"{self.path} is not read: {self._unread[0].reason}.")
        if not self._unread and (error := self.contents.likeliest_error()):
            return error
        advice = (
            "Questions are the rows of .csv, .tsv, .xlsx, .json or .jsonl files; articles are "
            "PDF, Word, HTML, Markdown, text or .story files, or rows with an `article` column "
            "and no question."
        )
        causes = [*self.notes, *self.contents.unread_beside_articles()]
        return UserError(" ".join([f"{self.path} holds no {wanted}.", *causes, advice]))

    def _checked(self, files: _Files) -> Iterator[PlacedRecord]:
        """Yields every record, and then makes sure that each name in --columns was met."""
        seen: set[str] = set()
        for _, records in files:
            for placed in records:
                seen.update(placed.record.fields)
                yield placed
        self._note(*contents.by_reason(self._unread))
        if seen:
            self.columns.check_given(seen, str(self.path))

    def _splits(self, paths: dict[str, PurePosixPath]) -> dict[str, str]:
        shown = [PurePosixPath(path.name) if self._lone else path for path in paths.values()]
        documents = [name in self.contents.documents for name in paths]
        return dict(zip(paths, splits_of_files(shown, documents), strict=True))

    def _read(self, splits: dict[str, str]) -> _Files:
        for member in walk(self.path, self._encoding):
            if member.name in splits and member.name in self.contents.archives:
                yield member.name, self._packed_articles(member)
            elif member.name in splits:
                yield member.name, self._placed(member, splits[member.name])

    def _placed(self, member: Member, split: str) -> Iterator[PlacedRecord]:
        name = unpacked_name(member)
        place = name if self._in_archive else name.relative_to(name.parts[0])
        is_document = member.name in self.contents.documents
        if is_document and member.name not in self.contents.unopened:
            place = PurePosixPath(name.name) if name.suffix.lower() == ".story" else place
            place = place.with_suffix("")
        label = str(place).encode(errors="replace").decode()  # A file's name may be any bytes.
        records = self._document(member) if is_document else self._records(member)
        for number, record in enumerate(records, 1):
            default_id = label if is_document else f"{label}:{number:06d}"
            yield PlacedRecord(record, _split_of_record(record) or split, default_id, member.name)

    def _document(self, member: Member) -> Iterator[Record]:
        if member.name not in self.contents.unopened:
            notes: list[str] = []
            yield document_articles.without_markup(member, next(self._records(member)), notes)
            self._note(*notes)
        elif record := document_articles.read(member, self.columns, self._unread):
            yield record

    def _packed_articles(self, member: Member) -> Iterator[PlacedRecord]:
        """Yields the articles of an archive in the folder, unless it was unpacked there."""
        if self._in_archive:
            self._unread.append(Unread(member.name, "it is an archive inside an archive"))
            return
        packed = OwnFiles(Path(member.origin), self.columns, self._encoding)
        prefix = printable(member.name.partition("/")[2])
        try:
            theirs = {path.name for path in packed.contents.articles.values()}
            if theirs and theirs <= {path.name for path in self.contents.articles.values()}:
                self._unread.append(Unread(member.name, "its files lie unpacked in the folder"))
                return
            for placed in packed.articles():
                yield placed._replace(split="", default_id=f"{prefix}/{placed.default_id}")
        except ArchiveError as error:
            self._note(f"A file is not read. {error}")
            return
        notes = [*packed.contents.unread_beside_articles(), *packed.notes]
        self._note(*(f"In {prefix}: {note}" for note in notes))

    def _records(self, member: Member) -> Iterator[Record]:
        if file_kinds.suffix_of(member) in file_kinds.DOCUMENTS:
            return file_kinds.records_of_text(member, self.columns, self._lone)
        return file_kinds.records(member, self.columns, self.notes)

    def _note(self, *notes: str) -> None:
        self.notes += [note for note in notes if note not in self.notes]


def _split_of_record(record: Record) -> str:
    value = record.optional("split")
    if value and not split_named([value]):
        raise UserError(
            f"{record.origin}: split must be train, validation or test, not {value[:40]!r}."
        )
    return split_named([value])
