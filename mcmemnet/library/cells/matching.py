"""Scores each cell of a table against a question, by its row, its headers and its section."""

import collections
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcmemnet.core.document import Cell, Document
from mcmemnet.library.cells import wording
from mcmemnet.library.cells.wording import VAGUE, Asked, main_words, telling
from mcmemnet.search import words

_LONGEST_VALUE = 15
"""A cell of more words is prose, in which the reader looks for the answer."""
_LEAST_ASKED = 0.5
"""The share of a label's words that a question must have to name its row."""
_DETAILS = re.compile(r" (?:with|including) .*")
_BLOCKS_ABOVE = 3
"""So many paragraphs above a table, and at the top of its document, say what it is about."""


class Traits(NamedTuple):
    """How a cell matches a question. A word counts once, by its rarity within the table.

    Attributes:
        label, headers, section: The question's words in those.
        row: Those in the row's other cells, by which a row can be named too.
        around: The share of the question that only the table's surroundings have.
        missed: How many of the question's words name other cells of the table, and not it.
        pairs: How many pairs of adjacent words its label and headers share with the question.
        whole_label: 1 if the question has every word of the label.
        unasked_label, unasked_headers, unasked_section: How many of their words it lacks.
        kind: Whether the value is of the kind that is wanted, from -1 to 1.
        total: 1 for a total, which is meant where no part is named.
        first: 1 for the first column of values, which is usually the latest or the main one.
        blank: 1 for a cell with nothing in it.
    """

    label: float
    headers: float
    section: float
    row: float
    around: float
    missed: float
    pairs: float
    whole_label: float
    unasked_label: float
    unasked_headers: float
    unasked_section: float
    kind: float
    total: float
    first: float
    blank: float


WEIGHTS = Traits(
    label=3.8,
    headers=4.1,
    section=2.5,
    row=3.0,
    around=4.1,
    missed=-1.4,
    pairs=0.8,
    whole_label=1.6,
    unasked_label=-0.5,
    unasked_headers=-0.7,
    unasked_section=-0.4,
    kind=2.5,
    total=0.5,
    first=0.5,
    blank=-0.7,
)
"""`python -m benchmarks.cell_weights` fits them."""


class Match(NamedTuple):
    """A cell of the row that is `document.blocks[row]`. A blank one has no words.

    Attributes:
        share: That of the question's words which the cell and its surroundings account for.
        names_row, names_column: Whether the question says which row, or column, it means.
        other_column: Whether the question has a word to spare and none of the column's name.
        other_row: Likewise, whether it has a word to spare and only some of the row's name.
        other_year: Whether the cell is of another year or quarter than any that is asked for.
    """

    document: Document
    row: int
    cell: Cell
    traits: Traits
    share: float
    names_row: bool
    names_column: bool
    other_column: bool
    other_row: bool
    other_year: bool

    @property
    def score(self) -> float:
        """A logit, among the cells that are matched to one question."""
        return sum(trait * weight for trait, weight in zip(self.traits, WEIGHTS, strict=True))

    @property
    def value(self) -> str:
        return self.document.blocks[self.row].text[self.cell.start : self.cell.end]

    @property
    def is_prose(self) -> bool:
        return len(self.value.split()) > _LONGEST_VALUE


def matches(asked: Asked, document: Document, blocks: Iterable[int], given: str) -> Iterator[Match]:
    """Yields one for each cell, blank or not, of the rows among some blocks of a document."""
    rows = [number for number in sorted(blocks) if document.blocks[number].cells]
    # A word that heads one section, such as "Summer", doesn't hold for the others.
    sections = {heading for row in rows for heading in document.blocks[row].headings[1:]}
    known = telling(given) - telling(" ".join(sorted(sections)))
    for _, table in itertools.groupby(rows, lambda number: document.blocks[number].table):
        yield from _Table(asked, document, list(table), known).matches()


class _Table:
    def __init__(
        self, asked: Asked, document: Document, rows: Sequence[int], given: frozenset[str]
    ) -> None:
        self._asked, self._document = asked, document
        self._rows = dict(zip(rows, _with_blanks(document, rows), strict=True))
        self._around = _surroundings(document, rows[0]) | given
        cells = [cell for row in self._rows.values() for cell in row]
        holding = collections.Counter(word for cell in cells for word in asked.met_by(_name(cell)))
        self._naming = holding.keys() - VAGUE
        headers = {header for cell in cells for header in cell.headers}
        self._in_headers = asked.met_by(telling(" ".join(sorted(headers))))
        held = wording.quarters(frozenset(word for cell in cells for word in _name(cell)))
        wanted = wording.quarters(asked.words)
        self._lacks_quarter = bool(held and wanted) and held.isdisjoint(wanted)
        self._rarity = {
            word: math.log1p(len(cells) / max(holding[word], 1)) / math.log1p(len(cells))
            for word in asked.words
        }

    def matches(self) -> Iterator[Match]:
        for row, cells in self._rows.items():
            text = self._document.blocks[row].text
            values = {cell: text[cell.start : cell.end] for cell in cells}
            keys = [cell for cell in cells if self._is_named(values[cell])]
            for cell in cells:
                own = telling(values[cell])
                if cell.is_label and own & self._asked.words and keys in ([], [cell]):
                    continue
                if not own or not own <= self._asked.words:  # The question's own words are none.
                    others = [values[key] for key in keys if key is not cell and not key.is_label]
                    yield self._match(row, cell, values[cell], " ".join(others))

    def _is_named(self, text: str) -> bool:
        """A description may be asked without its details: "Brass lamp with a green shade"."""
        head = _DETAILS.sub("", text)
        if head != text and len(telling(head)) > 1 and self._is_named(head):
            return True
        own = main_words(text)
        own = own - VAGUE or own
        return bool(own) and len(self._asked.unasked(own)) <= (1 - _LEAST_ASKED) * len(own)

    def _match(self, row: int, cell: Cell, value: str, keys: str) -> Match:
        """`keys` are the words of the row's other cells that the question names."""
        asked, cells = self._asked, self._rows[row]
        label = "" if cell.is_label else cell.label
        headers = " ".join(cell.headers)
        in_label = asked.met_by(telling(label))
        in_headers = asked.met_by(telling(headers)) - in_label
        in_section = asked.met_by(telling(cell.section)) - in_label - in_headers
        in_row = asked.met_by(telling(keys)) - in_label - in_headers - in_section
        own = in_label | in_headers | in_section | in_row
        key_headers = " ".join(
            header
            for other in cells
            if other.is_label or (keys and self._text(row, other) in keys and other.end)
            for header in other.headers
        )
        share = asked.share_in(
            own | (self._around - self._in_headers) | telling(f"{key_headers} {cell.units}")
        )
        unasked_label = set() if keys else asked.unasked(main_words(label)) - VAGUE
        column = {word for word in main_words(headers) - VAGUE if not word.isdigit()}
        is_total = not cell.is_label and telling(label) <= VAGUE
        values = [other for other in cells if not other.is_label]
        traits = Traits(
            label=self._weight(in_label),
            headers=self._weight(in_headers),
            section=self._weight(in_section),
            row=self._weight(in_row),
            around=share - asked.share_in(own),
            missed=len(self._naming - own),
            pairs=len(asked.pairs & (wording.pairs(label) | wording.pairs(headers))),
            whole_label=bool(in_label) and not asked.unasked(main_words(label)),
            unasked_label=len(unasked_label),
            unasked_headers=len(asked.unasked(frozenset(column))),
            unasked_section=len(asked.unasked(main_words(cell.section)) - VAGUE),
            kind=asked.fit(value),
            total=is_total or "total" in telling(f"{label} {headers}"),
            first=cell in values[:1],
            blank=not value,
        )
        years = wording.years(telling(headers)) or wording.years(_name(cell))
        is_unasked_figure = bool(asked.which - own) and value[:1].isdigit()
        is_only_row = len(self._rows) == 1 and share == 1
        return Match(
            self._document,
            row,
            cell,
            traits,
            share,
            names_row=bool(keys)
            or self._is_named(label)
            or is_total
            or is_only_row
            or (share == 1 and bool((in_label | in_section) - VAGUE)),
            names_column=bool(in_headers) or traits.kind > 0 or len(values) == 1,
            other_column=(share < 1 or is_unasked_figure)
            and bool(column)
            and not column & (in_headers | asked.alike.keys()),
            other_row=share < 1 and (bool(unasked_label) or (is_total and not in_label)),
            other_year=self._lacks_quarter
            or (bool(asked.years and years) and not asked.years & (years | in_label | in_row)),
        )

    def _text(self, row: int, cell: Cell) -> str:
        return self._document.blocks[row].text[cell.start : cell.end]

    def _weight(self, met: frozenset[str]) -> float:
        return sum(self._rarity[word] for word in sorted(met))


def _name(cell: Cell) -> frozenset[str]:
    return telling(cell.label) | telling(" ".join(cell.headers)) | telling(cell.section)


def _with_blanks(document: Document, rows: Sequence[int]) -> Iterator[list[Cell]]:
    """Yields each row's cells, with a blank one under each header that only other rows fill."""
    headers: dict[int, tuple[str, ...]] = {}
    for row in reversed(rows):
        headers |= {one.column: one.headers for one in document.blocks[row].cells if one.headers}
    for row in rows:
        cells = document.blocks[row].cells
        headers |= {cell.column: cell.headers for cell in cells if cell.headers}
        filled = {cell.column for cell in cells}
        blanks = [
            Cell(0, 0, column, cells[0].label, above, cells[0].section)
            for column, above in headers.items()
            if column and column not in filled
        ]
        yield sorted([*cells, *blanks], key=lambda cell: cell.column)


def _surroundings(document: Document, row: int) -> frozenset[str]:
    """The words that say what the table of a row is about, and whose it is."""
    blocks, top = document.blocks, row
    while top and blocks[top - 1].table == blocks[row].table:
        top -= 1
    above = [*blocks[:_BLOCKS_ABOVE], *blocks[max(top - _BLOCKS_ABOVE, 0) : row]]
    # The heading of an earlier section, such as "Weekdays", says nothing of the table for Sundays.
    others = {heading for block in above[1:] for heading in block.headings[-1:]}
    texts = [block.text for block in above if not block.cells and block.text not in others]
    texts += [] if blocks[0].cells else [blocks[0].text]
    return telling(" ".join([words.without_endings(document.name), *blocks[row].headings, *texts]))
