"""Tells a form's labels and values, such as an invoice's number and dates, from a table's rows."""

import re
from collections.abc import Iterable, Sequence

from mcmemnet.documents.grid import wording

Field = tuple[str, str]
"""A label and its value."""
STREET = re.compile(r"\d+\w?,? [A-Z][a-z]+ [A-Z][a-z]|P\.? ?O\.? Box")
MOST_FIELDS = 12
"""In a block beside an address."""

_LABEL = re.compile(r"[^\W\d].{0,30}")
_NAMES_A_FIELD = re.compile(
    r"(?i)^date\b|[:#]$|\b(?:no|nr|number|id|ref|reference|code|date|dated|issued|due|terms|period"
    r"|account|invoice|order|customer|client|phone|tel|fax|e-?mail|contact|name|title|position"
    r"|signature|currency|(?:sub-?)?total|tax|vat|balance|discount)\.?(?: \(?[\d.]+ ?%\)?)?$"
)
_OF_AN_ADDRESS = re.compile(
    r"(?i:^(?:(?:bill|ship|sold|deliver|invoice)\w* to|to|from):?$)"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}$|\b[A-Z]{2},? \d{5}(?:-\d{4})?$|^\d{4,5} [A-Z][a-zäöüé]"
)
_MOST_OF_AN_ADDRESS = 3
"""Its title, its street and its postcode. A column of addresses has more such lines."""


def is_named(label: str) -> bool:
    return bool(_NAMES_A_FIELD.search(label))


def are_named(fields: Sequence[Field]) -> bool:
    """Whether the first label and most others are worded as forms word theirs."""
    named = [is_named(label) for label, _ in fields]
    is_header = is_named(fields[0][1]) or wording.names_a_measure(fields[0][1])
    return named[0] and 2 * sum(named) > len(named) and not is_header


def stand_alone(fields: Sequence[Field], beside: Sequence[str], is_askew: bool = False) -> bool:
    """Whether fields have nothing to do with the lines beside them. Two signs must say so.

    Args:
        fields: From the top.
        beside: What would be another column of their table.
        is_askew: Whether those lines are at other heights.
    """
    labels, values = {label for label, _ in fields}, [value for _, value in fields]
    if not 1 < len(labels) == len(fields) <= MOST_FIELDS or not all(map(_LABEL.fullmatch, labels)):
        return False
    if not 1 < len(set(beside)) == len(beside) or any(map(wording.is_figure, beside)):
        return False
    is_no_column = are_mixed(values) and any(map(str.isdigit, values[0]))
    signs = are_named(fields) + _is_address(beside)
    return signs + (is_no_column or is_askew) > 1


def are_mixed(values: Iterable[str]) -> bool:
    """Whether they are of more than one kind, out of figures, dates and words."""
    return len({(wording.is_figure(text), wording.is_date(text)) for text in values}) > 1


def _is_address(lines: Sequence[str]) -> bool:
    streets = sum(bool(STREET.match(line)) for line in lines)
    found = streets + sum(bool(_OF_AN_ADDRESS.search(line)) for line in lines)
    return streets < 2 and 0 < found <= _MOST_OF_AN_ADDRESS
