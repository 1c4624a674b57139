"""A source of unit vectors for any word: a file, a run's matrix A, or chance."""

import functools
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.text.word_vectors import WordVectors, read_word_vectors

RANDOM_SIZE = 300


class UnitVectors:
    """Gives a word that its source lacks a fixed random vector, so it still matches itself.

    Args:
        source: A file, a run folder, `random` or `random:SEED`.
    """

    def __init__(self, source: str) -> None:
        self._seed = 0
        if random := re.fullmatch(r"random(?::(.*))?", source):
            if not (seed := random[1] or "0").isdecimal():
                raise UserError(f"The seed in {source!r} must be a whole number, as in random:1.")
            self._seed = int(seed)
            self._table = WordVectors([], np.zeros((0, RANDOM_SIZE), np.float32))
        elif (folder := Path(source).expanduser()).is_dir():
            from mcmemnet.runs.trained import read_matrix_a  # Imports TensorFlow.

            self._table = WordVectors(*read_matrix_a(folder))
        else:
            self._table = read_word_vectors(source)
        self._cached = functools.lru_cache(maxsize=100_000)(self._vector)

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        """Returns `[N, p]` for N words."""
        return np.array(list(map(self._cached, words)))

    def _vector(self, word: str) -> np.ndarray:
        vector = self._table.lookup([word])[0][0]
        if not vector.any():
            digest = hashlib.blake2b(word.encode("utf-8", "replace"), digest_size=8).digest()
            random = np.random.default_rng([self._seed, int.from_bytes(digest, "big")])
            vector = random.standard_normal(len(vector), np.float32)
        return vector / np.linalg.norm(vector)


def unit_vectors(source: str) -> UnitVectors:
    """Remembers the last two sources, so that tuning and each split don't read them again."""
    path = Path(source).expanduser()
    status = path.stat() if path.exists() else None
    return _remembered(source, status and (status.st_ino, status.st_size, status.st_mtime_ns))


@functools.lru_cache(maxsize=2)
def _remembered(source: str, version: object) -> UnitVectors:
    return UnitVectors(source)
