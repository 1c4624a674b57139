"""The folder that is served. Its text comes from the index, so no request ever names a file."""

import logging
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mcmemnet.core.document import Document, Unread
from mcmemnet.core.errors import NotFound
from mcmemnet.library import terminal
from mcmemnet.search.index import Index

REFRESH_SECONDS = 2.0
_IN_PART = " (in part)"
_log = logging.getLogger("mcmemnet")


class Documents:
    """Keeps an index up to date in the background.

    Args:
        ours: What the server writes. If that is in the folder, it isn't reported as unread.

    Attributes:
        error: Why the last look at the folder failed, if it did.
    """

    def __init__(self, index: Index, ours: Iterable[Path]) -> None:
        self.index, self._root = index, index.root.resolve()
        inside = [path for path in map(Path.resolve, ours) if self._root in path.parents]
        self._ours = tuple(f"{path.relative_to(self._root).as_posix()}/" for path in inside)
        self.error: str | None = None
        terminal.warn_of(self.unread)
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def unread(self) -> list[Unread]:
        return [file for file in self.index.unread if not f"{file.name}/".startswith(self._ours)]

    def unread_and_partly_read(self) -> tuple[list[Unread], list[Unread]]:
        """The files that gave no text, and those that gave some but not all of theirs."""
        files = [file for file in self.unread if file not in self.index.absent]
        partly_read = [
            Unread(file.name.removesuffix(_IN_PART), file.reason)
            for file in files
            if file.name.endswith(_IN_PART)
        ]
        return [file for file in files if not file.name.endswith(_IN_PART)], partly_read

    def get(self, name: str) -> Document:
        try:
            return self.index.snapshot.document(name)
        except KeyError:
            raise NotFound(
                "There is no such document. It may have been moved or removed since."
            ) from None

    def summary(self) -> dict[str, Any]:
        snapshot, (unread, partly_read) = self.index.snapshot, self.unread_and_partly_read()
        return {
            "name": self._root.name,
            "version": f"{hash(snapshot.stamps) % 2**64:016x}",
            "count": len(snapshot.names),
            "unread": len(unread),
            "partly_read": len(partly_read),
            "absent": [f"{folder.name}: {folder.reason}." for folder in self.index.absent],
            "error": self.error,
        }

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        pause = REFRESH_SECONDS
        while not self._closed.wait(pause):
            before, start = self.index.snapshot, time.monotonic()
            self._refresh()
            # Looking through a large folder in vain gets a twentieth of the time.
            in_vain = time.monotonic() - start if self.index.snapshot is before else 0
            pause = max(REFRESH_SECONDS, min(20 * in_vain, 60))

    def _refresh(self) -> None:
        known = set(self.unread)
        try:
            self.index.refresh()
        except Exception as error:  # Answers go on from the documents as they last were.
            if str(error) != self.error:
                _log.warning(f"Changes to the documents aren't being picked up: {error}")
            self.error = str(error)
        else:
            self.error = None
            terminal.warn_of([file for file in self.unread if file not in known])
