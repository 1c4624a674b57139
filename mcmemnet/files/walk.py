"""Streams the files of an archive or a folder. Nothing is unpacked, so nothing is written."""

import contextlib
import dataclasses
import errno
import functools
import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.files.our_output import written_by_us

ARCHIVES = (".tgz", ".tar", ".tar.gz", ".tar.xz", ".tar.bz2", ".zip")
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_SMALL_FILE = 65_536
_DAMAGE = (
    EOFError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


class ArchiveError(UserError):
    """A file isn't the archive that it should be."""


@dataclasses.dataclass(frozen=True, slots=True)
class Member:
    """A file met on a walk. One in an archive can be read only until the walk moves on.

    Attributes:
        name: Its path in the archive, or from the folder's own name down, joined by "/".
        origin: Where it is, for messages.
        open: Opens it for reading bytes.
        encoding: That of its text, if it isn't UTF-8.
    """

    name: str
    origin: str
    open: Callable[[], Any]
    encoding: str | None = None

    @property
    def base(self) -> str:
        """The name without its folders."""
        return self.name.rpartition("/")[2]

    def read(self, limit: int = limits.LINE_BYTES) -> bytes:
        with damage_reported(self.origin), self.open() as file:
            # A read sets aside all that it asks for, which for a small file takes most of the time.
            content = file.read(min(_SMALL_FILE, limit))
            if more := file.read(1):
                content += more + file.read(limit - len(content))
        if len(content) > limit:
            raise UserError(f"{self.origin} is over the limit of {limit:,} bytes. Shorten it.")
        return content


class Packed(NamedTuple):
    """An entry of an archive.

    Attributes:
        open: Opens it for reading bytes. A link or a device has none.
        refusal: Why it can't be unpacked, as in "needs a password".
    """

    name: str
    size: int
    open: Callable[[], Any] | None
    refusal: str = ""


def decode(content: bytes, origin: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{origin} is not UTF-8 text. Save it as UTF-8.") from error


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVES) and path.is_file()


def is_web_page(path: Path) -> bool:
    return _start(path).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def check_encoding(encoding: str | None) -> None:
    """Refuses a value of --text_encoding that names none."""
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UserError(
            f"--text_encoding={encoding} names no encoding. Give one such as cp1252, utf-16, "
            "mac_roman or shift_jis."
        ) from None


def walk(path: Path, encoding: str | None = None) -> Iterator[Member]:
    """Yields an archive's members in its order, a folder's files by name, or a lone file.

    Args:
        path: The archive, folder or file.
        encoding: The value of --text_encoding.
    """
    check_encoding(encoding)
    if is_archive(path):
        yield from archive_members(path, encoding)
        return
    root = path.absolute() if path.is_dir() else path.absolute().parent
    for file in files(path):
        inner = file.relative_to(path).as_posix() if file != path else file.name
        opener = functools.partial(file.open, "rb") if file == path else _opener(file)
        yield Member(f"{root.name}/{inner}", str(file), opener, encoding)


def _opener(file: Path) -> Callable[[], Any]:
    def opened() -> Any:
        if file.is_fifo():  # Opening it would wait for a writer.
            raise OSError(errno.ESPIPE, "It is a pipe, not a file", str(file))
        return file.open("rb")

    return opened


def files(path: Path) -> Iterator[Path]:
    """Yields the files under a folder by name, or a lone file.

    Hidden files are left out, and so are the runs, exports and caches that we wrote there.
    """
    if not path.is_dir():
        yield path
        return
    seen = set()
    for folder, folders, names in os.walk(path, onerror=_raise, followlinks=True):
        seen.add(os.path.realpath(folder))  # A link may lead back to a folder above it.
        parent = Path(folder)
        ours = written_by_us(parent, {*folders, *names})
        folders[:] = sorted(
            name
            for name in folders
            if shown(name) and name not in ours and os.path.realpath(parent / name) not in seen
        )
        yield from (parent / name for name in sorted(names) if shown(name) and name not in ours)


def archive_members(path: Path, encoding: str | None = None) -> Iterator[Member]:
    """Yields the regular files of a tar or zip archive, whatever its own name."""
    if is_web_page(path):
        raise ArchiveError(
            f"{path} is a web page, not an archive: probably a quota or virus-scan notice that "
            "the host sent instead. Download the archive again in a browser."
        )
    with damage_reported(str(path)):
        for name, size, opener, refusal in packed_files(path):
            if refusal:
                raise ArchiveError(f"{path} {refusal}. Unpack it and give the folder.")
            if opener and shown(name.rpartition("/")[2]) and ".ipynb_checkpoints/" not in name:
                origin = f"{path}, {name}"
                check_size(size, origin)
                yield Member(name, origin, opener, encoding)


def packed_files(path: Path) -> Iterator[Packed]:
    """Yields all that an archive holds, but for its folders."""
    return _zip(path) if _start(path).startswith(b"PK") else _tar(path)


def _tar(path: Path) -> Iterator[Packed]:
    tar: Any
    with tarfile.open(path) as tar:
        while member := tar.next():
            tar.members.clear()  # Or it keeps 0.5 KB a member.
            if not member.isdir():
                opener = functools.partial(tar.extractfile, member) if member.isfile() else None
                yield Packed(member.name, member.size, opener)
        # tarfile takes a cut between members for the end.
        if tar.fileobj.tell() - tar.offset < tarfile.BLOCKSIZE:
            raise EOFError("it has no end marker")
        tar.fileobj.read(limits.LINE_BYTES)  # The end marker comes before gzip's checksum.


def _zip(path: Path) -> Iterator[Packed]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            refusal = ""
            if member.flag_bits & 1:
                refusal = "needs a password"
            elif member.compress_type not in _ZIP_METHODS:
                refusal = "is packed by a method that can't be read here, such as Deflate64"
            if not member.is_dir():
                opener = functools.partial(archive.open, member)
                yield Packed(member.filename, member.file_size, opener, refusal)


@contextlib.contextmanager
def damage_reported(origin: str) -> Iterator[None]:
    """Turns the errors of decompression into one that names the file."""
    try:
        yield
    except _DAMAGE as error:
        raise ArchiveError(
            f"{origin} is truncated or damaged, as when a download stops early. "
            "Download or copy it again."
        ) from error


def check_size(size: int, origin: str) -> None:
    if size > limits.MEMBER_BYTES:
        raise UserError(f"{origin} is over the limit of {limits.MEMBER_BYTES:,} bytes. Split it.")


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(256)


def shown(name: str) -> bool:
    """Whether a file manager would show a file or folder of this name."""
    return not name.startswith((".", "~$"))  # Office keeps a ~$ file beside each open one.


def _raise(error: OSError) -> None:
    raise error
