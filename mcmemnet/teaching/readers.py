"""The reader in use: the one that teaching starts from, or one that was taught."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.errors import NotFound, UserError
from mcmemnet.core.question import Question
from mcmemnet.run_files import manifest, passages
from mcmemnet.teaching.workdir import Workdir

BASE = "base"
Load = Callable[[Path | None], ReadsSpans]
"""Opens a taught run's folder or, for None, the starting reader."""
_log = logging.getLogger("mcmemnet")


class Base(NamedTuple):
    """The starting reader: a run folder, or else a pretrained encoder."""

    folder: Path | None
    encoder: str | None

    @classmethod
    def of(cls, model_dir: str | Path | None, encoder: str | Path | None) -> "Base":
        if model_dir:
            return cls(Path(model_dir).expanduser().resolve(), None)
        return cls(None, str(encoder))

    @property
    def source(self) -> str:
        return str(self.folder or self.encoder)

    @property
    def name(self) -> str:
        return self.folder.name if self.folder else f"pretrained ({Path(self.source).name})"


class Loaded(NamedTuple):
    """A reader in memory. It goes on working if its folder is deleted.

    Attributes:
        trained_on: The `passage_number` of each passage that it has learned from.
    """

    id: str
    name: str
    reader: ReadsSpans
    trained_on: frozenset[int]

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name}


class Readers:
    """Keeps one more reader in memory, so that switching to a new one, or back, takes no time.

    Attributes:
        current: Take it once for a piece of work, as it may be switched at any time.
    """

    def __init__(self, base: Base, load: Load, workdir: Workdir) -> None:
        self.base, self._load, self._workdir = base, load, workdir
        self._switching = threading.Lock()
        self.spare: Loaded | None = None
        chosen, self._previous = self._remembered()
        try:
            self.current = self._open(chosen)
        except UserError as error:
            if chosen == BASE:
                raise
            _log.warning(f"Using {base.name}, since {chosen} can't be opened. {error}")
            self.current, self._previous = self._open(BASE), None
        if self.current.id != BASE:
            _log.info(f"Using {workdir.path / self.current.id}, which was switched to.")

    @property
    def previous(self) -> dict[str, Any] | None:
        """The reader that was in use before, if it is still there."""
        if not self._previous:
            return None
        try:
            return {"id": self._previous, "name": self._name(self._previous)}
        except NotFound:
            return None

    def load(self, id: str, name: str, run: Path | None) -> Loaded:
        """Also asks the reader something, since its first answer is slow."""
        reader, folder = self._load(run), run or self.base.folder
        list(reader.answer_all([Question(passage="Ann met Bo in Oslo.", question="Who met Bo?")]))
        if not folder or not (folder / manifest.NAME).exists():
            return Loaded(id, name, reader, frozenset())
        return Loaded(id, name, reader, passages.read(folder, manifest.read(folder)).trained_on)

    def switch(self, id: str) -> None:
        """Questions are answered by the old reader until the new one is loaded."""
        with self._switching:
            new = self.current if id == self.current.id else self._open(id)
            if new is not self.current:
                previous, spare = self.current.id, self.current
            else:  # Another program may have chosen otherwise, so it is stored all the same.
                previous, spare = self._previous or "", self.spare or self.current
            with self._workdir.changing() as state:
                state["reader"] = {"base": self.base.source, "id": id, "previous": previous}
            self._previous, self.spare, self.current = previous, spare, new

    def _remembered(self) -> tuple[str, str | None]:
        choice = self._workdir.state().get("reader")
        if not choice:
            return BASE, None
        if choice["base"] != self.base.source:
            _log.warning(
                f"Using {self.base.name}. The reader that was last chosen had been taught from "
                f"{choice['base']}."
            )
            return BASE, None
        return choice["id"], choice["previous"]

    def _open(self, id: str) -> Loaded:
        name, spare = self._name(id), self.spare
        if spare and spare.id == id:
            return spare
        return self.load(id, name, None if id == BASE else self._workdir.path / id)

    def _name(self, id: str) -> str:
        return self.base.name if id == BASE else run_name(id, self._workdir.run(id)["labels"])


def run_name(id: str, labels: int) -> str:
    return f"{id} ({labels:,} labels)"
