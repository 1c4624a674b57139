"""Whole, real dates, such as "the 20th day of March, 2018", normalised as "2018-03-20".

A month or a year alone is no date, and nor is the 30th of February.
"""

import datetime
import re
from collections.abc import Iterator

from mcmemnet.english import months
from mcmemnet.values import number_words
from mcmemnet.values.mentions import Mention, without_overlaps

_MONTHS = {name[:3]: number for number, name in enumerate(months.MONTHS, 1)}

_CENTURY_TURNS_AT = 50
"""A year of two digits below this is in the 2000s, and otherwise in the 1900s."""
_YEARS = range(1500, 2200)

_MONTH = rf"(?P<month>{months.MONTH})(?![a-z])\.?"
_DAY = rf"(?P<day>\d{{1,2}}(?!\d)|{number_words.DAY_ORDINAL})(?:\s?(?:st|nd|rd|th)\b)?"
_GAP = r"[\s,./_-]{0,8}"
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
"""A number that is likely a year, though it stands alone."""
_YEAR = r"(?P<year>\d{4}|['’]?\d\d(?![:.,]\d| ?%))(?!\d)"
_DAY_THEN_MONTH = re.compile(
    rf"(?<![^\W_])(?<!\d[.,:]){_DAY}{_GAP}(?:day\s{{1,8}})?(?:of[\s_]{{1,8}})?{_MONTH}{_GAP}"
    rf"(?:in the year (?:of )?|of )?{_YEAR}",
    re.IGNORECASE,
)
_MONTH_THEN_DAY = re.compile(rf"(?<![a-z]){_MONTH}{_GAP}(?:the )?{_DAY}{_GAP}{_YEAR}", re.I)
_YEAR_THEN_MONTH = re.compile(rf"(?<!\d)(?P<year>\d{{4}})[-/.]{_MONTH}[-/.]{_DAY}", re.I)
_IN_FIGURES = re.compile(
    r"(?<!\d)(?<!\d[./])(\d{1,4}) ?([-/.]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{1,2})(?!\d|\2\d)"
)
_COMPACT = re.compile(r"(?<![\w.-])((?:19|20)\d\d)(\d\d)(\d\d)(?![\w-])")
_ANY_MONTH = re.compile("|".join(_MONTHS))
_REACH = 50
"""No date reaches further than this from the name of its month."""


def find(text: str) -> list[Mention]:
    """Returns the dates of a text in order. 03/04/2019 has two readings, month first then day."""
    return without_overlaps([*_with_month_names(text), *_in_figures(text)])


def _with_month_names(text: str) -> Iterator[Mention]:
    """Looks only near the names of months, as the patterns are slow on a whole text."""
    lowered = text.encode("ascii", "replace").decode().lower()  # This keeps the offsets.
    for month in _ANY_MONTH.finditer(lowered):
        first, last = max(month.start() - _REACH, 0), month.end() + _REACH
        if not any(map(str.isdigit, text[first:last])):
            continue
        found = [
            (match, date)
            for pattern in (_DAY_THEN_MONTH, _MONTH_THEN_DAY, _YEAR_THEN_MONTH)
            for match in pattern.finditer(text, first, last)
            if match.start("month") == month.start() and (date := _spelt_date(match))
        ]
        if found:  # In "page 3 May 20, 2018", the year of four digits decides.
            match, date = max(found, key=lambda pair: len(pair[0]["year"]))
            yield Mention(match.start(), match.end(), (date, date))


def _spelt_date(match: re.Match[str]) -> str:
    day = int(match["day"]) if match["day"].isdigit() else number_words.value_of(match["day"])
    return _date(match["year"].lstrip("'’"), _MONTHS[match["month"][:3].casefold()], day)


def _in_figures(text: str) -> Iterator[Mention]:
    for match in _IN_FIGURES.finditer(text):
        first, mark, second, third = match.groups()
        if len(first) == 4 and len(third) <= 2:
            readings = (_date(first, int(second), int(third)),) * 2
        elif len(first) > 2 or (mark == "." and len(third) < 4 and len(first + second) < 4):
            continue  # Such as section 3.1.12.
        else:
            readings = _date(third, int(first), int(second)), _date(third, int(second), int(first))
        if any(readings):
            yield Mention(match.start(), match.end(), (readings[0], readings[1]))
    for match in _COMPACT.finditer(text):
        if date := _date(match[1], int(match[2]), int(match[3])):
            yield Mention(match.start(), match.end(), (date, date))


def _date(year: str, month: int, day: int) -> str:
    """The date as ISO 8601 writes it, or "" if there is no such day."""
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < _CENTURY_TURNS_AT else 1900
    try:
        return datetime.date(number, month, day).isoformat() if number in _YEARS else ""
    except ValueError:
        return ""
