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
_ADDRESS = re.compile(r"@|://|[^\W\d_]\.[a-z]")
_LONGEST_ADDRESS = 200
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
        before = text[max(match.start() - _LONGEST_ADDRESS, 0) : match.end(1) + 1]
        after = text[match.end() : match.end() + _LONGEST_ADDRESS]
        is_kept = is_own(before.split()[-1], after.split()[0], known)
        return match[1] + ("-\0" if is_kept else "\0")

    # NUL stands for the line break, which moves behind the word, so that lines keep their length.
    return re.sub(r"\0([^\s\0]*+) (?!\n)", r"\1\n", _BROKEN.sub(join, text)).replace("\0", "")


def is_own(before: str, after: str, words: Words) -> bool:
    """Whether a hyphen at a line's end belongs to the text, and wasn't put there to cut a word.

    Args:
        before: All from the last space to the end of the line, with the hyphen.
        after: All from the start of the next line to its first space.
        words: Those of the whole document.
    """
    start, end = _WORD.match(before[-2::-1]), _WORD.match(after)
    if not start or not end or _ADDRESS.search(before) or _ADDRESS.search(after):
        return True
    left, right = start[0][::-1].lower(), end[0].lower()
    if left[-1].isdigit() and right[0].isdigit():
        return True
    if left + right in words.whole:
        return False
    is_compound = (
        (left, right) in words.hyphenated
        or left in COMPOUND_STARTS
        or right in COMPOUND_ENDS
        or before[: -1 - start.end()].endswith("-")
        or after.startswith("-", end.end())
    )
    return is_compound or not (left[-1].isalpha() and after[0].islower())
