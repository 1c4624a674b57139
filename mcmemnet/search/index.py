"""Keeps the index of a folder up to date."""

import contextlib
import functools
import itertools
import logging
import shutil
import threading
import time
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import filelock
import tantivy

from mcmemnet.core.document import Document, Unread
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import code_version
from mcmemnet.core.progress import progress
from mcmemnet.documents import Listed, job, list_files, originals, read_documents, reader_version
from mcmemnet.files import writing
from mcmemnet.search import absences, checksums, records, words
from mcmemnet.search.snapshot import Snapshot

FOLDER = "mcmemnet_indexes"
_CACHE = "cache"
"""Beside the versions of one folder's index, and kept when they change."""
COMMIT_SECONDS = 10.0
"""The most work that a kill undoes, besides the file that was being read."""
_RETRY_SHARE = 20
"""A file that keeps failing waits this many times as long as it took, for each further failure."""
_LONGEST_PAUSE = 300.0
"""The seconds that a running server waits at most before it tries a file that fails at once."""
_WRITER_BYTES = 256_000_000
_log = logging.getLogger("mcmemnet")


class Index:
    """The index of the documents under `root`. Threads and processes may share it.

    A file is known by its stamp: a hash of its name, size and times. To be up to date is to hold
    exactly the stamps that the folder has now, and those of files that are only out of reach.

    Attributes:
        snapshot: What it held at the last `refresh`.
        absent: The folders that are suddenly empty, whose text it keeps. They are in `unread`.
    """

    snapshot: Snapshot

    def __init__(self, root: Path, data_dir: Path, encoding: str | None = None) -> None:
        self.root, self._encoding = root.absolute(), encoding
        real, data_dir = root.resolve(), data_dir.resolve()
        name = records.number_of(str(real), "" if root.is_dir() else root.name, encoding)
        self.folder = data_dir / FOLDER / f"{name % 2**64:016x}" / _version()
        ours = data_dir if real in data_dir.parents else data_dir / FOLDER
        self._ours = f"{ours.relative_to(real).as_posix()}/" if real in ours.parents else None
        self._unlisted: list[Unread] = []
        self._listed: dict[int, Listed] = {}
        self.absent: list[Unread] = []
        self._refreshing = threading.Lock()
        self.refresh()

    @property
    def unread(self) -> list[Unread]:
        return sorted([*self._unlisted, *self.absent, *self.snapshot.unread])

    def refresh(self) -> None:
        """Reads the files that are new or changed, and forgets those that have gone."""
        with self._refreshing:
            listed = self._list()
            if hasattr(self, "snapshot") and not any(self._changes(self.snapshot, listed)):
                return
            with self._locked() as waited:
                self.snapshot = self._update(self._list() if waited else listed)

    def original(self, name: str) -> bytes | None:
        """Returns the bytes that a document was read from, unless its file has changed since."""
        stamp = self.snapshot.stamp_of.get(name)
        file = None if stamp is None else self._listed.get(stamp)
        content = originals.original(file, name) if file else None
        return content if file and file.is_unchanged() else None

    def _list(self) -> dict[int, Listed]:
        self._check_root()
        listed, unlisted, newest = {}, set(), 0
        for item in list_files(self.root):
            if self._ours and item.name.startswith(self._ours):
                if not item.name.startswith((f"{FOLDER}/", f"{self._ours}{FOLDER}/")):
                    unlisted.add(Unread(self._ours, "it is the folder for caches, --data_dir"))
            elif isinstance(item, Unread):
                unlisted.add(item)
            else:
                stamp = records.number_of(item.name, item.size, item.modified_ns, item.changed_ns)
                listed[stamp], newest = item, max(newest, item.changed_ns)
        self._check_root()  # It may have gone while it was being listed.
        # A second edit within one tick of the disk's clock would get the same stamp as the first.
        tick = 0.02 if newest % 10**9 else 2.0
        if 0 <= (age := time.time() - newest / 1e9) < tick:
            time.sleep(tick - age)
        self._listed, self._unlisted = listed, list(unlisted)
        return listed

    def _check_root(self) -> None:
        if not self.root.exists():
            raise UserError(f"There is no file or folder {self.root}. Check the path.")

    def _changes(
        self, before: Snapshot, listed: dict[int, Listed]
    ) -> tuple[frozenset[int], dict[int, Listed]]:
        """Returns the stamps to take out of the index, and the files to read into it."""
        due = {stamp for stamp, retry in before.retries.items() if self._is_due(retry)}
        fresh = before.stamps - due
        new = {stamp: file for stamp, file in listed.items() if stamp not in fresh}
        missing = {stamp: before.files[stamp] for stamp in before.stamps - listed.keys()}
        names = [file.name for file in new.values()]
        kept, self.absent = absences.kept(self.root, missing, names, self._unlisted)
        return frozenset((missing.keys() - kept) | (due & listed.keys())), new

    def _is_due(self, retry: records.Retry) -> bool:
        """A failure is tried again at once, but a file that always fails mustn't take our time."""
        pause = _RETRY_SHARE * (retry.failures - 1) * retry.seconds if retry.seconds > 1 else 0.0
        if hasattr(self, "snapshot") and retry.failures > 2:
            pause = max(pause, min(float(retry.failures) ** 2, _LONGEST_PAUSE))
        return not 0 <= time.time() - retry.at < pause

    @contextlib.contextmanager
    def _locked(self) -> Iterator[bool]:
        """Keeps other processes out, and yields whether it had to wait for one."""
        self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)  # It holds the documents.
        lock, waited = filelock.FileLock(self.folder.with_name("lock")), False
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            _log.info(f"Waiting for another process that is indexing {self.root}.")
            lock.acquire()
            waited = True
        try:
            yield waited
        finally:
            lock.release()

    def _update(self, listed: dict[int, Listed]) -> Snapshot:
        for other in self.folder.parent.iterdir():
            if other.is_dir() and other.name not in (self.folder.name, _CACHE):  # Another version.
                shutil.rmtree(other, ignore_errors=True)
        try:
            index, before = self._open()
        except ValueError as error:
            _log.warning(f"The index in {self.folder} is damaged, and is built again ({error}).")
            writing.remove(self.folder)
            index, before = self._open()
        gone, new = self._changes(before, listed)
        if not gone and not new:
            return before
        try:
            self._write(index, gone, new, before.retries)
        except UserError:
            raise
        except ValueError as error:  # The engine has no other exception, even for a full disk.
            raise UserError(
                f"Can't write the index in {self.folder}: {error}. Make room there, delete that "
                "folder, or give another --data_dir."
            ) from error
        return Snapshot(index)

    def _open(self) -> tuple[tantivy.Index, Snapshot]:
        self.folder.mkdir(exist_ok=True)
        checksums.check(self.folder)
        index = tantivy.Index(records.SCHEMA, str(self.folder))
        index.config_reader("manual")
        index.register_tokenizer(records.STEMS, words.ANALYZER)
        return index, Snapshot(index)

    def _write(
        self,
        index: tantivy.Index,
        gone: frozenset[int],
        new: dict[int, Listed],
        retries: dict[int, records.Retry],
    ) -> None:
        """Commits only between files, so that each is in the index whole or not at all."""
        writer = index.writer(_WRITER_BYTES, num_threads=1)
        try:
            writer.garbage_collect_files()  # What a killed process left would be in the way.
            for stamp in gone:
                writer.delete_documents_by_query(records.having("stamp", stamp))
            committed = time.monotonic()
            for stamp, contents in self._read(new):
                failures = retries[stamp].failures if stamp in retries else 0
                for record in records.of_file(stamp, new[stamp].name, contents, failures):
                    writer.add_document(record)
                if time.monotonic() - committed >= COMMIT_SECONDS:
                    writer.commit()
                    committed = time.monotonic()
            writer.commit()
        finally:
            writer.wait_merging_threads()  # Also gives up the engine's own lock.

    def _read(self, new: dict[int, Listed]) -> Iterator[tuple[int, Iterator[Document | Unread]]]:
        """Yields each file's stamp and contents. Progress also moves inside a large archive."""
        count = itertools.count(1)

        def shown(item: Document | Unread) -> Document | Unread:
            if isinstance(item, Document):
                step(f"{next(count):,} documents")
            return item

        def step(doing: str) -> None:
            bar.set_postfix_str(doing, refresh=False)
            bar.update(0)

        with (
            progress(None, "Indexing", total=len(new), unit=" files", miniters=0) as bar,
            job.running(self.folder.with_name(_CACHE), step),
        ):
            for stamp, file in new.items():
                yield stamp, map(shown, read_documents(file, self._encoding))
                bar.update()


@functools.cache
def _version() -> str:
    """Changes with our code, and when a library that reads documents comes, goes or changes."""
    made_by = code_version(("search",)), metadata.version("tantivy"), reader_version()
    return f"{records.number_of(made_by) % 2**64:016x}"
