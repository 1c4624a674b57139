"""Sets right the tables that only lay out a form: signatures, and fields beside an address."""

import dataclasses
import itertools
import re
from collections.abc import Sequence

from mcmemnet.documents.grid import fields, wording
from mcmemnet.documents.grid.layout import Entry, Row

Part = tuple[list[Row], int]
"""The rows of a table, and how many of them are its headers."""

_SHORT, _LONGEST = 4, 30
"""In rows. Only in a short table are two rows with the same labels no chance."""
_FIELD = re.compile(r"([^\W\d][^:]{0,30}):(?: (.*))?")
_PARTY = re.compile(r"[^\W\d_][^_]{0,100}")
_SIGNS_FOR = re.compile(r"(?i)(?:signed|executed|for|on behalf)\b")
_MOST_PARTY_ROWS = 2


def parts_of(rows: list[Row]) -> list[Part]:
    """Returns the tables that a form is read as, or none if the rows aren't a form's."""
    if not 1 < len(rows) <= _LONGEST:
        return []
    if twins := as_twins(rows):
        return [twins]
    if all(len(row.entries) == 2 for row in rows) and not rows[0].is_header:
        if all(map(_SIGNS_FOR.match, rows[0].texts)):
            return [(rows, 1)]
        own = [(row.texts[0], row.texts[1]) for row in rows]
        is_set_apart = rows[0].is_bold and not rows[1].is_bold
        if not is_set_apart and (fields.are_named(own) or _are_of_many_kinds(own)):
            return [(rows, 0)]
    return _beside_addresses(rows)


def _are_of_many_kinds(own: list[fields.Field]) -> bool:
    """No header stands over both amounts and dates, unless it is as vague as "Value"."""
    (_, first), *rest = own
    has_date = any(wording.is_date(value) and not value.isdecimal() for _, value in rest)
    is_vague = wording.names_a_measure(first) or wording.has_year(first)
    return has_date and not is_vague and any(wording.is_figure(value) for _, value in rest)


def as_twins(rows: list[Row]) -> Part | None:
    """Where parties side by side have the same labels, makes a column of each party's values."""
    found = {at: sides for at, row in enumerate(rows[:_LONGEST]) if (sides := _twin_fields(row))}
    starts = {tuple(label.first for label, _ in sides) for sides in found.values()}
    labels = {sides[0][0].text for sides in found.values()}
    if len(starts) > 1 or len(labels) < 2 + (len(rows) > _SHORT):
        return None
    values = [value for sides in found.values() for _, value in sides if value]
    if 2 * sum(map(wording.is_figure, values)) >= len(values):
        return None
    [columns], first = starts, min(found)
    above = [_by_party(row, columns) for row in rows[:first]]
    if any(len(new.entries) < len(old.entries) for new, old in zip(above, rows, strict=False)):
        return None  # Each column has a header of its own.
    named = (at for at, row in enumerate(above) if len(row.entries) == len(columns))
    start = top = next(named, first)
    while top < min(first, start + _MOST_PARTY_ROWS) and _names_parties(above[top], len(columns)):
        top += 1
    if top == start:
        return rows, 0
    titles = [row._replace(entries=[Entry(" ".join(row.texts), 0, 0)]) for row in rows[:start]]
    body = [
        _folded(row, found[at]) if at in found else _by_party(row, columns)
        for at, row in enumerate(rows[top:], top)
    ]
    return [*titles, *above[start:top], *body], top


def _twin_fields(row: Row) -> list[tuple[Entry, str]]:
    """Returns each label with its value, if a row has one label several times and no other."""
    sides: list[tuple[Entry, str]] = []
    for entry in row.entries:
        field = _FIELD.fullmatch(entry.text)
        label, value = (field[1], field[2] or "") if field else (entry.text, "")
        if not sides or label.casefold() == sides[0][0].text.casefold():
            sides.append((dataclasses.replace(entry, text=label), value))
        elif sides[-1][1]:
            return []
        else:
            sides[-1] = (sides[-1][0], entry.text)
    is_worded = row.entries[0].text[0].isalpha() and not row.entries[0].is_tall
    return sides if len(sides) > 1 and is_worded else []


def _names_parties(row: Row, count: int) -> bool:
    return len(row.entries) == count and all(map(_PARTY.fullmatch, row.texts))


def _folded(row: Row, sides: list[tuple[Entry, str]]) -> Row:
    values = [
        Entry(value, at, at, is_figure=wording.is_figure(value))
        for at, (_, value) in enumerate(sides, 1)
        if value
    ]
    return row._replace(entries=[Entry(sides[0][0].text, 0, 0), *values])


def _by_party(row: Row, starts: Sequence[int]) -> Row:
    """Makes one cell of what each party has in a row. The first column is left for labels."""
    if any(entry.first < at <= entry.last for entry in row.entries for at in starts):
        nobodys = len(starts) + 1
        return row._replace(entries=[Entry(" ".join(row.texts), nobodys, nobodys)])
    sides = itertools.groupby(row.entries, lambda e: 1 + sum(at <= e.first for at in starts[1:]))
    return row._replace(entries=[Entry(" ".join(e.text for e in own), at, at) for at, own in sides])


def _beside_addresses(rows: list[Row]) -> list[Part]:
    """Parts two columns of fields from the one or two addresses on their left or their right."""
    width = 1 + max(row.entries[-1].last for row in rows)
    if width not in (3, 4) or any(e.first < e.last for row in rows for e in row.entries):
        return []
    cells = [{entry.first: entry.text for entry in row.entries} for row in rows]
    for labels in (width - 2, 0):
        starts = [at for at in range(width) if at != labels + 1]
        own = [
            (row[labels], row[labels + 1]) for row in cells if {labels, labels + 1} <= row.keys()
        ]
        beside = ([row[at] for row in cells if at in row] for at in starts if at != labels)
        if all(fields.stand_alone(own, lines) for lines in beside):
            return [(_cut(rows, at, at + (at == labels)), 0) for at in starts]
    return []


def _cut(rows: Sequence[Row], first: int, last: int) -> list[Row]:
    """The rows that have text in some columns, which are numbered anew."""
    found = []
    for row in rows:
        entries = [
            dataclasses.replace(entry, first=entry.first - first, last=entry.last - first)
            for entry in row.entries
            if first <= entry.first <= last and not entry.is_from_above
        ]
        if entries:
            found.append(row._replace(entries=entries))
    return found
