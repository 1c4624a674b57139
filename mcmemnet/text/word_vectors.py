"""Reads word vectors: word2vec text or binary, or GloVe text, plain or gzipped."""

import dataclasses
import functools
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mcmemnet.errors import UserError

_FORMATS = (
    "Word vectors must be word2vec or GloVe text (a word and its numbers on each line, with "
    "spaces between) or word2vec binary named *.bin, optionally gzipped and named *.gz."
)


@dataclasses.dataclass(frozen=True, eq=False)
class WordVectors:
    """V words as their source spells them, and their `vectors [V, p]`."""

    words: list[str]
    vectors: np.ndarray

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Returns `vectors [N, p]`, zero for a missing word, and `found [N]`.

        A word takes the lower-case entry, else the first in another case: files list their
        commonest words first.
        """
        rows = np.array([self._rows.get(word.lower(), -1) for word in words], np.int64)
        found = rows >= 0
        vectors = np.zeros((len(rows), self.vectors.shape[1]), np.float32)
        vectors[found] = self.vectors[rows[found]]
        return vectors, found

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        rows: dict[str, int] = {}
        for row, word in enumerate(self.words):
            if word == word.lower() or word.lower() not in rows:
                rows[word.lower()] = row
        return rows


def read_word_vectors(path: str) -> WordVectors:
    """Reads a file of word vectors. Gensim's own formats are pickles, and are refused."""
    from gensim import utils  # Takes a second, which only runs with vectors should pay.
    from gensim.models import KeyedVectors

    file = Path(path).expanduser().absolute()  # Absolute, or gensim would fetch a URL.
    if not file.is_file():
        raise UserError(f"There is no file of word vectors at {path}. {_FORMATS}")
    binary = ".bin" in file.suffixes[-2:]
    try:
        with utils.open(str(file), "rb") as stream:
            header = stream.readline().decode("utf-8-sig").split()
        loaded = KeyedVectors.load_word2vec_format(
            str(file),
            binary=binary,
            no_header=not (len(header) == 2 and all(map(str.isdigit, header))),
            encoding="utf-8-sig",
            unicode_errors="replace",
            # Gensim calls this on every number of a text file, and Python's is much the faster.
            datatype=np.float32 if binary else float,
        )
    except (ValueError, EOFError, OSError, NotImplementedError, zlib.error) as error:
        raise UserError(f"Can't read {path}: {error}. {_FORMATS}") from error
    rows = list(loaded.key_to_index.values())  # Gensim leaves a spare row for a repeated word.
    return WordVectors(list(loaded.key_to_index), loaded.vectors[rows].astype(np.float32))
