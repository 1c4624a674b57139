"""The documents that a table has rows for."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mcmemnet.core.document import Document
from mcmemnet.core.errors import UserError
from mcmemnet.documents.sheet_roles import ABOUT_DOCUMENTS
from mcmemnet.search.index import Index
from mcmemnet.tables.sheets.document_names import DocumentNames


class FolderDocuments(Mapping[str, Document]):
    """An index's documents by name, each loaded when it is wanted.

    Args:
        without: Files that aren't documents even if they are in the folder, such as the table.

    Attributes:
        unread: Why each file that gave no text, or only some, did so.
    """

    def __init__(self, index: Index, without: Iterable[Path] = ()) -> None:
        self.root, self._snapshot = index.root.resolve(), index.snapshot
        inside = [path.resolve() for path in without if self.holds(path)]
        ours = tuple(f"{path.relative_to(self.root).as_posix()}/" for path in inside)
        listed = (name for name in self._snapshot.names if not f"{name}/".startswith(ours))
        self._names = dict.fromkeys(listed)
        self.unread = {name: why for name, why in index.unread if not f"{name}/".startswith(ours)}

    def holds(self, path: Path) -> bool:
        return self.root in path.resolve().parents

    def check_not_empty(self) -> None:
        if not self:
            raise UserError(f"{self.root} holds no document that could be read.")

    def row_names(self) -> list[str]:
        """The documents, and the files that would have been if they could be read."""
        archives = {name[:at] for name in self for at, mark in enumerate(name) if mark == "/"}
        files = (
            name
            for name, reason in self.unread.items()
            if name not in archives
            and not name.endswith(("/", " (in part)"))
            and not reason.startswith(ABOUT_DOCUMENTS)
        )
        return sorted({*self, *files})

    def lookup(self) -> DocumentNames:
        return DocumentNames(self.row_names())

    def __getitem__(self, name: str) -> Document:
        if name not in self._names:
            raise KeyError(name)
        return self._snapshot.document(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
