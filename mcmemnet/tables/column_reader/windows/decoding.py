"""From the scores of a document's memories to the values of its cell."""

import dataclasses
import functools

import numpy as np
import scipy

from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.learner import Reading
from mcmemnet.tables.column_reader.windows import candidates, conventions
from mcmemnet.tables.column_reader.windows.memories import Mentions
from mcmemnet.tables.column_reader.windows.words import words_of
from mcmemnet.tables.columns import Column
from mcmemnet.values import names

_TINY = 1e-30
_LOOKED_AT = 20
"""Only this many of the likeliest values are compared, or three times as many for a list."""
_NEGLIGIBLE = 2e-3
"""Nor are those with less than this share of the likeliest one's attention."""
_ALTERNATIVES = 3
_LEAST_ALTERNATIVE = 0.01
_CUT = -0.85
"""A value is given if its log odds against the empty memory reach this. It is under 0 because a
value that is left out is as much an error as a wrong one."""
_LEEWAY, _MOST_EXPECTED = 2.5, 2
"""The cut is this much lower for as many values as the examples lead one to expect, up to two."""


@dataclasses.dataclass
class _Rival:
    """A value, with the attention on it and on other ways to quote it.

    Attributes:
        memory: Its best mention.
        right: The attention on the quotes that would count as this value.
        whole: That, and the attention on the other quotes that overlap its mentions.
        variants: The longer and shorter quotes that it took in, the likeliest first.
    """

    text: str
    memory: int
    words: set[int]
    right: float
    whole: float
    variants: list["_Rival"] = dataclasses.field(default_factory=list)


def reading_of(
    column: Column,
    mentions: Mentions,
    scores: np.ndarray,
    usual: int,
    expected: int,
    boldness: float,
) -> Reading:
    """Sums the attention for each value, and keeps those that beat the empty memory.

    Args:
        scores: `[M + 1]`, of the memories.
        usual: The convention for dates or numbers, where the document doesn't show its own.
        expected: How many values nearly every example has.
        boldness: By how much the cut is lowered, in log odds. Confidences stay as they are.
    """
    convention = conventions.of_document(mentions.typed, column.kind, usual)
    describe = functools.partial(_described, mentions, convention)
    rivals, empty = _rivals(column, mentions, scores, convention)

    def value(rival: _Rival) -> Value:
        text, start, end, unit = describe(rival.memory)
        confidence = rival.right / (rival.whole + empty) if column.many else rival.right
        return mentions.document.value(text, start, end, confidence, unit)

    is_expected = np.arange(len(rivals)) < min(expected, _MOST_EXPECTED)
    cuts = _CUT - np.maximum(boldness, np.where(is_expected, _LEEWAY, -np.inf))
    chosen = [
        one for one, cut in zip(rivals, cuts, strict=True) if one.right >= np.exp(cut) * empty
    ]
    chosen = chosen if column.many else chosen[:1]
    chosen.sort(key=lambda one: one.memory)
    others = [value(one) for one in [one for one in rivals if one not in chosen][:_ALTERNATIVES]]
    others = [one for one in others if one.confidence >= _LEAST_ALTERNATIVE]
    if chosen and not column.many:  # "England and Wales" is worth offering beside "England".
        longer = [one for one in chosen[0].variants if len(one.text) > len(chosen[0].text)]
        others = sorted([*others, *map(value, longer[:1])], key=lambda one: -one.confidence)

    values, doubt = [value(one) for one in chosen], ""
    for number, one in enumerate(chosen):
        readings = mentions.typed[one.memory].values if column.kind == "date" else ()
        if len(readings) == 2 and convention == conventions.UNKNOWN:
            halved = dataclasses.replace(values[number], confidence=values[number].confidence / 2)
            values[number] = halved
            others.insert(0, dataclasses.replace(halved, text=readings[1]))
            doubt = f"it can't be told whether {halved.quote} is {' or '.join(readings)}"
    return Reading(tuple(values), tuple(others), empty, doubt)


def odds_of(column: Column, mentions: Mentions, scores: np.ndarray) -> np.ndarray:
    """For each value that might be given, by how much it clears the cut, in log odds."""
    rivals, empty = _rivals(column, mentions, scores, conventions.UNKNOWN)
    shares = np.array([one.right for one in (rivals if column.many else rivals[:1])])
    return np.log(shares / empty + _TINY) - _CUT


def _described(mentions: Mentions, convention: int, memory: int) -> tuple[str, int, int, str]:
    """A memory's value, the start and the end of its quote, and its unit."""
    if mentions.typed:
        typed = mentions.typed[memory]
        return conventions.value_of(typed, convention), typed.start, typed.end, typed.unit
    words, text = mentions.document.features(words_of), mentions.document.text
    start, end = words["start"][mentions.first[memory]], words["end"][mentions.last[memory]]
    start, end = candidates.quote_of(text, int(start), int(end))
    return text[start:end], start, end, ""


def _rivals(
    column: Column, mentions: Mentions, scores: np.ndarray, convention: int
) -> tuple[list[_Rival], float]:
    """The likeliest values, the best first, and the attention on the empty memory.

    Each value takes in the lesser ways to quote it.
    """
    attention = scipy.special.softmax(scores.astype(np.float64))
    attention, empty = attention[:-1], max(float(attention[-1]), _TINY)
    _, value_of = np.unique(mentions.values, return_inverse=True)
    summed = np.bincount(value_of, attention)
    rivals: list[_Rival] = []
    likely = np.flatnonzero(summed >= _NEGLIGIBLE * summed.max(initial=0))
    likely = likely[np.argsort(-summed[likely], kind="stable")]
    for value in likely[: _LOOKED_AT * (3 if column.many else 1)]:
        its = np.flatnonzero(value_of == value)
        best, share = int(its[attention[its].argmax()]), float(summed[value])
        text = _described(mentions, convention, best)[0]
        words = set(range(mentions.first[best], mentions.last[best] + 1))
        for rival in rivals:
            if _is_same_thing(column, rival, text, words):
                rival.whole += share
                rival.right += share * column.same(text, rival.text)
                if column.kind == "text" and text.casefold() != rival.text.casefold():
                    rival.variants.append(_Rival(text, best, words, share, share))
                break
        else:
            rivals.append(_Rival(text, best, words, share, share))
    return sorted(rivals, key=lambda rival: -rival.right), empty


def _is_same_thing(column: Column, rival: _Rival, text: str, words: set[int]) -> bool:
    if column.kind != "text":
        return column.same(text, rival.text)
    return bool(words & rival.words) or names.same_party(text, rival.text)
