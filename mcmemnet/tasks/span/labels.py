"""Finds the tokens of a question's acceptable answers."""

import re
import string
from collections.abc import Iterator

import numpy as np

from mcmemnet.answers.offsets import utf8
from mcmemnet.core.question import Question
from mcmemnet.english.spelling import spelling

PLACES = 8
"""The most places that a label holds: those with most of the question's words near them."""
_NEAR_BYTES = 120
_WORD = re.compile(r"\w{3,}")

Place = tuple[int, int]
"""An answer's first and last token."""


class TokenizedPassage:
    """A passage as bytes, with the first byte of each token in `starts` and its end in `ends`."""

    def __init__(self, text: bytes, starts: np.ndarray, ends: np.ndarray) -> None:
        self.text, self._starts, self._ends = text, starts, ends
        self._spelt: tuple[str, dict[int, int], dict[int, int]] | None = None

    def places(self, question: Question) -> list[Place]:
        """An answer without an offset is taken to stand wherever its words do."""
        starts = question.answer_starts or (None,) * len(question.answers)
        found: list[Place] = []
        for answer, start in zip(question.answers, starts, strict=False):
            if start is not None and question.passage.startswith(answer, start):
                found += self._covering(len(utf8(question.passage[:start])), len(utf8(answer)))
            else:
                answer = question.names.get(answer) or answer
                found += [*self._search(answer)] or self._search(answer.strip(string.punctuation))
        found = list(dict.fromkeys(found))
        if len(found) > PLACES:
            asked = set(_WORD.findall(question.question.lower()))
            found.sort(key=lambda place: -len(asked & self._words_around(place)))
        return found[:PLACES]

    def _words_around(self, place: Place) -> set[str]:
        start, end = (
            max(self._starts[place[0]] - _NEAR_BYTES, 0),
            self._ends[place[1]] + _NEAR_BYTES,
        )
        return set(_WORD.findall(self.text[start:end].decode(errors="ignore").lower()))

    def _covering(self, start: int, size: int) -> list[Place]:
        first = int(self._ends.searchsorted(start, "right"))
        last = int(self._starts.searchsorted(start + size)) - 1
        return [(first, last)] if first <= last else []

    def _search(self, answer: str) -> Iterator[Place]:
        """Matches whole tokens, regardless of case, accents and spacing."""
        letters, token_starting, token_ending = self._spelt = self._spelt or self._spell()
        wanted, at = spelling(answer), -1
        while wanted and (at := letters.find(wanted, at + 1)) >= 0:
            if at in token_starting and at + len(wanted) in token_ending:
                yield token_starting[at], token_ending[at + len(wanted)]

    def _spell(self) -> tuple[str, dict[int, int], dict[int, int]]:
        """Returns the tokens' spellings end to end, and which starts, and ends, at an offset."""
        spans = zip(self._starts.tolist(), self._ends.tolist(), strict=True)
        words = [spelling(self.text[start:end].decode()) for start, end in spans]
        ends = np.cumsum([len(word) for word in words]).tolist()
        starts = [0, *ends][:-1]
        starting, ending = ({at: token for token, at in enumerate(each)} for each in (starts, ends))
        return "".join(words), starting, ending
