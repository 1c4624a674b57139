"""Collects a document's blocks, and keeps track of the headings above them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mcmemnet.core.document import Block
from mcmemnet.documents import grid, line_breaks, tick_boxes, write_ins
from mcmemnet.documents.spacing import spaced

LONGEST_CELL = 1_500
"""A table with more characters in one cell lays out a page, and holds no values."""
_LONGEST_HEADING = 200
_LEAD_IN_CHARACTERS = 200
"""The end of the text above a table, which may give its units."""


class Unreadable(Exception):
    """A file gives no text. The message is the reason, as `Unread` words it."""


class UnreadableForNow(Unreadable):
    """The fault may pass, as a time-out may on a machine that is less busy."""


class Text(NamedTuple):
    """What was read of a file, and the reason for any part that wasn't."""

    blocks: list[Block]
    left_out: str = ""
    by_ocr: bool = False

    def to_json(self) -> tuple[Any, ...]:
        return [block.to_json() for block in self.blocks], *self[1:]

    @classmethod
    def from_json(cls, values: Sequence[Any]) -> "Text":
        return cls(list(map(Block.from_json, values[0])), *values[1:])


class Outline:
    """The blocks of a document so far. Text is given as it comes, and spacing is tidied here.

    Args:
        is_plain: Whether it is plain text, whose forms stay as they were typed.
    """

    def __init__(self, is_plain: bool = False) -> None:
        self._is_plain = is_plain
        self.blocks: list[Block] = []
        self._levels: list[int] = []
        self._headings: tuple[str, ...] = ()
        self._tables = 0
        self._last: tuple[Block | None, str] = (None, "")  # A paragraph, and its text as given.

    def paragraph(self, text: str, page: int | None = None) -> None:
        if not (text := spaced(text)):
            return
        if not self._is_plain:
            text = write_ins.without_lines(text)
        text = tick_boxes.drawn(text)
        is_complete = tick_boxes.has_all_options(text)
        if page is None and tick_boxes.is_option(text) and self._is_asking():
            text = f"{self._last[1]} {text}"
            self.blocks.pop()
        block = Block(tick_boxes.worded(text), self._headings, page)
        self.blocks.append(block)
        self._last = (None, "") if is_complete else (block, text)

    def lines(self, text: str, page: int | None = None) -> None:
        """Adds a paragraph in which each line feed is a break that its writer typed."""
        for part in line_breaks.paragraphs(text) if "\n" in text else (text,):
            self.paragraph(part, page)

    def _is_asking(self) -> bool:
        """Whether the last block is a form's question, maybe with some of its options."""
        block, text = self._last
        if not block or len(text) > LONGEST_CELL or not self.blocks or self.blocks[-1] is not block:
            return False
        return tick_boxes.is_question(text) and block.headings[-1:] != (block.text,)

    def heading(self, text: str, level: int, page: int | None = None) -> None:
        """Adds a heading, which ends those whose level is the same or a larger number."""
        text = spaced(text)
        if 0 < len(text) <= _LONGEST_HEADING:  # A longer one is prose in a heading's style.
            self._levels = [*(above for above in self._levels if above < level), level]
            self._headings = (*self._headings[: len(self._levels) - 1], text)
        self.paragraph(text, page)

    def end_headings(self) -> None:
        """What comes next stands under none of the headings so far, as on a new sheet or slide."""
        self._levels, self._headings = [], ()

    def include(self, blocks: Sequence[Block]) -> None:
        """Adds the blocks of another outline, under the current headings."""
        first = self._tables
        for block in blocks:
            table = None if block.table is None else first + block.table
            self._tables = max(self._tables, 0 if table is None else table + 1)
            headings = (*self._headings, *block.headings)
            self.blocks.append(block._replace(headings=headings, table=table))

    def table(self, rows: Sequence[grid.RawRow], expects_header: bool = False) -> list[int]:
        """Adds a whole table, even one that runs over pages and repeats its header on each.

        Args:
            rows: From the top.
            expects_header: Whether the format's tables mostly have one, though it can't mark it.

        Returns:
            For each block that is added, the index of the row that it was made of.
        """
        above = " ".join(block.text for block in self.blocks[-2:] if block.table is None)
        made = grid.blocks_of(rows, above[-_LEAD_IN_CHARACTERS:], expects_header, self._is_plain)
        for _, (text, _, page, cells, *_) in made:
            self.blocks.append(Block(text, self._headings, page, cells, table=self._tables))
        self._tables += 1
        return [number for number, _ in made]


def is_title(text: str) -> bool:
    """Whether a line of its own would be a heading, if it were in bold."""
    starts_well = text[:1].isupper() or text[:1].isdigit()
    return starts_well and len(text) < 100 and not text.endswith((".", ",", ";"))
