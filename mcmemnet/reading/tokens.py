"""The tokens of one text, as `text.tokenizer` finds them in the graph."""

import dataclasses
import functools
import re
from collections.abc import Iterable

import numpy as np
import regex

from mcmemnet.english import typography, word_rules
from mcmemnet.english.sentence_rules import Lookup

_ODD = re.compile(f"(?P<removed>{typography.REMOVED})|{typography.REPLACED}")
_ACCENT = re.compile("[\u0300-\u036f]")
# Some exporters write a line break as CR CR LF.
_BREAK = re.compile(f"(?<!\r)\r++\n|{typography.LINE_BREAK}")


@functools.cache
def compiled(pattern: str) -> regex.Pattern[str]:
    """Compiles a pattern of the graph, whose digits and word edges are those of ASCII."""
    return regex.compile(pattern.replace(r"\d", "[0-9]").replace(r"\b", r"(?a:\b)"))


@dataclasses.dataclass(frozen=True, eq=False)
class Tokens:
    """The N words, numbers, clitics and single other characters of a text.

    Attributes:
        text: As it was given.
        spellings: The distinct tokens, cleaned of typography.
        types: Each of those in lower case and without accents.
        spelling: `[N]`, an index into both.
        start, end: `[N]`, the token's characters in `text`.
        glued: `[N]`, whether no space comes before it.
        breaks: `[N]`, the line breaks before it: 0, 1, or 2 for an empty line.
    """

    text: str
    spellings: list[str]
    types: list[str]
    spelling: np.ndarray
    start: np.ndarray
    end: np.ndarray
    glued: np.ndarray
    breaks: np.ndarray

    def __len__(self) -> int:
        return len(self.spelling)

    @functools.cached_property
    def capital(self) -> np.ndarray:
        return self.spelt(r"\p{Lu}.*")

    def type_of(self, token: int) -> str:
        return self.types[self.spelling[token]]

    def match(self, pattern: str) -> np.ndarray:
        """Returns whether the pattern matches each token's type in full."""
        return self._of_each_token(map(compiled(pattern).fullmatch, self.types))

    def spelt(self, pattern: str) -> np.ndarray:
        """Like `match`, but letter case and accents count."""
        return self._of_each_token(map(compiled(pattern).fullmatch, self.spellings))

    def among(self, words: Iterable[str]) -> np.ndarray:
        return self._of_each_token(map(frozenset(words).__contains__, self.types))

    def opens_text(self) -> np.ndarray:
        return np.arange(len(self)) == 0

    def at(self, step: int, flags: np.ndarray) -> np.ndarray:
        return shifted(flags, step)

    def nearest(self, wanted: np.ndarray, step: int) -> Lookup:
        """Looks up the nearest `wanted` token: before each token (-1), or after it (1)."""
        places = np.append(np.flatnonzero(wanted), -1)  # The last stands for "there is none".
        passed = np.cumsum(wanted)
        place = places[passed - wanted - 1 if step < 0 else passed]
        return lambda flags: flags[place] & (place >= 0)

    def at_least_as_many(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        return np.full(len(self), these.sum() >= those.sum())

    def _of_each_token(self, of_each_spelling: Iterable[object]) -> np.ndarray:
        return np.fromiter(map(bool, of_each_spelling), bool)[self.spelling]


def shifted(values: np.ndarray, step: int) -> np.ndarray:
    """Returns the value `step` places on from each, and zero past either end."""
    padding = np.zeros(abs(step), values.dtype)
    if step < 0:
        return np.concatenate([padding, values])[: len(values)]
    return np.concatenate([values, padding])[step:]


def tokenize(text: str) -> Tokens:
    """A word that a line's end has cut is still three tokens here: see `hyphenation`."""
    cleaned, first, past = _cleaned(text)
    parts = compiled(f"({word_rules.TOKEN})").split(cleaned)
    ends = np.cumsum(np.fromiter(map(len, parts), int))
    gaps, words = parts[:-1:2], parts[1::2]
    number = {word: number for number, word in enumerate(dict.fromkeys(words))}
    breaks = {gap: _line_breaks(gap) for gap in set(gaps)}
    return Tokens(
        text=text,
        spellings=list(number),
        types=list(map(_folded, number)),
        spelling=np.fromiter(map(number.get, words), int),
        start=first[ends[:-1:2]],
        end=past[ends[1::2] - 1],
        glued=~np.fromiter(map(bool, gaps), bool),
        breaks=np.fromiter(map(breaks.get, gaps), np.int8),
    )


def on_one_line(token: str) -> str:
    """Cleans a token that was cut out of its text."""
    if token.isascii() and token.isprintable():
        return token
    token = _cleaned(token)[0]
    for pattern, rewrite in word_rules.PHRASE_REWRITES:
        token = compiled(pattern).sub(rewrite, token)
    return token


def _cleaned(text: str) -> tuple[str, np.ndarray, np.ndarray]:
    """Returns a text without typography, and where each of its characters began and ended."""
    text, places = text.replace("\0", " "), np.arange(len(text) + 1, dtype=np.int32)
    parts, firsts, pasts, done = [], [], [], 0
    for odd in () if text.isascii() else _ODD.finditer(text):
        plain = "" if odd["removed"] else typography.replacements().get(odd[0], odd[0])
        if plain != odd[0]:
            parts += [text[done : odd.start()], plain]
            firsts += [places[done : odd.start()], places[odd.start()].repeat(len(plain))]
            pasts += [places[done + 1 : odd.start() + 1], places[odd.end()].repeat(len(plain))]
            done = odd.end()
    first, past = [*firsts, places[done:-1]], [*pasts, places[done + 1 :]]
    return "".join(parts) + text[done:], np.concatenate(first), np.concatenate(past)


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", word.lower()).translate(typography.base_letters())


def _line_breaks(gap: str) -> int:
    return 2 if "\u2029" in gap else min(len(_BREAK.findall(gap)), 2)
