"""Writes files that quote private documents: to the disk itself, and for their owner alone."""

import contextlib
import errno
import logging
import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from mcmemnet.files import writing

OWNER_ONLY = 0o600
_CANNOT_SYNC = (errno.EINVAL, errno.ENOTSUP, errno.EACCES)
"""How a folder refuses on some network drives, or if it may be written but not listed."""


def open_to_append(path: Path) -> BinaryIO:
    """Opens a file without a buffer. If it is new, only its owner can read it."""
    return open(path, "ab", buffering=0, opener=lambda name, how: os.open(name, how, OWNER_ONLY))


def write(path: Path, parts: Iterable[bytes], like: Path | None = None) -> None:
    """Replaces a file whole or not at all, and returns when it is on the disk.

    Args:
        like: Whoever may use that file may use this one. By default, only the owner.
    """
    with writing.whole(path) as partial:
        partial.unlink(missing_ok=True)  # A killed process may have had this one's number.
        partial.touch(OWNER_ONLY, exist_ok=False)
        with partial.open("wb") as file:
            file.writelines(parts)
            sync(file)
        if like:
            copy_access(like, partial)
    sync_folder(path.parent)


def copy_access(source: Path, target: Path) -> None:
    """Gives a file or a folder to those who may use the file `source`, if that is there."""
    try:
        wanted = source.stat()
    except FileNotFoundError:
        return
    mode, now = wanted.st_mode & 0o666 | OWNER_ONLY, target.stat()
    if (now.st_uid, now.st_gid) != (wanted.st_uid, wanted.st_gid):
        with contextlib.suppress(OSError):  # Only a member can give a file to a group,
            os.chown(target, -1, wanted.st_gid)
        with contextlib.suppress(OSError):  # and only root to another account.
            os.chown(target, wanted.st_uid, -1)
        if target.stat().st_gid != wanted.st_gid:  # That group gets no more than anyone does.
            mode = mode & ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    if target.is_dir():  # Whoever may read may enter.
        mode |= (mode & 0o444) >> 2 | now.st_mode & stat.S_ISGID
    with contextlib.suppress(PermissionError):  # Some drives keep no permissions.
        target.chmod(mode)


def sync(file: BinaryIO) -> None:
    """Returns when what was written would outlast a power cut."""
    file.flush()
    _sync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Puts a file's new name on the disk. The change has been made by now, so this never fails."""
    if os.name != "posix":  # Windows can't open a folder.
        return
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:
            logging.getLogger("mcmemnet").warning(
                f"A change in {folder} was saved, but a power cut could still undo it: "
                f"{error.strerror}. Check that disk."
            )


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # There, fsync leaves the bytes in the drive's own cache.
        import fcntl

        with contextlib.suppress(OSError):  # Network drives have only fsync.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
