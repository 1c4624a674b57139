"""What a Word file says outside its text: which paragraphs are headings, and their numbers."""

import collections
import re
from collections.abc import Iterator
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OFF = ("0", "false", "off")
_BODY_LEVEL = 9
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def value(element: Any, path: str) -> str | None:
    """The value at a path such as "pPr/pStyle": "" if it has none, or None if it is missing."""
    found = element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else found.get(f"{W}val", "")


def is_on(element: Any, path: str) -> bool:
    return value(element, path) not in (None, *_OFF)


class Styles:
    """The styles of a file. Built-in ones have English names in every language's Word."""

    def __init__(self, root: Any) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def inherited(self, paragraph: Any, path: str) -> str | None:
        """A paragraph's own value, or else that of the nearest style that has one."""
        values = (value(each, path) for each in (paragraph, *self._chain(paragraph, "pPr/pStyle")))
        return next((each for each in values if each is not None), None)

    def level(self, paragraph: Any) -> int | None:
        """0 for the title, from 1 for a heading, and None for other text."""
        name = self._name(paragraph)
        if built_in := re.fullmatch(r"title|heading ([1-9])", name):
            return int(built_in[1] or 0)
        level = int(self.inherited(paragraph, "pPr/outlineLvl") or _BODY_LEVEL)
        return level + 1 if level < _BODY_LEVEL else None

    def is_contents(self, paragraph: Any) -> bool:
        return self._name(paragraph).startswith(("toc ", "table of figures"))

    def marks_first_row(self, table: Any) -> bool:
        """Whether a table's style sets its first row apart, and the table makes use of that."""
        look = table.find(f"{W}tblPr/{W}tblLook")
        if look is None or not int(look.get(f"{W}val", "20"), 16) & 0x20:
            return False
        first_row = f"{W}tblStylePr[@{W}type='firstRow']"
        styles = self._chain(table, "tblPr/tblStyle")
        is_used = look.get(f"{W}firstRow") not in _OFF
        return is_used and any(style.find(first_row) is not None for style in styles)

    def _name(self, paragraph: Any) -> str:
        style = next(self._chain(paragraph, "pPr/pStyle"), None)
        return "" if style is None else (value(style, "name") or "").lower()

    def _chain(self, element: Any, path: str) -> Iterator[Any]:
        style = self._by_id.get(value(element, path))
        for _ in self._by_id:  # Styles may be based on each other in a circle.
            if style is None:
                return
            yield style
            style = self._by_id.get(value(style, "basedOn"))


class Numbering:
    """Counts the items of lists, since a file doesn't hold the numbers that Word shows."""

    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for each in root.iter(f"{W}num")}
        self._layouts = {
            each.get(f"{W}abstractNumId"): each.findall(f"{W}lvl")
            for each in root.iter(f"{W}abstractNum")
        }
        self._counts: dict[str | None, dict[int, int]] = collections.defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def next_label(self, paragraph: Any) -> str:
        """Returns a label such as "4.2" or "(b)", or "" for a bullet or a plain paragraph."""
        name = self._styles.inherited(paragraph, "pPr/numPr/numId")
        if name not in self._lists:
            return ""
        depth = int(self._styles.inherited(paragraph, "pPr/numPr/ilvl") or 0)
        layout = value(self._lists[name], "abstractNumId")
        levels, counts = self._layouts.get(layout, []), self._counts[layout]
        if depth >= len(levels) or value(levels[depth], "numFmt") in ("bullet", "none"):
            return ""
        starts = [int(value(level, "start") or 0) for level in levels]
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        override = self._lists[name].find(f"{W}lvlOverride[@{W}ilvl='{depth}']/{W}startOverride")
        if override is not None and (name, depth) not in self._begun:
            counts[depth] = int(override.get(f"{W}val"))
        self._begun.add((name, depth))
        for deeper in range(depth + 1, len(levels)):
            counts.pop(deeper, None)

        def spelt(match: re.Match[str]) -> str:
            at = min(int(match[1]) - 1, depth)
            return _spelt(counts.setdefault(at, starts[at]), value(levels[at], "numFmt") or "")

        return re.sub(r"%([1-9])", spelt, value(levels[depth], "lvlText") or "")


def _spelt(number: int, style: str) -> str:
    text = str(number)
    if style.endswith("Letter") and 0 < number < 1_000:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 4_000:
        text = ""
        for worth, letters in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
