"""HTML: the text that a reader came for, without scripts, menus, banners and footers."""

import re
from typing import Any

import lxml.etree
import lxml.html

from mcmemnet.core.document import Block
from mcmemnet.documents import plain
from mcmemnet.documents.grid import RawCell, RawRow
from mcmemnet.documents.outline import Outline, Text, Unreadable
from mcmemnet.documents.spacing import spaced
from mcmemnet.files.lines import decoded

_NEVER_TEXT = {
    *("head", "title", "script", "style", "noscript", "template", "svg", "canvas", "iframe"),
    *("object", "audio", "video", "select", "textarea", "dialog", "annotation", "rt", "rp"),
}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr"),
    *("ul", *_HEADINGS),
}
_AROUND_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog"}
_AROUND_NAME = re.compile(
    r"(?:(?:site|page|main|top|global|doc|mobile)[-_]?)?"
    r"(?:nav(?:bar|header|footer|igation|-panel)?|menu(?:bar)?|footer|breadcrumbs?)"
    r"|sphinxsidebar|skip-?(?:link|to-content)|cookies?[-_]?(?:banner|notice|consent|bar)"
    r"|headerlink|mw-editsection|sr-only|visually-hidden|linenos?|toc"
)
_NOTE_MARK = re.compile(r"footnote-?ref|doc-noteref|doc-backlink|fnref")
_CODE_NAME = re.compile(r"language-|highlight|code|literal-block|programlisting|screen|example")
_ANCHOR_SIGNS = ("¶", "#", "§", "🔗", "↩", "↩︎")
_TURNS = {"next", "prev", "previous", "up"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_WIDEST_SPAN = 50
_LONGEST_CELL = 1_500


def read(content: bytes, encoding: str | None) -> Text:
    root = parse(decoded(content, encoding, is_page=True))
    title = spaced(root.findtext("head/title") or "")
    _drop_surroundings(root)
    blocks = blocks_of(root)
    if not blocks:
        raise Unreadable("it holds no text but for menus, or for what its scripts would fetch")
    if not title or root.find(".//h1") is not None or title in blocks[0].headings:
        return Text(blocks)
    return Text([b._replace(headings=(title, *b.headings)) for b in [Block(title), *blocks]])


def parse(markup: str) -> Any:
    """Returns the tree of a page or of a part of one, less all that a browser wouldn't show."""
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = lxml.etree.fromstring(markup.replace("\0", "").encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise Unreadable("its tags are nested too deeply")
    return lxml.html.Element("html") if root is None else root


def blocks_of(root: Any) -> list[Block]:
    """Returns the text of a tree, in order."""
    for element in list(root.iter()):
        hidden = element.get("hidden") in ("", "hidden") or _HIDDEN.search(element.get("style", ""))
        is_page = element.tag in ("html", "body")  # It is hidden only until its scripts have run.
        if (hidden and not is_page) or element.tag in _NEVER_TEXT or _is_mark(element):
            _drop(element)
    outline = Outline()
    _add(root, outline)
    return outline.blocks


def _drop(element: Any) -> None:
    """Empties an element. The text after it stays."""
    element.clear(keep_tail=True)


def _is_mark(element: Any) -> bool:
    """Whether an element is the sign by which a heading or a footnote is linked to."""
    if element.tag != "a" or not element.get("href", "").startswith("#"):
        return False
    text = element.text_content().strip()
    if text in _ANCHOR_SIGNS:
        return True
    is_raised = element.getparent().tag == "sup" or element.find("sup") is not None
    is_named = _NOTE_MARK.search(f"{element.get('class', '')} {element.get('role', '')}")
    return bool(is_raised or is_named) and len(text.strip("[]")) <= 3


def _drop_surroundings(root: Any) -> None:
    """Takes out what a site repeats around each page's own text."""
    mains = root.xpath("//main | //*[@role='main']")
    holders = {above for main in mains for above in (main, *main.iterancestors())}
    holders |= {root, root.find("body")}
    size = len(root.text_content())
    for element in list(root.iter()):
        if element in holders:
            continue
        names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
        if element.tag in ("nav", "button") or element.get("role") in _AROUND_ROLES:
            if not any(True for _ in element.iterancestors(*_HEADINGS)):
                _drop(element)
        elif element.tag in ("header", "footer", "aside"):
            if not _is_own(element, mains):
                titles = _titles(element, mains)
                _drop(element)
                element.extend(titles)
        elif _is_links(element) or (
            any(map(_AROUND_NAME.fullmatch, names)) and not _is_section(element, size)
        ):
            _drop(element)


def _is_own(element: Any, mains: list[Any]) -> bool:
    """Whether a header, footer or aside belongs to the text, and not to the site."""
    if any(up.tag in ("article", "section", "blockquote") for up in element.iterancestors()):
        return True
    if any(up in mains for up in element.iterancestors()):
        return element.tag != "footer"
    if mains:
        return False
    return element.tag == "aside" or (element.tag == "header" and element.find(".//h1") is not None)


def _titles(element: Any, mains: list[Any]) -> list[Any]:
    """The title in a site's header and the paragraphs beside it, if the main part has no title."""
    title = element.find(".//h1") if element.tag == "header" else None
    if title is None or any(main.find(".//h1") is not None for main in mains):
        return []
    return [title, *title.itersiblings("p")]


def _is_section(element: Any, size: int) -> bool:
    """Whether an element with a name such as "menu" is a part of the text that is about one."""
    own_name = _AROUND_NAME.fullmatch(element.get("id", "").lower())
    titled = element.tag in ("section", *_HEADINGS) or "section" in element.get("class", "")
    return bool(own_name and titled) or len(element.text_content()) > max(size / 2, 1_000)


def _is_links(element: Any) -> bool:
    """Whether an element is a menu or a table of contents: links to the same site, and no more."""
    if element.tag not in ("ul", "ol", "dl", "div", "p", "table"):
        return False
    links = [link for link in element.iter("a") if link.get("href")]
    own = [link for link in links if not re.match(r"[a-z]+:|//", link.get("href"))]
    turns = any(link.get("rel") in _TURNS for link in own)  # As in "Next: Sizes, Up: Types".
    if (len(own) < 3 and not turns) or next(element.iter("h1"), None) is not None:
        return False
    linked = sum(_letters(link) for link in own)
    return _letters(element) - linked <= max(min(0.1 * linked, 40), turns * len("NextPreviousUp"))


def _letters(element: Any) -> int:
    return len(re.sub(r"[\W\d]+", "", element.text_content()))


def _add(root: Any, outline: Outline) -> None:
    """Walks a tree without recursion, since old pages leave thousands of tags open."""
    parts: list[str] = []
    walker = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if element.tag in _BLOCKS and not _joins_term(event, element):
            for paragraph in re.split(r"\0\s*\0", "".join(parts)):
                outline.paragraph(paragraph.replace("\0", " "))
            parts.clear()
        if event == "end":
            parts.append((element.tail or "") if element is not root else "")
        elif _add_whole(element, outline):
            walker.skip_subtree()
        else:
            parts.append(_opening(element))
    outline.paragraph("".join(parts).replace("\0", " "))


def _opening(element: Any) -> str:
    """The text with which an element starts. NUL stands for a line break."""
    text = element.text or ""
    if element.tag == "br":
        return "\0"
    if element.tag == "sup" and text[:1] in tuple("0123456789-−"):
        before = element.getprevious()
        left = (element.getparent().text if before is None else before.tail) or ""
        return f"^{text}" if left[-1:].isdigit() else text  # Or 10 to the 6 would be 106.
    return f" {text}" if element.tag in _BLOCKS else text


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
    """Adds a heading, a table or preformatted text. Returns whether the element was one."""
    if element.tag in _HEADINGS:
        outline.heading(_flat(element).strip().removesuffix("¶"), int(element.tag[1]))
    elif element.tag == "pre":
        text = _flat(element, "\n")
        for line in text.splitlines() if _is_code(element) else (b.text for b in plain.read(text)):
            outline.paragraph(line)
    elif element.tag == "table" and _holds_data(element):
        _add_table(element, outline)
    else:
        return False
    return True


def _is_code(pre: Any) -> bool:
    """Whether preformatted text is marked as a program, whose lines no margin has wrapped."""
    marked = (pre, pre.getparent(), *pre.iterchildren("code"))
    return any(_CODE_NAME.search(element.get("class", "")) for element in marked)


def _flat(root: Any, line_break: str = " ") -> str:
    parts = []
    for event, element in lxml.etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            parts.append(_opening(element))
        elif element is not root:
            parts.append(" " * (element.tag in _BLOCKS) + (element.tail or ""))
    return "".join(parts).replace("\0", line_break)


def _holds_data(table: Any) -> bool:
    """Whether a table has rows of values, and doesn't merely lay out a page."""
    if next(table.iterdescendants("table", *_HEADINGS), None) is not None:
        return False
    sizes = [len(spaced(cell.text_content())) for cell in table.xpath(".//tr/td | .//tr/th")]
    captions = sum(len(caption.text_content()) for caption in table.iter("caption"))
    astray = len("".join(table.text_content().split())) > sum(sizes) + captions
    return len(sizes) > 1 and max(sizes) <= _LONGEST_CELL and not astray


def _add_table(table: Any, outline: Outline) -> None:
    for caption in table.iter("caption"):
        outline.paragraph(_flat(caption))
    rows = []
    for row in table.iter("tr"):
        own = row.xpath("td | th")
        cells = [RawCell(_flat(c), _span(c, "colspan"), _span(c, "rowspan")) for c in own]
        rows.append(
            RawRow(cells, row.getparent().tag == "thead" or all(c.tag == "th" for c in own))
        )
    outline.table(rows)


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(max(int(value[:4]), 1), _WIDEST_SPAN) if value.isdecimal() else 1
