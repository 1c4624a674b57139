"""Learns a column of texts, dates, numbers or durations, from windows around its candidates."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import scipy

from mcmemnet.tables.column_reader.accuracy import HeldOut
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.learner import Example, Lesson, Reading
from mcmemnet.tables.column_reader.prepared import Folder, Prepared
from mcmemnet.tables.column_reader.windows import attention, conventions, meanings, targets
from mcmemnet.tables.column_reader.windows.decoding import odds_of, reading_of
from mcmemnet.tables.column_reader.windows.kept import KeptMentions
from mcmemnet.tables.column_reader.windows.memories import Mentions, mentions_of
from mcmemnet.tables.column_reader.windows.start import starting_weights, with_shared_forms
from mcmemnet.tables.columns import Column

KINDS = ("text", "date", "number", "duration")

_PHRASE_SHARE = 0.2
"""Long documents offer every phrase as a candidate if this share of the examples needs it."""
_BOLDEST = 10.0
_VALUES_FOR_HALF = 2
"""With this many values in the examples, the cut is moved half as far as they ask."""
_LIST_BOLDNESS, _LIST_VALUES_FOR_HALF = 1.2, 30
"""Lists' counts vary so much that their cut starts from where it usually ends, and moves slowly."""
_UNLABELLED = 40
"""How many of the folder's documents show what a list's values tend to mean."""
_TYPICAL_WEIGHT = 1.7


class WindowLearner:
    """A `Learner` for one column. It keeps its examples' memories, so make one for each use.

    Args:
        folder: Which shows how dates and numbers are written.
        hops: 1 for the words alone. With 2, the span reader has a say.
        earlier: The memories that outlast it.
    """

    def __init__(self, folder: Folder, hops: int, earlier: KeptMentions | None = None) -> None:
        self._folder, self._hops, self._earlier = folder, hops, earlier or KeptMentions(room=0)
        self._kept: dict[tuple[str, bool], Mentions] = {}

    def locate(self, column: Column, examples: Sequence[tuple[Example, Prepared]]) -> list[Lesson]:
        if column.kind != "text":
            usual = conventions.of_folder(self._folder, column.kind, ())
            return targets.typed_lessons(column, examples, usual)
        lessons = [targets.text_lesson(*pair) for pair in examples]
        return [
            dataclasses.replace(
                one, targets=one.targets | {"phrases": np.array(targets.needs_phrases(one))}
            )
            for one in lessons
        ]

    def fit(self, column: Column, lessons: Sequence[Lesson], folder: Folder) -> Arrays:
        needs = [bool(one.targets.get("phrases", False)) for one in lessons if one.values]
        phrases = bool(needs and np.mean(needs) >= _PHRASE_SHARE)
        axes = folder.shared(meanings.axes_of) if self._hops == 2 else None
        documents, wanted = [], []
        for lesson in lessons:
            mentions = self._mentions(column, lesson.document, phrases, axes)
            its_targets = targets.targets_of(lesson, mentions)
            if its_targets is not None:
                documents.append(mentions.memories)
                wanted.append(its_targets)
        start = with_shared_forms(starting_weights(column, self._hops == 2), documents, wanted)
        if axes is not None and column.kind == "text":
            typical = folder.shared(_typical_meaning, column) if column.many else 0.0
            start = np.append(start, typical + np.zeros(meanings.DIMENSIONS))
        query = attention.learn(documents, wanted, start, column.many)
        counts = sorted(len(one.values) for one in lessons)
        shown = (int(one.targets.get("convention", conventions.UNKNOWN)) for one in lessons)
        return {
            **({} if axes is None else {"axes": axes}),
            "words": query.words,
            "measures": query.measures,
            "phrases": np.array(phrases),
            "boldness": np.array(0.0),
            "expected": np.array(counts[len(counts) // 5] if counts else 0),
            "convention": np.array(conventions.of_folder(folder, column.kind, shown)),
        }

    def balanced(self, column: Column, held_out: Sequence[HeldOut]) -> Arrays:
        """Lowers the cut so far that held-out documents give as many values as are due.

        A query fits its own examples' values better than new ones, so it would too often say that
        a new document has none. Only counts are used, so the held-out F1 stays a fair one.
        """
        counts = np.array([len(one.lesson.values) for one in held_out], int)
        # One very long list must not lengthen all the others.
        most = int(2 * np.median(counts[counts > 0])) if counts.any() else 1
        odds = [np.array([-np.inf, np.inf])]
        for one in held_out:
            odds.append(
                odds_of(column, *self._scored(column, one.weights, one.lesson.document))[:most]
            )
        descending = np.sort(np.concatenate(odds))[::-1]
        due = min(np.minimum(counts, most).sum(), len(descending) - 2)
        cut = np.clip(0, descending[due + 1], descending[due])
        usual, half = 0.0, _VALUES_FOR_HALF
        if column.many and held_out:
            usual, half = _LIST_BOLDNESS, _LIST_VALUES_FOR_HALF
        asked = np.clip(-cut, -_BOLDEST, _BOLDEST)
        return {"boldness": np.array(usual + (asked - usual) * due / (due + half))}

    def read(self, column: Column, weights: Arrays, document: Prepared) -> Reading:
        mentions, scores = self._scored(column, weights, document)
        usual, expected = int(weights["convention"]), int(weights["expected"])
        return reading_of(column, mentions, scores, usual, expected, float(weights["boldness"]))

    def _scored(
        self, column: Column, weights: Arrays, document: Prepared
    ) -> tuple[Mentions, np.ndarray]:
        mentions = self._mentions(column, document, bool(weights["phrases"]), weights.get("axes"))
        scores = attention.Query(weights["words"], weights["measures"]).scores(mentions.memories)
        return mentions, scores

    def _mentions(
        self, column: Column, document: Prepared, phrases: bool, axes: np.ndarray | None
    ) -> Mentions:
        key = document.key, phrases
        if key not in self._kept:
            self._kept[key] = self._earlier.get(column, document, phrases, axes)
        return self._kept[key]


def _typical_meaning(folder: Folder, column: Column) -> np.ndarray:
    """`[DIMENSIONS]`: how the first guesses in unlabelled documents differ from other candidates.

    The span reader is often wrong, but in many ways, and right in one. If its guesses at a weapon
    are mostly bombs and rifles, "dynamite" is a likelier one than "embassy".
    """
    axes = folder.shared(meanings.axes_of)
    weights = np.array(list(starting_weights(column, second_hop=True).values()))
    total = np.zeros(meanings.DIMENSIONS)
    for document in folder.sample[:_UNLABELLED]:
        measures = mentions_of(column, document, False, axes).memories.measures
        attended = scipy.special.softmax(measures[:, : len(weights)] @ weights)[:-1]
        own = measures[:-1, len(weights) :]
        if len(own):
            total += attended @ (own - own.mean(axis=0))
    return _TYPICAL_WEIGHT * total / max(float(np.linalg.norm(total)), 1e-6)
