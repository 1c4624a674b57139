"""The files of a run folder, and who may write them."""

import contextlib
import json
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Any

import filelock

from mcmemnet.core import files
from mcmemnet.core.errors import UserError
from mcmemnet.runs import manifest
from mcmemnet.runs.manifest import Manifest

FLAGS = "run.flags"
VOCABULARY = "vocabulary.json"
PASSAGES = "passages.json"
MODEL = "model.keras"
CHECKPOINT = "checkpoint.npz"
EARLIER_CHECKPOINT = "checkpoint-before.npz"
METRICS = "metrics.jsonl"
TENSORBOARD = "tensorboard"
OUTCOMES = "outcomes"
RESULTS = "results.json"
REPLACED = ".replaced"
"""Holds the run that `--overwrite` replaces, until the new one has finished."""
# In the order of deletion: the manifest marks the rest as ours, so it goes last.
_OURS = (
    *(CHECKPOINT, EARLIER_CHECKPOINT, RESULTS, MODEL, METRICS, TENSORBOARD, OUTCOMES),
    *(VOCABULARY, FLAGS, PASSAGES, manifest.NAME),
)


def finished(folder: Path) -> bool:
    return (folder / RESULTS).is_file()


def check(folder: Path, flags: dict[str, Any], overwrite: bool) -> Manifest | None:
    """Refuses to harm what is in `folder`. Returns the manifest of a run that is to go on."""
    if not (folder / manifest.NAME).exists():
        if taken := [name for name in _OURS if (folder / name).exists()]:
            raise UserError(
                f"{folder} is not a run folder, and training would replace its {taken[0]}. "
                "Choose another --workdir."
            )
        return None
    if overwrite:
        return None
    earlier = manifest.read(folder)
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


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other processes out of the folder, and clears away what a crash left half written."""
    created = not folder.exists()
    if not created and not folder.is_dir():
        raise UserError(f"--workdir={folder} is a file. Give a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise UserError(
            f"Another process is training in {folder}. Wait for it, or choose another --workdir."
        ) from None
    try:
        # Not in other subfolders, where another run may be at work.
        for ours in (folder, folder / OUTCOMES):
            for abandoned in ours.glob(f"{files.PARTIAL}*"):
                files.remove(abandoned)
        yield
    finally:
        if created and {path.name for path in folder.iterdir()} <= {".lock"}:
            files.remove(folder)
        lock.release()


@contextlib.contextmanager
def started(folder: Path, new: Manifest) -> Iterator[None]:
    """Sets any run in the folder aside for a new one, and puts it back if the new one fails.

    Files of the user's stay where they are.
    """
    aside = folder / REPLACED
    if finished(folder):
        files.remove(aside)
    if (folder / manifest.NAME).exists() and not (aside / manifest.NAME).exists():
        _move(folder, aside, _OURS)
    try:
        _clear(folder)
        new.write(folder)
        yield
    except Exception:
        if (aside / manifest.NAME).exists():
            _clear(folder)
            _move(aside, folder, _OURS[::-1])
            files.remove(aside)
        raise


def finish(folder: Path, results: dict[str, Any]) -> None:
    files.write_json(folder / RESULTS, results)
    for name in (EARLIER_CHECKPOINT, REPLACED):
        files.remove(folder / name)


def _clear(folder: Path) -> None:
    for name in _OURS:
        files.remove(folder / name)


def _move(origin: Path, destination: Path, names: Iterable[str]) -> None:
    destination.mkdir(exist_ok=True)
    for name in names:
        if (origin / name).exists():
            (origin / name).replace(destination / name)


def write_flags(folder: Path, flags: dict[str, Any], unused: Container[str]) -> None:
    """Writes a flag file that repeats the run, without a warning about an `unused` flag."""
    lines = [
        f"--{name}={json.dumps(item) if isinstance(item, bool) else item}\n"
        for name, value in flags.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None and name not in unused
    ]
    files.write_text(folder / FLAGS, "".join(lines))
