"""Finds a table's header rows, marked or not, and what each says of each column."""

import collections
import dataclasses
import re
from collections.abc import Sequence

from mcmemnet.documents.grid import wording
from mcmemnet.documents.grid.layout import Entry, Row
from mcmemnet.documents.line_breaks import UNFINISHED

_MOST_ROWS = 6
"""More rows of words than this above the first figure are the table's body."""
_ROWS_COMPARED = 30
"""How far down a column is looked at, to tell what it holds."""
_LONGEST_GUESSED = 120
"""Longer words are a sentence, and no header unless the file says so."""
_LONGEST_OVER_WORDS = 40
_FIGURES_SHARE = 0.7
"""A column with more of them than this is one of figures."""
_FEWEST_OF_ONE_MEASURE = 4
"""A comparison of products seldom has so many rows of figures and only one of words."""
_LIKE_A_VALUE = re.compile(r"\d{3}|@|://|[:.]$")
_LEADS_TO_YEARS = re.compile(r"(?i)\b(?:ended|ending|as (?:at|of)|at)\b.*(?<!\d{4})$")


@dataclasses.dataclass
class Headers:
    """What stands above the columns.

    Attributes:
        levels: For each header row, from the top, its words by column.
        units: Those that are given once for the whole table.
    """

    levels: list[dict[int, str]] = dataclasses.field(default_factory=list)
    units: str = ""

    def above(self, first: int, last: int) -> tuple[str, ...]:
        """Returns the headers of a cell over these columns. Where they differ, it has them all."""
        found: list[str] = []
        for level in self.levels:
            texts = dict.fromkeys(level[at] for at in range(first, last + 1) if at in level)
            if texts and (text := " / ".join(texts)) not in found:
                found.append(text)
        return tuple(found)

    def has_years(self) -> bool:
        return any(wording.has_year(text) for level in self.levels for text in level.values())

    def followed_by(self, later: "Headers") -> "Headers":
        """Headers further down replace the rows that they are worded like, or else all."""
        shapes = {_shape(level): level for level in later.levels}
        levels = later.levels
        if shapes.keys() <= set(map(_shape, self.levels)):
            levels = [shapes.get(_shape(level), level) for level in self.levels]
        return Headers(levels, later.units or self.units)


def count_at_top(rows: Sequence[Row], expects_header: bool = False) -> int:
    """Returns the number of rows down to the last header. Titles may be among them."""
    start = next((at for at, row in enumerate(rows) if row.values), len(rows))
    if start >= len(rows) - 1:
        return 0
    marked = start
    while marked < len(rows) and rows[marked].is_header and rows[marked].values:
        marked += 1
    if start < marked < len(rows):
        return marked + _count_below_marked(rows, marked)
    if count := _count_above_figures(rows, start):
        return count
    first, second = rows[start], rows[start + 1]
    is_likely = (
        expects_header and _is_all_words(first) and len(first.entries) >= len(second.entries)
    )
    if len(first.entries) == 2:  # It may be a form, where labels are words and values are anything.
        is_likely &= _are_alike(_column(rows[start + 1 : start + _ROWS_COMPARED], 1))
    if first.is_header or is_likely or _heads_words(first, rows[start + 1 :]):
        is_grouped = _has_groups(first) and start + 2 < len(rows) and _is_all_words(second)
        return start + 1 + is_grouped
    return 0


def count_further_down(rows: Sequence[Row], at: int, above: Headers) -> int:
    """Returns the number of header rows that start in the body, as where two tables are joined."""
    end = at
    while end < min(len(rows), at + _MOST_ROWS) and _may_head_again(rows[end], above):
        end += 1
    if end == at or end == len(rows):
        return 0
    if rows[at].is_header:
        return end - at
    below = next((row for row in rows[end : end + _MOST_ROWS] if row.values), None)
    figures = {entry.first for entry in below.values if entry.is_figure} if below else set()
    columns = {entry.first for entry in rows[end - 1].values}
    return end - at if len(columns & figures) > len(columns) / 2 else 0


def read(rows: Sequence[Row], columns: Sequence[int]) -> Headers:
    """Returns what some header rows say of the columns that have values."""
    headers = Headers()
    below: dict[int, str] = {}
    for row in reversed(rows):
        level: dict[int, str] = {}
        for entry in row.entries:
            is_alone = entry.first == 0 or (len(row.values) == 1 and len(columns) > 1)
            if is_alone and wording.are_units(entry.text) and wording.scale_in(entry.text):
                headers.units = wording.scale_in(entry.text)
            elif row.values and not wording.is_nothing(entry.text):
                level |= dict.fromkeys(range(entry.first, entry.last + 1), entry.text.rstrip(":"))
        if below and level and not _has_groups(row):
            level |= _spread(level, below, columns)
        if _LEADS_TO_YEARS.search(level.get(0, "")) and _are_dates(row.values):
            headers.levels[:0] = [dict.fromkeys(columns, level.pop(0)), level]
        elif level:
            headers.levels.insert(0, level)
        named = {column: level[column] for column in columns if column in level}
        below = named if len(named) >= len(below) else below | named
    return headers


def _count_above_figures(rows: Sequence[Row], start: int) -> int:
    """How many rows come before any with a figure, and so head a table of figures."""
    end = start
    while end < len(rows) and not _has_values(rows, end):
        end += 1
        if end - start > _MOST_ROWS:
            return 0
    if end == len(rows):
        return 0
    if end == start:  # Only an empty corner shows that figures are headers, as sizes may be.
        labelled = all(row.entries[0].first == 0 for row in rows[start + 1 : start + 3])
        return start + 1 if rows[start].entries[0].first > 0 and labelled else 0
    count = start + 1
    for at in range(start + 1, end):
        if rows[at].values:
            if not _goes_on(rows[count - 1], rows[at]) and not _ends_headers(rows, count - 1, at):
                break
            count = at + 1
    top = rows[start]
    if any(len(entry.text) > _LONGEST_GUESSED for entry in top.values):
        return count if top.entries[0].first > 0 or top.is_bold else 0
    if top.is_bold or top.entries[0].first > 0 or _are_periods_or_units(rows[count - 1].values):
        return count
    return count if _heads_figures(top, rows[count : count + _ROWS_COMPARED]) else 0


def _count_below_marked(rows: Sequence[Row], marked: int) -> int:
    """Some formats can mark only one row, so the years or units below it are headers too."""
    end = marked
    while end < min(len(rows) - 1, marked + _MOST_ROWS) and not _has_values(rows, end):
        if not rows[end].values or not _is_header_too(rows, end):
            break
        end += 1
    return end - marked


def _is_header_too(rows: Sequence[Row], at: int) -> bool:
    above, row = rows[at - 1], rows[at]
    is_unlabelled = row.entries[0].first > 0 or row.entries[0].is_from_above
    if (is_unlabelled and _has_groups(above)) or _ends_headers(rows, at - 1, at):
        return True
    is_finer = len(above.values) < len(row.values)
    is_likely = is_unlabelled or is_finer or _are_periods_or_units(row.values)
    return is_likely and _has_figures_below(rows, at)


def _has_figures_below(rows: Sequence[Row], at: int) -> bool:
    """Whether figures fill most of the columns that a row has words in."""
    columns = {entry.first for entry in rows[at].values}
    below = rows[at + 1 : at + _MOST_ROWS]
    figures = {entry.first for row in below for entry in row.values if entry.is_figure}
    return len(columns & figures) > len(columns) / 2


def _has_values(rows: Sequence[Row], at: int) -> bool:
    """Whether a row has a figure, or a date that stands above more dates."""
    values = rows[at].values
    if values and all(wording.is_nothing(entry.text) for entry in values):
        return True
    for entry in values:
        if entry.is_figure:
            return True
        if wording.is_date(entry.text):
            below = _column(rows[at + 1 : at + _ROWS_COMPARED], entry.first)
            if sum(wording.is_date(each.text) for each in below) > len(below) / 2:
                return True
    return False


def _goes_on(above: Row, row: Row) -> bool:
    """Whether a row of words under a header is one too, and not the first of the body."""
    if row.entries[0].first > 0 or row.entries[0].is_from_above or row.is_bold:
        return True
    if _has_groups(above) or len(set(above.texts)) < len(above.texts):
        return True
    if len(above.values) < len(row.values) or _are_periods_or_units(row.values):
        return True
    return above.entries[0].first > 0 and wording.are_units(row.entries[0].text)


def _ends_headers(rows: Sequence[Row], above: int, at: int) -> bool:
    """Tells the last line of headers, "Year | Leases | Leases", from "Colour | Red | Blue"."""
    row, body = rows[at], [each for each in rows[at + 1 : at + _ROWS_COMPARED] if each.values]
    over_figures = [e for e in row.values if _are_values(_column(body, e.first))]
    if 2 * len(over_figures) < len(row.values):
        return False
    if any(UNFINISHED.search(entry.text) for entry in rows[above].values):
        return True
    if any(wording.is_verdict(entry.text) for entry in over_figures):
        return False
    if any(wording.names_a_measure(entry.text) for entry in over_figures):
        return True
    if _are_dates(_column(body, 0)) and not wording.has_year(row.entries[0].text):
        return True
    if rows[above].entries[0].first == 0:
        return False
    if wording.scale_in(row.entries[0].text) or wording.has_year(row.entries[0].text):
        return True
    if any(entry.text[0].islower() for entry in row.values):
        return False
    has_total = any(wording.is_total(entry.text) for entry in _column(body, 0))
    are_repeated = len(set(row.texts)) < len(row.texts)
    is_long = len(body) >= _FEWEST_OF_ONE_MEASURE and all(map(_has_figure, body))
    return has_total or are_repeated or is_long


def _heads_figures(top: Row, body: Sequence[Row]) -> bool:
    """Tells "Item | Price" from the first line of a form, such as "Supplier | Vinn Joinery"."""
    if top.texts[0].endswith(":") and not top.texts[1].endswith(":") and len(top.texts) % 2 == 0:
        return False
    body = [row for row in body if row.texts != top.texts]
    for header in top.values:
        below = [e for e in _column(body, header.first) if not wording.is_nothing(e.text)]
        figures = sum(entry.is_figure or wording.is_date(entry.text) for entry in below)
        if len(top.values) == 1:
            return figures == len(below) > 1 and not _LIKE_A_VALUE.search(header.text)
        if figures > _FIGURES_SHARE * len(below):
            return True
    return False


def _heads_words(top: Row, body: Sequence[Row]) -> bool:
    """Whether the first row is a header, where no figures show it."""
    if top.is_bold:
        bold = [row for row in body[:_ROWS_COMPARED] if row.is_bold]
        is_subtotal = _has_figure(top) and any(map(_has_figure, bold))  # As others below it are.
        return len(bold) < len(body[:_ROWS_COMPARED]) and not is_subtotal
    if not _is_all_words(top) or any(len(text) > _LONGEST_OVER_WORDS for text in top.texts):
        return False
    width = max(len(row.entries) for row in body[:_ROWS_COMPARED])
    if top.entries[0].first > 0:
        return len(top.entries) > 1 and body[0].entries[0].first == 0
    later = {text for row in body[:_ROWS_COMPARED] for text in row.texts if row.texts != top.texts}
    return len(top.entries) >= max(width, 3) and len(body) > 1 and later.isdisjoint(top.texts)


def _may_head_again(row: Row, above: Headers) -> bool:
    values = row.values
    if not values or (row.is_header and len(row.entries) == 1):
        return False
    if row.is_header:
        return not any(entry.is_figure for entry in values)
    if any(entry.is_figure or wording.is_nothing(entry.text) for entry in values):
        return False
    if all(entry.text in above.above(entry.first, entry.first) for entry in values):
        return True
    if any(wording.has_year(entry.text) for entry in values):
        is_labelled_date = row.entries[0].first == 0 and not row.is_bold and _are_full_dates(values)
        return not is_labelled_date and (above.has_years() or row.entries[0].first > 0)
    return row.entries[0].first > 0 and (len(values) > 1 or row.is_bold)


def _spread(level: dict[int, str], below: dict[int, str], columns: Sequence[int]) -> dict[int, str]:
    """Gives a header to all the columns that it stands for, where the file doesn't span them."""
    own = [column for column in columns if column in level]
    named = [column for column in columns if column in below]
    if not own or len(own) >= len(named):
        return {}
    groups: list[list[int]] = [[]]
    seen: set[str] = set()
    for column in named:  # A header that comes again starts the next group.
        if below[column] in seen:
            groups.append([])
            seen.clear()
        seen.add(below[column])
        groups[-1].append(column)
    if len(own) == 1 and len(groups) > 1 and len(set(below.values())) > 1:
        groups = [group for group in groups if own[0] in group]
    elif len(own) == 1:
        dated = [column for column in named if wording.has_year(below[column])]
        if own[0] not in dated and own[0] == named[-1]:
            return {}  # It is the first line of the last column's own header.
        if 0 in level and not dated:  # The header in the corner has the columns up to this one.
            named = [column for column in named if column >= own[0]]
        groups = [dated if own[0] in dated and len(dated) > 1 else named]
    if len(groups) == len(own):
        return {
            at: level[column] for column, group in zip(own, groups, strict=True) for at in group
        }
    if len(groups) == 1 and (own[0] != named[0] or len(named) % len(own)):
        return {}
    spread, text = {}, ""
    for column in columns:
        text = level.get(column, text)
        if text and column in below:
            spread[column] = text
    return spread


def _column(rows: Sequence[Row], column: int) -> list[Entry]:
    return [entry for row in rows for entry in row.entries if entry.first == column]


def _has_figure(row: Row) -> bool:
    return any(entry.is_figure for entry in row.values)


def _has_groups(row: Row) -> bool:
    return any(entry.last > entry.first for entry in row.values)


def _is_all_words(row: Row) -> bool:
    return not any(entry.is_figure or _LIKE_A_VALUE.search(entry.text) for entry in row.entries)


def _are_alike(entries: Sequence[Entry]) -> bool:
    return len({(entry.is_figure, wording.is_date(entry.text)) for entry in entries}) == 1


def _are_values(entries: Sequence[Entry]) -> bool:
    """Whether a column has figures or dates, but for an odd remark."""
    filled = [entry for entry in entries if not wording.is_nothing(entry.text)]
    values = sum(entry.is_figure or wording.is_date(entry.text) for entry in filled)
    return values > _FIGURES_SHARE * len(filled)


def _are_dates(entries: Sequence[Entry]) -> bool:
    dates = collections.Counter(wording.is_date(entry.text) for entry in entries)
    return dates[True] > dates[False]


def _are_full_dates(entries: Sequence[Entry]) -> bool:
    return all(len(re.findall(r"\d+|[A-Za-z]{3,}", entry.text)) == 3 for entry in entries)


def _are_periods_or_units(entries: Sequence[Entry]) -> bool:
    if len(entries) == 1:
        return entries[0].text.isdecimal() or wording.are_units(entries[0].text)
    found = sum(wording.has_year(entry.text) or wording.are_units(entry.text) for entry in entries)
    return found > len(entries) / 2


def _shape(level: dict[int, str]) -> frozenset[str]:
    return frozenset(re.sub(r"\d+", "0", text) for column, text in level.items() if column)
