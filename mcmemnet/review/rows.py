"""The table's rows for one state of the folder, and which check stands in each row."""

import collections
import functools
import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from mcmemnet.core.document import Document
from mcmemnet.core.errors import NotFound
from mcmemnet.review.contents import Check, Contents, StoredColumn, Whereabouts, content_of
from mcmemnet.tables.cells import Cell, State
from mcmemnet.tables.folder import FolderDocuments

CHANGED = "the document has changed since you checked this"
GONE = "it is no longer in the folder"


class Row(NamedTuple):
    """A document, a file that wasn't read, or a checked document that has left the folder.

    Attributes:
        content: Names its text. Copies share it, and so share their checks.
        missing: Why there is nothing to fill its cells from, as the end of a sentence.
    """

    name: str
    content: str
    missing: str = ""


class Rows:
    """It never changes, so threads share it.

    Args:
        known: The content of those documents for which it needn't be worked out, by name.

    Attributes:
        readable: A name for each text in the folder, by content.
        numbers: The places in `all` of the rows with each content.
    """

    def __init__(
        self, documents: FolderDocuments, contents: Contents, known: Mapping[str, str] | None = None
    ) -> None:
        self.documents, self.folder = documents, str(documents.root)
        self.all = [self._row(name, known or {}) for name in documents.row_names()]
        self.readable = {row.content: row.name for row in reversed(self.all) if not row.missing}
        self._present = collections.defaultdict(list)
        for row in self.all:
            self._present[row.content].append(row.name)
        self._by_name = {row.name: row for row in self.all}
        self._earlier = collections.defaultdict(list)
        checked = {content for one in contents.columns for content in contents.standing(one.id)}
        gone = {}
        for content, seen in contents.whereabouts.items():
            for name in seen.names if seen.folder == self.folder else ():
                if name in self._by_name and self._by_name[name].content != content:
                    self._earlier[name].append(content)
                if content in checked and content not in self._present:
                    gone[name] = Row(name, content, GONE)
        self.all += [gone[name] for name in sorted(gone) if name not in self._by_name]
        self._by_name = {row.name: row for row in self.all}
        self.numbers = collections.defaultdict(list)
        for number, row in enumerate(self.all):
            self.numbers[row.content].append(number)
        self.drawing_order = functools.cache(self._drawing_order)

    def are_as(self, other: "Rows") -> bool:
        return (self.all, self._earlier) == (other.all, other._earlier)

    def named(self, name: str) -> Row:
        if name not in self._by_name:
            raise NotFound("There is no such document. It may have been moved or removed since.")
        return self._by_name[name]

    def document(self, row: Row, contents: Contents) -> Document | None:
        """A row's text, from the folder or else as the review kept it."""
        return contents.texts.get(row.content) if row.missing else self.documents[row.name]

    def check_in(self, row: Row, column: str, contents: Contents) -> Check | None:
        """The check of a row's text, or else the last of an earlier text under its name."""
        checks = contents.checks.get(column, {})
        if row.content in checks or row.name not in self._earlier:
            return checks.get(row.content)
        earlier = (checks[content] for content in self._earlier[row.name] if content in checks)
        return max(earlier, key=lambda check: check.revision, default=None)

    def checked_cell(self, row: Row, column: str, contents: Contents) -> Cell | None:
        """The person's cell, if there is one. It may be of an earlier text of the document."""
        check = self.check_in(row, column, contents)
        if check is None or check.values is None:
            return None
        if check.content == row.content:
            return Cell(State.GIVEN, check.values)
        return Cell(State.CHANGED, check.values, confidence=0.0, note=CHANGED)

    def flagged(self, column: str, contents: Contents) -> list[Row]:
        """The rows whose document has changed since their cell was checked."""
        rows = (self._by_name[name] for name in self._earlier)
        cells = ((row, self.checked_cell(row, column, contents)) for row in rows)
        return [row for row, cell in cells if cell and cell.state == State.CHANGED]

    def whereabouts(self, row: Row) -> Whereabouts:
        return Whereabouts(self.folder, tuple(self._present.get(row.content, [row.name])))

    def moves(self, contents: Contents) -> dict[str, Whereabouts]:
        """The new whereabouts of checked texts that were renamed, copied or moved here."""
        moved = {}
        for content, seen in contents.whereabouts.items():
            if content in self._present:
                # A copy that has been edited keeps its name here, and so its flag.
                kept = [name for name in seen.names if name in self._by_name]
                names = [*(kept if seen.folder == self.folder else ()), *self._present[content]]
                if set(names) != set(seen.names) or seen.folder != self.folder:
                    moved[content] = Whereabouts(self.folder, tuple(sorted(set(names))))
        return moved

    def _drawing_order(self, seed: str) -> list[str]:
        """The folder's texts in a random order, which others' coming and going doesn't alter."""
        return sorted(
            self.readable, key=lambda one: hashlib.sha256(f"{seed}{one}".encode()).digest()
        )

    def _row(self, name: str, known: Mapping[str, str]) -> Row:
        if name not in self.documents:
            return Row(name, content_of(f"\0{name}"), self.documents.unread[name])
        return Row(name, known.get(name) or content_of(self.documents[name].text))


class Moment(NamedTuple):
    """The folder and the stored review as they were at one time."""

    rows: Rows
    contents: Contents

    def column(self, id: str, even_removed: bool = False) -> StoredColumn:
        stored = self.contents.all_columns.get(id)
        if stored is None or (stored.removed and not even_removed):
            raise NotFound("There is no such column. It may have been removed since.")
        return stored
