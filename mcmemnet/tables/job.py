"""Brings a table's file up to date: goes on where it stopped, and replaces nobody's edits."""

import time
from pathlib import Path
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.core.progress import progress
from mcmemnet.core.workers import Workers
from mcmemnet.tables.filling import Filling
from mcmemnet.tables.journal import journal_of
from mcmemnet.tables.output import files, seal
from mcmemnet.tables.table import Table

_LEAST_PAUSE = 2.0
_PAUSE_PER_WRITE = 20
"""Between writes of an unfinished table pass at least so many seconds, and so many times as long
as the last write took."""


class Output:
    """The file that a job writes. Making one checks that it may be replaced.

    Args:
        source: What the table is made from. One of ours from another source needs `overwrite`.
        is_among_documents: Whether it is in their folder. Then only a table of ours is replaced.
    """

    def __init__(self, path: Path, source: str, overwrite: bool, is_among_documents: bool) -> None:
        self.path, self._name, self._source = path.resolve(), path, source
        self._ending, self._seen = files.ending_of(path), files.content_of(path)
        if not files.is_untouched(self._seen):
            if is_among_documents:
                raise UserError(
                    f"{path} is one of the documents, or was edited. Give another name."
                )
            if not overwrite:
                raise UserError(
                    f"{path} exists, and was edited or written by something else. Give another "
                    "--output, or --overwrite to lose what it holds. To learn from your "
                    "corrections in it, give it as --examples."
                )
        elif self._seen and not seal.is_from(self._seen, source) and not overwrite:
            raise UserError(
                f"{path} was made from other questions or another sheet, or by another reader or "
                "folder. Give another --output, or --overwrite."
            )

    def write(self, table: Table) -> None:
        content = files.to_bytes(table, self._ending, self._source)
        if files.content_of(self.path) not in (self._seen, b""):
            raise UserError(
                f"{self._name} was edited while it was being filled, so it is left as it is, and "
                "may lack rows. To have them all in place of the edits, run again with --overwrite."
            )
        files.replace(self.path, content)
        self._seen = content


class Finished(NamedTuple):
    """The table, and how many of its rows an earlier run had filled."""

    table: Table
    rows_kept: int


def run(filling: Filling, output: Output, workers: Workers, data_dir: Path) -> Finished:
    """Fills the documents that are new or changed. The file always holds a table that opens."""
    documents, filler = filling.documents, filling.filler
    keys = {name: filler.key_of(documents[name]) for name in filling.waiting}
    with journal_of(output.path, data_dir) as journal:
        known = journal.recall(keys.values())
        filled = {name: known[key] for name, key in keys.items() if key in known}
        waiting = [name for name in keys if name not in filled]
        finished = (
            filler.fill_all((documents[name] for name in waiting), workers) if waiting else ()
        )
        next_write = 0.0
        try:
            for name, cells in progress(finished, "Filling", total=len(waiting), unit=" documents"):
                filled[name] = cells
                journal.add(keys[name], cells)
                if (started := time.monotonic()) >= next_write:
                    output.write(filling.table(filled))
                    pause = _PAUSE_PER_WRITE * (time.monotonic() - started)
                    next_write = time.monotonic() + max(pause, _LEAST_PAUSE)
        except KeyboardInterrupt:
            if next_write:  # Until a row is ready, the table stays as it was.
                output.write(filling.table(filled))
            raise KeyboardInterrupt("The same command goes on from here.") from None
        table = filling.table(filled)
        output.write(table)
    return Finished(table, len(known))
