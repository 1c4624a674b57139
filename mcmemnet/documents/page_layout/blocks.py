"""Takes a document's sheets through each step of the layout, and writes out its blocks."""

import collections
import re
from collections.abc import Iterator, Sequence

from mcmemnet.core.document import Block
from mcmemnet.documents.grid import RawCell, RawRow, has_twins
from mcmemnet.documents.outline import Outline
from mcmemnet.documents.page_layout import (
    contents,
    joining,
    lines,
    margins,
    order,
    paragraphs,
    table_rows,
    tables,
)
from mcmemnet.documents.page_layout.gaps import LEADER
from mcmemnet.documents.page_layout.sheet import Line, Row, Sheet
from mcmemnet.documents.page_layout.table_rows import Cell

_COVER_CHARACTERS = 400
_LABEL = re.compile(r"[^:]{1,40}:")
_Part = paragraphs.Paragraph | tables.Table


def blocks_of(pages: Sequence[Sequence[Sheet]]) -> list[Block]:
    """Takes each page's sheets. The first holds the text, and any other what runs across it."""
    pages = [sheets for sheets in pages if sheets]
    rows = [lines.rows_of(sheets[0]) for sheets in pages]
    all_lines = [line for page in rows for row in page for line in row]
    body = paragraphs.body_size(all_lines)
    own = margins.apart(contents.removed(rows), body)
    if not any(page.heads or page.rows or page.feet for page in own):
        own = [margins.Page([], page, []) for page in rows]
    writer = _Writer(all_lines, body)
    asides = collections.deque(_asides(pages, own))
    for part in _parts(own):
        first = part.rows[0][0] if isinstance(part, tables.Table) else part[0]
        while asides and asides[0][0] <= first.page:
            writer.add(asides.popleft()[1], may_head=False)
        writer.add(part)
    for _, part in asides:
        writer.add(part, may_head=False)
    return writer.outline.blocks


def _parts(pages: Sequence[margins.Page]) -> list[_Part]:
    """Returns the paragraphs and tables of some pages' own rows, in reading order."""
    rows: list[Row] = []
    breaks: set[int] = set()
    for page in pages:
        for number, region in enumerate(order.regions(page.rows)):
            # A head that changes with the page, as an invoice's number does, starts a new table.
            if number or (page.heads and len(region[0]) > 1 and region[0][0].is_bold):
                breaks.add(len(rows))
            rows += region
    return paragraphs.gathered(list(tables.found_in(rows, breaks)))


def _asides(
    pages: Sequence[Sequence[Sheet]], own: Sequence[margins.Page]
) -> Iterator[tuple[int, _Part]]:
    """Yields what stands outside the flow of the text, after the page that it goes before."""
    seen: set[str] = set()
    for sheets, page in zip(pages, own, strict=True):
        number = sheets[0].page
        yield from ((number, row) for row in _by_row(page.heads))
        yield from ((number + 1, row) for row in _by_row(page.feet))
        for sheet in sheets[1:]:
            text = " ".join(word.text for word in sheet.words)
            if text not in seen:  # A watermark is on every page.
                seen.add(text)
                parts = _parts([margins.Page([], lines.rows_of(sheet), [])])
                yield from ((number + 1, part) for part in parts)


def _by_row(found: list[Line]) -> Iterator[paragraphs.Paragraph]:
    row: list[Line] = []
    for line in found:
        if row and line.left < row[-1].right:
            yield row
            row = []
        row.append(line)
    if row:
        yield row


class _Writer:
    def __init__(self, all_lines: list[Line], body_size: float) -> None:
        self.outline = Outline()
        self._spelling = joining.Spelling(all_lines)
        self._body_size = body_size
        self._credits = _below_title(all_lines)

    def add(self, part: _Part, may_head: bool = True) -> None:
        if isinstance(part, tables.Table):
            self._add_table(part)
        else:
            self._add_paragraph(part, may_head)

    def _add_paragraph(self, found: list[Line], may_head: bool = False) -> None:
        blocks, first = self.outline.blocks, found[0]
        count = len(blocks)
        text = joining.text_of(found, self._spelling)
        may_head &= first not in self._credits
        if may_head and paragraphs.is_heading(found, text, self._body_size):
            self.outline.heading(text, -round(2 * first.size), first.page)
        else:
            self.outline.paragraph(text, first.page)
        blocks[count:] = [joining.placed(block, found) for block in blocks[count:]]

    def _add_table(self, table: tables.Table) -> None:
        rows = [row for row in table_rows.cells_of(table.rows) if row]
        if table_rows.is_ragged(rows):
            for part in tables.taken_apart(table):
                self.add([part] if isinstance(part, Line) else part, may_head=False)
            return
        raw_rows = list(self._raw_rows(rows))
        if _is_form(rows) and not has_twins(raw_rows):
            for row in rows:
                for field in _fields(row):
                    self._add_paragraph(field)
            return
        blocks = self.outline.blocks
        count = len(blocks)
        numbers = self.outline.table(raw_rows)
        blocks[count:] = [
            joining.placed(block, [line for cell in rows[number] for line in cell.lines])
            for number, block in zip(numbers, blocks[count:], strict=True)
        ]

    def _raw_rows(self, rows: list[list[Cell]]) -> Iterator[RawRow]:
        spanned_until: dict[int, int] = {}  # By column, the row after a cell that spans rows.
        for number, row in enumerate(rows):
            raw: list[RawCell | str] = []
            column = 0
            for cell in row:
                raw += [
                    "" for at in range(column, cell.first) if spanned_until.get(at, 0) <= number
                ]
                text = joining.text_of(cell.lines, self._spelling).removesuffix(f" {LEADER}")
                raw.append(RawCell(text, cell.last - cell.first + 1, cell.rows))
                column = cell.last + 1
                spanned_until |= dict.fromkeys(range(cell.first, column), number + cell.rows)
            is_bold = all(line.is_bold for cell in row for line in cell.lines)
            yield RawRow(raw, is_bold=is_bold, page=row[0].lines[0].page)


def _is_form(rows: list[list[Cell]]) -> bool:
    """Whether the rows are labels with their values, as in "Name: Anne Roy", and no table's."""
    split = [row for row in rows if len(row) > 1]
    labelled = sum(
        bool(_LABEL.match(row[0].lines[0].text) or _LABEL.match(row[-2].lines[0].text))
        and all(len(field) <= 2 for field in _field_cells(row))
        for row in split
    )
    return labelled > 0.6 * len(split)


def _field_cells(row: list[Cell]) -> list[list[Cell]]:
    fields: list[list[Cell]] = []
    for cell in row:
        is_value = bool(fields) and len(fields[-1]) == 1 and fields[-1][0].lines[-1].text[-1] == ":"
        starts_label = _LABEL.match(cell.lines[0].text) and not cell.lines[0].text[0].isdigit()
        if not fields or (starts_label and (not is_value or cell.lines[0].text.endswith(":"))):
            fields.append([])
        fields[-1].append(cell)
    return fields


def _fields(row: list[Cell]) -> Iterator[list[Line]]:
    for cells in _field_cells(row):
        yield [line for cell in cells for line in cell.lines]


def _below_title(found: list[Line]) -> set[Line]:
    """The lines of a cover page that are smaller than its title, such as the author's name."""
    cover = [line for line in found if line.page == 1]
    if not cover or found[-1].page < 3 or sum(len(line.text) for line in cover) > _COVER_CHARACTERS:
        return set()
    largest = max(line.size for line in cover)
    return {line for line in cover if line.size < largest}
