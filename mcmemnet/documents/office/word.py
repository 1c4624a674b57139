"""Word files, as they read with all changes accepted. Page headers and comments are left out."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import lxml.etree
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.package import OpcPackage

from mcmemnet.core import limits
from mcmemnet.documents.office.word_styles import Numbering, Styles, W, is_on, value
from mcmemnet.documents.outline import Outline, Text, Unreadable, is_title
from mcmemnet.english import hyphens

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_SIGNS = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_NOTES = {"footnote": RELATIONSHIP_TYPE.FOOTNOTES, "endnote": RELATIONSHIP_TYPE.ENDNOTES}
_TYPED_HEADING = 10
"""The level of a short paragraph in bold, which is below that of any heading style."""


def read(content: bytes, encoding: str | None) -> Text:
    if content.startswith(_COMPOUND_FILE):
        raise Unreadable("it needs a password, or is an old .doc file. Save it again as .docx")
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > limits.MEMBER_BYTES:
            raise Unreadable(f"it unpacks to over the limit of {limits.MEMBER_BYTES:,} bytes")
        main = OpcPackage.open(io.BytesIO(content)).main_document_part
    except (KeyError, zipfile.BadZipFile):
        raise Unreadable("it is truncated or damaged, or isn't a Word file") from None
    return Text(_Document(main).outline.blocks)


def _tree(part: Any) -> Any:
    parser = lxml.etree.XMLParser(resolve_entities=False, no_network=True)
    root = lxml.etree.fromstring(part.blob, parser)
    lxml.etree.strip_elements(root, _FALLBACK, f"{W}del", f"{W}moveFrom", f"{W}pPrChange")
    return root


def _related(main: Any, kind: str) -> Any:
    parts = [link.target_part for link in main.rels.values() if link.reltype == kind]
    return _tree(parts[0]) if parts else lxml.etree.Element("none")


def _children(parent: Any, *names: str) -> Iterator[Any]:
    """Yields the nearest elements with these names, inside any content controls and the like."""
    for child in parent:
        if child.tag in [W + name for name in names]:
            yield child
        else:
            yield from _children(child, *names)


class _Document:
    def __init__(self, main: Any) -> None:
        root = _tree(main)
        self.outline = Outline()
        self._styles = Styles(_related(main, RELATIONSHIP_TYPE.STYLES))
        self._numbering = Numbering(_related(main, RELATIONSHIP_TYPE.NUMBERING), self._styles)
        self._notes = {
            (f"{W}{kind}Reference", note.get(f"{W}id")): note
            for kind, relation in _NOTES.items()
            for note in _related(main, relation)
        }
        self._words = hyphens.Words(" ".join(root.itertext(f"{W}t")))
        self._asides: list[Any] = []  # The notes and text boxes of the last paragraph or row.
        self._add(root)

    def _add(self, parent: Any) -> None:
        for element in _children(parent, "p", "tbl"):
            if element.tag == f"{W}p":
                self._add_paragraph(element)
            else:
                self._add_table(element)
            asides, self._asides = self._asides, []
            for aside in asides:
                self._add(aside)

    def _add_paragraph(self, paragraph: Any) -> None:
        if self._styles.is_contents(paragraph):
            return
        text, level = self._text(paragraph), self._styles.level(paragraph)
        if level is None and is_title(text) and self._is_bold(paragraph):
            level = _TYPED_HEADING
        if level is not None:
            self.outline.heading(text, level)
            return
        for part in re.split(r"\n\s*\n", text):
            self.outline.paragraph(part)

    def _add_table(self, table: Any) -> None:
        rows = [list(_children(row, "tc")) for row in _children(table, "tr")]
        header: list[str] = []
        above: dict[int, str] = {}
        for number, cells in enumerate(rows):
            if len(cells) == 1 or any(cell.find(f".//{W}tbl") is not None for cell in cells):
                for cell in cells:  # It only frames its text.
                    self._add(cell)
                continue
            texts: list[str] = []
            for cell in cells:
                text = " ".join(map(self._text, _children(cell, "p")))
                if cell.find(f"{W}tcPr/{W}vMerge") is not None and not text.strip():
                    text = above.get(len(texts), "")
                above[len(texts)] = text
                texts += [text] + [""] * (min(int(value(cell, "tcPr/gridSpan") or 1), 63) - 1)
            if not header and number < min(2, len(rows) - 1) and self._is_header(table, cells):
                header = texts
            else:
                self.outline.row(texts, header)

    def _is_header(self, table: Any, cells: list[Any]) -> bool:
        if cells and is_on(next(cells[0].iterancestors(f"{W}tr")), "trPr/tblHeader"):
            return True
        return self._styles.marks_first_row(table) or all(map(self._is_bold, cells))

    def _is_bold(self, element: Any) -> bool:
        runs = (run for run in element.iter(f"{W}r") if run.findtext(f"{W}t", "").strip())
        return all(is_on(run, "rPr/b") or value(run, "rPr/rStyle") == "Strong" for run in runs)

    def _text(self, paragraph: Any) -> str:
        text = hyphens.rejoined("".join(self._pieces(paragraph)), self._words)
        return f"{self._numbering.next_label(paragraph)} {text}".strip() if text.strip() else ""

    def _pieces(self, parent: Any) -> Iterator[str]:
        for child in parent:
            if child.tag in (f"{W}t", _MATH_TEXT):
                is_power = value(parent, "rPr/vertAlign") == "superscript"
                yield "^" * (is_power and (child.text or "").lstrip("-−").isdigit())
                yield child.text or ""
            elif child.tag in _SIGNS:
                yield _SIGNS[child.tag]
            elif child.tag == f"{W}txbxContent":
                self._asides.append(child)
            elif (key := (child.tag, child.get(f"{W}id"))) in self._notes:
                self._asides.append(self._notes.pop(key))
            elif child.tag != f"{W}pPr" and not is_on(child, "rPr/vanish"):
                yield from self._pieces(child)
