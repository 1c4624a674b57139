"""Keeps converted readers, each in a folder that is named for what it was made from."""

import atexit
import contextlib
import json
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import filelock

from mcmemnet.answers.span_rules import NO_PRIOR, Sizes
from mcmemnet.core.hashes import code_version, sha256
from mcmemnet.core.options import DataOptions
from mcmemnet.encoders import hub
from mcmemnet.files import storage, writing
from mcmemnet.run_files.stored_model import StoredModel

GRAPH, WORDS = "encoder.onnx", "words.npy"
VOCABULARY, SETTINGS = "vocabulary.json", "settings.json"
KEPT = 8
"""Every teaching makes a new run, so only the readers that were used last are kept."""
_SIZES = "sizes.json"
_NAME = "[0-9a-f]" * 32
_CONVERTING_CODE = ("encoders", "reading/conversion")
_QUICKLY_HASHED_BYTES = 10_000_000
_log = logging.getLogger("mcmemnet")


class Settings(NamedTuple):
    """What the reader needs of a model besides its encoder. `models.SpanReader` explains each."""

    hop_weights: list[float]
    excerpts: int
    budget: int
    read_on_below: float
    prior_weights: Sequence[float] = NO_PRIOR

    @property
    def sizes(self) -> Sizes:
        return Sizes(self.excerpts, self.budget)


class Converted:
    """The files of a converted reader."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.vocabulary = folder, folder / VOCABULARY
        self.graph, self.words = folder / GRAPH, folder / WORDS
        self.settings = Settings(**json.loads((folder / SETTINGS).read_bytes()))


def of_encoder(name: str, download: bool, float32: bool, data_dir: str | Path | None) -> Converted:
    found = hub.find(name, download)

    def convert(folder: Path) -> None:
        from mcmemnet.reading.conversion import from_checkpoint  # Slow, and seldom needed.

        from_checkpoint.convert(found, folder, float32)

    return Converted(_cached(name, hub.files_in(found.folder), float32, convert, data_dir))


def of_rescorer(name: str, download: bool, data_dir: str | Path | None) -> Path:
    """Returns a folder with the `GRAPH`, `WORDS` and `VOCABULARY` of a cross-encoder, in 8 bits."""
    found = hub.find(name, download)

    def convert(folder: Path) -> None:
        from mcmemnet.reading.conversion import from_checkpoint  # Slow, and seldom needed.

        from_checkpoint.convert_rescorer(found, folder)

    return _cached(name.partition("@")[0], hub.files_in(found.folder), False, convert, data_dir)


def of_run(stored: StoredModel, float32: bool, data_dir: str | Path | None) -> Converted:
    def convert(folder: Path) -> None:
        from mcmemnet.reading.conversion import from_run  # Slow, and seldom needed.

        from_run.convert(stored, folder, float32)

    return Converted(_cached(str(stored.folder), [stored.path], float32, convert, data_dir))


def _cached(
    name: str,
    sources: Sequence[Path],
    float32: bool,
    convert: Callable[[Path], None],
    data_dir: str | Path | None,
) -> Path:
    """Calls `convert` to fill a folder, unless this or another process has done so."""
    cache = storage.data_dir(DataOptions(data_dir=str(data_dir) if data_dir else None))
    cache /= "mcmemnet_readers"
    with contextlib.suppress(OSError):
        cache.mkdir(0o700, parents=True, exist_ok=True)  # Weights may have learned private text.

    def key() -> str:
        contents = [(path.name, _content_hash(path, cache)) for path in sources]
        return storage.fingerprint(repr((contents, bool(float32), code_version(_CONVERTING_CODE))))

    while not _is_whole(folder := cache / key()):
        if not (cache.is_dir() and os.access(cache, os.W_OK)):
            _log.warning(f"{cache} can't be written, so {name} is converted anew each time.")
            cache = Path(tempfile.mkdtemp(prefix="mcmemnet-"))
            atexit.register(shutil.rmtree, cache, ignore_errors=True)
            continue
        with filelock.FileLock(cache / ".lock"), contextlib.suppress(_Changed):
            if not _is_whole(folder):
                writing.remove(folder)
                _make_room(cache)
                with writing.whole(folder) as partial:
                    partial.mkdir()
                    convert(partial)
                    if key() != folder.name:
                        raise _Changed
                    sizes = {path.name: path.stat().st_size for path in partial.iterdir()}
                    writing.write_json(partial / _SIZES, sizes)
                precision = "float32" if float32 else "8 bits"
                _log.info(f"Converted {name} to answer in {precision}. It is kept in {cache}.")
    with contextlib.suppress(OSError):  # A cache that can't be written still serves.
        os.utime(folder)
    return folder


class _Changed(Exception):
    """The source was replaced while it was read, as the model of a run in training may be."""


def _is_whole(folder: Path) -> bool:
    """A power cut, or a program that cleans caches, may have left only a part."""
    try:
        sizes = json.loads((folder / _SIZES).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def _make_room(cache: Path) -> None:
    """Deletes what killed processes left, and the least recently used readers. Hold the lock."""
    newest_first = sorted(cache.glob(_NAME), key=lambda path: -path.stat().st_mtime)
    for folder in [*newest_first[KEPT - 1 :], *cache.glob(f"{writing.PARTIAL}*-{_NAME}")]:
        shutil.rmtree(folder, ignore_errors=True)  # On Windows, a process may have it open.


def _content_hash(path: Path, cache: Path) -> str:
    """Hashing an encoder takes longer than a question, so the hash is noted until it changes."""
    status = path.stat()
    if status.st_size <= _QUICKLY_HASHED_BYTES:
        return sha256(path)
    state = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
    note = cache / f"{storage.fingerprint(str(path.resolve()))}.sha256"
    with contextlib.suppress(OSError):
        if (noted := note.read_text()).startswith(state):
            return noted.removeprefix(state)
    content = sha256(path)
    with contextlib.suppress(OSError):
        writing.write_text(note, state + content)
    return content
