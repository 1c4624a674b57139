"""Keeps documents' features, in memory and on disk, so that each is computed once."""

import collections
import contextlib
import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import safetensors.numpy

Arrays = dict[str, np.ndarray]
"""Arrays of numbers by name: all that is cached, learned or sent to a worker."""

CODE = ("english", "values", "tables/column_reader")
"""The folders whose code decides features and what is learned from them."""

MEMORY_BYTES = 600 * 2**20
"""Enough for one column of several hundred long contracts. The rest is read back from disk."""

_VERSION = re.compile(r"[0-9a-f]{16,24}")
_UNUSED = 30 * 24 * 3600
"""In seconds. Two installed releases may share a folder, so the other's features stay so long."""


class FeatureCache:
    """Arrays under keys that name a document's content. Threads and processes may share a folder.

    Args:
        folder: Where they are kept, for their owner's eyes only. With None, only in memory.
        memory_bytes: Past this, those used longest ago leave memory.
    """

    def __init__(self, folder: Path | None = None, memory_bytes: int = MEMORY_BYTES) -> None:
        self._root = folder
        self._room = memory_bytes
        self._kept: collections.OrderedDict[str, Arrays] = collections.OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str, make: Callable[[], Arrays]) -> Arrays:
        """Returns what `make` returned for this key, now or earlier. Don't change the arrays.

        Args:
            key: "VERSION/NAME", where the version is a hash of the code or model behind `make`.
        """
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
        arrays = self._load(key)
        if arrays is None:
            arrays = {name: np.require(array, requirements="C") for name, array in make().items()}
            self._save(key, arrays)
        self._remember(key, arrays)
        return arrays

    def _remember(self, key: str, arrays: Arrays) -> None:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = arrays
                self._room -= _size(arrays)
            while self._room < 0 and self._kept:
                self._room += _size(self._kept.popitem(last=False)[1])

    def _load(self, key: str) -> Arrays | None:
        if self._root is None:
            return None
        try:
            return safetensors.numpy.load((self._root / key).read_bytes())
        except (FileNotFoundError, safetensors.SafetensorError):  # Not made yet, or cut short.
            return None

    def _save(self, key: str, arrays: Arrays) -> None:
        if self._root is None:
            return
        folder = (self._root / key).parent
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not folder.exists():
            _remove_unused(self._root)
        folder.mkdir(mode=0o700, exist_ok=True)
        handle, partial = tempfile.mkstemp(dir=folder)  # Only its owner can read it.
        with os.fdopen(handle, "wb") as file:
            file.write(safetensors.numpy.save(arrays))
        Path(partial).replace(self._root / key)


def _remove_unused(root: Path) -> None:
    """Deletes the features of other code or models, if none has been added for a while."""
    for folder in root.iterdir():
        with contextlib.suppress(FileNotFoundError):  # Another process is at the same work.
            if _VERSION.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _UNUSED:
                shutil.rmtree(folder, ignore_errors=True)


def _size(arrays: Arrays) -> int:
    overhead = 300  # Of an array's Python object and its name, which counts for short documents.
    return sum(array.nbytes + overhead for array in arrays.values())
