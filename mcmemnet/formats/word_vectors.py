"""Reads word vectors: word2vec text or binary, or GloVe text, plain or gzipped."""

import dataclasses
import functools
import gzip
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from mcmemnet.core.errors import UserError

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
            key = word.lower()
            if key not in rows or word == key != self.words[rows[key]]:
                rows[key] = row
        return rows


def read_word_vectors(path: str) -> WordVectors:
    """Reads a file of word vectors. Gensim's own formats are pickles, and are refused."""
    file = Path(path).expanduser().absolute()  # Absolute, or gensim would fetch a URL.
    if not file.is_file():
        raise UserError(f"There is no file of word vectors at {path}. {_FORMATS}")
    suffixes = [suffix.lower() for suffix in file.suffixes[-2:]]
    try:
        if ".bin" in suffixes:
            read = _read_binary(file)
        else:
            opener = gzip.open if ".gz" in suffixes else open
            with opener(file, "rt", encoding="utf-8-sig") as lines:
                read = _read_text(lines)
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. {_FORMATS}") from error
    except (ValueError, EOFError, OSError, zlib.error) as error:
        raise UserError(f"Can't read {path}: {error}. {_FORMATS}") from error
    if not (finite := np.isfinite(read.vectors).all(1)).all():
        word = read.words[finite.argmin()]
        raise UserError(f"{path}: the vector of {word!r} is not finite. Remove that word.")
    return read


def _read_binary(file: Path) -> WordVectors:
    try:
        from gensim.models import KeyedVectors
    except ImportError as error:
        raise ValueError("binary vectors need gensim: pip install 'mcmemnet[vectors]'") from error

    loaded = KeyedVectors.load_word2vec_format(str(file), binary=True, unicode_errors="replace")
    return WordVectors(list(loaded.key_to_index), loaded.vectors)


def _read_text(lines: Iterable[str]) -> WordVectors:
    """Parses with NumPy: gensim's text reader is several times slower, and can't name a line."""
    words: list[str] = []
    number = 0

    def numbers() -> Iterator[str]:
        nonlocal number
        promised = size = 0
        for line in lines:
            number += 1
            fields = line.replace("\t", " ").strip(" \n")
            if not fields:
                continue
            if not size:
                first = fields.split()
                if len(first) == 2 and all(map(str.isdecimal, first)):
                    promised, size = map(int, first)
                    continue
                size = len(first) - 1
            word, _, values = fields.partition(" ")
            if values.count(" ") >= size:  # GloVe has a few words with spaces, such as ". . .".
                word = fields.rsplit(None, size)[0]
                values = fields[len(word) :]
            extra = word.split(" ")[1:]
            if not values or values.count(" ") < size - 1 or any(map(_is_number, extra)):
                raise ValueError("wrong length")
            words.append(word)
            yield values
        if not words or len(words) < promised:
            raise EOFError(f"it ends after {len(words)} words, so it is incomplete")

    try:
        vectors = np.loadtxt(numbers(), np.float32, comments=None, ndmin=2)
    except UnicodeDecodeError:
        raise
    except ValueError as error:
        raise ValueError(f"line {number} is not a word and a full vector") from error
    return WordVectors(words, vectors)


def _is_number(text: str) -> bool:
    return text.lstrip("-").replace(".", "", 1).isdecimal()
