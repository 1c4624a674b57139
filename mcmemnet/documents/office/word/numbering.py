"""Counts the items of lists, since a Word file doesn't hold the numbers that it shows."""

import collections
import re
from collections.abc import Callable
from typing import Any

from mcmemnet.documents import counting, symbols
from mcmemnet.documents.line_breaks import BULLET
from mcmemnet.documents.office.word.styles import Styles, W, is_on, number, value

_SPELLINGS: dict[str, Callable[[int], str]] = {
    "cardinalText": lambda count: counting.in_words(count).capitalize(),
    "decimalZero": "{:02}".format,
    "lowerLetter": counting.repeated_letter,
    "lowerRoman": counting.roman,
    "none": lambda count: "",
    "ordinal": counting.ordinal,
    "ordinalText": lambda count: counting.ordinal_in_words(count).capitalize(),
    "upperLetter": lambda count: counting.repeated_letter(count).upper(),
    "upperRoman": lambda count: counting.roman(count).upper(),
}
_TELLING_BULLETS = (symbols.TICKED, "☑", "✗")


class Numbering:
    """The lists of a file, and how far each has counted."""

    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for each in root.iter(f"{W}num")}
        self._layouts = {
            each.get(f"{W}abstractNumId"): each for each in root.iter(f"{W}abstractNum")
        }
        self._levels: dict[str | None, tuple[str | None, dict[int, Any]]] = {}
        self._counts: dict[str | None, dict[int, int]] = collections.defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def next_label(self, paragraph: Any) -> str:
        """Returns a label such as "4.2" or "(b)", or `BULLET`, or "" for a plain paragraph."""
        name = self._styles.inherited(paragraph, "pPr/numPr/numId")
        if name not in self._lists:
            return ""
        layout, levels = self._levels_of(name)
        depth = self._depth(paragraph, levels)
        if depth not in levels:
            return ""
        counts, level = self._counts[layout], levels[depth]
        counts[depth] = counts.get(depth, number(level, "start") - 1) + 1
        override = self._lists[name].find(f"{W}lvlOverride[@{W}ilvl='{depth}']")
        if override is not None and (name, depth) not in self._begun:
            counts[depth] = number(override, "startOverride", counts[depth])
        self._begun.add((name, depth))
        for deeper, other in levels.items():
            if depth < min(deeper, number(other, "lvlRestart", deeper)):
                counts.pop(deeper, None)
        pattern = value(level, "lvlText") or ""
        if _format(level) == "bullet":
            bullet = symbols.shown(self._styles.look(None, level.find(f"{W}rPr")).font, pattern)
            return bullet if bullet in _TELLING_BULLETS else BULLET

        def spelt(found: re.Match[str]) -> str:
            at = min(int(found[1]) - 1, depth)
            own = levels.get(at, level)
            style = _format(own)
            if is_on(level, "isLgl") and style != "decimalZero":  # "Article II" has "Section 2.01".
                style = "decimal"
            return _SPELLINGS.get(style, str)(counts.setdefault(at, number(own, "start")))

        return re.sub(r"%([1-9])", spelt, pattern)

    def _levels_of(self, name: str | None) -> tuple[str | None, dict[int, Any]]:
        """Returns the id of the layout that a list counts with, and its levels by depth."""
        if name not in self._levels:
            layout = value(self._lists[name], "abstractNumId")
            if layout in self._layouts and (style := value(self._layouts[layout], "numStyleLink")):
                shared = self._lists.get(self._styles.of_style(style, "pPr/numPr/numId"))
                layout = layout if shared is None else value(shared, "abstractNumId")
            usual = self._layouts[layout].findall(f"{W}lvl") if layout in self._layouts else []
            levels = {int(each.get(f"{W}ilvl", at)): each for at, each in enumerate(usual)}
            for own in self._lists[name].iterfind(f"{W}lvlOverride/{W}lvl"):
                levels[int(own.getparent().get(f"{W}ilvl", 0))] = own
            self._levels[name] = (layout, levels)
        return self._levels[name]

    def _depth(self, paragraph: Any, levels: dict[int, Any]) -> int:
        style = value(paragraph, "pPr/pStyle")
        if style and value(paragraph, "pPr/numPr/ilvl") is None:
            for depth, level in levels.items():
                if value(level, "pStyle") == style:
                    return depth
        return int(self._styles.inherited(paragraph, "pPr/numPr/ilvl") or 0)


def _format(level: Any) -> str:
    found = next(level.iter(f"{W}numFmt"), None)
    return "decimal" if found is None else found.get(f"{W}val", "decimal")
