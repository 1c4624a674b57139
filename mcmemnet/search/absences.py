"""Tells files that were deleted from files that are only out of reach, as on a lost mount."""

import collections
import os
import posixpath
from collections.abc import Iterable, Mapping
from pathlib import Path

from mcmemnet.core.document import Unread, UnreadForNow
from mcmemnet.documents.listing import is_litter

_FEWEST = 2
"""A folder that loses its only file has most likely had it deleted."""


def kept(
    root: Path, missing: Mapping[int, str], new: Iterable[str], unlisted: Iterable[Unread]
) -> tuple[set[int], list[Unread]]:
    """Returns the stamps to keep though their files weren't found, and what to tell the user.

    Args:
        root: The folder that is indexed.
        missing: The names of the files that the index holds and the folder doesn't, by stamp.
        new: The names of the files that the index doesn't hold yet. Some may have been moved.
        unlisted: What the listing passed over.
    """
    failed = {each.name.rstrip("/") for each in unlisted if isinstance(each, UnreadForNow)}
    arrived = set(map(posixpath.basename, new))
    stamps: set[int] = set()
    emptied: dict[str, list[int]] = collections.defaultdict(list)
    is_empty: dict[str, bool] = {}
    for stamp, name in missing.items():
        folders = ["/".join(name.split("/")[:depth]) for depth in range(name.count("/") + 1)]
        if not failed.isdisjoint([*folders, name]):
            stamps.add(stamp)
            continue
        for folder in folders:
            if folder not in is_empty:
                is_empty[folder] = _is_empty(root / folder)
            if is_empty[folder]:
                emptied[folder].append(stamp)
    notes: list[Unread] = []
    for folder, held in emptied.items():
        were_moved = all(posixpath.basename(missing[stamp]) in arrived for stamp in held)
        if len(held) >= _FEWEST and not were_moved:
            stamps.update(held)
            notes.append(UnreadForNow(f"{folder or root.name}/", _reason(len(held), bool(folder))))
    return stamps, notes


def _is_empty(folder: Path) -> bool:
    try:
        with os.scandir(folder) as entries:
            return all(is_litter(entry.name) for entry in entries)
    except OSError:
        return False


def _reason(count: int, is_inner: bool) -> str:
    remedy = "remove the folder" if is_inner else "put another file there"
    return (
        f"it is suddenly empty, as when a drive isn't mounted, so its {count:,} files are kept as "
        f"they were last read. To forget them, {remedy}"
    )
