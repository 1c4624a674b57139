"""What a Word file's styles say of its text: headings, and how each run of letters looks."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcmemnet.documents.office.package import is_false, is_true

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = f"{W}val"
_BODY_LEVEL = 9
_FIRST_ROW = 0x20
_NO_FILL = ("auto", "FFFFFF", None)


def value(element: Any, path: str) -> str | None:
    """The value at a path such as "pPr/pStyle": "" if it has none, or None if it is missing."""
    for name in path.split("/"):
        element = next(element.iterchildren(W + name), None)
        if element is None:
            return None
    return element.get(VAL, "")


def is_on(element: Any, path: str) -> bool:
    return is_true(value(element, path))


def number(element: Any, path: str, usual: int = 0) -> int:
    found = value(element, path) or ""
    return int(found) if found.lstrip("-").isdecimal() else usual


class Look(NamedTuple):
    """How a run of letters is shown.

    Attributes:
        height: "superscript", "subscript" or neither.
        shift: How far it is moved up, in half points. LibreOffice may write a power so.
        is_white: Whether its letters are white, with no colour of its own behind them.
    """

    is_hidden: bool = False
    is_struck: bool = False
    is_doubly_struck: bool = False
    is_bold: bool = False
    is_white: bool = False
    is_shaded: bool = False
    height: str = ""
    shift: int = 0
    font: str = ""

    def changed(self, settings: Any) -> "Look":
        """Returns this look with the settings of an `rPr` element, if there is one."""
        changes: dict[str, Any] = {}
        for setting in () if settings is None else settings:
            if field := _SWITCHES.get(setting.tag):
                changes[field] = is_true(setting.get(VAL, ""))
            elif setting.tag == f"{W}vertAlign":
                changes["height"] = setting.get(VAL, "")
            elif setting.tag == f"{W}position":
                changes["shift"] = number(settings, "position")
            elif setting.tag == f"{W}rFonts" and setting.get(f"{W}ascii"):
                changes["font"] = setting.get(f"{W}ascii")
            elif setting.tag == f"{W}color":
                changes["is_white"] = setting.get(VAL, "").upper() == "FFFFFF"
            elif setting.tag == f"{W}highlight" or (
                setting.tag == f"{W}shd" and _is_filled(setting)
            ):
                changes["is_shaded"] = True
        return self._replace(**changes) if changes else self


_SWITCHES = {
    f"{W}vanish": "is_hidden",
    f"{W}strike": "is_struck",
    f"{W}dstrike": "is_doubly_struck",
    f"{W}b": "is_bold",
}


class Styles:
    """The styles of a file. Built-in ones have English names in every language's Word."""

    def __init__(self, root: Any) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self._default = Look().changed(root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
        self._looks: dict[tuple[str | None, str | None], Look] = {}
        self._inherited: dict[tuple[str | None, str], str | None] = {}

    def look(self, paragraph_style: str | None, settings: Any) -> Look:
        """That of a run with these settings, or with none, in a paragraph of this style."""
        own_style = None if settings is None else value(settings, "rStyle")
        if (paragraph_style, own_style) not in self._looks:
            look = self._default
            for name in (paragraph_style, own_style):
                for style in reversed(list(self._chain(name))):
                    look = look.changed(style.find(f"{W}rPr"))
            if self.name(own_style) == "placeholder text":
                look = look._replace(is_hidden=True)
            self._looks[paragraph_style, own_style] = look
        return self._looks[paragraph_style, own_style].changed(settings)

    def of_style(self, name: str | None, path: str) -> str | None:
        """A style's value, or else that of the nearest style that it is based on."""
        if (name, path) not in self._inherited:
            values = (value(style, path) for style in self._chain(name))
            self._inherited[name, path] = next((each for each in values if each is not None), None)
        return self._inherited[name, path]

    def inherited(self, paragraph: Any, path: str) -> str | None:
        """A paragraph's own value, or else its style's."""
        own = value(paragraph, path)
        return self.of_style(value(paragraph, "pPr/pStyle"), path) if own is None else own

    def name(self, style: str | None) -> str:
        return (self.of_style(style, "name") or "").lower()

    def level(self, paragraph: Any) -> int | None:
        """0 for the title, from 1 for a heading, and None for other text."""
        name = self.name(value(paragraph, "pPr/pStyle"))
        if built_in := re.fullmatch(r"title|heading ([1-9])", name):
            return int(built_in[1] or 0)
        level = int(self.inherited(paragraph, "pPr/outlineLvl") or _BODY_LEVEL)
        return level + 1 if level < _BODY_LEVEL else None

    def is_contents(self, paragraph: Any) -> bool:
        return self.name(value(paragraph, "pPr/pStyle")).startswith(("toc ", "table of figures"))

    def is_shaded(self, paragraph: Any) -> bool:
        holders = (paragraph, *self._chain(value(paragraph, "pPr/pStyle")))
        return any(
            map(_is_filled, (s for each in holders for s in each.iterfind(f"{W}pPr/{W}shd")))
        )

    def marks_first_row(self, table: Any) -> bool:
        """Whether a table's style sets its first row apart, and the table makes use of that."""
        look = table.find(f"{W}tblPr/{W}tblLook")
        if look is None or not int(look.get(VAL, "20"), 16) & _FIRST_ROW:
            return False
        first_row = f"{W}tblStylePr[@{W}type='firstRow']"
        styles = self._chain(value(table, "tblPr/tblStyle"))
        is_used = not is_false(look.get(f"{W}firstRow"))
        return is_used and any(style.find(first_row) is not None for style in styles)

    def _chain(self, name: str | None) -> Iterator[Any]:
        style = self._by_id.get(name)
        for _ in self._by_id:  # Styles may be based on each other in a circle.
            if style is None:
                return
            yield style
            style = self._by_id.get(value(style, "basedOn"))


def _is_filled(shading: Any) -> bool:
    return shading.get(f"{W}fill") not in _NO_FILL or shading.get(VAL) not in ("clear", "nil")
