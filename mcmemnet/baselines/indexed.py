"""A question as the baselines see it: lower-case words, numbered afresh for each question."""

import dataclasses
import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mcmemnet.core.question import BLANK, BLANKS, Question


class Splitting(NamedTuple):
    """A way to split text. With `joins_mentions`, a candidate is one token however long it is."""

    token: re.Pattern[str]
    joins_mentions: bool = False


BY_MENTIONS = Splitting(re.compile(r"@?\w+|\S"), joins_mentions=True)
AS_IN_MCTEST = Splitting(re.compile(r"[^\s.,?:;]+"))
"""Crude, as quotes and "!" stay on their words, but MCTest's published scores depend on it."""
WORDS_ONLY = Splitting(re.compile(r"@?\w+"))


@dataclasses.dataclass(frozen=True, eq=False)
class IndexedQuestion:
    """A passage of L tokens, a question of Q, and C candidates, over V distinct words.

    Attributes:
        words: `[V]`, which the other arrays index.
        passage: `[L]`.
        question: `[Q]`, without the blank.
        offsets: `[Q]`, each question token's place relative to the blank; None if there is none.
        answers: `[C, V]`, whether a candidate holds a word.
    """

    words: list[str]
    passage: np.ndarray
    question: np.ndarray
    offsets: np.ndarray | None
    answers: np.ndarray

    @functools.cached_property
    def counts(self) -> np.ndarray:
        """`[V]`, how often each word is in the passage."""
        return np.bincount(self.passage, minlength=len(self.words))

    @functools.cached_property
    def asked(self) -> np.ndarray:
        """`[V]`, whether each word is in the question."""
        return np.bincount(self.question, minlength=len(self.words)) > 0

    @functools.cached_property
    def rarity(self) -> np.ndarray:
        """`[V]`, ln(1 + 1 / count). A word that the passage lacks weighs twice the rarest."""
        return np.log1p(1 / np.maximum(self.counts, 1 / 3))


def index_question(question: Question, splitting: Splitting) -> IndexedQuestion:
    """Splits a question's texts into tokens, and numbers the distinct ones."""
    pattern = splitting.token
    passage = pattern.findall(_plain(question.passage))
    asked = pattern.findall(BLANKS.sub(f" {BLANK} ", _plain(question.question)))
    answers = [pattern.findall(_plain(candidate)) for candidate in question.candidates]
    if splitting.joins_mentions:
        passage, asked = _join_mentions(passage, answers), _join_mentions(asked, answers)
        answers = [[" ".join(answer)] for answer in answers]

    numbers: dict[str, int] = {}

    def number(words: Iterable[str]) -> np.ndarray:
        return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int64)

    places = np.array([place for place, word in enumerate(asked) if word != BLANK], np.int64)
    passage_ids, question_ids = number(passage or [""]), number(asked[place] for place in places)
    answer_ids = [number(answer) for answer in answers]
    holds = np.zeros((len(answers), len(numbers)), bool)
    for row, ids in zip(holds, answer_ids, strict=True):
        row[ids] = True
    offsets = places - asked.index(BLANK) if BLANK in asked else None
    return IndexedQuestion(list(numbers), passage_ids, question_ids, offsets, holds)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def _join_mentions(words: list[str], candidates: Sequence[list[str]]) -> list[str]:
    """Joins each mention of a candidate into one word, longest candidate first."""
    starting: dict[str, list[list[str]]] = {}
    for phrase in sorted(candidates, key=len, reverse=True):
        if len(phrase) > 1:
            starting.setdefault(phrase[0], []).append(phrase)
    if not starting:
        return words
    joined, place = [], 0
    while place < len(words):
        phrases = starting.get(words[place], ())
        length = next((len(p) for p in phrases if words[place : place + len(p)] == p), 1)
        joined.append(" ".join(words[place : place + length]))
        place += length
    return joined
