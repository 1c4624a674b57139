"""Makes a row of each field, where a form has several side by side: label, value, label, value."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence

from mcmemnet.documents import write_ins
from mcmemnet.documents.grid import fields, headers, wording
from mcmemnet.documents.grid.layout import Entry, Row

_WIDTHS = (4, 6)
_LONGEST = 60
"""In rows."""
_LABEL = re.compile(r"[^\W\d].{0,50}")
_NAMES_A_FIELD = re.compile(
    r"(?i)\?$|^(?:number|no\.?|name|type|place) of | by$|\b(?:address|postcode|surname|department"
    r"|manager|supervisor|location|extension|mobile|telephone|nationality|occupation|employer"
    r"|company|supplier|status|type|grade|role|site|project|contract|salary|time)$"
)


def one_to_a_row(rows: Sequence[Row]) -> list[Row]:
    """Returns no rows if these aren't such a form's. Colons pair their fields as they stand."""
    if not 1 < len(rows) <= _LONGEST:
        return []
    width = 1 + max(row.entries[-1].last for row in rows)
    body = [row for row in rows if row.values]
    if width not in _WIDTHS or len(body) < 2 or not all(map(_takes_turns, body)):
        return []
    columns = [
        [entry.text for row in body for entry in row.entries if entry.first == at]
        for at in range(width)
    ]
    labels = [text for column in columns[::2] for text in column]
    if len(set(labels)) < len(labels) or all(map(wording.leads_on, labels)):
        return []
    if not all(columns[::2]) or not _is_form(rows, body[0], columns):
        return []
    return [field for row in rows for field in (_fields(row) if row.values else [row])]


def _takes_turns(row: Row) -> bool:
    """Whether every other column has a label or nothing, and each value has its label."""
    labels = [entry for entry in row.entries if entry.first % 2 == 0]
    starts = {label.first for label in labels}
    return (
        not row.is_header
        and all(map(_may_be_label, labels))
        and all(entry.first - entry.first % 2 in starts for entry in row.entries)
    )


def _may_be_label(entry: Entry) -> bool:
    is_value = entry.is_figure or wording.is_date(entry.text) or wording.is_verdict(entry.text)
    is_one_cell = entry.first == entry.last and not entry.is_tall
    return is_one_cell and not is_value and bool(_LABEL.fullmatch(entry.text))


def _is_form(rows: Sequence[Row], top: Row, columns: Sequence[Sequence[str]]) -> bool:
    """Its labels are worded as forms word theirs, or nothing heads its values of many kinds."""
    values = [entry.text for entry in top.entries if entry.first % 2]
    if values and top.is_bold and not all(row.is_bold for row in rows):
        return False
    named = [list(map(_names_a_field, column)) for column in columns[::2]]
    is_dated = any(
        _names_a_field(label.text) and wording.is_date(value.text) and not value.text.isdecimal()
        for label, value in itertools.pairwise(top.entries)
    )
    if not is_dated and headers.count_at_top(rows):
        is_header = any(_names_a_field(text) or wording.names_a_measure(text) for text in values)
        return not is_header and all(any(own[1:]) and 2 * sum(own) >= len(own) for own in named)
    return all(map(any, named)) or any(map(_are_mixed, columns[1::2]))


def _names_a_field(text: str) -> bool:
    return fields.is_named(text) or bool(_NAMES_A_FIELD.search(text))


def _are_mixed(values: Sequence[str]) -> bool:
    filled = (text for text in values if not (wording.is_nothing(text) or wording.is_verdict(text)))
    return fields.are_mixed(filled)


def _fields(row: Row) -> Iterator[Row]:
    by_column = {entry.first: entry for entry in row.entries}
    for at, label in by_column.items():
        if at % 2 == 0:
            value = by_column.get(at + 1, Entry(write_ins.BLANK, 1, 1))
            entries = [Entry(label.text, 0, 0), dataclasses.replace(value, first=1, last=1)]
            yield row._replace(entries=entries, is_bold=False)
