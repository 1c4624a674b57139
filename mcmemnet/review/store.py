"""A review's file. Threads and processes may share it, and no crash loses a saved change."""

import codecs
import json
import logging
import threading
from collections.abc import Callable
from pathlib import Path

from mcmemnet.core.errors import NotSaved, UserError
from mcmemnet.files.line_file import LineFile
from mcmemnet.review.contents import FORMAT, FORMAT_KEY, Change, Contents

_START = f'{{"{FORMAT_KEY}"'.encode()
"""How each of our lines begins."""
_log = logging.getLogger("mcmemnet")


class Store:
    """Lines are only ever added. The file is made by the first change, for its owner alone.

    Attributes:
        readings: Counts the times that the file was read whole, as another program had changed it.
    """

    def __init__(self, path: Path) -> None:
        self._file, self._lock = LineFile(path), threading.RLock()
        self.path, self.files = self._file.path, (self._file.path, self._file.lock_path)
        if self.path.is_dir():
            raise UserError(f"{path} is a folder. A review is one file, such as review.jsonl.")
        self._contents, self._ends_a_line, self.readings = Contents(), True, 0
        self._stamp: tuple[int, ...] = ()
        self._damaged: list[int] = []
        self.contents()

    def contents(self) -> Contents:
        """What the file holds now."""
        with self._lock:
            if (stamp := self._file.stamp()) != self._stamp:
                self._contents = self._read()
                self._stamp, self.readings = stamp, self.readings + 1
            return self._contents

    def change(self, decide: Callable[[Contents], Change]) -> Contents:
        """Stores what `decide` makes of the contents, while other writers wait.

        Raises:
            NotSaved: If the disk refuses. `decide` may raise too. Either way nothing has changed.
        """
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise NotSaved(f"Nothing was saved to {self.path}: {error.strerror}.") from error
        with self._lock, self._file.locked():
            before = self.contents()
            change, revision = decide(before), before.revision + 1
            if change == Change():
                return before
            line = json.dumps(change.to_json(revision)) + "\n"
            self._file.append(line.encode() if self._ends_a_line else f"\n{line}".encode())
            after = before.copy()
            after.apply(change, revision)
            self._contents, self._stamp, self._ends_a_line = after, self._file.stamp(), True
            return after

    def _read(self) -> Contents:
        try:
            content = self._file.read().removeprefix(codecs.BOM_UTF8)
        except OSError as error:
            raise UserError(f"{self.path} can't be read: {error.strerror}.") from error
        contents, damaged = Contents(), []
        lines = [(number, line.strip(b"\0 \t")) for number, line in enumerate(content.splitlines())]
        for number, line in (one for one in lines if one[1]):
            try:
                fields = json.loads(line)
                if fields[FORMAT_KEY] <= FORMAT:
                    revision = max(fields["revision"], contents.revision + 1)
                    contents.apply(Change.from_json(fields), revision)
                    continue
            except (ValueError, KeyError, TypeError, AttributeError):
                damaged.append(number + 1)
                continue
            raise UserError(f"{self.path} was written by a newer mcmemnet. Upgrade to use it.")
        begun = [lines[number - 1][1][: len(_START)] for number in damaged]
        if not contents.revision and not all(map(_START.startswith, begun)):
            raise UserError(f"{self.path} isn't a review. Name one, or a file that is new.")
        self._ends_a_line = not content or content.endswith(b"\n")
        if damaged and damaged != self._damaged:
            _log.warning(
                f"Line {damaged[-1]:,} of {self.path} is cut short or damaged, as when a crash "
                f"stops a save. Such lines are passed over and kept: {len(damaged):,} in all."
            )
        self._damaged = damaged
        return contents
