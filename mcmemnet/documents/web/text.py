"""The blocks of a tree that holds only what is seen."""

import re
from typing import Any

import lxml.etree

from mcmemnet.core.document import QUOTED, Block
from mcmemnet.documents import plain, symbols
from mcmemnet.documents.grid import RawCell, RawRow
from mcmemnet.documents.line_breaks import BULLET
from mcmemnet.documents.outline import LONGEST_CELL, Outline
from mcmemnet.documents.spacing import spaced
from mcmemnet.documents.web.seen import LABEL
from mcmemnet.documents.web.styles import style_of

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"),
    *("text", "tr", "ul", *HEADINGS),
}
_PLAIN = ("a", "abbr", "cite", "em", "i", "kbd", "samp", "span", "tt", "u", "var")
_CODE_NAME = re.compile(r"language-|highlight|code|literal-block|programlisting|screen|example")
_MOVED = {"sup": symbols.RAISED, "sub": symbols.LOWERED}
_BOLD = re.compile(r"bold|[6-9]00")
_BREAK = "\0"
_TEXT_ASTRAY = lxml.etree.XPath(
    "boolean((. | tr | thead | tbody | tfoot | */tr)/node()[not(self::td or self::th or self::tr"
    " or self::caption or self::thead or self::tbody or self::tfoot)][normalize-space()])"
)
"""Whether a table has text outside its cells and its caption."""
_WIDEST_SPAN, _TALLEST_SPAN = 200, 65_534


def blocks_of(root: Any) -> list[Block]:
    """Walks a tree without recursion, since old pages leave thousands of tags open."""
    _strip_plain_tags(root)
    outline = Outline()
    parts: list[str] = []
    label = ""  # The number of an item waits for its first words.
    quotes: list[int] = []  # Where each quoted e-mail that is open starts among the blocks.
    walker = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if tag in BLOCKS and not (tag in ("dt", "dd", "p") and _joins_term(event, element)):
            text = "".join(parts).strip()
            if text and (text := _by_lines(symbols.level(text))):
                outline.lines(f"{label} {text}")
                label = ""
            parts.clear()
            if tag == "blockquote":
                _mark_quoted_mail(element, event, quotes, outline.blocks)
        if event == "end":
            label = "" if tag == "li" else label
            parts.append(_closing(element) if element is not root else "")
        elif tag in HEADINGS:
            outline.heading(
                f"{label} {_flat(element).strip().removesuffix('¶')}", int(element.tag[1])
            )
            label = ""
            walker.skip_subtree()
        elif tag in ("pre", "table") and _add_whole(element, outline):
            walker.skip_subtree()
        else:
            label = f"{label} {element.get(LABEL, '')}" if tag == "li" else label
            parts.append(_opening(element))
    outline.lines(_by_lines(symbols.level("".join(parts))))
    return outline.blocks


def _mark_quoted_mail(element: Any, event: str, starts: list[int], blocks: list[Block]) -> None:
    if element.get("type") != "cite" and "_quote" not in element.get("class", ""):
        return
    if event == "start":
        starts.append(len(blocks))
        return
    start = starts.pop()
    if not starts:
        blocks[start:] = [own._replace(headings=(*own.headings, QUOTED)) for own in blocks[start:]]


def _strip_plain_tags(root: Any) -> None:
    """Most tags change nothing in the text, and lxml takes them out faster than we pass them."""
    for element in root.xpath("//@style/.."):
        if element.tag in _PLAIN:
            element.tag = "font"  # It may be bold.
    lxml.etree.strip_tags(root, *_PLAIN)


def _by_lines(text: str) -> str:
    """Only a `_BREAK` becomes a line feed, since those of the markup are spaces."""
    return "\n".join(map(spaced, text.split(_BREAK))).strip() if _BREAK in text else spaced(text)


def _opening(element: Any) -> str:
    if element.tag == "br":
        return _BREAK
    before = " " if element.tag in BLOCKS else _MOVED.get(element.tag, "")
    return before + (element.text or "")


def _closing(element: Any) -> str:
    after = " " if element.tag in BLOCKS else symbols.LEVEL * (element.tag in _MOVED)
    return after + (element.tail or "")


def _joins_term(event: str, element: Any) -> bool:
    """Whether this is the gap between a term and its definition, which make one block."""
    if event == "end":
        after = element.getnext()
        return element.tag == "dt" and after is not None and after.tag == "dd"
    if element.tag == "p" and element.getprevious() is None:
        element = element.getparent()
    before = element.getprevious()
    return element.tag == "dd" and before is not None and before.tag == "dt"


def _add_whole(element: Any, outline: Outline) -> bool:
    """Adds a table or preformatted text. Returns whether the element was one."""
    if element.tag == "pre":
        text = _flat(element, "\n")
        if _is_code(element):
            for line in text.splitlines():
                outline.paragraph(line)
        else:
            outline.include([block._replace(headings=()) for block in plain.read(text)])
    elif element.tag == "table" and (rows := _rows_of_data(element)):
        for caption in element.iterchildren("caption"):
            outline.paragraph(_flat(caption))
        outline.table(rows)
    else:
        return False
    return True


def _is_code(pre: Any) -> bool:
    """Whether preformatted text is marked as a program, whose lines no margin has wrapped."""
    marked = (pre, pre.getparent(), *pre.iterchildren("code"))
    return any(_CODE_NAME.search(element.get("class", "")) for element in marked)


def _flat(root: Any, line_break: str = " ") -> str:
    if not len(root):
        return root.text or ""
    parts = []
    for event, element in lxml.etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            if element.tag == "li":
                parts.append(f"{_BREAK}{element.get(LABEL, BULLET)}")
            elif element.tag in ("p", "div") and element.getprevious() is not None:
                parts.append(_BREAK)
            parts.append(_opening(element))
        elif element is not root:
            parts.append(_closing(element))
    return symbols.level("".join(parts)).replace(_BREAK, line_break)


def _rows_of_data(table: Any) -> list[RawRow]:
    """Returns no rows if a table merely lays out a page."""
    every = list(table.iter("tr"))
    own = [row for row in every if next(row.iterancestors("table")) is table]
    if len(every) > len(own) and (len(own) < 3 or len(every) > 2 * len(own)):
        return []
    has_marks = table.find(".//th") is not None
    if not has_marks and any(
        next(row.iter(*HEADINGS), None) is not None for row in own[len(own) > 2 :]
    ):
        return []
    rows = []
    for row in sorted(own, key=lambda row: row.getparent().tag == "tfoot"):
        elements = list(row.iterchildren("td", "th"))
        cells = list(map(_cell, elements))
        if any(len(cell.text) > LONGEST_CELL for cell in cells):
            return []
        filled = [each for each, cell in zip(elements, cells, strict=True) if cell.text]
        is_header = all(each.tag == "th" and each.get("scope") != "row" for each in filled)
        if len(filled) == 1 and len(cells) > 1 and cells[0].text:  # A label whose values are empty.
            is_header = False
        is_bold = _is_set_in_bold(row) or all(map(_is_bold, filled))
        rows.append(RawRow(cells, is_header or row.getparent().tag == "thead", is_bold))
    return [] if _TEXT_ASTRAY(table) or all(len(row.cells) < 2 for row in rows) else rows


def _cell(element: Any) -> RawCell:
    text = _by_lines(_flat(element, _BREAK))
    if not element.attrib:
        return RawCell(text)
    columns = _span(element, "colspan", _WIDEST_SPAN)
    return RawCell(text, columns, _span(element, "rowspan", _TALLEST_SPAN))


def _is_bold(element: Any) -> bool:
    """Whether all of an element's words are."""
    if _is_set_in_bold(element):
        return True
    own = (element.text, *(child.tail for child in element))
    worded = [child for child in element if child.text_content().strip()]
    return not any(text and text.strip() for text in own) and all(map(_is_bold, worded))


def _is_set_in_bold(element: Any) -> bool:
    if element.tag in ("b", "strong", "th", *HEADINGS):
        return True
    style = style_of(element)
    return bool(_BOLD.match(style.get("font-weight", "")) or "bold" in style.get("font", ""))


def _span(cell: Any, name: str, most: int) -> int:
    value = cell.get(name, "").strip()[:6]
    if not value.isdecimal():
        return 1
    return min(int(value), most) or (most if name == "rowspan" else 1)  # 0 is all that are left.
