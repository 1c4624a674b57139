"""The files of a run folder, and who may write them."""

import contextlib
import json
import shutil
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Any

import filelock

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import SPLITS
from mcmemnet.files import writing
from mcmemnet.run_files import manifest
from mcmemnet.run_files.manifest import Manifest

FLAGS = "run.flags"
VOCABULARY = "vocabulary.json"
PASSAGES = "passages.json"
SEARCH = "search.json"
MODEL = "model.keras"
CHECKPOINT = "checkpoint.npz"
EARLIER_CHECKPOINT = "checkpoint-before.npz"
METRICS = "metrics.jsonl"
TENSORBOARD = "tensorboard"
OUTCOMES = "outcomes"
RESULTS = "results.json"
REPLACED = ".replaced"
"""Holds the run that `--overwrite` replaces, until the new one has finished."""
_LOCK = ".lock"
# In the order of deletion: the manifest marks the rest as ours, so it goes last.
_OURS = (
    *(CHECKPOINT, EARLIER_CHECKPOINT, RESULTS, MODEL, METRICS),
    f"{TENSORBOARD}/events.out.tfevents.*",
    *(f"{OUTCOMES}/{split}.json" for split in SPLITS),
    *(VOCABULARY, FLAGS, PASSAGES, SEARCH, manifest.NAME),
)
"""The patterns of all the files that training writes. Any other file is the user's."""


def finished(folder: Path) -> bool:
    return (folder / RESULTS).is_file()


def check(folder: Path, flags: dict[str, Any], overwrite: bool) -> Manifest | None:
    """Refuses to harm what is in `folder`. Returns the manifest of a run that is to go on."""
    earlier = _manifest_if_any(folder)
    if earlier is None or overwrite:
        _manifest_if_any(folder / REPLACED)
        return None
    advice = "Choose another --workdir, or add --overwrite to replace it."
    changes = [
        f"--{name} was {value} and is now {flags.get(name)}"
        for name, value in earlier.flags.items()
        if name in flags and value != flags[name]
    ]
    if changes:
        raise UserError(f"{folder} holds a run with other flags: {'; '.join(changes)}. {advice}")
    if finished(folder):
        raise UserError(f"{folder} already holds a finished run. {advice}")
    return earlier


def _manifest_if_any(folder: Path) -> Manifest | None:
    """Refuses a folder that is not a run's, but has files with the names that training writes."""
    if (folder / manifest.NAME).exists():
        return manifest.read(folder)
    in_the_way = [path for path in (folder, *_subfolders(folder)) if path.is_file()]
    if taken := [*_our_files(folder), *in_the_way]:
        raise UserError(
            f"{folder} is not a run folder, and training would replace {taken[0]}. Move that "
            "away, or choose another --workdir."
        )
    return None


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other processes out of the folder, and clears away what a crash left half written."""
    created = not folder.exists()
    if not created and not folder.is_dir():
        raise UserError(f"--workdir={folder} is a file. Give a folder.")
    _manifest_if_any(folder)  # Before we leave a lock in a folder that isn't ours.
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise UserError(
            f"Another process is training in {folder}. Wait for it, or choose another --workdir."
        ) from None
    try:
        for pattern in _OURS:
            writing.remove_partials(folder / pattern)
        yield
    finally:
        unused = created and {path.name for path in folder.iterdir()} <= {_LOCK}
        lock.release()  # Windows can't delete a file that is open.
        if unused:
            with contextlib.suppress(OSError):  # Another process has just begun to use it.
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()


@contextlib.contextmanager
def started(folder: Path, new: Manifest) -> Iterator[None]:
    """Sets any run in the folder aside for a new one, and puts it back if the new one fails.

    Files of the user's stay where they are.
    """
    aside = folder / REPLACED
    if finished(folder):
        _discard(aside)
    if (folder / manifest.NAME).exists() and not (aside / manifest.NAME).exists():
        _move(_our_files(folder), folder, aside)
    try:
        _clear(folder)
        new.write(folder)
        yield
    except Exception:
        if (aside / manifest.NAME).exists():
            _clear(folder)
            _move(_our_files(aside)[::-1], aside, folder)
            _remove_if_empty(*_subfolders(aside), aside)
        raise


def finish(folder: Path, results: dict[str, Any]) -> None:
    writing.write_json(folder / RESULTS, results)
    (folder / EARLIER_CHECKPOINT).unlink(missing_ok=True)
    _discard(folder / REPLACED)


def _our_files(folder: Path) -> list[Path]:
    found = [path for pattern in _OURS for path in folder.glob(pattern)]
    # A link may lead to a folder in which other runs keep their events too.
    shared = folder / TENSORBOARD
    return [path for path in found if not (path.parent == shared and shared.is_symlink())]


def _subfolders(folder: Path) -> tuple[Path, ...]:
    return folder / OUTCOMES, folder / TENSORBOARD


def _clear(folder: Path) -> None:
    for path in _our_files(folder):
        path.unlink()
    _remove_if_empty(*_subfolders(folder))


def _discard(aside: Path) -> None:
    try:
        manifest.read(aside)
    except UserError:  # No run of ours is there.
        return
    _clear(aside)
    _remove_if_empty(aside)


def _remove_if_empty(*folders: Path) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):
            folder.rmdir()


def _move(paths: Iterable[Path], origin: Path, destination: Path) -> None:
    for path in paths:
        moved = destination / path.relative_to(origin)
        moved.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, moved)


def write_flags(folder: Path, flags: dict[str, Any], unused: Container[str]) -> None:
    """Writes a flag file that repeats the run, without a warning about an `unused` flag."""
    lines = [
        f"--{name}={json.dumps(item) if isinstance(item, bool) else item}\n"
        for name, value in flags.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None and name not in unused
    ]
    writing.write_text(folder / FLAGS, "".join(lines))
