"""Remembers the lines written to a table, to go on after a stop and to tell a table as ours.

It is a cache, under `--data_dir`. The first line is `[the hash of the job and folder, header]`,
and each other one is `[the hash of a document, its line]`.
"""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import filelock

from mcmemnet.core.errors import UserError
from mcmemnet.files import writing

FOLDER = "mcmemnet_tables"


class Journal:
    """Keeps a table and the record of its lines in step. A line is recorded before it is shown.

    Attributes:
        lines: Each line written, under its key. The header comes first.
    """

    def __init__(self, table: Path, path: Path) -> None:
        self._table, self._path = table, path
        recorded = path.read_bytes() if path.exists() and table.exists() else b""
        self.lines: dict[str, str] = {}
        for record in recorded.splitlines():
            with contextlib.suppress(ValueError):  # A kill may have torn it.
                key, line = json.loads(record)
                self.lines[key] = line

    def wrote_the_table(self) -> bool:
        """Whether all that the table holds, if anything, came from here."""
        if not self._table.exists():
            return True
        ours = {line.encode() for line in self.lines.values()}
        *whole, last = self._table.read_bytes().splitlines(keepends=True) or [b""]
        return ours.issuperset(whole) and any(line.startswith(last) for line in {b"", *ours})

    def replace(self, lines: Mapping[str, str]) -> None:
        """Makes these the table's lines. If killed between the steps, it still knows every one."""
        self._record(self.lines | dict(lines))
        with writing.whole(self._table) as partial, partial.open("wb") as file:
            if self._table.exists():
                shutil.copymode(self._table, partial)
            file.write("".join(lines.values()).encode())
        self._record(lines)

    def append(self, key: str, line: str) -> None:
        self.lines[key] = line
        for path, text in ((self._path, _record_of(key, line)), (self._table, line)):
            with path.open("ab") as file:
                file.write(text.encode())

    def _record(self, lines: Mapping[str, str]) -> None:
        writing.write_text(self._path, "".join(_record_of(*each) for each in lines.items()))
        self.lines = dict(lines)


@contextlib.contextmanager
def journal_of(table: Path, data_dir: Path) -> Iterator[Journal]:
    """Opens a table's journal, and keeps other processes from that table."""
    (data_dir / FOLDER).mkdir(0o700, parents=True, exist_ok=True)  # It quotes the documents.
    path = data_dir / FOLDER / f"{hashlib.sha256(os.fsencode(table)).hexdigest()[:32]}.jsonl"
    lock = filelock.FileLock(path.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout as error:
        raise UserError(f"Another process is writing {table}. Wait for it to end.") from error
    try:
        writing.remove_partials(table)
        writing.remove_partials(path)
        yield Journal(table, path)
    finally:
        lock.release()


def _record_of(key: str, line: str) -> str:
    return json.dumps([key, line]) + "\n"
