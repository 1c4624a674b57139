"""The paragraphs and tables of one part of a Word file, such as its body or a page header."""

import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcmemnet.documents import typed_tables
from mcmemnet.documents.grid import RawCell, RawRow
from mcmemnet.documents.line_breaks import BULLET
from mcmemnet.documents.office import drawings
from mcmemnet.documents.office.package import Package, R
from mcmemnet.documents.office.word import changes, embedded, runs
from mcmemnet.documents.office.word.numbering import Numbering
from mcmemnet.documents.office.word.styles import Styles, W, is_on, number, value
from mcmemnet.documents.outline import LONGEST_CELL, Outline, is_title
from mcmemnet.english import hyphens

_TYPED_HEADING = 10
"""The level of a short paragraph in bold, which is below that of any heading style."""
_WIDEST_SPAN = 63
_PAGE_NUMBER = re.compile(
    rf"(?i)(?:\b(?:page|p\.|pg\.?|seite)\s*)?[-–(\[]?\s*{runs.PAGE_NUMBER}"
    rf"(?:\s*(?:of|/|von)\s*(?:{runs.PAGE_NUMBER}|\d+))?(?:\s*[-–)\]])?(?:\s*\|\s*p ?a ?g ?e\b)?"
)


class _Paragraph(NamedTuple):
    text: str
    level: int | None
    is_bold: bool


class Body:
    """Reads a part into `outline`, and notes in `left_out` whatever of it gives no text."""

    def __init__(
        self,
        package: Package,
        part: str,
        root: Any,
        styles: Styles,
        numbering: Numbering,
        is_on_white: bool,
    ) -> None:
        self.outline = Outline()
        self.left_out: list[str] = []
        self._package, self._part = package, part
        self._styles, self._numbering = styles, numbering
        self._runs = runs.Runs(styles, is_on_white)
        self._words = hyphens.Words(" ".join(root.itertext(f"{W}t")))
        self._notes = {
            (f"{W}{kind}Reference", note.get(f"{W}id")): note
            for kind in ("footnote", "endnote")
            for note in changes.accepted(package.related_tree(part, f"{kind}s"))
        }
        self._asides: list[Any] = []  # The notes and text boxes of the last paragraph or table.
        self._mark = ""  # That of the note whose first words come next.
        self._add(root)

    def _add(self, parent: Any) -> None:
        with_tabs: list[_Paragraph] = []
        for element in _children(parent, "p", "tbl", "altChunk"):
            paragraph = self._paragraph(element) if element.tag == f"{W}p" else None
            if (
                paragraph
                and "\t" in paragraph.text
                and "\n" not in paragraph.text
                and not self._asides
            ):
                with_tabs.append(paragraph)
                continue
            self._add_with_tabs(with_tabs)
            with_tabs = []
            if paragraph:
                self._add_paragraph(paragraph)
            elif element.tag == f"{W}tbl":
                self._add_table(element)
            else:
                self._add_embedded(element)
            asides, self._asides = self._asides, []
            for aside in asides:
                self._add_aside(aside)
        self._add_with_tabs(with_tabs)

    def _paragraph(self, element: Any) -> _Paragraph:
        text, is_bold, asides = self._runs.shown(element)
        self._asides += asides
        if self._styles.is_contents(element):
            return _Paragraph("", None, False)
        if runs.PAGE_NUMBER in text:
            text = _PAGE_NUMBER.sub(" ", text).strip(" \t|·•-–")
        text = hyphens.rejoined(text, self._words).strip()
        if not text:
            mark = self._styles.look(value(element, "pPr/pStyle"), element.find(f"{W}pPr/{W}rPr"))
            if mark.is_hidden:  # It takes no number.
                return _Paragraph("", None, False)
        label = self._numbering.next_label(element)
        is_in_cell = element.getparent().tag == f"{W}tc"
        counts_rows = is_in_cell and label != BULLET and element.find(f".//{W}t") is None
        if label and (text or counts_rows):
            text = f"{label} {text}".strip()
        if text and self._mark:
            text, self._mark = f"{self._mark} {text}", ""
        return _Paragraph(text, self._styles.level(element), is_bold)

    def _add_paragraph(self, paragraph: _Paragraph) -> None:
        text, level, is_bold = paragraph
        text = text.removeprefix(f"{BULLET} ")
        if level is None and is_bold and is_title(text) and text.count("\n") < 2:
            level = _TYPED_HEADING
        if level is not None:
            self.outline.heading(text, level)
        elif "\t" in text and (rows := typed_tables.rows_of(text.split("\n"))):
            self.outline.table(rows)
        else:
            self.outline.lines(text)

    def _add_with_tabs(self, paragraphs: list[_Paragraph]) -> None:
        """People also make tables with the tab key."""
        if rows := typed_tables.rows_of(
            [each.text.removeprefix(f"{BULLET} ") for each in paragraphs]
        ):
            self.outline.table(rows)
        else:
            for paragraph in paragraphs:
                self._add_paragraph(paragraph)

    def _add_aside(self, aside: Any) -> None:
        if aside.tag in runs.NOTES:
            self._mark = self._runs.marks.get(aside, "")
            self._add(self._notes.pop((aside.tag, aside.get(f"{W}id")), ()))
            self._mark = ""
        elif aside.tag in drawings.LINKED:
            drawings.add_linked(aside, self._package, self._part, self.outline)
        elif aside.tag == runs.OBJECT:
            self._add_embedded(aside)
        else:
            self._add(aside)

    def _add_embedded(self, element: Any) -> None:
        link = self._package.links(self._part).get(element.get(f"{R}id"))
        if not link:
            self.left_out.append("it shows a part of another file, which it doesn't hold")
            return
        text = embedded.read(link.part, self._package.content(link.part))
        self.outline.include(text.blocks)
        self.left_out.append(text.left_out)

    def _add_table(self, table: Any) -> None:
        rows = [(row, list(_children(row, "tc"))) for row in _children(table, "tr")]
        is_frame = all(len(cells) < 2 for _, cells in rows)
        is_first = True
        for frames, group in itertools.groupby(
            rows, lambda row: is_frame or _frames(row[1], len(rows))
        ):
            if frames:
                for cell in (cell for _, cells in group for cell in cells):
                    self._add(cell)
                continue
            raw = self._rows(list(group))
            if is_first and raw and self._styles.marks_first_row(table):
                raw[0] = raw[0]._replace(is_bold=True)  # New tables have this, header or none.
            self.outline.table(raw)
            is_first = False

    def _rows(self, rows: list[tuple[Any, list[Any]]]) -> list[RawRow]:
        found: list[RawRow] = []
        merging: dict[int, tuple[list[RawCell], int]] = {}  # By column: a row's cells, and which.
        for row, own in rows:
            if is_on(row, "trPr/hidden"):
                continue
            column = min(number(row, "trPr/gridBefore"), _WIDEST_SPAN)
            cells, above, merging = [RawCell("")] * column, merging, {}
            is_bold = True
            for cell in own:
                width = min(max(number(cell, "tcPr/gridSpan"), 1), _WIDEST_SPAN)
                paragraphs = [self._paragraph(each) for each in _children(cell, "p")]
                text = "\n".join(paragraph.text for paragraph in paragraphs).strip()
                is_bold &= all(each.is_bold for each in paragraphs if each.text)
                down = value(cell, "tcPr/vMerge")
                if down in ("", "continue") and column in above and not text:
                    merging[column] = first, at = above[column]
                    first[at] = first[at]._replace(rows=first[at].rows + 1)
                elif value(cell, "tcPr/hMerge") in ("", "continue") and cells and not text:
                    cells[-1] = cells[-1]._replace(columns=cells[-1].columns + width)
                else:
                    if down is not None:
                        merging[column] = (cells, len(cells))
                    cells.append(RawCell(text, width))
                column += width
            found.append(RawRow(cells, is_on(row, "trPr/tblHeader"), is_bold))
        return found


def _frames(cells: list[Any], rows: int) -> bool:
    """Whether a row only lays out text: whole pages of it, or the tables inside it."""
    for cell in cells:
        size = sum(map(len, cell.itertext(f"{W}t")))
        inner = len(cell.findall(f".//{W}tr"))
        if size > LONGEST_CELL or (inner and (rows < 3 or inner > 2)):
            return True
    return False


def _children(parent: Any, *names: str) -> Iterator[Any]:
    """Yields the nearest elements with these names, inside any content controls and the like."""
    tags = [W + name for name in names]
    for child in parent:
        if child.tag in tags:
            yield child
        else:
            yield from _children(child, *names)
