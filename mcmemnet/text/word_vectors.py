"""Reads word vectors: word2vec text or binary, or GloVe text, plain or gzipped."""

import contextlib
import dataclasses
import functools
import itertools
import logging
import statistics
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.files.lines import NOT_UNICODE, read_lines
from mcmemnet.files.walk import is_archive, walk

_BLOCK_LINES = 4096
_LONGEST_VECTOR = 10_000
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
    if not file.is_file() or is_archive(file):
        raise UserError(f"There is no file of word vectors at {path}. {_FORMATS}")
    suffixes = [suffix.lower() for suffix in file.suffixes[-2:]]
    try:
        read = _read_binary(file) if ".bin" in suffixes else _read_text(file)
    except (ValueError, EOFError, OSError, zlib.error) as error:
        raise UserError(f"Can't read {path}: {str(error).rstrip('.')}. {_FORMATS}") from error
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


def _read_text(file: Path) -> WordVectors:
    """Parses with NumPy: gensim's text reader is several times slower, and can't name a line."""
    numbered = enumerate(read_lines(next(walk(file)), keep_bad_bytes=True), 1)
    spaced = ((number, line.replace("\t", " ").strip(" \r\n")) for number, line in numbered)
    lines = (pair for pair in spaced if pair[1])
    top = list(itertools.islice(lines, 100))
    first = top[0][1].split() if top else []
    if len(first) == 2 and all(map(str.isdecimal, first)):  # word2vec's header.
        (promised, size), top = map(int, first), top[1:]
    else:
        promised, size = 1, statistics.mode([len(line.split()) - 1 for _, line in top] or [0])

    if size > _LONGEST_VECTOR:
        raise ValueError(f"its vectors would have {size:,} numbers each")

    words: list[str] = []
    blocks: list[np.ndarray] = []
    odd: list[int] = []
    remaining = itertools.chain(top, lines)
    while block := list(itertools.islice(remaining, _BLOCK_LINES)):
        parts = [_word_and_numbers(line, size) for _, line in block]
        vectors = _vectors([numbers for _, numbers in parts], size)
        good = np.isfinite(vectors).all(1) & (size > 0)
        words += [word for (word, _), is_good in zip(parts, good, strict=True) if is_good]
        odd += [number for (number, _), is_good in zip(block, good, strict=True) if not is_good]
        blocks.append(vectors[good])
    if len(odd) > len(words):
        raise ValueError(f"line {odd[0]}, like most, is not UTF-8 text of a word and a full vector")
    if not words or len(words) + len(odd) < promised:
        raise EOFError(f"it ends after {len(words)} words, so it is incomplete")
    if odd:
        logging.getLogger("mcmemnet").warning(
            f"{file}: {len(odd):,} of {len(words) + len(odd):,} lines are left out, as they are "
            f"not a word and {size} finite numbers in UTF-8. The first is line {odd[0]}."
        )
    return WordVectors(words, np.concatenate(blocks))


def _word_and_numbers(line: str, size: int) -> tuple[str, str]:
    """Splits a line after its word. The numbers are "" if the line can't be a word and a vector."""
    word, _, numbers = line.partition(" ")
    if numbers.count(" ") >= size > 0:  # GloVe has a few words with spaces, such as ". . .".
        word = line.rsplit(None, size)[0]
        numbers = line[len(word) :]
    too_long = any(map(_is_number, word.split(" ")[1:]))
    return word, "" if too_long or NOT_UNICODE.search(word) else numbers


def _vectors(rows: list[str], size: int) -> np.ndarray:
    """Returns `[len(rows), size]`, with NaN for each row that isn't `size` numbers."""
    with contextlib.suppress(ValueError):
        if all(rows):
            return np.loadtxt(rows, np.float32, comments=None, ndmin=2).reshape(len(rows), size)
    if len(rows) == 1:
        return np.full((1, size), np.nan, np.float32)
    middle = len(rows) // 2
    return np.concatenate([_vectors(rows[:middle], size), _vectors(rows[middle:], size)])


def _is_number(text: str) -> bool:
    return text.lstrip("-").replace(".", "", 1).isdecimal()
