"""Learns a column from a few examples, and fills its cell for any document."""

import dataclasses
import hashlib
import importlib
from collections.abc import Mapping, Sequence
from typing import cast

from mcmemnet.core.document import Document
from mcmemnet.core.hashes import code_version
from mcmemnet.tables.cells import Cell, State
from mcmemnet.tables.column_reader.accuracy import Accuracy
from mcmemnet.tables.column_reader.cache import CODE, Arrays, FeatureCache
from mcmemnet.tables.column_reader.learner import Example, Learner
from mcmemnet.tables.column_reader.prepared import Folder, SpanSource
from mcmemnet.tables.columns import Column

_LEARNERS = dict.fromkeys(("text", "date", "number", "duration"), "windows.learner") | {
    "clause": "sentences.clauses",
    "choice": "sentences.choices",
    "yes_no": "sentences.choices",
}


@dataclasses.dataclass(frozen=True)
class LearnedColumn:
    """All that filling a column takes. It is small, and holds no document.

    Attributes:
        key: Differs whenever its cells might: a hash of the column, weights, encoder and code.
    """

    column: Column
    weights: Arrays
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


class ColumnReader:
    """Learns and fills columns over one state of a folder. Making one costs nothing.

    Args:
        documents: By name. It may load them on demand. Only `learn` looks at them.
        cache: Keep it when the folder changes, as it knows documents by their content.
        span_source: Without it, a column starts from its kind and its question's words alone.
    """

    def __init__(
        self,
        documents: Mapping[str, Document],
        cache: FeatureCache | None = None,
        span_source: SpanSource | None = None,
    ) -> None:
        self._folder = Folder(documents, cache or FeatureCache(), span_source)

    def learn(self, column: Column, examples: Sequence[Example] = ()) -> Learning:
        """Learns one column from at most one example a document, each of which must be there."""
        learner, folder = _learner(column), self._folder
        pairs = [(one, folder.prepare(folder.documents[one.document])) for one in examples]
        lessons = learner.locate(column, pairs)
        weights = learner.fit(column, lessons, folder)
        named = [(one.document, lesson) for one, lesson in zip(examples, lessons, strict=True)]
        return Learning(
            learned=LearnedColumn(column, weights, self._key(column, weights)),
            accuracy=Accuracy(len(lessons), sum(len(lesson.values) for lesson in lessons)),
            given={name: Cell(State.GIVEN, lesson.values) for name, lesson in named},
            not_found=tuple((name, typed) for name, lesson in named for typed in lesson.not_found),
        )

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
            reading = _learner(learned.column).read(learned.column, learned.weights, prepared)
            confidence = min((one.confidence for one in reading.values), default=reading.nothing)
            state = State.VALUE if reading.values else State.NOT_STATED
            if reading.doubt or confidence < (min_precision or 0):
                state = State.UNSURE
            cells.append(
                Cell(state, reading.values, confidence, reading.alternatives, reading.doubt)
            )
        return cells

    def _key(self, column: Column, weights: Arrays) -> str:
        source = self._folder.span_source
        digest = hashlib.sha256(repr((column, code_version(CODE), source and source.key)).encode())
        for name in sorted(weights):
            digest.update(name.encode() + weights[name].tobytes())
        return digest.hexdigest()[:32]


def _learner(column: Column) -> Learner:
    return cast(Learner, importlib.import_module(f"{__package__}.{_LEARNERS[column.kind]}"))
