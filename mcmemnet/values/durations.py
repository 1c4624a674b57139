"""Lengths of time, such as "three (3) years", normalised as "3 years"."""

import re
from collections.abc import Iterator

from mcmemnet.values import number_words
from mcmemnet.values.mentions import Mention, without_overlaps

_DAYS = {"day": 1, "week": 7, "month": 30, "year": 360}
"""Commercial months and years, so that 12 months are a year, and 90 days are 3 months."""
_SHORT_UNITS = {"yr": "year", "mo": "month", "mth": "month", "wk": "week", "hr": "hour"}
_SHORT_UNITS |= {"min": "minute"}

_UNIT = re.compile(
    r"(?<![a-z])(minute|hour|day|week|month|year|yr|mo|mth|wk|hr|min)(?:s|\(s\))?(?![a-z])",
    re.IGNORECASE,
)
_FIGURES = r"\d{1,3},\d{3}|\d{1,4}(?:\.\d{1,2})?"
_QUALIFIERS = (
    "additional|business|calendar|clear|consecutive|contract|fiscal|full|further|more|successive"
    "|working"
)
_COUNT = re.compile(
    rf"(?<![\w.,])(?:(?P<words>{number_words.CARDINAL})(?P<half> and (?:a|one)[- ]half)?"
    rf"(?:\s{{0,3}}[(\[] ?(?P<restated>{_FIGURES}) ?[)\]])?"
    rf"|[(\[]?(?P<figures>{_FIGURES})[)\]]?(?:\s?\({number_words.CARDINAL}\))?"
    r"|(?P<article>half an?|an?|another|each(?= (?:additional|successive))))"
    rf"(?P<qualifiers>(?:[-\s]{{1,3}}(?:{_QUALIFIERS})){{0,3}})[-\s]{{0,4}}\Z",
    re.IGNORECASE,
)
_REACH = 70
"""No count starts further than this before its unit."""
_PERIODIC = re.compile(
    r"\b(?:(week|month|year)(?:[- ]to[- ]\1|ly)|(annual)(?:ly)?|(quarter)ly)\b", re.IGNORECASE
)
_RATE = re.compile(r"(?:[\d%]|\b(?:cent|once|twice|times)) \Z", re.IGNORECASE)
"""After this, as in "8% a year", a unit says how often and not how long."""
_BETWEEN_PARTS = re.compile(r",? (?:and )?")


def find(text: str) -> list[Mention]:
    """Returns a text's durations in order. "2 years and 6 months" is one, and "annual" a year."""
    return without_overlaps([*_joined(text, _counted(text)), *_periodic(text)])


def days(normalised: str) -> list[float]:
    """The days in each part of a normalised duration, for telling whether two are the same."""
    parts = re.findall(r"(\d+(?:\.\d+)?) (day|week|month|year)", normalised.lower())
    return [float(count) * _DAYS[unit] for count, unit in parts]


def _counted(text: str) -> Iterator[Mention]:
    for unit in _UNIT.finditer(text):
        count = _COUNT.search(text, max(unit.start() - _REACH, 0), unit.start())
        if not count or (count["article"] and count.end("article") == unit.start()):
            continue
        if count["article"] and _RATE.search(text, max(count.start() - 8, 0), count.start()):
            continue
        if figures := count["restated"] or count["figures"]:
            number = float(figures.replace(",", ""))
        elif count["words"]:
            number = number_words.value_of(count["words"]) + (0.5 if count["half"] else 0)
        else:
            number = 0.5 if count["article"].lower().startswith("half") else 1
        name = _SHORT_UNITS.get(unit[1].casefold(), unit[1].casefold())
        if name == "day" and re.search("business|working", count["qualifiers"], re.IGNORECASE):
            name = "business day"
        yield _mention(count.start(), unit.end(), f"{number:g} {name}{'' if number == 1 else 's'}")


def _joined(text: str, parts: Iterator[Mention]) -> list[Mention]:
    """Makes one duration of years that are followed by months, or hours by minutes."""
    joined: list[Mention] = []
    for part in parts:
        if joined and _BETWEEN_PARTS.fullmatch(text, joined[-1].end, part.start):
            both = f"{joined[-1].readings[0]} {part.readings[0]}"
            if re.fullmatch(r"\S+ (?:years? \S+ months?|hours? \S+ minutes?)", both):
                part = _mention(joined.pop().start, part.end, both)
        joined.append(part)
    return joined


def _periodic(text: str) -> Iterator[Mention]:
    for match in _PERIODIC.finditer(text):
        value = "3 months" if match[3] else f"1 {(match[1] or 'year').casefold()}"
        yield _mention(match.start(), match.end(), value)


def _mention(start: int, end: int, value: str) -> Mention:
    return Mention(start, end, (value, value))
