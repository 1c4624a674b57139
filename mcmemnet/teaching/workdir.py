"""The folder that holds the taught runs, the choice among them, and the list of questions."""

import contextlib
import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mcmemnet.core.errors import Conflict, NotFound, NotSaved, UserError
from mcmemnet.files import locks, private

RECORD = "teaching.json"
"""In a run folder: the labels that it was taught on, and how it compared."""
FORMAT = 1
_STATE = "server.json"
_TEACHING_LOCK = ".teaching.lock"
_RUN = re.compile(r"run-([0-9]{1,9})")
_log = logging.getLogger("mcmemnet")


class Workdir:
    """Run N is the folder `run-N`, and its labels are `run-N.jsonl`. Servers may share it.

    All of it comes from the labels, so what is written there is for those who may read `labels`.
    """

    def __init__(self, labels: Path, path: str | Path | None = None) -> None:
        beside = labels.with_name(f"{labels.stem}-runs")
        self.path, self._labels = Path(path or beside).expanduser().absolute(), labels.expanduser()
        if self.path.exists() and not self.path.is_dir():
            raise UserError(f"{self.path} is a file. Give --workdir a folder for the runs.")
        self._damaged: set[str] = set()
        self.state()

    def state(self) -> dict[str, Any]:
        """The reader in use, the list of questions, and any teaching that is unfinished."""
        path = self.path / _STATE
        return _read(path) if path.exists() else {}

    @contextlib.contextmanager
    def changing(self) -> Iterator[dict[str, Any]]:
        """Yields the state to change, while other writers wait, and then stores it."""
        try:
            self._make()
            with locks.locked(self.path / ".lock"):
                state = self.state()
                yield state
                self.write_json(self.path / _STATE, state)
        except OSError as error:
            raise NotSaved(f"Can't write in {self.path}: {error.strerror}.") from error

    def write(self, path: Path, text: str) -> None:
        private.write(path, [text.encode()], like=self._labels)

    def write_json(self, path: Path, facts: dict[str, Any]) -> None:
        self.write(path, json.dumps({"format": FORMAT} | facts, indent=2) + "\n")

    def publish(self, folder: Path, id: str) -> None:
        """Makes a finished folder the run of that id."""
        for path in (*folder.rglob("*"), folder):
            private.copy_access(self._labels, path)
        folder.rename(self.path / id)

    def runs(self) -> dict[str, dict[str, Any]]:
        """The record of each run by its id, the oldest first."""
        folders = [path.parent for path in self.path.glob(f"run-*/{RECORD}")]
        numbered = [
            (int(found[1]), path) for path in folders if (found := _RUN.fullmatch(path.name))
        ]
        records = {}
        for _, folder in sorted(numbered):
            try:
                records[folder.name] = _read(folder / RECORD, "labels", "comparison", "changes")
            except (UserError, OSError) as error:
                if folder.name not in self._damaged:
                    _log.warning(f"{folder.name} is left out. {error}")
                self._damaged.add(folder.name)
        return records

    def run(self, id: str) -> dict[str, Any]:
        if not (record := self.runs().get(id)):
            raise NotFound(f"There is no such run in {self.path}. It may have been removed.")
        return record

    def labels_of(self, id: str) -> Path:
        return self.path / f"{id}.jsonl"

    @contextlib.contextmanager
    def teaching(self, labels: int) -> Iterator[str]:
        """Yields the id of the next run, and keeps any other teaching out meanwhile.

        Afterwards it counts as `interrupted`, until `publish` or `forget_teaching`.
        """
        with contextlib.ExitStack() as held:
            with self.changing() as state:
                try:
                    held.enter_context(locks.locked(self.path / _TEACHING_LOCK, wait_seconds=1))
                except locks.Held:
                    raise Conflict(f"Another program is teaching in {self.path}.") from None
                if earlier := state.get("teaching"):  # A kill may have left its labels.
                    self._tidy(earlier["id"])
                id = self._next_id(state)
                state["teaching"] = {"id": id, "labels": labels}
            held.callback(self._tidy, id)
            yield id

    def forget_teaching(self) -> None:
        with self.changing() as state:
            state.pop("teaching", None)

    def interrupted(self) -> int | None:
        """The number of labels of a teaching that ended with its program, if the last one did."""
        begun = self.state().get("teaching")
        if not begun or (self.path / begun["id"]).exists():
            return None
        try:
            with locks.locked(self.path / _TEACHING_LOCK, wait_seconds=0):
                return begun["labels"]
        except NotSaved:  # It is still going on.
            return None

    def _make(self) -> None:
        if not self.path.exists():
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            private.copy_access(self._labels, self.path)

    def _next_id(self, state: dict[str, Any]) -> str:
        choice = state.get("reader", {})  # A removed run may still be in memory.
        names = [choice.get("id", ""), choice.get("previous", "")]
        found = map(_RUN.match, [*names, *(path.name for path in self.path.iterdir())])
        return f"run-{1 + max((int(each[1]) for each in found if each), default=0)}"

    def _tidy(self, id: str) -> None:
        if _RUN.fullmatch(id) and not (self.path / id).exists():
            self.labels_of(id).unlink(missing_ok=True)


def _read(path: Path, *needed: str) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        newer = stored["format"] > FORMAT
        for name in () if newer else needed:
            stored[name]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{path} is damaged, or is another program's. Restore it, or give another --workdir."
        ) from error
    if newer:
        raise UserError(f"{path} was written by a newer version of mcmemnet. Upgrade to use it.")
    return stored
