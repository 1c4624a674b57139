"""A file of JSON lines that several processes change, and that no crash or full disk damages."""

import codecs
import contextlib
import errno
import json
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from mcmemnet.core.errors import NotSaved, UserError
from mcmemnet.files import locks, private, writing

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class LineFile:
    """When `append` or `replace` returns, the change is on disk. Call them inside `locked`.

    Only its owner can read a new file. One that is there already keeps its permissions.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()  # Replacing a link would cut it off from its file.
        self.lock_path = self.path.with_name(f".{self.path.name}.lock")
        self._threads = threading.Lock()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out. Raises `NotSaved` for any trouble with the disk."""
        try:
            with self._threads, locks.locked(self.lock_path):
                yield
        except OSError as error:
            remedy = "Make room on the disk" if error.errno in _DISK_FULL else "Put that right"
            raise NotSaved(
                f"Nothing was saved to {self.path}: {error.strerror}. What it held before is "
                f"safe. {remedy}, and try again."
            ) from error

    def stamp(self) -> tuple[int, ...]:
        """Changes when the file does: its inode, its size and its times."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def read(self) -> bytes:
        """Returns its content in UTF-8, even if an editor has saved it as UTF-16."""
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return b""
        if not (encoding := _wide_encoding(content[:4])):
            return content
        try:
            return content.decode(encoding).encode()
        except UnicodeDecodeError as error:
            raise UserError(
                f"{self.path} begins as {encoding.upper()}, but doesn't go on so. Save it as UTF-8."
            ) from error

    def append(self, content: bytes) -> None:
        """Adds UTF-8. A file in another encoding is first made UTF-8, so as not to mix the two."""
        with private.open_to_append(self.path) as file:
            size = file.tell()
            if not (size and content and self._is_wide()):
                try:
                    while content:
                        content = content[file.write(content) :]
                    private.sync(file)
                except OSError:
                    file.truncate(size)
                    raise
        if content:
            self.replace([self.read(), content])
        elif not size:
            private.sync_folder(self.path.parent)

    def replace(self, lines: Sequence[bytes]) -> None:
        private.open_to_append(self.path).close()  # A rename would replace even a read-only file.
        writing.remove_partials(self.path)
        private.write(self.path, lines, like=self.path)

    def _is_wide(self) -> bool:
        with self.path.open("rb") as file:
            return bool(_wide_encoding(file.read(4)))


def _wide_encoding(start: bytes) -> str | None:
    """The kind of UTF-16 or UTF-32 that a file begins in. Zeros alone are a power cut's."""
    encoding = json.detect_encoding(start)
    is_text = start.startswith(_UTF_16_MARKS) or len(start.replace(b"\0", b"")) > 1
    return encoding if is_text and not encoding.startswith("utf-8") else None
