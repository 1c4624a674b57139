"""Decides what the tables say to a question: one cell, that the cell is blank, or nothing."""

import bisect
import collections
import math
from collections.abc import Iterable

import numpy as np

from mcmemnet.core.document import Document
from mcmemnet.library.answer import Found, Source, block_as_passage
from mcmemnet.library.cells.matching import Match, matches
from mcmemnet.library.cells.wording import VAGUE, Asked, telling
from mcmemnet.search.passages import Passage

_ROWS_AROUND = 40
"""So many rows on each side of a passage are matched too, and a long sheet's others aren't."""
_LEAST_SHARE = 0.6
"""Of a question's words, for a cell to answer it."""
_LEAST_SHARE_IN_PART = 0.75
"""Likewise where only some of its label or header is asked: a pine desk isn't the oak desk."""
_SUREST = 0.99
"""About the share of validation questions that are right, of those that name a cell in full."""
_LISTED, _LEAST_LISTED = 5, 0.001


class Cells:
    """The cells in and around some passages, matched to a question.

    Attributes:
        ranked: Those that could be meant, the best first.
    """

    def __init__(
        self, question: str, places: Iterable[tuple[Document, Passage]], given: str = ""
    ) -> None:
        """`given` are words of the question that hold for all of these documents."""
        self._asked = asked = Asked.of(question)
        documents: dict[str, Document] = {}
        blocks: dict[str, set[int]] = collections.defaultdict(set)
        for document, passage in places:
            first = bisect.bisect(document.starts, passage.start) - 1
            last = bisect.bisect(document.starts, passage.start + len(passage.text))
            documents[document.name] = document
            end = min(last + _ROWS_AROUND, len(document.blocks))
            blocks[document.name].update(range(max(first - _ROWS_AROUND, 0), end))
        self._all = [
            match
            for name, one in documents.items()
            for match in matches(asked, one, blocks[name], given)
        ]
        possible = [match for match in self._all if not (match.other_year or match.is_field_name)]
        self.ranked = sorted(possible, key=lambda match: -match.score)
        self._log_odds = float(np.logaddexp.reduce([match.score for match in self.ranked]))
        best = self.ranked[0] if self.ranked else None
        # The row that is named may lack the year. Another row that has it is still another.
        named = (one.score for one in self._all if one.other_year and one.traits.label)
        is_other_row = best and not best.traits.label and max(named, default=-math.inf) > best.score
        self._best = best if best and self._answers(best) and not is_other_row else None

    @property
    def are_sure(self) -> bool:
        """Whether the question names one cell in full, so that nothing need be read."""
        best = self._best
        return bool(best and best.value and best.share == 1 and best.names_column)

    def beat(self, source: Source | None) -> bool:
        """Whether the best cell matches the question as well as the reader's answer does."""
        if not self._best or not source or self._holding(source):
            return bool(self._best)
        share = self._asked.share_in(telling(source.evidence))
        is_clear = self._best.names_column and self._best.value
        return self._best.share >= share if is_clear else self._best.share > share

    @property
    def blank(self) -> Passage | None:
        """The row of the cell that is asked for, if that is blank."""
        return _source(self._best).passage if self._best and not self._best.value else None

    @property
    def blank_confidence(self) -> float:
        """The chance that a blank cell is what was asked for."""
        return sum(self._chance(match) for match in self.ranked if not match.value)

    def found(self) -> tuple[Found, ...]:
        """The likeliest values. Cells that agree add up, and those that don't share the chance."""
        by_value: dict[str, list[Match]] = {}
        for match in self.ranked:
            if match.value and self._answers(match):
                by_value.setdefault(match.value, []).append(match)
        found = []
        for value, (best, *more) in list(by_value.items())[:_LISTED]:
            chance = sum(map(self._chance, (best, *more)))
            same = [
                match for match in more if match.share >= best.share and _are_alike(match, best)
            ]
            sources = tuple(map(_source, (best, *same)))
            found.append(Found(value, chance, sources))
        return (*found[:1], *(other for other in found[1:] if other.confidence >= _LEAST_LISTED))

    def vetted(self, source: Source) -> Source | None:
        """Returns a guess of the reader's as its whole cell, or None if it is in the wrong one.

        The reader can tell that two words mean the same, but not one row or year from the next.
        """
        match = self._holding(source)
        if not match:
            return None if self._is_of_another_row(source) or self._is_blank(source) else source
        if match.is_field_name:
            return None
        if match.is_prose or not match.cell.headers:
            return source
        best = self.ranked[0] if self.ranked else match
        is_other_row = best.names_row and best.document is match.document and best.row != match.row
        has_rows = any(
            other.document is match.document and other.row != match.row for other in self._all
        )
        is_other_column = best.traits.headers > match.traits.headers and best.names_row
        if (
            match.other_year
            or match.other_kind
            or is_other_column
            or (has_rows and (is_other_row or not match.names_row))
        ):
            return None
        return _source(match)

    def _is_blank(self, source: Source) -> bool:
        """Whether it is in a form's row that has only a label."""
        start = source.passage.start + source.start
        return any(
            match.document.block_at(start)[0] == match.document.starts[match.row]
            for match in self._all
            if not (match.value or match.cell.headers)
            and match.document.name == source.passage.document
        )

    def _is_of_another_row(self, source: Source) -> bool:
        """Whether a sentence names a row of the table beside it, and not the one that is asked."""
        said, asked = telling(source.evidence), self._asked.words
        labels = {
            telling(match.cell.label) - VAGUE
            for match in self._all
            if match.cell.headers and match.document.name == source.passage.document
        }
        meant = [label for label in labels if label and label <= asked]
        others = (label for label in labels if label and label.isdisjoint(asked))
        is_unsaid = bool(meant) and all(label.isdisjoint(said) for label in meant)
        return is_unsaid and any(label <= said - telling(source.text) for label in others)

    def _chance(self, match: Match) -> float:
        return _SUREST * match.share * math.exp(match.score - self._log_odds)

    def _holding(self, source: Source) -> Match | None:
        """The first cell that the source has a part of."""
        start, end = source.passage.start + source.start, source.passage.start + source.end
        for match in self._all:
            if match.document.name == source.passage.document:
                offset = match.document.starts[match.row]
                if (
                    match.value
                    and offset + match.cell.start < end
                    and start < offset + match.cell.end
                ):
                    return match
        return None

    def _answers(self, match: Match) -> bool:
        least = _LEAST_SHARE_IN_PART if match.is_in_part else _LEAST_SHARE
        is_named = match.names_row and not match.other_column and match.share >= least
        is_value = not match.is_prose and match.traits.kind >= 0
        is_meant = bool(match.value) or match.names_column
        return is_named and is_value and is_meant and self._asked.kind != "explanation"


def _are_alike(one: Match, other: Match) -> bool:
    return (one.cell.label, one.cell.headers) == (other.cell.label, other.cell.headers)


def _source(match: Match) -> Source:
    """Its passage is the row, which has the cell's label and headers."""
    offset, cell = match.document.starts[match.row], match.cell
    row = block_as_passage(match.document, offset)
    return Source(row, cell.start, cell.end, cell.units)
