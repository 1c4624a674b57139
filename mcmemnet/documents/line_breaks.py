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

_TWO_FIGURES = re.compile(r"[\d%)]\n[$£€(]?(?!(?:19|20)\d\d\b)\d")
_WRAPPED = 60
"""In characters. A line this long without a stop was wrapped, as in text that was pasted in."""


def paragraphs(text: str) -> Iterator[str]:
    """Yields the parts of a paragraph that its breaks set apart, as in an address or a list."""
    held: list[str] = []
    for line in map(str.strip, [*text.split("\n"), ""]):
        if held and not (line and _goes_on(held[-1], line)):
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
        is_new = _starts_anew(line) or _TWO_FIGURES.match(f"{above[-1]}\n{line}")
        parts += ["; " if is_new and above[-1] not in ".,;:" else " ", line]
    return "".join(part.removeprefix(f"{BULLET} ") for part in parts)


def _starts_anew(line: str) -> bool:
    return bool(ITEM.match(line) or FIELD.match(line))


def _goes_on(above: str, line: str) -> bool:
    if _starts_anew(line) or (above[-1] == ":" and line[-1] == ":"):
        return False
    if above[-1] == ":" or UNFINISHED.search(above[-6:]):
        return True
    if STOP.search(above[-6:]):
        return False
    first_word = line.split(maxsplit=1)[0].rstrip(".,;")
    return len(above) >= _WRAPPED or (first_word.isalpha() and first_word.islower())
