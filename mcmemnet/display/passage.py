"""Lays a passage out for the page of answers: what is shaded, marked and folded."""

import itertools
import re
from typing import NamedTuple

import numpy as np

from mcmemnet.answers.answer import Answer

Span = tuple[int, int]

_CONTEXT = 220
"""The characters that stay in view on each side of the evidence."""
_LEAST_FOLDED = 300
_REST_OF_WORD = re.compile(r"\S{0,40}\s*")


class Piece(NamedTuple):
    """A stretch of the passage that looks the same throughout.

    Attributes:
        attention: None where no memory lies.
        marks: "found" in a quoted answer, and "label" in an expected one that was missed.
        folded: Whether it is out of view until it is asked for.
    """

    text: str
    attention: float | None
    marks: tuple[str, ...]
    folded: bool


class Section(NamedTuple):
    """Neighbouring pieces that are all in view, or all folded."""

    folded: bool
    pieces: list[Piece]

    @property
    def words(self) -> int:
        return len("".join(piece.text for piece in self.pieces).split())


def quoted(answer: Answer) -> Span | None:
    """Returns the place of the answer, if its reader is one that quotes the passage."""
    fields = answer.to_dict()
    return (fields["start"], fields["end"]) if "start" in fields else None


def sections(answer: Answer) -> list[Section]:
    """Returns the whole passage, with all but the surroundings of the evidence folded."""
    runs = itertools.groupby(pieces(answer), lambda piece: piece.folded)
    return [Section(folded, list(run)) for folded, run in runs]


def pieces(answer: Answer) -> list[Piece]:
    """Cuts the passage wherever its look changes. Where memories overlap, attention adds up."""
    passage, marks = answer.question.passage, _marks(answer)
    folds = _folds(passage, [_evidence(answer), *marks.values()])
    spans = [*(memory[:2] for memory in answer.attention), *marks.values(), *folds]
    cuts = np.unique([0, len(passage), *itertools.chain(*spans)])
    change = np.zeros((len(cuts), 2))
    for start, end, weight in answer.attention:
        change[cuts.searchsorted(start)] += 1, weight
        change[cuts.searchsorted(end)] -= 1, weight
    return [
        Piece(
            passage[start:end],
            max(weight, 0.0) if memories else None,
            tuple(name for name, (first, last) in marks.items() if first <= start < last),
            any(first <= start < last for first, last in folds),
        )
        for start, end, (memories, weight) in zip(cuts, cuts[1:], change.cumsum(0), strict=False)
    ]


def _marks(answer: Answer) -> dict[str, Span]:
    question, found = answer.question, quoted(answer)
    marks = {"found": found} if found and answer.answer else {}
    if found and question.answer and not answer.correct:
        start = next(iter(question.answer_starts), None)
        if start is None or not question.passage.startswith(question.answer, start):
            start = question.passage.find(question.answer)
        if start >= 0:
            marks["label"] = start, start + len(question.answer)
    return marks


def _evidence(answer: Answer) -> Span:
    """Where the evidence stands; without any, the place that had most attention, or the start."""
    start, end, _ = max(answer.attention, key=lambda memory: memory[2], default=(0, 0, 0))
    if not answer.evidence:
        return start, end
    near, _ = quoted(answer) or (start, end)
    places = re.finditer(re.escape(answer.evidence), answer.question.passage)
    return min(
        (place.span() for place in places),
        key=lambda span: max(span[0] - near, near - span[1]),
        default=(start, end),
    )


def _folds(passage: str, kept: list[Span]) -> list[Span]:
    """Returns the long stretches that are far from all that is `kept`. They cut no word."""

    def next_word(at: int) -> int:
        rest = _REST_OF_WORD.match(passage, max(at, 0))
        return rest.end() if rest else at

    folds, shown = [], 0
    for start, end in sorted(kept):
        folds.append((shown, next_word(start - _CONTEXT)))
        shown = max(shown, next_word(end + _CONTEXT))
    folds.append((shown, len(passage)))
    return [(start, end) for start, end in folds if end - start >= _LEAST_FOLDED]
