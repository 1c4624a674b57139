"""The query that a column starts from: what its kind and its question lead one to expect.

Examples pull the query away from here only as far as their evidence goes, so there is no point at
which one reader hands over to another. Each weight is that of a measure, in log odds.
"""

import re
from collections.abc import Sequence

import numpy as np

from mcmemnet.tables.column_reader.windows.attention import WRONG, Memories
from mcmemnet.tables.columns import Column

_ANY_KIND = {
    # The question's words are in the mention's label, or near it.
    "asked_in_field": 3.0,
    "part_of_name": -2.0,
    "asked_in_label": 1.0,
    "asked_above": 2.0,
    "asked_above_another": -5.0,
    "listed_under_asked": 0.0,
    "asked_just_before": 1.0,
    "asked_just_after": 0.5,
    "asked_before": 1.0,
    "asked_after": 0.5,
    "asked_around": 1.0,
    "asked_inside": 0.0,
    # Its place.
    "early": 1.0,
    "first_mention": 0.0,
    "repeated": 0.0,
    "at_both_ends": 0.0,
    "starts_piece": 0.3,
    "ends_piece": 0.3,
    # The empty memory: a constant, and the log of how many others it competes with.
    "empty": 0.0,
    "empty_rivals": 0.5,
}
_TEXT = {
    "early": 2.0,
    "repeated": -0.5,
    # What it looks like. `Windows.add_text_shape` defines each.
    "name": 1.0,
    "company": 0.5,
    "organisation": 0.0,
    "address": 0.0,
    "email": 0.0,
    "telephone": 0.0,
    "street": 0.0,
    "code": 0.0,
    "figures": 0.0,
    "length": 0.0,
    "cuts_name_start": -1.0,
    "cuts_name_end": -1.0,
    "cuts_pair": -3.0,
    "cuts_code": -4.0,
    "cuts_phrase_start": -0.5,
    "cuts_phrase_end": -0.5,
    "holds_label": -2.0,
    "is_label": -2.0,
    "in_header": -4.0,
    "after_label": 0.5,
    "holds_break": -2.0,
    "function_words": 0.0,
    "common_words": 0.0,
    "defined": 0.0,
    "quoted": 0.0,
    "titled": 0.0,
    "one_word": 0.0,
    "long": 0.0,
    "any_figures": 0.0,
    "only_figures": 0.0,
    "lower_case": 0.0,
}
_TYPED = {
    # Those of `Windows.add_typed_shape` and `Windows.add_sizes`.
    "first": 0.5,
    "spelt": -1.0,
    "percent": 0.0,
    "in_code": 0.0,
    "zero": -1.0,
    "amount": 0.0,
    "large": 0.0,
    "sum": 0.0,
    "addend": 0.0,
    "difference": 0.0,
}
_NUMBER = {"early": 0.0, "first": 0.0, "in_code": -1.5}
_SECOND_HOP = {
    # The log of the chance that the span reader gives to the mention, and to its words.
    "span": 0.3,
    "span_words": 0.4,
    "span_margin": 0.2,
    "empty_span": 0.2,
    # Words that mean what the question's do.
    "like_inside": 0.5,
    "like_in_field": 1.0,
    "like_near": 0.6,
    "like_around": 0.8,
    "empty": 3.0,
}
_LIST = {"empty": 8.0, "cuts_pair": 0.0, "listed_under_asked": 8.0}
"""Each value of a list has only to beat the empty memory, and not all the others."""
_READ_LIST = {
    # Where an answer starts and ends tells of a list's later values too, which the span reader's
    # few likeliest answers leave out.
    "span": 0.4,
    "span_words": -0.1,
    "span_margin": 0.0,
    "span_start": 0.9,
    "span_end": 1.0,
    "empty_span": 0.1,
    "empty_margin": 0.7,
    # They are short and whole. Its logits already tell of their place and of the words around.
    "function_words": -1.0,
    "common_words": -0.4,
    "long": -1.0,
    "any_figures": -0.5,
    "length": -0.3,
    "one_word": -0.6,
    "early": 0.5,
    "asked_just_before": 0.0,
    "asked_just_after": 0.0,
    "asked_before": 0.0,
    "asked_around": 0.0,
    "like_near": 0.0,
    "asked_inside": -0.6,
    "like_inside": 0.0,
    "like_around": 1.2,
    "first_mention": 0.3,
    "repeated": -0.1,
    "empty": 10.5,
    "empty_rivals": 0.15,
}
"""For a list of texts with a second hop."""

_EXPECTED = (
    ("text", r"who|whom", {"name": 3.0, "function_words": -1.0, "figures": -2.0}),
    ("text", r"address|street|premises|located", {"address": 7.0, "street": 1.0}),
    (
        "text",
        r"company|firm|business|organi[sz]ation|vendor|supplier|merchant|part(?:y|ies)|employer|customer|client",
        {"company": 3.0, "name": 2.0, "early": 4.0, "figures": -2.0},
    ),
    ("text", r"number|no|id|code|reference|ref", {"code": 3.0, "name": 0.0}),
    ("text", r"e-?mail", {"email": 7.0, "address": 0.0, "street": 0.0}),
    ("text", r"(?:tele)?phone|mobile|fax", {"telephone": 6.0, "code": 0.0}),
    (
        "number",
        r"amount|total|price|cost|fee|rent|salary|pay|paid|due|value|sum|balance|deposit|tax|much",
        {"amount": 3.0, "percent": -2.0, "large": 1.0},
    ),
    ("number", r"total|sum", {"sum": 2.0, "addend": -2.5, "difference": 1.5, "large": 2.0}),
    ("number", r"gross|inc|incl|including", {"sum": 3.0, "addend": -4.0, "large": 6.0}),
    ("number", r"net|ex|excl|excluding|before", {"sum": 0.0, "addend": 1.0, "large": 1.0}),
    ("number", r"percent|percentage|rate|share", {"percent": 3.0}),
)
"""The kind of column, words of its name or question, and the sort of value that they ask for."""


_FORMS = """address email telephone code one_word long any_figures only_figures lower_case
    holds_label holds_break amount percent spelt"""
"""The measures, each 0 or 1, that describe a value itself and not its surroundings."""
_FORM_WEIGHT = 2.0
_HEAVIEST_FORM = 4.5


def starting_weights(column: Column, second_hop: bool) -> dict[str, float]:
    """The weight of each of a column's measures, in the order in which they are laid out."""
    weights = _ANY_KIND | (_TEXT if column.kind == "text" else _TYPED)
    if column.kind == "number":
        weights |= _NUMBER
    weights |= (_SECOND_HOP if second_hop else {}) | (_LIST if column.many else {})
    if second_hop and column.many and column.kind == "text":
        weights |= _READ_LIST
    asked = f"{column.name} {column.question}".replace("_", " ")
    for kind, words, expected in _EXPECTED:
        if kind == column.kind and re.search(rf"\b(?:{words})s?\b", asked, re.IGNORECASE):
            weights |= expected
    if column.many and second_hop:  # Only a list's first values stand early.
        weights["early"] = min(weights["early"], 2.0)
    return weights


def with_shared_forms(
    weights: dict[str, float], documents: Sequence[Memories], targets: Sequence[np.ndarray]
) -> np.ndarray:
    """Returns the weights `[D]`, changed to count against any form that no example's value has.

    If four salaries all have a currency, "3" is unlikely to be the fifth. The loss alone doesn't
    learn that, since the words around those four already tell them from every other number.
    """
    names, start = list(weights), np.array(list(weights.values()))
    pairs = zip(documents, targets, strict=True)
    right = [one.measures[:-1][its[:-1] != WRONG] for one, its in pairs if its[-1] == WRONG]
    penalty = min(_FORM_WEIGHT * np.log(max(len(right), 1)), _HEAVIEST_FORM)
    for place in (names.index(name) for name in _FORMS.split() if name in weights and right):
        if all(one[:, place].any() for one in right):
            start[[place, names.index("empty")]] += penalty
        elif not any(one[:, place].any() for one in right):
            start[place] -= penalty
    return start
