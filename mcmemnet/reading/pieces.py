"""Splits text into the encoder's pieces, and says which characters each stands for."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import farmhash
import numpy as np
import tokenizers

from mcmemnet.answers.offsets import characters
from mcmemnet.encoders import vocabularies
from mcmemnet.encoders.vocabularies import BYTE_SPECIAL, WORD_SPECIAL
from mcmemnet.reading.tokens import compiled

_BYTE_WORD = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
"""What RoBERTa merges bytes within."""


class Split(NamedTuple):
    """The pieces of a text. Those that share a character each cover the whole of it."""

    ids: list[int]
    start: np.ndarray
    end: np.ndarray


class Pair(NamedTuple):
    """A question and a passage as the encoder expects them, and where the passage starts."""

    ids: list[int]
    segments: list[int]
    passage_start: int


class BytePieces:
    """RoBERTa's tokeniser. Its arguments are those of a `ByteVocabulary`."""

    def __init__(self, ids: dict[str, int], merges: list[list[str]], prefix_space: bool) -> None:
        pairs = [(left, right) for left, right in merges]
        tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(ids, pairs, byte_level=True))
        tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Split(tokenizers.Regex(_BYTE_WORD))
        self._tokenizer, self._prefix_space = tokenizer.compile(), prefix_space
        _, self._start, self._separator, _ = (ids[piece] for piece in BYTE_SPECIAL)

    def split(self, text: str) -> Split:
        """`tokenizers` gives no offsets, but a piece is spelt with one letter for each byte."""
        prefix = " " if self._prefix_space and text and not text.startswith(" ") else ""
        text = prefix + text
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        sizes = np.fromiter(map(len, self._tokenizer.decode_tokens(ids)), int)
        ends = np.cumsum(sizes)
        start, end = characters(text, ends - sizes + 1) - 1, characters(text, ends)
        return Split(ids, start - len(prefix), end - len(prefix))

    def pair(self, question: list[int], passage: list[int]) -> Pair:
        opening = [self._start, *question, self._separator, self._separator]
        ids = [*opening, *passage, self._separator]
        return Pair(ids, [0] * len(ids), len(opening))


class WordPieces:
    """BERT's tokeniser. A run holds only a hash of each piece, which `tokenizers` can't use.

    Args:
        hashes: The `piece_hash` of each piece, in the order of their ids.
        lower_case, strip_accents, split_chinese: As in a `WordVocabulary`.
    """

    def __init__(
        self, hashes: list[int], lower_case: bool, strip_accents: bool, split_chinese: bool
    ) -> None:
        self._ids = {piece: id for id, piece in enumerate(hashes)}
        self._spelt = functools.cache(functools.partial(_spelt, lower_case, strip_accents))
        alone = vocabularies.stands_alone(split_chinese)
        self._word = compiled(f"(?s){alone}|(?:(?!{alone}|{vocabularies.SPACE}).)+")
        special = (self._ids[piece_hash(piece)] for piece in WORD_SPECIAL)
        self._unknown, self._start, self._separator, _ = special

    def split(self, text: str) -> Split:
        spelt = list(map(self._spelt, text))
        origin = np.repeat(np.arange(len(text)), np.fromiter(map(len, spelt), int))
        found = [
            (id, word.start() + start, word.start() + end - 1)
            for word in self._word.finditer("".join(spelt))
            for id, start, end in self._longest_pieces(word[0])
        ]
        ids, first, last = np.array(found, int).reshape(-1, 3).T
        return Split(ids.tolist(), origin[first], origin[last] + 1)

    def pair(self, question: list[int], passage: list[int]) -> Pair:
        opening, rest = [self._start, *question, self._separator], [*passage, self._separator]
        return Pair(opening + rest, [0] * len(opening) + [1] * len(rest), len(opening))

    def _longest_pieces(self, word: str) -> list[tuple[int, int, int]]:
        """Returns the id, start and end of each piece. A word that can't be spelt is unknown."""
        pieces, start = [], 0
        while start < len(word):
            piece = next(self._known_at(word, start), None)
            if not piece or len(word) > vocabularies.LONGEST_WORD:
                return [(self._unknown, 0, len(word))]
            pieces.append(piece)
            start = piece[-1]
        return pieces

    def _known_at(self, word: str, start: int) -> Iterator[tuple[int, int, int]]:
        """Yields the pieces that could come next, the longest first."""
        for end in range(len(word), start, -1):
            id = self._ids.get(piece_hash(("##" if start else "") + word[start:end]))
            if id is not None:
                yield id, start, end


Pieces = BytePieces | WordPieces


def piece_hash(piece: str) -> int:
    """The number that TensorFlow's `to_hash_bucket_fast` gives, with 2**63 - 1 buckets."""
    return farmhash.Fingerprint64(piece) % (2**63 - 1)


def load(path: Path) -> Pieces:
    """Reads a JSON file of the arguments of either class."""
    arguments = json.loads(path.read_bytes())
    return BytePieces(**arguments) if "merges" in arguments else WordPieces(**arguments)


def _spelt(lower_case: bool, strip_accents: bool, character: str) -> str:
    is_dropped = compiled(vocabularies.DROPPED).match(character)
    return "" if is_dropped else vocabularies.plain_spelling(character, lower_case, strip_accents)
