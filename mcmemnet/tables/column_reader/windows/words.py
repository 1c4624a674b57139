"""A document's words, and the gaps between them, as arrays."""

import enum
import functools
import re
import zlib

import numpy as np

from mcmemnet.english import lexicon
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.values import addresses, names

_WORD = re.compile(r"((?:[^\W_]|[\u0300-\u036f]|(?<=\d)[.,/:-](?=\d)|(?<=\b\w)\.(?=\w\b))++)")
"""Letters and figures. "1,250.00", "20/03/18" and "L.L.C" are each one word."""
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_STEM_LETTERS = 6
_JOINING = lexicon.PARTICLES | {"of", "and", "the", "for", "s", "to", "on", "in"}
_CONTACT = frozenset(("tel", "telephone", "phone", "fax", "email", "www", "attn", "attention"))


class Is(enum.IntFlag):
    """What a word may be."""

    CAPITALISED = enum.auto()
    FIGURES = enum.auto()
    FUNCTION_WORD = enum.auto()
    JOINING = enum.auto()
    """It may be in lower case inside a name, as "of" is."""
    LEGAL_FORM = enum.auto()
    ORGANISATION = enum.auto()
    STREET = enum.auto()
    CONTACT = enum.auto()
    TITLE = enum.auto()
    COMMON = enum.auto()


class Gap(enum.IntFlag):
    """What may stand between two words."""

    LINE = enum.auto()
    WIDE = enum.auto()
    """Several spaces, or a bar, as between the cells of a row."""
    COLON = enum.auto()
    COMMA = enum.auto()
    STOP = enum.auto()
    BRACKET = enum.auto()
    QUOTE = enum.auto()
    DASH = enum.auto()
    GLUE = enum.auto()
    """A mark without spaces, inside a code, an e-mail address or a compound."""


_GAPS = {
    Gap.LINE: re.compile(r"\n"),
    Gap.WIDE: re.compile(r"[^\S\n]{2}|[\t|•·]"),
    Gap.COLON: re.compile(r":(?!/)"),
    Gap.COMMA: re.compile(r","),
    Gap.STOP: re.compile(r"[.!?]\W*\s|;"),
    Gap.BRACKET: re.compile(r"[()\[\]<>]"),
    Gap.QUOTE: re.compile(r"[\"“”]"),
    Gap.DASH: re.compile(r"\s[-–]\s|—|--"),
    Gap.GLUE: re.compile(r"\A(?:[-./@&_+]|://)\Z"),
}
_LISTS = {
    Is.FUNCTION_WORD: lexicon.FUNCTION_WORDS | {"s"},
    Is.JOINING: _JOINING,
    Is.LEGAL_FORM: names.LEGAL_FORMS,
    Is.ORGANISATION: lexicon.HEADS | names.LEGAL_FORMS,
    Is.STREET: addresses.STREET_WORDS | addresses.UNIT_WORDS,
    Is.CONTACT: _CONTACT,
    Is.TITLE: lexicon.TITLES,
    Is.COMMON: lexicon.COMMON_WORDS,
}


def words_of(document: Prepared) -> Arrays:
    """Splits a document into T words. Pass it to `Prepared.features`.

    Returns:
        `start`, `end`: `[T]`, offsets.
        `whole`, `stem`, `shape`: `[T]`, hashes of the word in lower case, of its first letters
            with any figures as one, and of its pattern of capitals and figures.
        `is`: `[T]`, flags of `Is`.
        `mark`, `gap`: `[T + 1]`, of what stands before each word and after the last: a hash, and
            flags of `Gap`.
    """
    pieces = _WORD.split(document.text)
    offsets = np.cumsum([len(piece) for piece in pieces], dtype=np.int32)
    gaps = pieces[::2]
    gaps[0], gaps[-1] = f"\n{gaps[0]}", f"{gaps[-1]}\n"
    described = np.array([_describe_word(word) for word in pieces[1::2]], np.uint32).reshape(-1, 4)
    marks = np.array([_describe_gap(gap) for gap in gaps], np.uint32)
    return {
        "start": offsets[:-1:2],
        "end": offsets[1::2],
        "whole": described[:, 0],
        "stem": described[:, 1],
        "shape": described[:, 2],
        "is": described[:, 3].astype(np.uint16),
        "mark": marks[:, 0],
        "gap": marks[:, 1].astype(np.uint16),
    }


def content_stems(text: str) -> np.ndarray:
    """The distinct `stem` of each word of a question that isn't a function word."""
    described = map(_describe_word, _WORD.findall(text))
    stems = {stem for _, stem, _, flags in described if not flags & Is.FUNCTION_WORD}
    return np.array(sorted(stems), np.uint32)


def has(flags: np.ndarray, wanted: int) -> np.ndarray:
    """Whether each word or gap has any of some flags."""
    return flags & int(wanted) != 0


def count_between(marked: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Returns the sum of `marked[first:stop]` for each pair, within the ends of the array."""
    running = np.concatenate([[0], np.cumsum(marked)])
    return running.take(stop, mode="clip") - running.take(first, mode="clip")


def hashed(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


@functools.lru_cache(maxsize=100_000)
def _describe_word(word: str) -> tuple[int, int, int, int]:
    plain = word.casefold().replace(".", "") if word[0].isalpha() else word.casefold()
    without_figures = re.sub(r"\d+", "0", plain)
    shape = re.sub(r"[^\W\dA-Z]+", "a", re.sub(r"[A-Z]{2,}", "AA", word))
    shape = re.sub(r"\d", "0", re.sub(r"[A-Z]", "A", shape))
    flags: int = sum(flag for flag, listed in _LISTS.items() if plain in listed)
    flags += Is.CAPITALISED * (word != word.lower()) + Is.FIGURES * any(map(str.isdigit, word))
    stem = _ENDING.sub("", without_figures)[:_STEM_LETTERS]
    return hashed(plain), hashed(stem), hashed(shape), flags


@functools.lru_cache(maxsize=10_000)
def _describe_gap(gap: str) -> tuple[int, int]:
    flags: int = sum(flag for flag, pattern in _GAPS.items() if pattern.search(gap))
    spacing = "\n" if flags & Gap.LINE else "\t" if flags & Gap.WIDE else " "
    return hashed("".join(gap.split())[:3] + spacing), flags
