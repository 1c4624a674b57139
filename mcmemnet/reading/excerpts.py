"""Packs the best memories into excerpts, and lays each out for the encoder with its question."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from mcmemnet.answers.span_rules import TOKEN_CHARACTERS, Sizes
from mcmemnet.core.question import BLANKS
from mcmemnet.reading.first_hop import Memories, written
from mcmemnet.reading.pieces import Pair, Pieces
from mcmemnet.reading.tokens import Tokens, on_one_line


class Excerpt(NamedTuple):
    """What the encoder reads at once.

    Attributes:
        pair: The pieces of the question and of some memories.
        tokens: `[W]`, the passage's tokens that those pieces spell.
        places: `[W, 2]`, the first and last piece of each.
    """

    pair: Pair
    tokens: np.ndarray
    places: np.ndarray


class _Split(NamedTuple):
    """One memory's pieces, with `tokens` and `places` as in an `Excerpt`."""

    ids: list[int]
    tokens: np.ndarray
    places: np.ndarray


def excerpts_of(
    memories: Memories, priority: np.ndarray, question: Tokens, pieces: Pieces, sizes: Sizes
) -> list[Excerpt]:
    """Returns the excerpts, the best first. Each has its memories in the passage's order."""
    ranked = np.argsort(-priority, kind="stable")
    # A token is at least one piece, so no memory further down can be read.
    tokens_ahead = np.cumsum(memories.length[ranked]) - memories.length[ranked]
    ranked = ranked[tokens_ahead < max(sizes.excerpts * sizes.budget, sizes.whole)]
    split = {memory: _split(memories, memory, pieces, sizes.memory) for memory in ranked}

    # A memory goes to the excerpt in which its middle falls.
    size = np.array([len(split[memory].ids) for memory in ranked])
    number = (np.cumsum(size) - size + size // 2) // sizes.budget
    if size.sum() <= sizes.whole:
        number[:] = 0
    # Of a question that is too long the end is kept, since context comes first.
    asked = pieces.split(_question_text(question, memories.names)).ids[-sizes.question :]
    return [
        _laid_out(asked, [split[memory] for memory in np.sort(ranked[number == wanted])], pieces)
        for wanted in range(min(number[-1] + 1, sizes.excerpts))
    ]


def _split(memories: Memories, memory: int, pieces: Pieces, longest: int) -> _Split:
    tokens = memories.first[memory] + np.arange(memories.length[memory])
    words = _spelt(memories.tokens, tokens.tolist(), memories.names)
    split = pieces.split("".join(words))
    size = np.array(list(map(len, words)))
    first = np.searchsorted(split.end, np.cumsum(size) - size, "right")
    last = np.maximum(first, np.searchsorted(split.start, np.cumsum(size)) - 1)
    ids = split.ids[:longest]
    read = first < len(ids)
    return _Split(ids, tokens[read], np.minimum(np.stack([first, last], 1), len(ids) - 1)[read])


def _laid_out(question: list[int], memories: list[_Split], pieces: Pieces) -> Excerpt:
    ids: list[int] = []
    places = []
    for memory in memories:
        places.append(memory.places + len(ids))
        ids += memory.ids
    pair = pieces.pair(question, ids)
    tokens = np.concatenate([memory.tokens for memory in memories])
    return Excerpt(pair, tokens, np.concatenate(places) + pair.passage_start)


def _question_text(question: Tokens, names: Mapping[str, str]) -> str:
    """A blank becomes "what", as the encoder was trained on questions."""
    words, blanks = _spelt(question, range(len(question)), names), question.match(BLANKS.pattern)
    text = "".join(" what" if blank else word for word, blank in zip(words, blanks, strict=True))
    return text.strip(" ").rstrip(" .?") + "?" if blanks.any() else text.strip(" ")


def _spelt(tokens: Tokens, wanted: Iterable[int], names: Mapping[str, str]) -> list[str]:
    """Cuts tokens out of their text. One that doesn't touch the last starts with a space."""
    return [
        (" " if token and tokens.end[token - 1] < tokens.start[token] else "")
        + on_one_line(written(tokens, token, names))[:TOKEN_CHARACTERS]
        for token in wanted
    ]
