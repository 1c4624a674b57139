"""Fills the table: finds the documents that have no row yet, and shares them among workers."""

import dataclasses
import hashlib
import itertools
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import joblib

from mcmemnet.core.document import Document
from mcmemnet.core.errors import UserError
from mcmemnet.core.progress import progress
from mcmemnet.core.workers import Surroundings, Workers, as_worker, joblib_backend
from mcmemnet.library import terminal
from mcmemnet.library.each import row_of
from mcmemnet.library.library import check_not_empty
from mcmemnet.search.index import Index
from mcmemnet.tables import lines
from mcmemnet.tables.journal import Journal, journal_of

if TYPE_CHECKING:
    from mcmemnet.reader import Reader

_log = logging.getLogger("mcmemnet")
_loaded: dict[str, "Reader"] = {}
"""The reader that this process used last, under its name."""


@dataclasses.dataclass(frozen=True)
class Job:
    """The questions and who answers them. It is sent to each worker.

    Attributes:
        reader_name: Differs whenever the reader's answers might.
    """

    questions: tuple[str, ...]
    reader_name: str
    load_reader: Callable[[], "Reader"]

    @property
    def key(self) -> str:
        return _hash(self.questions, self.reader_name)


def fill_table(
    index: Index, job: Job, output: Path, workers: Workers, data_dir: Path, overwrite: bool = False
) -> dict[str, Any]:
    """Brings the table up to date with the documents, and returns a summary."""
    table, root, snapshot = output.resolve(), index.root.resolve(), index.snapshot
    inside = root in table.parents
    own = (f"{table.relative_to(root).as_posix()}/",) if inside else ()  # Not a document.
    unread = [file for file in index.unread if not f"{file.name}/".startswith(own)]
    terminal.warn_of(unread)
    check_not_empty(index)
    names = {
        _hash(job.key, snapshot.document(name)): name
        for name in snapshot.names
        if not name.startswith(own)
    }
    header_key = _hash(job.key, str(root))
    header = {header_key: lines.header(job.questions)}
    with journal_of(table, data_dir) as journal:
        _check_replaceable(journal, header_key, output, overwrite, is_read=inside)
        waiting = [key for key in names if key not in journal.lines]
        if kept := len(names) - len(waiting):
            _log.info(f"{output} has {kept:,} of its {len(names):,} rows already.")
        documents = ((key, snapshot.document(names[key])) for key in waiting)
        finished = _answered(documents, job, workers) if waiting else iter(())
        # If the reader or the workers can't start, the table must stay as it was.
        first = list(itertools.islice(finished, 1))
        _check_replaceable(journal, header_key, output, overwrite, is_read=inside)
        journal.replace(header | _known(journal, names))
        rows = itertools.chain(first, finished)
        for key, line in progress(rows, "Asking", total=len(waiting), unit=" documents"):
            journal.append(key, line)
        if not journal.wrote_the_table():
            raise UserError(
                f"{output} was edited while it was being filled, so it is left as it is, and may "
                "lack rows. To have them all in place of the edits, run again with --overwrite."
            )
        journal.replace(header | _known(journal, names))
    return {
        "output": str(output),
        "documents": len(names),
        "questions": len(job.questions),
        "rows_kept": kept,
        "unread": dict(unread),
    }


def _check_replaceable(
    journal: Journal, header_key: str, output: Path, overwrite: bool, is_read: bool
) -> None:
    if not journal.wrote_the_table():
        if is_read:
            raise UserError(f"{output} is one of the documents, or was edited. Give another name.")
        if not overwrite:
            raise UserError(
                f"{output} exists, and was edited or written by something else. Give another "
                "--output, or --overwrite."
            )
    elif len(journal.lines) > 1 and header_key not in journal.lines and not overwrite:
        raise UserError(
            f"{output} holds the answers to other questions, or those of another reader or "
            "folder. Give another --output, or --overwrite."
        )


def _known(journal: Journal, names: Mapping[str, str]) -> dict[str, str]:
    return {key: journal.lines[key] for key in names if key in journal.lines}


def _answered(
    documents: Iterable[tuple[str, Document]], job: Job, workers: Workers
) -> Iterator[tuple[str, str]]:
    """Yields each document's key and line, as they are finished."""
    ask, surroundings = joblib.delayed(_answer), workers.surroundings()
    with joblib_backend(workers) as process_died:
        parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1)
        try:
            yield from parallel(ask(*each, job, surroundings) for each in documents)
        except process_died as error:
            raise UserError(
                "A worker died, perhaps for lack of memory. Run the command again, with fewer "
                "--jobs, to go on."
            ) from error


def _answer(
    key: str, document: Document, job: Job, surroundings: Surroundings | None
) -> tuple[str, str]:
    with as_worker(surroundings):
        if job.reader_name not in _loaded:
            _loaded.clear()
            _loaded[job.reader_name] = job.load_reader()
        return key, lines.line_of(row_of(document, _loaded[job.reader_name], job.questions))


def _hash(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=vars).encode()).hexdigest()[:32]
