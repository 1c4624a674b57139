"""The reader in use: the one that the server was started with, or one that was taught."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.teaching.errors import NotFound
from mcmemnet.teaching.workdir import Workdir

if TYPE_CHECKING:
    from mcmemnet.reader import Reader

BASE = "base"
_log = logging.getLogger("mcmemnet")


class Base(NamedTuple):
    """The starting reader: a run folder, or else a pretrained encoder."""

    folder: Path | None
    encoder: str | None

    @property
    def source(self) -> str:
        return str(self.folder or self.encoder)

    @property
    def name(self) -> str:
        return self.folder.name if self.folder else f"pretrained ({Path(self.source).name})"


class Loaded(NamedTuple):
    id: str
    name: str
    folder: Path | None
    reader: "Reader"

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name}


class Readers:
    """Keeps one more reader in memory, so that switching to a new one, or back, takes no time.

    Args:
        load: Opens a taught run's folder or, for None, the starting reader.
        workdir: Where the choice is kept.

    Attributes:
        current: Take it once for a piece of work, as it may be switched at any time.
    """

    def __init__(
        self, base: Base, load: Callable[[Path | None], "Reader"], workdir: Workdir | None
    ) -> None:
        self.base, self._load, self._workdir = base, load, workdir
        self._switching = threading.Lock()
        self._spare: Loaded | None = None
        chosen, self._previous = self._remembered()
        try:
            self.current = self._open(chosen)
        except UserError as error:
            if chosen == BASE:
                raise
            _log.warning(f"Using {base.name}, since {chosen} can't be opened. {error}")
            self.current, self._previous = self._open(BASE), None
        if self.current.id != BASE:
            _log.info(f"Using {self.current.folder}, which was switched to on the page.")

    @property
    def previous(self) -> dict[str, Any] | None:
        """The reader that was in use before, if it is still there."""
        try:
            return (
                {"id": self._previous, "name": self._name(self._previous)}
                if self._previous
                else None
            )
        except NotFound:
            return None

    def warmed(self, folder: Path | None) -> "Reader":
        """Loads a reader and asks it something, since its first answer is slow."""
        reader = self._load(folder)
        reader.answer("Ann met Bo in Oslo.", "___ met Bo.", ["Ann", "Oslo"])
        return reader

    def keep_ready(self, id: str, reader: "Reader") -> None:
        self._spare = Loaded(id, self._name(id), self._folder(id), reader)

    def switch(self, id: str) -> None:
        """Questions are answered by the old reader until the new one is loaded."""
        with self._switching:
            if id == self.current.id:
                return
            new = self._open(id)
            if self._workdir:
                choice = {"base": self.base.source, "id": id, "previous": self.current.id}
                self._workdir.remember(reader=choice)
            self._previous, self._spare, self.current = self.current.id, self.current, new

    def _remembered(self) -> tuple[str, str | None]:
        choice = self._workdir.state().get("reader") if self._workdir else None
        if not choice:
            return BASE, None
        if choice["base"] != self.base.source:
            _log.warning(
                f"Using {self.base.name}. The reader last chosen on the page was for a server "
                f"that started from {choice['base']}."
            )
            return BASE, None
        return choice["id"], choice["previous"]

    def _open(self, id: str) -> Loaded:
        name, folder, spare = self._name(id), self._folder(id), self._spare
        if spare and spare.id == id:
            return spare
        return Loaded(id, name, folder, self.warmed(None if id == BASE else folder))

    def _name(self, id: str) -> str:
        if id == BASE:
            return self.base.name
        if not self._workdir:
            raise NotFound("This server has only the reader that it was started with.")
        return run_name(id, self._workdir.run(id))

    def _folder(self, id: str) -> Path | None:
        return self._workdir.path / id if self._workdir and id != BASE else self.base.folder


def run_name(id: str, record: dict[str, Any]) -> str:
    return f"{id} ({record['labels']:,} labels)"
