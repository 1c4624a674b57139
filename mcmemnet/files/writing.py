"""Writes local files and folders so that they appear whole or not at all."""

import contextlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url

PARTIAL = ".partial-"
_SCRATCH = f"{PARTIAL}scratch-"


@contextlib.contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yields a hidden sibling of `path` to write, then renames it to `path`.

    The sibling may be made a file, which replaces any at `path`, or a folder, if `path` is free.
    """
    refuse_url(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{PARTIAL}{os.getpid()}-{path.name}")
    try:
        yield partial
        if partial.is_file():
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        remove(partial)


def refuse_to_replace(
    output: Path, flag: str, inputs: Mapping[str, Iterable[Path | str | None]]
) -> None:
    """Refuses an output that is one of a command's input files, under any name or link.

    Args:
        output: The file to be written.
        flag: The flag that names it.
        inputs: The files that are read, under the flag that names them.
    """
    if not output.exists():
        return
    for input_flag, paths in inputs.items():
        for path in (Path(path).expanduser() for path in paths if path):
            if path.exists() and path.samefile(output):
                raise UserError(
                    f"{flag} is the same file as {path}, which {input_flag} reads. "
                    "Give one of them another name."
                )


def remove_partials(path: Path) -> None:
    """Deletes what `whole(path)` left in killed processes. The caller must keep live ones out."""
    for partial in path.parent.glob(f"{PARTIAL}[0-9]*-{path.name}"):
        if re.match(rf"{re.escape(PARTIAL)}\d+-", partial.name):
            remove(partial)


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yields a hidden folder in `parent`, and first deletes those that killed processes left.

    A live process holds a lock in its folder, which is how they are told apart.
    """
    parent.mkdir(parents=True, exist_ok=True)
    for other in parent.iterdir():
        if other.name.startswith(_SCRATCH):
            with contextlib.suppress(OSError):  # It is locked, or has gone, or is another user's.
                with filelock.FileLock(other / ".lock", blocking=False):
                    pass
                remove(other)
    with (
        tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=parent) as folder,
        filelock.FileLock(Path(folder, ".lock")),
    ):
        yield Path(folder)


def remove(path: Path) -> None:
    """Deletes a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with whole(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")
