"""Lists the files under a path without opening them, and says why any is passed over."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mcmemnet.core.document import Unread, UnreadForNow
from mcmemnet.core.errors import UserError
from mcmemnet.files.our_output import written_by_us
from mcmemnet.files.walk import shown

_LITTER = re.compile(
    r"(?i)~\$.*|\.~lock\..*#|~wr[ld]\d+\.tmp|\..*\.sw[op]|\._.*|\.ds_store|\.localized|__macosx"
    r"|thumbs\.db|desktop\.ini|icon\r"
)
_BESIDE_A_PAGE = re.compile(r"(.+)[_.](?:files|fld)")


class Listed(NamedTuple):
    """A file to read.

    Attributes:
        name: Its path under the folder, with "/". It is valid text even if the path is not.
        changed_ns: The time of any change to it, which `cp -p` and `touch` can't set back.
    """

    name: str
    path: Path
    size: int
    modified_ns: int
    changed_ns: int

    def is_unchanged(self) -> bool:
        try:
            return self == _file(self.name, self.path, self.path.stat())
        except OSError:
            return False


def list_files(root: Path) -> Iterator[Listed | Unread]:
    """Yields the files under a folder, each folder's by name, or a lone file.

    A folder that is passed over is one `Unread`, whose name ends in "/". What couldn't be looked at
    is `UnreadForNow`. The locks and notes that programs leave in folders aren't mentioned.

    Raises:
        UserError: If `root` itself is missing or can't be opened.
    """
    try:
        status = root.stat()
        if not stat.S_ISDIR(status.st_mode):
            yield _file(printable(root.name), root, status)
            return
        waiting = _entries(root, "")
    except FileNotFoundError:
        raise UserError(f"There is no file or folder named {str(root)!r}.") from None
    except OSError as error:
        raise UserError(f"{root} can't be opened: {error.strerror}.") from error
    real_root = root.resolve()
    while waiting:
        name, entry, reason = waiting.pop()
        is_folder = False
        try:
            is_folder = entry.is_dir(follow_symlinks=False)
            if reason:
                yield Unread(name + "/" * is_folder, reason)
            elif entry.is_symlink():
                yield _link(name, Path(entry.path), real_root)
            elif is_folder:
                waiting += _entries(Path(entry.path), f"{name}/")
            else:
                yield _file(name, Path(entry.path), entry.stat())
        except OSError as error:
            yield UnreadForNow(name + "/" * is_folder, not_opened(error))


def printable(name: str) -> str:
    r"""A name in which each byte that isn't UTF-8 is spelt out, as in "caf\xe9.txt"."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def is_litter(name: str) -> bool:
    """Whether a file is a lock beside an open document, or a file manager's own notes."""
    return bool(_LITTER.fullmatch(name))


def why_hidden(name: str) -> str:
    """Why a file or folder of this name is passed over, or "" if it isn't."""
    return "" if shown(name) else "it is hidden"


def not_opened(error: OSError) -> str:
    return f"it can't be opened: {(error.strerror or str(error)).lower()}"


def _entries(folder: Path, prefix: str) -> list[tuple[str, os.DirEntry[str], str]]:
    """Returns the name, the entry and any reason to pass it over, with the first name last."""
    with os.scandir(folder) as scan:
        entries = sorted(scan, key=lambda entry: entry.name, reverse=True)
    names = {entry.name for entry in entries}
    ours = written_by_us(folder, names)

    def reason(name: str) -> str:
        page = _BESIDE_A_PAGE.fullmatch(name)
        if page and not names.isdisjoint((f"{page[1]}.html", f"{page[1]}.htm")):
            return "it holds the pictures and scripts of a saved web page"
        return "mcmemnet wrote it" if name in ours else why_hidden(name)

    return [
        (prefix + printable(entry.name), entry, reason(entry.name))
        for entry in entries
        if not is_litter(entry.name)
    ]


def _file(name: str, path: Path, status: os.stat_result) -> Listed | Unread:
    if not stat.S_ISREG(status.st_mode):
        return Unread(name, "it is a pipe, a socket or a device, not a file")
    return Listed(name, path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _link(name: str, path: Path, root: Path) -> Listed | Unread:
    """What a link leads to is read under its own name, unless it is hidden there."""
    try:
        target = Path(os.path.realpath(path, strict=True))
    except PermissionError:
        raise
    except OSError:
        return Unread(name, "it is a link that leads nowhere")
    if not target.is_relative_to(root):
        return Unread(name, "it is a link that leads out of the folder")
    inner = target.relative_to(root)
    if target.is_dir() or all(map(shown, inner.parts)):
        place = printable(inner.as_posix()) if inner.parts else "the folder itself"
        return Unread(name, f"it is a link to {place}")
    return _file(name, target, target.stat())
