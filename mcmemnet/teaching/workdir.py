"""The folder that holds the taught runs, the choice among them, and the list of questions."""

import json
import logging
import re
from pathlib import Path
from typing import Any

import filelock

from mcmemnet.core.errors import UserError
from mcmemnet.files import writing
from mcmemnet.teaching.errors import NotFound, NotSaved

RECORD = "teaching.json"
"""In a run folder: the labels that it was taught on, and how it compared."""
FORMAT = 1
_STATE = "server.json"
_RUN = re.compile(r"run-([0-9]{1,9})")
_log = logging.getLogger("mcmemnet")


class Workdir:
    """Run N is the folder `run-N`, and its labels are `run-N.jsonl`. Servers may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        if self.path.exists() and not self.path.is_dir():
            raise UserError(f"{self.path} is a file. Give --workdir a folder for the runs.")
        self._damaged: set[str] = set()
        self.state()

    def state(self) -> dict[str, Any]:
        """What `remember` was given."""
        path = self.path / _STATE
        return _read(path) if path.exists() else {}

    def remember(self, **facts: Any) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self.path / ".lock"):
                write(self.path / _STATE, self.state() | facts)
        except OSError as error:
            raise NotSaved(f"Can't write in {self.path}: {error.strerror}.") from error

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

    def reserve(self) -> Path:
        """Makes the empty labels file of the next run."""
        self.path.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(self.path / ".lock"):
            choice = self.state().get("reader", {})  # A removed run may still be in memory.
            names = [choice.get("id", ""), choice.get("previous", "")]
            found = map(_RUN.match, [*names, *(path.name for path in self.path.iterdir())])
            number = 1 + max((int(each[1]) for each in found if each), default=0)
            (path := self.path / f"run-{number}.jsonl").touch()
        return path


def write(path: Path, facts: dict[str, Any]) -> None:
    writing.write_text(path, json.dumps({"format": FORMAT} | facts, indent=2) + "\n")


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
