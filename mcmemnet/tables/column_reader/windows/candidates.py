"""Where a column's value might be mentioned. Each mention becomes one memory."""

import re

import numpy as np

from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.windows.words import (
    Gap,
    Is,
    count_between,
    has,
    hashed,
    words_of,
)
from mcmemnet.values import addresses, dates, typed
from mcmemnet.values.mentions import Mention

SHORT_DOCUMENT = 1200
"""In a document of at most this many words, any phrase is a candidate for a text."""

_NAME_WORDS = 12
_PART_OF_NAME_WORDS = 4
_PHRASE_WORDS = 5
_ITEM_WORDS = 4
_RUN_WORDS = 45
_RUN_PIECES = 7
"""A run of whole lines, cells or fields has at most this many, and `_RUN_WORDS` words."""
_EDGE_WORDS = 300
"""Runs of several lines are candidates only this near the start or the end of a document."""

BREAK = Gap.LINE | Gap.WIDE | Gap.COLON
BETWEEN_ITEMS = BREAK | Gap.COMMA | Gap.STOP | Gap.DASH
PUNCTUATION = BREAK | Gap.COMMA | Gap.STOP | Gap.BRACKET | Gap.QUOTE | Gap.DASH

SORTS = {
    "address": addresses.find,
    "email": lambda text: [one.span() for one in addresses.EMAIL.finditer(text)],
    "telephone": lambda text: [one.span() for one in addresses.TELEPHONE.finditer(text)],
}
"""The sorts of text that can be told by their form, and what finds each."""

_CONJUNCTIONS = frozenset(map(hashed, ("and", "or", "plus")))
_ABBREVIATION = re.compile(r"(?:\b(?:inc|ltd|corp|co|jr|sr|bhd)|\.[a-z])\Z", re.IGNORECASE)


def typed_candidates(document: Prepared, kind: str) -> Arrays:
    """Finds the dates, numbers or durations of a document. Pass it to `Prepared.features`.

    Returns:
        `first`, `last`: `[M]`, the words of each.
        `start`, `end`, `described`: what `mentions_in` needs.
    """
    found = typed.FINDERS[kind](document.text)
    if kind == "number":
        in_date = np.zeros(len(document.text) + 1, bool)
        for date in dates.find(document.text):
            in_date[date.start : date.end] = True
        found = [one for one in found if not in_date[one.start : one.end].any()]
    start = np.array([one.start for one in found], np.int32)
    end = np.array([one.end for one in found], np.int32)
    described = "\n".join("\t".join((*one.readings, one.unit)) for one in found)
    first, last = words_at(document.features(words_of), start, end)
    return {
        "first": first,
        "last": last,
        "start": start,
        "end": end,
        "described": np.frombuffer(described.encode(), np.uint8),
    }


def mentions_in(document: Prepared, kind: str) -> list[Mention]:
    """The mentions that `typed_candidates` found, in its order."""
    found = document.features(typed_candidates, kind)
    rows = (line.split("\t") for line in found["described"].tobytes().decode().splitlines())
    return [
        Mention(start, end, (row[0], row[1]), row[2])
        for start, end, row in zip(
            found["start"].tolist(), found["end"].tolist(), rows, strict=True
        )
    ]


def text_candidates(document: Prepared, phrases: str) -> Arrays:
    """Finds names, codes, addresses, lines and fields. Pass it to `Prepared.features`.

    Args:
        phrases: If not "", short phrases and whole clauses too, whatever their letter case.

    Returns:
        `first`, `last`: `[M]`, the words of each.
        `sort`: `[M]`, its place in `SORTS` counted from 1, or 0.
    """
    words = document.features(words_of)
    known = [
        np.stack(words_at(words, *np.array(find(document.text), int).reshape(-1, 2).T))
        for find in SORTS.values()
    ]
    spans = [*known, *_names(words), *_runs_of_pieces(words)]
    if phrases:
        spans += _phrases(words)
    size = max(len(words["start"]), 1)
    first, last = np.concatenate(spans, axis=1).astype(np.int64)
    codes = np.unique(first * size + last)
    sort = np.zeros(len(codes), np.uint8)
    for number, (first, last) in enumerate(known, 1):
        sort[np.isin(codes, first.astype(np.int64) * size + last)] = number
    return {
        "first": (codes // size).astype(np.int32),
        "last": (codes % size).astype(np.int32),
        "sort": sort,
    }


def words_at(words: Arrays, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last word that each stretch of text touches."""
    first = np.searchsorted(words["end"], start, side="right")
    last = np.searchsorted(words["start"], end, side="left") - 1
    return first.astype(np.int32), last.astype(np.int32)


def quote_of(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens whole words to the marks that belong to them: "+44", "15%", "Inc.", "Acme (UK)"."""
    if start and text[start - 1] in "+#$£€@":
        start -= 1
    while end < len(text) and text[end] in "%+#":
        end += 1
    if text[end : end + 1] == "." and _ABBREVIATION.search(text, start, end):
        end += 1
    for opening, closing in ("()", "[]", "“”"):
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        if unclosed > 0 and text[end : end + 1] == closing:
            end += 1
        elif unclosed < 0 and text[start - 1 : start] == opening:
            start -= 1
    return start, end


def items_from(words: Arrays, first: int, last: int) -> list[tuple[int, int]]:
    """The items within some words, and those after them if the sentence ends as that list."""
    ends = np.flatnonzero(has(words["gap"][last + 1 : last + _RUN_WORDS], Gap.STOP | Gap.LINE))
    own = _items_of(words, first, last)
    longer = _items_of(words, first, last + int(ends[0])) if len(ends) else []
    later = longer[len(own) :]
    if not later or any(end - start >= _ITEM_WORDS for start, end in later):
        return own
    is_closed = words["whole"][later[-1][0] - 1] in _CONJUNCTIONS
    return longer if is_closed and longer[: len(own)] == own else own


def _items_of(words: Arrays, first: int, last: int) -> list[tuple[int, int]]:
    """The first and last words of what commas, bullets or "and" part within some words."""
    items, start = [], first
    for place in range(first, last + 2):
        is_conjunction = place <= last and words["whole"][place] in _CONJUNCTIONS
        is_parted = place > last or (
            has(words["gap"][place], BETWEEN_ITEMS) and not has(words["is"][place], Is.LEGAL_FORM)
        )
        if is_conjunction or is_parted:
            if start < place:
                items.append((start, place - 1))
            start = place + is_conjunction
    return items


def name_edges(words: Arrays) -> tuple[np.ndarray, np.ndarray]:
    """Whether a run of capitalised words starts at each word, and whether one ends there."""
    named = has(words["is"], Is.CAPITALISED | Is.FIGURES)
    named &= ~has(words["is"], Is.FUNCTION_WORD) | has(words["is"], Is.JOINING)  # As is "Dear".
    parted = has(words["gap"], PUNCTUATION)
    inside = np.concatenate([[False], named[:-1] & named[1:], [False]])[: len(parted)] & ~parted
    return named & ~inside[:-1], named & ~inside[1:]


def _spans(starts: np.ndarray, longest: int, size: int) -> np.ndarray:
    """`[2, N]`: the first and last words of all spans that begin at one of `starts`."""
    first = np.repeat(np.flatnonzero(starts), longest)
    last = first + np.tile(np.arange(longest), len(first) // longest)
    return np.stack([first, last])[:, last < size]


def _names(words: Arrays) -> list[np.ndarray]:
    """Runs of capitalised words and codes, which "of" or a comma may join, and their parts."""
    flags, gap = words["is"], words["gap"]
    glued = has(gap, Gap.GLUE)
    named = has(flags, Is.CAPITALISED | Is.FIGURES) | glued[:-1] | glued[1:]
    foreign = ~named & ~has(flags, Is.JOINING)
    opens, closes = name_edges(words)
    joining = has(flags, Is.JOINING)
    opens = opens | np.roll(joining, 1) | glued[1:] | np.roll(~named, 1)
    closes = closes | np.roll(joining, -1) | glued[:-1] | has(flags, Is.LEGAL_FORM)
    first, last = spans = _spans(named & ~glued[:-1], _NAME_WORDS, len(flags))
    is_short = last - first < _PART_OF_NAME_WORDS
    kept = named[last] & ~glued[last + 1] & ~has(flags[last], Is.FUNCTION_WORD)
    kept |= (first < last) & named[last] & closes[last] & ~glued[last + 1]
    kept &= (opens[first] & closes[last]) | ((opens[first] | closes[last]) & is_short)
    kept &= count_between(foreign, first, last) == 0
    kept &= count_between(has(gap, Gap.COLON | Gap.QUOTE), first + 1, last + 1) == 0
    kept &= count_between(has(gap, PUNCTUATION), first + 1, last + 1) <= 2
    kept &= count_between(has(gap, Gap.LINE), first + 1, last + 1) <= 1
    return [spans[:, kept]]


def _runs_of_pieces(words: Arrays) -> list[np.ndarray]:
    """Lines, cells and what follows a label, alone or in runs."""
    size = len(words["start"])
    is_edge = has(words["gap"], BREAK)
    is_edge[:-1] |= has(words["is"], Is.CONTACT)
    edges = np.flatnonzero(is_edge)
    runs = []
    for pieces in range(1, _RUN_PIECES + 1):
        first, last = edges[:-pieces], edges[pieces:] - 1
        near_an_end = (first < _EDGE_WORDS) | (last > size - _EDGE_WORDS)
        kept = (last - first < _RUN_WORDS) & (near_an_end | (pieces == 1))
        runs.append(np.stack([first, last])[:, kept])
    return runs


def _phrases(words: Arrays) -> list[np.ndarray]:
    """A few words within a clause, and longer stretches from or to a mark of punctuation."""
    flags, gap = words["is"], words["gap"]
    function_word, glued = has(flags, Is.FUNCTION_WORD), has(gap, Gap.GLUE)
    parted = has(gap, PUNCTUATION)
    first, last = spans = _spans(~function_word & ~glued[:-1], _RUN_WORDS // 2, len(flags))
    ends_well = ~function_word[last] & ~glued[last + 1]
    unbroken = count_between(parted, first + 1, last + 1) == 0
    is_short = last - first < _PHRASE_WORDS
    after_function_word = np.roll(function_word, 1)[first] | parted[first]
    to_the_mark = after_function_word & parted[last + 1]
    phrases = spans[:, ends_well & unbroken & (is_short | to_the_mark)]
    edges = np.flatnonzero(has(gap, Gap.LINE | Gap.STOP | Gap.COLON))
    sentences = np.stack([edges[:-1], edges[1:] - 1])
    return [phrases, sentences[:, sentences[1] - sentences[0] < 2 * _RUN_WORDS]]
