"""Fills a column that asks for the currency, which documents show only beside their amounts.

It is a `Learner`. The examples show what a shared sign such as $ usually means, and whether the
sheet has codes or signs.
"""

import collections
import re
from collections.abc import Sequence

import numpy as np

from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.learner import Example, Lesson, Reading
from mcmemnet.tables.column_reader.prepared import Folder, Prepared
from mcmemnet.tables.column_reader.windows.candidates import mentions_in
from mcmemnet.tables.columns import Column
from mcmemnet.values.currencies import CODES, codes_of
from mcmemnet.values.mentions import Mention

_NAME = re.compile(r"(\w+[ _])?(currency|ccy)([ _]code)?\W*", re.IGNORECASE)
_CODE = re.compile(rf"\b(?:{'|'.join(CODES)})\b")
_SURE, _LIKELY = 0.98, 0.8
"""The confidence in a currency that is named, and in the usual meaning of a shared sign."""


def is_asked_for(column: Column) -> bool:
    return column.kind == "text" and not column.many and bool(_NAME.fullmatch(column.name.strip()))


def locate(column: Column, examples: Sequence[tuple[Example, Prepared]]) -> list[Lesson]:
    return [_lesson(example, document) for example, document in examples]


def fit(column: Column, lessons: Sequence[Lesson], folder: Folder) -> Arrays:
    typed = [(value.text, one.document) for one in lessons for value in one.values]
    unnamed = [text.upper() for text, document in typed if text.upper() not in _named(document)]
    in_signs = [not text.isalpha() for text, _ in typed]
    return {
        "meant": np.array([unnamed.count(code) for code in CODES]),
        "in_signs": np.array(2 * sum(in_signs) > len(in_signs)),
    }


def read(column: Column, weights: Arrays, document: Prepared) -> Reading:
    amounts, named = _amounts(document), _named(document)
    by_code: dict[str, list[Mention]] = collections.defaultdict(list)
    for amount in amounts:
        codes = codes_of(amount.unit)
        meant = max(codes, key=lambda one: (one in named, weights["meant"][CODES.index(one)]))
        by_code[meant].append(amount)

    def value(code: str) -> Value:
        first = by_code[code][0]
        is_plain = code in named or len(codes_of(first.unit)) == 1 or weights["in_signs"]
        confidence = (_SURE if is_plain else _LIKELY) * len(by_code[code]) / len(amounts)
        text = first.unit if weights["in_signs"] else code
        return document.value(text, first.start, first.end, confidence)

    values = sorted(map(value, by_code), key=lambda one: -one.confidence)
    if not values and (code := _CODE.search(document.text)):
        values = [document.value(code[0], *code.span(), _LIKELY)]
    return Reading(tuple(values[:1]), tuple(values[1:]), nothing=0.0 if values else _LIKELY)


def _lesson(example: Example, document: Prepared) -> Lesson:
    places = [(one.unit, one.start, one.end) for one in _amounts(document)]
    places += [(code[0], *code.span()) for code in _CODE.finditer(document.text)]
    values, not_found = [], []
    for typed in example.values:
        meant = set(codes_of(typed))
        span = next((span for unit, *span in places if meant & set(codes_of(unit))), None)
        values.append(document.value(typed, span[0], span[1], 1.0) if span else Value(typed))
        not_found += [] if span else [typed]
    return Lesson(document, tuple(values), tuple(not_found))


def _amounts(document: Prepared) -> list[Mention]:
    return [one for one in mentions_in(document, "number") if codes_of(one.unit)]


def _named(document: Prepared) -> set[str]:
    return set(_CODE.findall(document.text))
