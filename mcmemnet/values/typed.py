"""Reads a date, number or duration as a person types it into a cell."""

import re

from mcmemnet.values import dates, durations, numbers
from mcmemnet.values.mentions import Mention

FINDERS = {"date": dates.find, "number": numbers.find, "duration": durations.find}
"""For each kind of value that has a normal form, what finds its mentions in a text."""

_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?"
_TIME = r"(?:T|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|utc|[-+]\d\d:?\d\d)?"
_AROUND = {
    "date": re.compile(rf"(?:{_WEEKDAY} )?(?:the )?\0(?:{_TIME})?\.?", re.IGNORECASE),
    "number": re.compile(r"\+?\0(?:\.|[.,]-)?"),
    "duration": re.compile(r"\0['’]?\.?"),
}
"""What may stand around a value, which is the NUL, and leave it the same."""
_SPACED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_LONGEST = 200


def mention(kind: str, typed: str) -> Mention | None:
    """The value that a whole cell is, or None if it is anything else, or anything more."""
    text = " ".join(typed.split())
    if len(text) > _LONGEST:
        return None
    if kind == "number" and re.match(r"0\d", text):  # It is a code, such as 00501.
        return None
    if kind == "number":  # In a text, "2 150" may be two numbers. In a cell it is one.
        text = _SPACED_THOUSANDS.sub("\u00a0", text)
        text = re.sub(r"^([-−–]) ", r"\1", text)
    found = FINDERS[kind](text)
    if not found or len({one.readings for one in found}) > 1:
        return None
    rest = f"{text[: found[0].start]}\0{text[found[-1].end :]}"
    if len(found) > 1:  # The same value twice is one only if it is restated, as in "three (3)".
        restated = re.fullmatch(r" ?\(", text[found[0].end : found[1].start])
        return found[0] if restated and len(found) == 2 and rest == "\0)" else None
    return found[0] if _AROUND[kind].fullmatch(rest) else None


def readings(kind: str, typed: str) -> tuple[str, ...]:
    """The normalised values that a whole cell may be: none, one, or two as for 03/04/2019.

    Args:
        kind: "date", "number" or "duration".
    """
    found = mention(kind, typed)
    return found.values if found else ()
