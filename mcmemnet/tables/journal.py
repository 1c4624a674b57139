"""Remembers the cells that were filled for a table, so that a stopped job can go on.

It is a cache under `--data_dir`, with a line for each document: `[its key, its cells]`.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import filelock

from mcmemnet.core.errors import UserError
from mcmemnet.files import writing
from mcmemnet.tables.cells import Cell

FOLDER = "mcmemnet_tables"


class Journal:
    """The cells of each document, under `Filler.key_of` it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def recall(self, keys: Iterable[str]) -> dict[str, dict[str, Cell]]:
        """Returns the cells that it has for these keys, and forgets all others."""
        wanted, found = set(keys), {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with contextlib.suppress(ValueError):  # A kill may have torn it.
                key, cells = json.loads(line)
                if key in wanted:
                    found[key] = {name: Cell.from_dict(cell) for name, cell in cells.items()}
        writing.write_text(self._path, "".join(_line(*entry) for entry in found.items()))
        return found

    def add(self, key: str, cells: Mapping[str, Cell]) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(_line(key, cells))


def path_of(table: Path, data_dir: Path) -> Path:
    return data_dir / FOLDER / f"{hashlib.sha256(os.fsencode(table)).hexdigest()[:32]}.jsonl"


@contextlib.contextmanager
def journal_of(table: Path, data_dir: Path) -> Iterator[Journal]:
    """Opens a table's journal, and keeps other processes from that table."""
    (data_dir / FOLDER).mkdir(0o700, parents=True, exist_ok=True)  # It quotes the documents.
    path = path_of(table, data_dir)
    lock = filelock.FileLock(path.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout as error:
        raise UserError(f"Another process is writing {table}. Wait for it to end.") from error
    try:
        writing.remove_partials(table)
        writing.remove_partials(path)
        if not table.exists():  # Deleting a table starts it afresh.
            path.unlink(missing_ok=True)
        yield Journal(path)
    finally:
        lock.release()


def _line(key: str, cells: Mapping[str, Cell]) -> str:
    return json.dumps([key, {name: cell.to_dict() for name, cell in cells.items()}]) + "\n"
