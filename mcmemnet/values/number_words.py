"""Whole numbers that are spelt out in English, such as "one hundred and twenty"."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""

_UNITS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_DAY_ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_BELOW_TEN = "|".join(_SMALL.split()[1:10])
_BELOW_HUNDRED = (
    rf"(?:(?:{'|'.join(_TENS.split())})(?:[-\s]{{1,3}}(?:{_BELOW_TEN})\b)?"
    rf"|{'|'.join(_SMALL.split())})\b"
)
_AND = r"[-\s]{1,3}(?:and\s)?"
_BELOW_THOUSAND = rf"{_BELOW_HUNDRED}(?:[-\s]hundred\b(?:{_AND}{_BELOW_HUNDRED})?)?"
_SCALE = rf"\s(?:{'|'.join(SCALES)})\b"

CARDINAL = rf"{_BELOW_THOUSAND}(?:{_SCALE}{_AND}{_BELOW_THOUSAND}){{0,4}}(?:{_SCALE})?"
"""A pattern without groups, to be matched whatever the letter case."""
DAY_ORDINAL = rf"(?:(?:twenty|thirty)[-\s])?(?:{'|'.join(_DAY_ORDINALS)})"
"""Likewise, for the days of a month."""


def value_of(words: str) -> int:
    """Returns the number that a match of `CARDINAL` or `DAY_ORDINAL` spells."""
    total = group = 0
    for word in re.findall(r"[a-z]+", words.casefold()):
        if word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group += _UNITS.get(word) or _DAY_ORDINALS.get(word, 0)
    return total + group
