"""Scores each cell of a table against a question, by its row, its headers and its section."""

import collections
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcmemnet.core.document import Block, Cell, Document
from mcmemnet.library.cells import bands, wording
from mcmemnet.library.cells.rows import is_form, with_blanks
from mcmemnet.library.cells.wording import VAGUE, Asked, main_words, telling
from mcmemnet.search import words

_LONGEST_VALUE = 15
"""A cell of more words is prose, in which the reader looks for the answer."""
_LEAST_ASKED = 0.5
"""The share of a label's words that a question must have to name its row."""
_DETAILS = re.compile(r"(?: (?:with|including|[-–]) |, | \(| [\w-]*\d).*")
"""What follows a thing's name in a catalogue: its parts, its size or its model."""
_BLOCKS_ABOVE = 3
"""So many paragraphs above a table, and at the top of its document, say what it is about."""
_SUM = re.compile(
    r"(?i)(?:(?:grand|invoice|order) total|total(?: amount)?|amount|balance)"
    r"(?: (?:now )?(?:due|payable|owed|owing|to pay)| \(?inc\w*\.? (?:vat|tax|gst)\)?"
    r"|(?<=total))(?: \(.*\))?:?"
)
"""The label of what a bill comes to."""
_AMOUNT = telling("total amount")
_OWING = telling("due payable owe owed owing pay grand altogether")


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
        is_in_part: Whether it has a word to spare, and only some of the row's or column's name.
        other_kind: Whether it is a figure, in a column that isn't the thing which is asked for.
        other_year: Whether the cell is of another year, quarter, month or size than is asked for.
        is_field_name: Whether it is a form's label, and the question asks more than which it is.
    """

    document: Document
    row: int
    cell: Cell
    traits: Traits
    share: float
    names_row: bool
    names_column: bool
    other_column: bool
    other_kind: bool
    is_in_part: bool
    other_year: bool
    is_field_name: bool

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
    rows = [number for number in sorted(blocks) if _is_row(document.blocks[number])]
    # A word that heads one section, such as "Summer", doesn't hold for the others.
    sections = {heading for row in rows for heading in document.blocks[row].headings[1:]}
    known = telling(given) - telling(" ".join(sorted(sections)))
    for _, table in itertools.groupby(rows, lambda number: document.blocks[number].table):
        own = list(table)
        if any(document.blocks[number].cells for number in own):
            yield from _Table(asked, document, own, known).matches()


def _is_row(block: Block) -> bool:
    return bool(block.cells) or block.table is not None


class _Table:
    def __init__(
        self, asked: Asked, document: Document, rows: Sequence[int], given: frozenset[str]
    ) -> None:
        self._document = document
        blocks = [document.blocks[row] for row in rows]
        self._rows = {row: own for row, own in zip(rows, with_blanks(blocks), strict=True) if own}
        self._around = _surroundings(document, rows[0]) | given
        self._is_form = is_form(blocks)
        if self._is_form:  # "Who ordered the lamp?" names the form by another of its values.
            values = (
                self._text(row, cell)
                for row, own in self._rows.items()
                for cell in own
                if not cell.is_label
            )
            self._around |= telling(" ".join(values))
        cells = [cell for row in self._rows.values() for cell in row]
        headers = " ".join(sorted({header for cell in cells for header in cell.headers}))
        names = frozenset(word for cell in cells for word in _name(cell))
        title = "\n".join([words.without_endings(document.name), *blocks[0].headings])
        labels = {text for cell in cells for text in (cell.label, *cell.headers)}
        if (banded := bands.in_bands(asked.text, labels)) != asked.text:
            asked = Asked.of(banded)
        text = "\n".join(block.text for block in blocks)
        asked = asked.without_title(title, text)
        # A table that names no year is of its title's.
        is_undated = asked.years.isdisjoint(self._around) and not wording.years(telling(text))
        self._years = wording.years(telling(title)) if is_undated else frozenset()
        self._asked = asked = asked.with_abbreviations(headers, names)
        holding = collections.Counter(word for cell in cells for word in asked.met_by(_name(cell)))
        self._naming = holding.keys() - VAGUE
        self._in_headers = asked.met_by(telling(headers))
        self._of_row = asked.words - VAGUE - self._in_headers - self._around
        is_amount = asked.kind == "amount" or (not asked.kind and asked.words & _AMOUNT)
        self._asks_sum = bool(is_amount) and asked.words - VAGUE - self._around <= _OWING
        held, wanted = wording.quarters(names), wording.quarters(asked.words)
        self._lacks_quarter = bool(held and wanted) and held.isdisjoint(wanted)
        self._rarity = {
            word: math.log1p(len(cells) / max(holding[word], 1)) / math.log1p(len(cells))
            for word in asked.words
        }

    def matches(self) -> Iterator[Match]:
        for row, cells in self._rows.items():
            text = self._document.blocks[row].text
            values = {cell: text[cell.start : cell.end] for cell in cells}
            keys = [cell for cell in cells if self._is_named(values[cell])] or [
                cell for cell in cells if not cell.is_label and self._is_meant(values[cell])
            ]
            for cell in cells:
                own = telling(values[cell])
                if cell.is_label and own & self._asked.words and keys in ([], [cell]):
                    continue
                if not own or not own <= self._asked.words:  # The question's own words are none.
                    others = [values[key] for key in keys if key is not cell and not key.is_label]
                    if self._is_form and not cell.is_label:  # The field beside it is another.
                        others = []
                    yield self._match(row, cell, values[cell], " ".join(others))

    def _is_named(self, text: str) -> bool:
        """A description may be asked without its details: "Brass lamp with a green shade"."""
        head = _DETAILS.sub("", text)
        if head != text and len(telling(head)) > 1 and self._is_named(head):
            return True
        own = main_words(text)
        own = own - VAGUE or own
        return bool(own) and len(self._asked.unasked(own)) <= (1 - _LEAST_ASKED) * len(own)

    def _is_meant(self, text: str) -> bool:
        """Whether a description has all that the question says of a row, some of it at its head."""
        is_brief = len(text.split()) <= _LONGEST_VALUE
        at_head = is_brief and not self._of_row.isdisjoint(telling(_DETAILS.sub("", text)))
        return at_head and self._of_row <= telling(text)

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
        is_sum = self._asks_sum and bool(value and _SUM.fullmatch(label))
        is_sum &= not telling(label) <= VAGUE  # A plain total needs no help.
        if is_sum:
            own |= asked.words & _OWING
        key_headers = " ".join(
            header
            for other in cells
            if other.is_label or (keys and self._text(row, other) in keys and other.end)
            for header in other.headers
        )
        share = asked.share_in(
            own | (self._around - self._in_headers) | telling(f"{key_headers} {cell.units}")
        )
        is_field_name = self._is_form and cell.is_label and not asked.words - VAGUE <= own
        unasked_label = set() if keys else asked.unasked(main_words(label)) - VAGUE
        unasked_keys = asked.unasked(main_words(_DETAILS.sub("", keys))) - VAGUE
        column = {word for word in main_words(headers) - VAGUE if not word.isdigit()}
        is_total = not cell.is_label and telling(label) <= VAGUE
        is_total &= not self._is_form or not label or "total" in telling(label)
        values = [other for other in cells if not other.is_label]
        traits = Traits(
            label=self._weight(in_label),
            headers=self._weight(in_headers),
            section=self._weight(in_section),
            row=self._weight(in_row),
            around=share - asked.share_in(own),
            missed=len(self._naming - own),
            pairs=len(asked.pairs & (wording.pairs(label) | wording.pairs(headers))),
            whole_label=is_sum
            or (bool(in_label) and not asked.unasked(main_words(label)))
            or (bool(in_row) and not unasked_keys),
            unasked_label=len(unasked_label) + len(unasked_keys),
            unasked_headers=len(asked.unasked(frozenset(column))),
            unasked_section=len(asked.unasked(main_words(cell.section)) - VAGUE),
            kind=asked.fit(value, headers),
            total=is_total or "total" in telling(f"{label} {headers}"),
            first=cell in values[:1],
            blank=not value,
        )
        years = wording.years(telling(headers)) or wording.years(_name(cell)) or self._years
        # "Which floor?" and "Where?" say what the column must be, whatever else it matches.
        is_unasked_figure = bool(asked.which - own - telling(value)) and value[:1].isdigit()
        is_unplaced = "where" in asked.implied - own and len(values) > 1
        is_other_kind = traits.kind <= 0 and bool(headers) and (is_unasked_figure or is_unplaced)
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
            or is_sum
            or is_only_row
            or (share == 1 and bool((in_label | in_section) - VAGUE)),
            names_column=bool(in_headers) or traits.kind > 0 or len(values) == 1 or self._is_form,
            other_column=is_other_kind
            or (share < 1 and bool(column) and not column & (in_headers | asked.alike.keys())),
            other_kind=is_other_kind and value[:1].isdigit(),
            is_in_part=share < 1
            and bool(unasked_label or traits.unasked_headers or (is_total and not in_label)),
            other_year=self._lacks_quarter
            or asked.rules_out(value, telling(self._document.blocks[row].text.replace(value, "")))
            or (bool(asked.years and years) and not asked.years & (years | in_label | in_row)),
            is_field_name=is_field_name,
        )

    def _text(self, row: int, cell: Cell) -> str:
        return self._document.blocks[row].text[cell.start : cell.end]

    def _weight(self, met: frozenset[str]) -> float:
        return sum(self._rarity[word] for word in sorted(met))


def _name(cell: Cell) -> frozenset[str]:
    return telling(cell.label) | telling(" ".join(cell.headers)) | telling(cell.section)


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
