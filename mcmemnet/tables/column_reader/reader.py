"""Learns a column from a few examples, and fills its cell for any document."""

import dataclasses
import hashlib
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mcmemnet.core.document import Document
from mcmemnet.core.hashes import code_version
from mcmemnet.tables.cells import SURE, Cell, State, Value
from mcmemnet.tables.column_reader import currency
from mcmemnet.tables.column_reader.accuracy import (
    Accuracy,
    Trial,
    accuracy_of,
    f1_of,
    hold_out,
    trial_of,
)
from mcmemnet.tables.column_reader.cache import CODE, Arrays, FeatureCache
from mcmemnet.tables.column_reader.calibration import Calibration
from mcmemnet.tables.column_reader.learner import Example, Learner, Lesson, Reading
from mcmemnet.tables.column_reader.prepared import Folder, SpanSource
from mcmemnet.tables.column_reader.sentences import choices, clauses
from mcmemnet.tables.column_reader.windows import learner as windows
from mcmemnet.tables.column_reader.windows.kept import KeptMentions
from mcmemnet.tables.columns import Column

_LIKELY = 0.5
"""A cell with less confidence is always marked unsure."""
_WORDS_SUFFICE = 0.65
"""If the words alone reach this F1 on held-out examples, the span reader isn't worth its time."""
_ENOUGH_TO_JUDGE = 12
"""With fewer examples than this, the span reader always has a say. One of none counts a third."""
_WORTH_A_HOP = 0.03
"""In long documents it must add this much F1."""
_SHORT_CHARACTERS = 4000
"""It reads most of a document this short, and then helps more often than a few examples show."""
_POOR = 0.4
"""Below this F1, the examples can't tell the two ways apart, and words are plainly not enough."""


@dataclasses.dataclass(frozen=True)
class LearnedColumn:
    """All that filling a column takes. It is small, and holds no document.

    Attributes:
        hops: 2 if filling it takes the span reader, and else 1.
        key: Differs whenever its cells might: a hash of the column, weights, encoder and code.
    """

    column: Column
    weights: Arrays
    hops: int
    calibration: Calibration
    key: str


@dataclasses.dataclass(frozen=True)
class Learning:
    """What came of learning a column.

    Attributes:
        given: The examples' own cells by document, normalised and with the quotes that were found.
        not_found: The document and the typed value, for each that its document doesn't hold.
    """

    learned: LearnedColumn
    accuracy: Accuracy
    given: dict[str, Cell]
    not_found: tuple[tuple[str, str], ...]


class _Way(NamedTuple):
    """A way to learn a column, the weights that were set on held-out examples, and how it did."""

    hops: int
    learner: Learner
    settings: Arrays
    trials: list[Trial]


class ColumnReader:
    """Learns and fills columns over one state of a folder. Making one costs nothing.

    Args:
        documents: By name. It may load them on demand. Only `learn` looks at them.
        cache: Keep it when the folder changes, as it knows documents by their content.
        span_source: Without it, a column starts from its kind and its question's words alone.
        refit_bytes: The memory in which to keep what makes a column quicker to fill again.
    """

    def __init__(
        self,
        documents: Mapping[str, Document],
        cache: FeatureCache | None = None,
        span_source: SpanSource | None = None,
        refit_bytes: int = 0,
    ) -> None:
        self._kept = KeptMentions(refit_bytes)
        self._folder = Folder(documents, cache or FeatureCache(), span_source)

    def learn(self, column: Column, examples: Sequence[Example] = ()) -> Learning:
        """Learns one column from at most one example a document, each of which must be there."""
        folder, lessons = self._folder, self._lessons(column, examples)
        hops, learner, settings, trials = self._best_way(column, lessons)
        weights = learner.fit(column, lessons, folder) | settings
        calibration = Calibration.fitted(trials, column.many)
        key = self._key(column, weights, hops, calibration)
        named = [(one.document, lesson) for one, lesson in zip(examples, lessons, strict=True)]
        return Learning(
            learned=LearnedColumn(column, weights, hops, calibration, key),
            accuracy=accuracy_of(trials),
            given={name: _given(lesson) for name, lesson in named},
            not_found=tuple((name, typed) for name, lesson in named for typed in lesson.not_found),
        )

    def locate(self, column: Column, examples: Sequence[Example]) -> list[Cell]:
        """Returns the examples' own cells, as `learn` does, without learning anything."""
        return [_given(lesson) for lesson in self._lessons(column, examples)]

    def fill(
        self,
        columns: Sequence[LearnedColumn],
        document: Document,
        min_precision: float | None = None,
    ) -> list[Cell]:
        """Returns a document's cell for each column.

        Args:
            min_precision: Cells are marked unsure, so that this share of the others is right.
        """
        prepared, cells = self._folder.prepare(document), []
        for learned in columns:
            learner = self._learner(learned.column, learned.hops)
            reading = learner.read(learned.column, learned.weights, prepared)
            cells.append(_cell(learned, reading, min_precision))
        return cells

    def _lessons(self, column: Column, examples: Sequence[Example]) -> list[Lesson]:
        folder = self._folder
        pairs = [(one, folder.prepare(folder.documents[one.document])) for one in examples]
        return self._learner(column, hops=1).locate(column, pairs)

    def _best_way(self, column: Column, lessons: Sequence[Lesson]) -> _Way:
        """Decides on the examples whether a second hop is worth its time."""
        has_windows = isinstance(self._learner(column, hops=1), windows.WindowLearner)
        if not has_windows or self._folder.span_source is None:
            return self._tried(column, lessons, hops=1)
        if sum(1 if lesson.values else 1 / 3 for lesson in lessons) < _ENOUGH_TO_JUDGE:
            return self._tried(column, lessons, hops=2)
        is_short = statistics.median(len(one.document.text) for one in lessons) <= _SHORT_CHARACTERS
        if column.many and is_short:  # One long list can make the words seem to suffice.
            return self._tried(column, lessons, hops=2)
        words_alone = self._tried(column, lessons, hops=1)
        if f1_of(words_alone.trials) >= _WORDS_SUFFICE:
            return words_alone
        both = self._tried(column, lessons, hops=2)
        gain = f1_of(both.trials) - f1_of(words_alone.trials)
        is_needed = is_short or f1_of(both.trials) < _POOR
        return both if is_needed or gain >= _WORTH_A_HOP else words_alone

    def _tried(self, column: Column, lessons: Sequence[Lesson], hops: int) -> _Way:
        learner = self._learner(column, hops)
        held_out = hold_out(learner, column, lessons, self._folder)
        settings: Arrays = {}
        if isinstance(learner, windows.WindowLearner):
            settings = learner.balanced(column, held_out)
        held_out = [one._replace(weights=one.weights | settings) for one in held_out]
        return _Way(hops, learner, settings, [trial_of(learner, column, one) for one in held_out])

    def _learner(self, column: Column, hops: int) -> Learner:
        if currency.is_asked_for(column):
            return currency
        if column.kind in windows.KINDS:
            return windows.WindowLearner(self._folder, hops, self._kept)
        return clauses if column.kind == "clause" else choices

    def _key(self, column: Column, weights: Arrays, hops: int, calibration: Calibration) -> str:
        source = self._folder.span_source
        encoder = source.key if source and hops == 2 else ""
        described = repr((column, code_version(CODE), encoder, calibration))
        digest = hashlib.sha256(described.encode())
        for name in sorted(weights):
            digest.update(name.encode() + weights[name].tobytes())
        return digest.hexdigest()[:32]


def _given(lesson: Lesson) -> Cell:
    missing = ", ".join(f'"{typed}"' for typed in lesson.not_found)
    return Cell(State.GIVEN, lesson.values, note=missing and f"{missing} wasn't found in it")


def _cell(learned: LearnedColumn, reading: Reading, min_precision: float | None) -> Cell:
    def calibrated(values: Sequence[Value]) -> tuple[Value, ...]:
        curve = learned.calibration.value
        return tuple(
            dataclasses.replace(one, confidence=curve.chance(one.confidence)) for one in values
        )

    confidence, cautious = learned.calibration.of_cell(reading, learned.column.many)
    state, note = State.VALUE if reading.values else State.NOT_STATED, reading.doubt
    if not note and confidence < _LIKELY:
        note = "its confidence is low"
    has_near_miss = any(one.confidence > 1 - SURE for one in reading.alternatives)
    if not note and not reading.values and has_near_miss:
        note = "the document may say it after all"
    if not note and min_precision and cautious < min_precision:
        note = "too few checked cells show that it is right often enough"
    return Cell(
        state=State.UNSURE if note else state,
        values=calibrated(reading.values),
        confidence=confidence,
        alternatives=calibrated(reading.alternatives),
        note=note,
    )
