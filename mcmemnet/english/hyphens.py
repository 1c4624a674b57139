"""Joins the words that a hyphen at a line's end has cut in two, in plain Python.

`text.hyphenation` does the same in the graph, and states the rules.
"""

import functools
import re

COMPOUND_STARTS = frozenset(
    """
    all anti cross eight five four full half high ill long low nine non one open same self semi
    seven short six so third three twenty thirty two vice well
    """.split()  # noqa: SIM905
)
COMPOUND_ENDS = frozenset(
    """
    and area based born bound built class day driven elect free friendly held known level like made
    month old only owned point related run scale specific style term time type up week wide year
    """.split()  # noqa: SIM905
)
"""A hyphen at a line's end is the word's own if one of these stands before or after it."""

_BROKEN = re.compile(r"(?<![^\W_])([^\W_]++)- ?\n ?(?=([^\W_]+))")
_WORD = re.compile(r"[^\W_]+")
_PAIR = re.compile(r"(?<![^\W_])([^\W_]++)-(?=([^\W_]+))")


class Words:
    """How a text spells its words, in lower case. They are collected when first needed."""

    def __init__(self, text: str) -> None:
        self._text = text

    @functools.cached_property
    def whole(self) -> set[str]:
        return set(_WORD.findall(self._text.lower()))

    @functools.cached_property
    def hyphenated(self) -> set[tuple[str, str]]:
        return set(_PAIR.findall(self._text.lower()))


def rejoined(text: str, words: Words | None = None) -> str:
    """Returns a text in which each line break that cut a word has moved behind the word.

    Args:
        text: With line feeds between its lines.
        words: Those of the whole document, if the text is a part of one.
    """
    if "-\n" not in text and "- \n" not in text:
        return text
    known = words or Words(text)

    def join(match: re.Match[str]) -> str:
        left, right = match[1].lower(), match[2].lower()
        compound = (
            (left, right) in known.hyphenated
            or left in COMPOUND_STARTS
            or right in COMPOUND_ENDS
            or text.endswith("-", 0, match.start())
            or text.startswith("-", match.end(2))
        )
        plain = left[-1].isalpha() and match[2][0].islower() and not compound
        return match[1] + ("\0" if plain or left + right in known.whole else "-\0")

    # NUL stands for the line break, which moves behind the word, so that lines keep their length.
    return re.sub(r"\0([^\s\0]*+) (?!\n)", r"\1\n", _BROKEN.sub(join, text)).replace("\0", "")
