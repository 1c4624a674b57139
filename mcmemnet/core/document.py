"""The one record that every kind of document is read into."""

import base64
import bisect
import dataclasses
import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mcmemnet.core.places import Place, turns, unpack

BETWEEN_BLOCKS = "\n\n"
QUOTED = "Quoted message"
"""The last of the headings of what an e-mail quotes from an earlier one."""


class Cell(NamedTuple):
    """A cell of a table that isn't empty. Its own words are `block.text[start:end]`.

    Attributes:
        column: Counted from 0. The cells of one table that stand above each other share it.
        label: The words of the cell that names its row, or "" if none does.
        headers: All that stand above it, the uppermost first, such as ("Year ended", "2030").
        section: The words of the row that opens its group of rows, such as "Current assets".
        units: What its column or its table says that figures count, such as "in thousands".
        is_label: Whether it is itself the cell that names its row.
    """

    start: int
    end: int
    column: int = 0
    label: str = ""
    headers: tuple[str, ...] = ()
    section: str = ""
    units: str = ""
    is_label: bool = False


class Block(NamedTuple):
    """A paragraph, heading, list item or row of a table, without markup or wrapped lines.

    Attributes:
        text: Never empty. A row's is made from its cells and their headers, to be read alone.
        headings: Those that it stands under, the outermost first. A heading stands under itself.
        page: Where it starts, counted from 1, if its document has pages.
        cells: Those of a row, from the left.
        places: Those of its words in a PDF or a picture, packed, with offsets in `text`.
        table: The number of a row's table in the document, counted from 0.
    """

    text: str
    headings: tuple[str, ...] = ()
    page: int | None = None
    cells: tuple[Cell, ...] = ()
    places: bytes = b""
    table: int | None = None

    def to_json(self) -> tuple[Any, ...]:
        """Returns what `json.dumps` can write, for another process or for the index."""
        text, headings, page, cells, places, table = self
        places_as_text = base64.b64encode(places).decode() if places else ""
        return text, headings, page, cells, places_as_text, table

    @classmethod
    def from_json(cls, values: Sequence[Any]) -> "Block":
        """Returns the block that `to_json` was made of."""
        text, headings, page, cells, places, table = values
        cells = [Cell._make((*cell[:4], tuple(cell[4]), *cell[5:])) for cell in cells]
        places = base64.b64decode(places) if places else b""
        return cls(text, tuple(headings), page, tuple(cells), places, table)

    def page_at(self, offset: int) -> int | None:
        """The page of the words at an offset in `text`, since a block may run over pages."""
        later = reversed(turns(self.places, self.page))
        return next((page for start, page in later if start <= offset), self.page)


@dataclasses.dataclass(frozen=True)
class Document:
    """The text of a file, or of a member of an archive, or of a row in a table of articles.

    Attributes:
        name: Its path under the folder that was asked, with "/", such as "manuals.zip/pump.pdf".
        by_ocr: Whether any of it was recognised in a picture, and so may have wrong letters.
    """

    name: str
    blocks: tuple[Block, ...]
    by_ocr: bool = False

    @functools.cached_property
    def text(self) -> str:
        """What offsets into a document count."""
        return BETWEEN_BLOCKS.join(block.text for block in self.blocks)

    @functools.cached_property
    def starts(self) -> tuple[int, ...]:
        """The offset of each block in `text`."""
        sizes = (len(block.text) + len(BETWEEN_BLOCKS) for block in self.blocks)
        return tuple(itertools.accumulate(sizes, initial=0))[:-1]

    def block_at(self, offset: int) -> tuple[int, Block]:
        """Returns the block that holds an offset in `text`, after the offset where it starts."""
        number = bisect.bisect(self.starts, offset) - 1
        return self.starts[number], self.blocks[number]

    def page_at(self, offset: int) -> int | None:
        """The page of the words at an offset in `text`, if the document has pages."""
        start, block = self.block_at(offset)
        return block.page_at(offset - start)

    def places(self, start: int, end: int) -> list[Place]:
        """Returns where `text[start:end]` is on the original, by offsets in `text`."""
        return [
            place.moved(offset)
            for offset, block in self.blocks_between(start, end)
            for place in unpack(block.places)
            if offset + place.start < end and start < offset + place.end
        ]

    def cells(self, start: int = 0, end: int | None = None) -> list[Cell]:
        """Returns the cells that are at least partly in a stretch, with offsets in `text`."""
        end = len(self.text) if end is None else end
        return [
            cell._replace(start=offset + cell.start, end=offset + cell.end)
            for offset, block in self.blocks_between(start, end)
            for cell in block.cells
            if offset + cell.start < end and start < offset + cell.end
        ]

    def blocks_between(self, start: int, end: int) -> Iterator[tuple[int, Block]]:
        """Yields the blocks that are at least partly in a stretch, each after its offset."""
        first = max(bisect.bisect(self.starts, start) - 1, 0)
        last = bisect.bisect_left(self.starts, end)
        return zip(self.starts[first:last], self.blocks[first:last], strict=True)


class Unread(NamedTuple):
    """A file that gave no text, and why, as the end of a sentence: "it needs a password"."""

    name: str
    reason: str


class UnreadForNow(Unread):
    """A file that met a fault which may pass, such as an I/O error. It will be tried again."""

    __slots__ = ()
