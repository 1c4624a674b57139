"""Knows the lines of a mail that aren't its message: its fields, and what opens a quote."""

import re

from mcmemnet.search.passages import Passage
from mcmemnet.values import dates

FIELD = re.compile(r"(?:From|To|Cc|Bcc|Date|Sent|Subject): ")
_QUOTES = re.compile(
    r"(?i)(?:On .{5,200}|.{1,80}@.{1,80}) wrote:|\W*(?:original|forwarded) message\W*(?:$|From: )"
)
_BEFORE_DATE = re.compile(rf"(?m)^From: .*\n(?:\s*{FIELD.pattern}.*\n)*\s*(?:Date|Sent): .*\Z")
_LINE = re.compile(".+")
_FIELDS_REACH = 400


def opens_message(line: str) -> bool:
    return line.startswith("From: ") or bool(_QUOTES.match(line))


def may_be_mail(passage: Passage) -> bool:
    """Whether its document is worth fetching. A thread may be saved as text, or printed."""
    is_saved = passage.document.lower().endswith((".eml", ".msg"))
    return is_saved or any(map(opens_message, passage.text.splitlines()))


def is_day_sent(text: str, start: int, end: int) -> bool:
    """Whether a span is the date in a mail's fields, or in the line that opens a quote."""
    line = _LINE.match(text, text.rfind("\n", 0, start) + 1)
    if line and _QUOTES.fullmatch(line[0]) and dates.find(text[start:end]):
        return True
    return bool(_BEFORE_DATE.search(text, max(start - _FIELDS_REACH, 0), start))
