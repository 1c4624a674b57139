"""Finds where a caller's candidates stand in full, as `text.mentions` does."""

import re
from collections.abc import Sequence

import numpy as np

from mcmemnet.english import word_rules
from mcmemnet.reading.tokens import Tokens

_FIRST_CODE = 0x10000
"""Types are written as characters from here on, none of which means anything in a pattern."""


def mentions_of(passage: Tokens, candidates: Sequence[Tokens]) -> np.ndarray:
    """Returns the first and last token of each mention, `[K, 2]`, in order.

    Case and accents don't count. Of two that overlap, the longer wins, or else the earlier.
    """
    listed = [candidate for candidate in candidates if len(candidate)]
    if not listed:
        return np.zeros((0, 2), int)
    codes: dict[str, str] = {}
    for candidate in listed:
        for word in map(_with_one_dash, candidate.types):
            codes.setdefault(word, chr(_FIRST_CODE + len(codes)))
    phrases = [_encoded(candidate, codes) for candidate in listed]
    starts = _occurrences(_encoded(passage, codes), set(phrases))

    cut_before, cut_after = word_rules.identifier_cuts(passage)
    found: set[tuple[int, int]] = set()
    for candidate, phrase in zip(listed, phrases, strict=True):
        first = np.array(starts[phrase], int)
        last = first + len(phrase) - 1
        # "us" is no mention of "US", nor "MAX_WAIT" of "MAX", unless the passage has no better one.
        doubtful = cut_before[first] | cut_after[last]
        if len(phrase) == 1 and (candidate.capital & candidate.match(word_rules.NAME_OR_WORD))[0]:
            doubtful |= ~passage.capital[first]
        kept = doubtful if doubtful.all() else ~doubtful
        found.update(zip(first[kept].tolist(), last[kept].tolist(), strict=True))
    return _unbeaten(found, len(passage))


def _with_one_dash(word: str) -> str:
    """Typesetters put en dashes into double names."""
    return "-" if word == "–" else word


def _encoded(tokens: Tokens, codes: dict[str, str]) -> str:
    """Writes one character for each token, so that a pattern can search for phrases."""
    letters = [codes.get(_with_one_dash(word), " ") for word in tokens.types]
    return "".join(letters[spelling] for spelling in tokens.spelling.tolist())


def _occurrences(text: str, phrases: set[str]) -> dict[str, list[int]]:
    """Returns where each phrase first stands, and where it is the longest or is one word."""
    starts = {phrase: [text.find(phrase)] if phrase in text else [] for phrase in phrases}
    longest_first = "|".join(sorted(phrases, key=len, reverse=True))
    for match in re.finditer(f"(?=({longest_first}))", text):
        for phrase in {match[1], match[1][0]} & phrases:
            starts[phrase].append(match.start())
    return starts


def _unbeaten(found: set[tuple[int, int]], size: int) -> np.ndarray:
    weakest_first = sorted(found, key=lambda span: (span[1] - span[0], -span[0]))
    best = np.zeros(size, int)
    for rank, (first, last) in enumerate(weakest_first):
        best[first : last + 1] = rank
    # A stronger rival is no shorter, so it covers one end or the other.
    won = [
        span for rank, span in enumerate(weakest_first) if best[span[0]] == best[span[1]] == rank
    ]
    return np.array(sorted(won), int).reshape(-1, 2)
