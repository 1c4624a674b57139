"""Joins the words that a hyphen at a line's end has cut in two, as `text.hyphenation` does."""

import itertools
from collections.abc import Sequence

import numpy as np

from mcmemnet.english import hyphens
from mcmemnet.reading.tokens import Tokens

Joins = tuple[int, ...]
"""The hyphens, as numbers of tokens, whose two sides are one word."""


def joins_of(texts: Sequence[Tokens]) -> list[Joins]:
    """Decides, for texts that belong together, which hyphens at a line's end cut a word in two.

    The halves are joined if the whole word occurs elsewhere. Otherwise they are joined if the
    second is in lower case, unless they occur with a hyphen elsewhere or look like a compound.
    """
    if not any(_hyphens_at_line_ends(tokens).any() for tokens in texts):
        return [()] * len(texts)
    whole = set(itertools.chain.from_iterable(tokens.types for tokens in texts))
    hyphenated = {
        _halves(tokens, int(hyphen))
        for tokens in texts
        for hyphen in np.flatnonzero(_hyphens(tokens) & tokens.at(1, tokens.glued))
    }
    return [_joins(tokens, whole, hyphenated) for tokens in texts]


def _joins(tokens: Tokens, whole: set[str], hyphenated: set[tuple[str, str]]) -> Joins:
    dash = tokens.among({"-"}) & tokens.glued
    plain = (
        tokens.at(-1, tokens.match(r".*\pL") & ~tokens.among(hyphens.COMPOUND_STARTS))
        & tokens.at(1, tokens.spelt(r"\p{Ll}.*") & ~tokens.among(hyphens.COMPOUND_ENDS))
        & ~tokens.at(-2, dash & tokens.at(1, tokens.glued))
        & ~tokens.at(2, dash)
    )
    joins = np.zeros(len(tokens), bool)
    for cut in np.flatnonzero(_hyphens_at_line_ends(tokens)):
        halves = _halves(tokens, int(cut))
        joins[cut] = "".join(halves) in whole or (plain[cut] and halves not in hyphenated)
    return tuple(np.flatnonzero(joins & ~tokens.at(-2, joins)).tolist())  # A half joins once.


def rejoined(tokens: Tokens, joins: Joins) -> Tokens:
    """Makes one token of "fer-" and "ry", and closes up "well-" and "known" around their hyphen."""
    cut = _hyphens_at_line_ends(tokens)
    if not cut.any():
        return tokens
    spellings, types = list(tokens.spellings), list(tokens.types)
    spelling, end, joined = tokens.spelling.copy(), tokens.end.copy(), np.zeros_like(cut)
    for hyphen in joins:
        left, right = tokens.spelling[[hyphen - 1, hyphen + 1]]
        spelling[hyphen - 1], end[hyphen - 1] = len(spellings), end[hyphen + 1]
        spellings.append(spellings[left] + spellings[right])
        types.append(types[left] + types[right])
        joined[hyphen] = True
    kept = ~joined & ~tokens.at(-1, joined)
    return Tokens(
        text=tokens.text,
        spellings=spellings,
        types=types,
        spelling=spelling[kept],
        start=tokens.start[kept],
        end=end[kept],
        glued=(tokens.glued | tokens.at(-1, cut))[kept],
        # The line break moves behind the word, so that lines keep about their length.
        breaks=np.maximum(tokens.breaks, tokens.at(-2, joined))[kept],
    )


def _hyphens(tokens: Tokens) -> np.ndarray:
    word = tokens.match(r"[\pL\pN].*")
    return tokens.among({"-"}) & tokens.glued & tokens.at(-1, word) & tokens.at(1, word)


def _hyphens_at_line_ends(tokens: Tokens) -> np.ndarray:
    ends_line = tokens.at(1, tokens.breaks == 1)
    return ends_line & _hyphens(tokens) if ends_line.any() else ends_line


def _halves(tokens: Tokens, hyphen: int) -> tuple[str, str]:
    return tokens.type_of(hyphen - 1), tokens.type_of(hyphen + 1)
