"""Takes out what a site repeats around each page's text, but no fact that stands among it."""

import functools
import itertools
import re
from typing import Any

from mcmemnet.documents.web.seen import drop, is_opener
from mcmemnet.documents.web.text import BLOCKS, HEADINGS

_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}
_NAMED = re.compile(
    r"(?:(?:site|page|main|top|global|doc|mobile)[-_]?)?"
    r"(?:nav(?:bar|header|footer|igation|-panel)?|menu(?:bar)?|footer|breadcrumbs?)|toc"
)
_NEVER_OWN = re.compile(
    r"sphinxsidebar|skip-?(?:link|to-content)|cookies?[-_]?(?:banner|notice|consent|bar)"
    r"|mw-editsection|linenos?|toctree-wrapper"
)
_MAY_BE_NAMED = re.compile(r"nav|menu|footer|bread|toc|sidebar|skip|cookie|mw-|lineno")
"""A part of each of those names, by which most elements are quickly passed over."""
_LISTS = ("ul", "ol", "dl", "div", "p", "table")
_AROUND = {"button", "nav", "header", "footer", "aside"}
_MAY_SURROUND = {*_LISTS, *_AROUND}
_ELSEWHERE = re.compile(r"[a-z]+:|//|$")
_TURNS = {"next", "prev", "previous", "up"}
_OVER_LINKS = re.compile(r"(?i)contents|navigation|menu|related|links|see also|this page")
_FIGURE = re.compile(r"[$£€¥%]|[^\W\d]\W+\d")
_FACT = re.compile(r"\d\d|@|[$£€¥] ?\d|\w: \w")
_COPYRIGHT = re.compile(r"(?i)(?:©|copyright)[^@]{0,80}?(?:\.\s|$)|all rights reserved")
_SENTENCE_WORDS = 6
_FEWEST_LINKS = 3


def drop_surroundings(root: Any) -> None:
    mains = root.xpath("//main | //*[@role='main']")
    holders = {above for main in mains for above in (main, *main.iterancestors())}
    holders |= {root, root.find("body")}
    size = len(root.text_content())
    linking = _around_links(root)
    for element in list(root.iter()):
        may_surround = element.tag in (_MAY_SURROUND if element in linking else _AROUND)
        if not (may_surround or _has_name(element)) or element in holders:
            continue
        given = (element.get("class"), element.get("id"))
        names = " ".join(filter(_may_name, given)).lower().split()
        if element.tag == "button":
            if is_opener(element) or next(element.iterancestors(*HEADINGS, "dt"), None) is not None:
                element.tag = "div"
            else:
                drop(element)
        elif _is_menu(element, mains) or (
            any(map(_NEVER_OWN.fullmatch, names)) and not _is_most(element, size)
        ):
            drop(element)
        elif element.tag == "nav" or element.get("role") in _ROLES:
            _keep_facts(element)
        elif element.tag in ("header", "footer", "aside"):
            if not _is_own(element, mains):
                _keep_facts(
                    element, keeps_title=not any(m.find(".//h1") is not None for m in mains)
                )
        elif any(map(_NAMED.fullmatch, names)) and not _is_section(element, size):
            _keep_facts(element)


def _around_links(root: Any) -> set[Any]:
    """Only these elements can be menus."""
    found: set[Any] = set()
    for link in _own_links(root):
        found.update(itertools.takewhile(lambda above: above not in found, link.iterancestors()))
    return found


def _has_name(element: Any) -> bool:
    get = element.get
    return _may_name(get("class")) or _may_name(get("id")) or bool(get("role"))


@functools.lru_cache(maxsize=1_000)
def _may_name(names: str | None) -> bool:
    return bool(names and _MAY_BE_NAMED.search(names.lower()))


def _is_own(element: Any, mains: list[Any]) -> bool:
    """Whether a header, footer or aside belongs to the text, and not to the site."""
    if any(
        up.tag in ("article", "section", "blockquote") or up in mains
        for up in element.iterancestors()
    ):
        return True
    if mains:
        return False
    return element.tag == "aside" or (element.tag == "header" and element.find(".//h1") is not None)


def _is_section(element: Any, size: int) -> bool:
    """Whether an element with a name such as "menu" is a part of the text that is about one."""
    if not _own_links(element) or element.tag in ("section", *HEADINGS):
        return True
    return "section" in element.get("class", "") or _is_most(element, size)


def _is_most(element: Any, size: int) -> bool:
    return len(element.text_content()) > max(size / 2, 1_000)


def _keep_facts(around: Any, keeps_title: bool = False) -> None:
    """Of a banner or footer there stays a line with a figure, an address or a whole sentence."""
    title = around.find(".//h1") if keeps_title else None
    kept = set() if title is None else {title, *title.itersiblings("p")}
    waiting = [around]
    while waiting:
        element = waiting.pop()
        if element in kept or element.tag == "address":
            continue
        if element.tag in ("table", "dl") and not _own_links(element):
            continue
        blocks = [child for child in element if next(child.iter(*BLOCKS), None) is not None]
        waiting += blocks
        inline = [child for child in element if next(child.iter(*BLOCKS), None) is None]
        if not _has_fact(element, inline):
            element.text = ""
            for child in element:
                child.tail = ""
            for child in inline:
                drop(child)


def _has_fact(element: Any, inline: list[Any]) -> bool:
    """Whether an element's own line, outside its links to the same site, says something."""
    links = [link for child in inline for link in _own_links(child)]
    if element.tag == "a" or any(link.get("rel") in _TURNS for link in links):
        return False
    parts = [element.text, *(child.tail for child in element)]
    text = " ".join([*filter(None, parts), *(child.text_content() for child in inline)])
    for link in links:
        text = text.replace(link.text_content(), " ", 1)
    text = _COPYRIGHT.sub(_other_figures, " ".join(text.split()))
    return bool(_FACT.search(text)) or len(re.findall(r"\w+", text)) >= _SENTENCE_WORDS


def _other_figures(notice: re.Match[str]) -> str:
    """A copyright notice is no fact, unless it has a number that isn't a year."""
    return notice[0] if re.search(r"\b(?!(?:19|20)\d\d\b)\d{2,}", notice[0]) else ""


def _own_links(element: Any) -> list[Any]:
    """The links in an element that stay on the same site."""
    return [link for link in element.iter("a") if not _ELSEWHERE.match(link.get("href", ""))]


def _is_menu(element: Any, mains: list[Any]) -> bool:
    """Whether an element is links to the same site and no more, and isn't a list in the text."""
    if element.tag not in _LISTS or not len(element):
        return False
    if not (links := _own_links(element)):
        return False
    turns = any(link.get("rel") in _TURNS for link in links)  # As in "Next: Sizes, Up: Types".
    if (len(links) < _FEWEST_LINKS and not turns) or next(element.iter("h1"), None) is not None:
        return False
    linked = sum(map(_letters, links))
    if _letters(element) - linked > max(min(0.1 * linked, 40), turns * len("NextPreviousUp")):
        return False
    if turns or sum("#" in link.get("href").rstrip("#") for link in links) > len(links) / 2:
        return not re.search(r"[$£€¥%]", element.text_content())  # It is a table of contents.
    lines = [" ".join(each.itertext()) for each in element.iter("li", "tr", "dd")]
    if (
        sum(bool(_FIGURE.search(line)) for line in lines or [element.text_content()])
        > len(lines) / 2
    ):
        return False
    before = element.getprevious()
    if before is not None and (
        before.tag in HEADINGS or before.text_content().strip().endswith(":")
    ):
        return bool(_OVER_LINKS.search(before.text_content()))
    is_inside = any(up in mains or up.tag == "article" for up in element.iterancestors())
    return not is_inside and next(element.iter("th", *HEADINGS), None) is None


def _letters(element: Any) -> int:
    return sum(map(str.isalpha, element.text_content()))
