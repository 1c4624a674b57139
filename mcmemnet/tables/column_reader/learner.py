"""What the learner of a kind of column does, and the records that it takes and gives."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Folder, Prepared
from mcmemnet.tables.columns import Column


@dataclasses.dataclass(frozen=True)
class Example:
    """A cell that a person has filled.

    Attributes:
        document: The document's name.
        values: Each as it was typed. Empty if the document doesn't say.
        evidence: Quotes that support the values, if the person gave any.
        spans: The start and end in the document's text of each value or its evidence, if known.
    """

    document: str
    values: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    spans: tuple[tuple[int, int], ...] = ()


@dataclasses.dataclass(frozen=True)
class Lesson:
    """An example that has been looked for in its document.

    Attributes:
        values: One for each of the example's, normalised, with a quote if it was found.
        not_found: The typed values, or quotes of evidence, that the document doesn't hold.
        targets: Whatever the learner wants to keep for `fit`, such as the memories that match.
    """

    document: Prepared
    values: tuple[Value, ...]
    not_found: tuple[str, ...] = ()
    targets: Arrays = dataclasses.field(default_factory=dict)


class Reading(NamedTuple):
    """A learner's answer for one document. Confidences are its own, and are calibrated later.

    Attributes:
        values: Those that it would put in the cell.
        alternatives: A few more, the likeliest first.
        nothing: The chance that the document doesn't say.
        doubt: Why a person must check it whatever the confidence, as the end of a sentence.
    """

    values: tuple[Value, ...] = ()
    alternatives: tuple[Value, ...] = ()
    nothing: float = 0.0
    doubt: str = ""


class Learner(Protocol):
    """Learns and fills the columns of some kinds. It keeps no state, so a module can be one."""

    def locate(self, column: Column, examples: Sequence[tuple[Example, Prepared]]) -> list[Lesson]:
        """Finds each example's values in its document. It returns a lesson for each, in order."""

    def fit(self, column: Column, lessons: Sequence[Lesson], folder: Folder) -> Arrays:
        """Learns from any number of lessons, or none. Cross-validation calls it for each fold."""

    def read(self, column: Column, weights: Arrays, document: Prepared) -> Reading:
        """Answers for one document, from what `fit` returned."""
