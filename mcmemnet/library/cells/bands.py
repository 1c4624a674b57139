"""Puts a question's figure into the band of a table that holds it, such as "Up to 10 kg"."""

import math
import re
from collections.abc import Set
from typing import NamedTuple

from mcmemnet.values import dates, numbers
from mcmemnet.values.mentions import Mention

_BELOW = re.compile(r"(?i)(up to|max(?:imum)?\.?|≤|<=)|under|below|less than|<")
_ABOVE = re.compile(r"(?i)(from|min(?:imum)?\.?|at least|≥|>=)|over|above|more than|>")
_BOUNDED = re.compile(r"(?i)\b(?:up to|under|below|than|least|over|above) \Z")
_AND_LESS = re.compile(r"(?i) ?(?:or|and) (?:less|fewer|under|below)")
_AND_MORE = re.compile(r"(?i) ?(?:\+|(?:or|and) (?:more|over|above))")
_BETWEEN = re.compile(r"(?i)(?:[a-z]{1,6} ?)?(?:to|[-–—])")
_MEASURE = re.compile(r"(?i)[ -]?(?!(?:or|and|to)\b)([a-z]+)")
_LONGEST = 30
"""In characters. A longer cell says more than a band."""


class _Band(NamedTuple):
    """Both ends are within it. Its `unit` is a currency, the word after its figures, or ""."""

    text: str
    low: float
    high: float
    unit: str


def in_bands(question: str, texts: Set[str]) -> str:
    """Returns the question with the narrowest band among `texts` in place of its figure."""
    figures = [one for one in numbers.find(question) if not _is_year(question, one)]
    bands = [band for text in sorted(texts) if (band := _band(text))] if figures else []
    for figure in figures if len(bands) > 1 else ():
        is_band = _BOUNDED.search(question, 0, figure.start)
        unit, value = _unit(question, figure), _value(figure)
        holding = [
            band
            for band in bands
            if band.low <= value <= band.high and band.unit == (unit if band.unit else figure.unit)
        ]
        # In "the Tarn 5" it is a part of a row's name.
        with_word = " ".join(question[: figure.end].lower().split()[-2:])
        is_name = any(f" {with_word} " in f" {text.lower()} " for text in texts if not _band(text))
        if holding and not (is_band or is_name):
            band = min(holding, key=lambda band: (band.high, -band.low))
            return f"{question[: figure.start]}{band.text}{question[figure.end :]}"
    return question


def _band(text: str) -> _Band | None:
    figures = numbers.find(text) if len(text) <= _LONGEST else []
    if not 0 < len(figures) <= 2 or any(_is_year(text, one) for one in figures):
        return None
    first, last = figures[0], figures[-1]
    before, after = text[: first.start].strip(), text[last.end :]
    low, high, unit = _value(first), _value(last), _unit(text, last)
    if first is not last:
        is_range = _BETWEEN.fullmatch(text[first.end : last.start].strip()) and low < high
        is_alone = not before or _ABOVE.fullmatch(before)
        return _Band(text, low, high, unit) if is_range and is_alone else None
    if below := _BELOW.fullmatch(before):
        return _Band(text, -math.inf, high if below[1] else math.nextafter(high, -math.inf), unit)
    if above := _ABOVE.fullmatch(before):
        return _Band(text, low if above[1] else math.nextafter(low, math.inf), math.inf, unit)
    if not before and _AND_MORE.search(after):
        return _Band(text, low, math.inf, unit)
    return _Band(text, -math.inf, high, unit) if not before and _AND_LESS.search(after) else None


def _value(figure: Mention) -> float:
    return float(figure.readings[0] or figure.readings[1])


def _unit(text: str, figure: Mention) -> str:
    measure = _MEASURE.match(text, figure.end)
    return figure.unit or (measure[1].lower().removesuffix("s") if measure else "")


def _is_year(text: str, figure: Mention) -> bool:
    return bool(dates.YEAR.fullmatch(text, figure.start, figure.end))
