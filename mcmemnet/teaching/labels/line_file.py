"""A file of lines that several processes change, and that no crash or full disk damages."""

import contextlib
import errno
import os
import shutil
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import filelock

from mcmemnet.files import writing
from mcmemnet.teaching.errors import NotSaved

_WAIT_SECONDS = 30


class LineFile:
    """When `append` or `replace` returns, the change is on disk. Call them inside `locked`."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()  # Replacing a link would cut it off from its file.
        self._threads = threading.Lock()
        self.lock_path = self.path.with_name(f".{self.path.name}.lock")
        self._processes = filelock.FileLock(self.lock_path)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out. Raises `NotSaved` for any trouble with the disk."""
        try:
            with self._threads, self._processes.acquire(_WAIT_SECONDS, poll_interval=0.005):
                yield
        except filelock.Timeout as error:
            raise NotSaved(
                f"Nothing was saved: another server holds {self.path}. Try again, or stop it."
            ) from error
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            raise NotSaved(
                f"Nothing was saved to {self.path}: {error.strerror}. The earlier labels are safe. "
                f"{'Make room on the disk' if full else 'Put that right'}, and try again."
            ) from error

    def stamp(self) -> tuple[int, ...]:
        """Changes when the file does."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""

    def append(self, content: bytes) -> None:
        with self.path.open("ab", buffering=0) as file:
            size = file.tell()
            try:
                while content:
                    content = content[file.write(content) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise
        if not size:
            self._sync_folder()

    def replace(self, lines: Sequence[bytes]) -> None:
        self.path.open("ab").close()  # A rename would replace even a read-only file.
        writing.remove_partials(self.path)
        with writing.whole(self.path) as partial, partial.open("wb") as file:
            shutil.copymode(self.path, partial)
            file.writelines(lines)
        self._sync_folder()

    def _sync_folder(self) -> None:
        """A file's new name is on disk only once its folder is. Windows can't open a folder."""
        if os.name == "posix":
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
