"""Finds a plain-text table's cells where they stand in the file, so that offsets hold there."""

import dataclasses
import functools
import re

from mcmemnet.core.document import Block, Cell, Document

_LINE = re.compile(r"[^\r\n]+")
_LINES_AHEAD = 2000
"""A row that isn't among so many lines after the last was wrapped, and is left as prose."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class TypedDocument(Document):
    """A document whose text is that of its file, and whose blocks are stretches of it.

    Attributes:
        rows: Each row as the parsed document has it, with its headers, by its offset.
    """

    typed: str
    offsets: tuple[int, ...]
    rows: dict[int, str]

    @functools.cached_property
    def text(self) -> str:
        return self.typed

    @functools.cached_property
    def starts(self) -> tuple[int, ...]:
        return self.offsets


def as_typed(parsed: Document, text: str) -> TypedDocument:
    """Each row that stands on one line of `text` is a block, and so is all between two rows."""
    lines = list(_LINE.finditer(text))
    blocks: dict[int, Block] = {}
    rows: dict[int, str] = {}
    line_number = end = 0
    for row in (block for block in parsed.blocks if block.cells):
        for number in range(line_number, min(line_number + _LINES_AHEAD, len(lines))):
            line = lines[number]
            if cells := _cells_in(line[0], row):
                if text[end : line.start()].strip() or (line.start() and not blocks):
                    blocks[end] = Block(text[end : line.start()])
                blocks[line.start()] = row._replace(text=line[0], cells=cells)
                rows[line.start()] = row.text
                line_number, end = number + 1, line.end()
                break
    if text[end:].strip() or not blocks:
        blocks[end] = Block(text[end:])
    return TypedDocument(
        parsed.name, tuple(blocks.values()), typed=text, offsets=tuple(blocks), rows=rows
    )


def _cells_in(line: str, row: Block) -> tuple[Cell, ...]:
    """The row's cells, if the line has their words in order and no others."""
    cells, end = [], 0
    for cell in row.cells:
        words = row.text[cell.start : cell.end]
        start = line.find(words, end)
        if start < 0 or re.search(r"[^\W_]", line[end:start]):
            return ()
        end = start + len(words)
        cells.append(cell._replace(start=start, end=end))
    return tuple(cells)
