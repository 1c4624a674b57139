"""Parses a page as a browser does, and works out the parts of its style that change its text."""

import functools
import re
from collections.abc import Iterator
from typing import Any

import lxml.etree
import lxml.html
import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from mcmemnet.documents.outline import Unreadable

_SETTING = re.compile(r"([\w-]+)\s*:\s*([^;!]*?)\s*(!\s*important)?\s*(?:;|$)")
_OF_INTEREST = re.compile(
    r"display|visibility|opacity|text-decoration(?:-line)?|vertical-align|list-style(?:-type)?"
    r"|font-(?:size|weight|family)|left|top|text-indent|position|mso-hide|max-height|clip"
)
_ONLY_IF = {  # Other values change nothing, and most rules of a large style sheet have only those.
    "font-size": re.compile(r"0[a-z%]*$"),
    "font-family": re.compile(r"\W*(symbol|wingdings)"),
    **dict.fromkeys(("left", "top", "text-indent"), re.compile(r"-\d{4}|-\d{3}em")),
}
_NO_HEIGHT = re.compile(r"(?<![\w-])height\s*:\s*0(?:px)?\s*(?:[;!]|$)")
_CUTS_OFF = re.compile(r"overflow(?:-y)?\s*:\s*hidden")
_ANY_SCREEN = re.compile(r"(?:only )?(?:all|screen)?(?:, ?print)?")
_NOT_FOR_SCREENS = re.compile(r"(?:only )?(?:print|speech)\b[^,]*")
_WHEN_OPENED = re.compile(r":(?:hover|focus(?:-within)?|checked|target)\b|\[open\]")
_IDS, _CLASSES = re.compile(r"#"), re.compile(r"[.\[]|:(?!not)")
_TAGS = re.compile(r"(?:^|[\s>+~])[a-zA-Z]")
_INLINE = (1_000, 0, 0)
"""An element's own style outranks any selector."""
_ONE_CLASS = lxml.etree.ElementDefaultClassLookup(element=lxml.html.HtmlElement)
"""The usual lookup runs Python for each element that is touched."""
OPENS = "opens"
"""Among an element's settings, this says that pointing or clicking, or a wider window, shows it."""
_Rule = tuple[str, list[tuple[str, str, str]]]
"""A selector, and each setting's name, value and any "!important"."""


def parse(markup: str) -> Any:
    """Returns a page's tree. The `style` of each element has what its style sheets give it too."""
    page = LexborHTMLParser(markup.replace("\0", ""))
    _apply_sheets(page)
    return tree_of(page.html or "")


def tree_of(markup: str) -> Any:
    """Returns the tree of markup that has all its tags, and no style sheet."""
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    parser.set_element_class_lookup(_ONE_CLASS)
    root = lxml.etree.fromstring(markup.encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise Unreadable("its tags are nested too deeply")
    return lxml.html.Element("html") if root is None else root


def style_of(element: Any) -> dict[str, str]:
    text = element.get("style")
    return {name: value for name, value, _ in _settings_in(text)} if text else {}


def _settings_in(text: str) -> list[tuple[str, str, str]]:
    """A box with no height that cuts off what it holds is hidden, as by a `max-height` of 0."""
    text = text.lower()
    is_shut = _NO_HEIGHT.search(text) and _CUTS_OFF.search(text)
    return _SETTING.findall(f"{text};max-height:0" if is_shut else text)


def _apply_sheets(page: LexborHTMLParser) -> None:
    found: dict[int, tuple[Any, list[tuple[Any, ...]]]] = {}
    sheets = [(sheet.text(), sheet.attributes.get("media")) for sheet in page.css("style")]
    rules = [rule for source, media in sheets for rule in _rules_of_sheet(source, media)]
    for order, (selector, settings) in enumerate(rules):
        rank = tuple(len(each.findall(selector)) for each in (_IDS, _CLASSES, _TAGS))
        try:
            nodes = page.css(selector)
        except SelectolaxError:  # A browser also passes over a selector that it doesn't know.
            continue
        for node in nodes:
            ranked = found.setdefault(node.mem_id, (node, []))[1]
            ranked += [(bool(urgent), rank, order, name, value) for name, value, urgent in settings]
    for node, ranked in found.values():
        own = _SETTING.findall((node.attributes.get("style") or "").lower())
        ranked += [
            (bool(urgent), _INLINE, at, name, value) for at, (name, value, urgent) in enumerate(own)
        ]
        node.attrs["style"] = ";".join(f"{name}:{value}" for *_, name, value in sorted(ranked))


@functools.lru_cache(maxsize=32)
def _rules_of_sheet(source: str, media: str | None) -> list[_Rule]:
    """The pages of one site mostly have the same sheets."""
    return list(_rules(tinycss2.parse_stylesheet(source, True, True), media))


def _rules(parsed: list[Any], media: str | None, is_sure: bool = True) -> Iterator[_Rule]:
    """Yields each selector with its settings. A rule that holds only at times may only show."""
    media = (media or "").strip().lower()
    if _NOT_FOR_SCREENS.fullmatch(media):
        return
    is_sure &= bool(_ANY_SCREEN.fullmatch(media))
    for rule in parsed:
        if rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer") and rule.content:
            condition = tinycss2.serialize(rule.prelude) * (rule.lower_at_keyword == "media")
            yield from _rules(
                tinycss2.parse_rule_list(rule.content, True, True), condition, is_sure
            )
        elif rule.type == "qualified-rule" and (settings := _settings(rule.content)):
            shows = any(_shows(name, value) for name, value, _ in settings)
            for selector in re.split(r",(?![^(\[]*[)\]])", tinycss2.serialize(rule.prelude)):
                if is_sure and not _WHEN_OPENED.search(selector):
                    yield selector.strip(), settings
                elif shows:
                    yield _WHEN_OPENED.sub("", selector).strip(), [(OPENS, "yes", "")]


def _settings(tokens: list[Any]) -> list[tuple[str, str, str]]:
    return [
        (name, value, urgent)
        for name, value, urgent in _settings_in(tinycss2.serialize(tokens))
        if _OF_INTEREST.fullmatch(name) and (name not in _ONLY_IF or _ONLY_IF[name].match(value))
    ]


def _shows(name: str, value: str) -> bool:
    if name in ("display", "max-height"):
        return (name, value) not in (("display", "none"), ("max-height", "0"))
    return (name, value) == ("visibility", "visible")
