"""Tells what a writer meant by a break inside a paragraph or a cell: a new line, or only room."""

import itertools
import re
from collections.abc import Iterator

ITEM = re.compile(r"\s*(?:[-–—*+•◦▪‣·●○■]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\[\d{1,3}\])\s")
"""The start of an item of a list."""
STOP = re.compile(r"[.!?:。！？][\"'”’)\]]*$")
"""The end of a sentence, at the end of a line."""
UNFINISHED = re.compile(
    r"(?:[,&/(]|\w-|\b(?:a|an|and|as|at|by|for|from|in|of|on|or|per|than|the|to|with))$"
)
"""The end of a line that the next must go on from."""
FIELD = re.compile(r"\s*[A-Z][\w.-]*(?: [\w.-]+){0,3} ?:\s")
"""The start of a form's line, such as "Due date: "."""
BULLET = "•"

_NOTE = re.compile(
    r"(?:\*{1,3}|[†‡]) ?[A-Z]|(?:Please|Th(?:e|is|ese|ere)|All|Any|No|We|Our|You|Your|If|It|For"
    r"|See|Unless) [a-z]{2}"
)
"""A note's mark, or a word that has a capital only at the start of a sentence."""
_TWO_FIGURES = re.compile(r"[\d%)]\n[$£€(]?(?!(?:19|20)\d\d\b)\d")
_WRAPPED = 60
"""In characters. A line this long without a stop was wrapped, as in text that was pasted in."""


def paragraphs(text: str) -> Iterator[str]:
    """Yields the parts of a paragraph that its breaks set apart, as in an address or a list."""
    lines = [line.strip() for line in text.split("\n")]
    is_prose = any(STOP.search(line[-6:]) or line[:1].islower() for line in lines)
    held: list[str] = []
    for line in [*lines, ""]:
        if held and not (line and _goes_on(held[-1], line, is_prose)):
            yield " ".join(held)
            held = []
        if line:
            held.append(line)


def in_one_line(text: str) -> str:
    """Joins a cell's lines. Most are wrapped, but a semicolon parts items, fields and figures."""
    if text.startswith(f"{BULLET} "):  # A PDF's lines come joined.
        text = text.replace(f" {BULLET} ", f"\n{BULLET} ")
    elif "\n" not in text:
        return text
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    parts = lines[:1]
    for above, line in itertools.pairwise(lines):
        is_new = _starts_anew(above, line) or _TWO_FIGURES.match(f"{above[-1]}\n{line}")
        parts += ["; " if is_new and above[-1] not in ".,;:" else " ", line]
    return "".join(part.removeprefix(f"{BULLET} ") for part in parts)


def is_new_note(above: str, line: str) -> bool:
    """Whether a line starts a sentence, though the one above has no stop."""
    return bool(_NOTE.match(line)) and above[-1].isalnum() and not UNFINISHED.search(above[-6:])


def _starts_anew(above: str, line: str) -> bool:
    return bool(ITEM.match(line) or FIELD.match(line)) or is_new_note(above, line)


def _goes_on(above: str, line: str, is_prose: bool) -> bool:
    if _starts_anew(above, line) or (above[-1] == ":" and line[-1] == ":"):
        return False
    if above[-1] == ":" or UNFINISHED.search(above[-6:]):
        return True
    if STOP.search(above[-6:]):
        return False
    first_word = line.split(maxsplit=1)[0].rstrip(".,;")
    is_wrapped = len(above) >= _WRAPPED and (is_prose or not line[0].isupper())
    return is_wrapped or (first_word.isalpha() and first_word.islower())
