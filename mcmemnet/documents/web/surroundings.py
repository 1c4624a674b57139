"""Takes out what a site repeats around each page's text, but no fact that stands among it."""

import collections
import functools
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
_ELSEWHERE = re.compile(r"[a-z]+:|//|$")
_TURNS = {"next", "prev", "previous", "up"}
_OVER_LINKS = re.compile(r"(?i)contents|navigation|menu|related|links|see also|this page")
_FIGURE = re.compile(r"[$£€¥%]|[^\W\d]\W+\d")
_FACT = re.compile(r"\d\d|@|[$£€¥] ?\d|\w: \w")
_COPYRIGHT = re.compile(r"(?i)(?:©|copyright)[^@]{0,80}?(?:\.\s|$)|all rights reserved")
_SENTENCE_WORDS = 6
_FEWEST_LINKS = 3
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_ASCII = re.compile(r"[\0-\x7f]+")


def drop_surroundings(root: Any) -> None:
    mains = root.xpath("//main | //*[@role='main']")
    holders = {above for main in mains for above in (main, *main.iterancestors())}
    holders |= {root, root.find("body")}
    size = len(root.text_content())
    for element in _doubted(root):
        if element in holders or not _is_in(root, element):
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


def _doubted(root: Any) -> list[Any]:
    """The few elements whose tag, name or links may make them surroundings, from the top."""
    found = {*root.iter(*_AROUND), *root.xpath("//@role/..")}
    counts: collections.Counter[Any] = collections.Counter()
    for link in _own_links(root):
        weight = _FEWEST_LINKS if link.get("rel") in _TURNS else 1
        for above in link.iterancestors(*_LISTS):
            if counts[above] >= _FEWEST_LINKS:  # As all those above it have.
                break
            counts[above] += weight
    found.update(element for element, count in counts.items() if count >= _FEWEST_LINKS)
    return [
        element
        for element in root.iter()
        if element in found or _may_name(element.get("class")) or _may_name(element.get("id"))
    ]


def _is_in(root: Any, element: Any) -> bool:
    """Whether an element is still a part of the page."""
    return root in element.iterancestors()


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
        inline: list[Any] = []
        for child in element:
            (waiting if any(each.tag in BLOCKS for each in child.iter()) else inline).append(child)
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
    linked = _letters("".join([link.text_content() for link in links]))
    most_others = max(min(0.1 * linked, 40), turns * len("NextPreviousUp"))
    if _letters(element.text_content()) - linked > most_others:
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


def _letters(text: str) -> int:
    """Counts them. Those in ASCII, which are most, are counted all at once."""
    others = "" if text.isascii() else _ASCII.sub("", text)
    in_ascii = text.encode("ascii", "ignore").translate(None, _NOT_LETTERS)
    return len(in_ascii) + sum(map(str.isalpha, others))
