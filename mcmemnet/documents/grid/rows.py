"""Makes a block of each row, whose text names its section, and each cell's headers."""

import functools
from collections.abc import Iterator, Sequence

from mcmemnet.core.document import Block, Cell
from mcmemnet.documents.grid import forms, headers, pairs, wording
from mcmemnet.documents.grid.layout import Entry, RawRow, Row, laid_out

BETWEEN_CELLS = " | "
_LONGEST_REPEATED = 120
"""A longer header or section is known to its cells, but isn't written out in each row."""


def blocks_of(
    raw_rows: Sequence[RawRow],
    before: str = "",
    expects_header: bool = False,
    keeps_rows: bool = False,
) -> list[tuple[int, Block]]:
    """Returns a table's blocks, each after its row's index.

    Args:
        before: The text above it.
        keeps_rows: Whether a form's fields stay side by side.
    """
    rows = laid_out(raw_rows)
    parts = forms.parts_of(rows)
    if not (parts or keeps_rows) and (paired := pairs.one_to_a_row(rows)):
        parts = [(paired, 0)]
    parts = parts or [(rows, headers.count_at_top(rows, expects_header))]
    units = wording.scale_above(before)
    return [block for own, top in parts for block in _Table(own, top, units).blocks()]


def has_header(raw_rows: Sequence[RawRow]) -> bool:
    return headers.count_at_top(laid_out(raw_rows)) > 0


def has_twins(raw_rows: Sequence[RawRow]) -> bool:
    """Whether named parties stand side by side over the same labels, as where they sign."""
    twins = forms.as_twins(laid_out(raw_rows))
    return bool(twins and twins[1])


class _Table:
    def __init__(self, rows: list[Row], top: int, units: str) -> None:
        self._rows = rows
        self._top = top
        values = [entry for row in rows[self._top :] for entry in row.values]
        self._columns = sorted({entry.first for entry in values})
        self._is_of_figures = sum(entry.is_figure for entry in values) > len(values) / 2
        self._figure_columns = {entry.first for entry in values if entry.is_figure}
        self._is_form = not top and _is_form(rows)
        self._label_column = _label_column(rows[self._top :])
        self._headers = headers.Headers(units=units)
        self._section = ""
        self._above = functools.cache(self._headers_and_units)
        self._sure_headers: dict[int, Row] = {}
        self._written: set[str] = set()

    def blocks(self) -> list[tuple[int, Block]]:
        """A row that is surely a header is left out, if the rows below it repeat all its words."""
        found = list(self._all_blocks())
        written = "\n".join(self._written)
        repeated = {
            number
            for number, row in self._sure_headers.items()
            if all(_is_said(text, written) for text in row.texts)
        }
        return [(number, block) for number, block in found if number not in repeated]

    def _all_blocks(self) -> Iterator[tuple[int, Block]]:
        rows, at = self._rows, self._top
        yield from self._take_headers(0, at)
        repeated = {tuple(row.texts) for row in rows[:at] if row.values}
        follows_section = False
        while at < len(rows):
            row = rows[at]
            if count := headers.count_further_down(rows, at, self._headers):
                if all(tuple(each.texts) in repeated for each in rows[at : at + count]):
                    self._use(self._headers.followed_by(self._read(at, at + count)))
                else:
                    yield from self._take_headers(at, at + count)
                    self._section = ""
                at += count
                continue
            at += 1
            if tuple(row.texts) in repeated:
                continue
            is_section = at < len(rows) and self._is_section(row, rows[at])
            if is_section:
                self._open_section(row.entries[0].text.rstrip(": "), follows_section)
                yield row.number, _as_it_stands(row)
            elif len(row.entries) == 1 and row.entries[0].first == 0 < row.entries[0].last:
                yield row.number, _as_it_stands(row)  # A note across the table.
            else:
                yield row.number, self._block(row)
                if self._is_of_figures and self._closes_section(row):
                    self._section = ""
            follows_section = is_section

    def _read(self, start: int, end: int) -> headers.Headers:
        return headers.read(self._rows[start:end], self._columns)

    def _use(self, found: headers.Headers) -> None:
        self._headers = found
        self._above.cache_clear()

    def _take_headers(self, start: int, end: int) -> Iterator[tuple[int, Block]]:
        """Uses some rows as headers, and yields them as they stand."""
        if start == end:
            return
        found = self._read(start, end)
        self._use(self._headers.followed_by(found) if found.levels else self._headers)
        for row in self._rows[start:end]:
            if row.values and (row.is_header or row.is_bold):
                self._sure_headers[row.number] = row
            yield row.number, _as_it_stands(row)
            if not row.values and not self._headers.units:
                self._headers.units = wording.scale_in(row.entries[0].text)

    def _is_section(self, row: Row, below: Row) -> bool:
        """Tells the title of a group of rows from a row whose values are missing."""
        if len(row.entries) > 1 or not self._columns:
            return False
        entry = row.entries[0]
        if entry.is_figure or (
            len(entry.text) > _LONGEST_REPEATED and not wording.leads_on(entry.text)
        ):
            return False
        if entry.first:
            is_rest_of_cell = not entry.text[0].isupper() and not wording.are_units(entry.text)
            is_across = entry.last > entry.first and not is_rest_of_cell
            return self._is_of_figures and (is_across or wording.has_year(entry.text))
        if wording.leads_on(below.texts[0]) and below.values and not entry.last:
            return False  # It is a form's label, whose value is missing.
        if row.is_bold or row.is_header or entry.last > 0 or wording.leads_on(entry.text):
            return True
        if not self._is_of_figures or not self._headers.levels:
            return False
        return not self._above(0, 0)[0] or self._headers.has_years()

    def _open_section(self, title: str, is_inner: bool) -> None:
        if wording.are_units(title) and wording.scale_in(title):
            self._use(headers.Headers(self._headers.levels, wording.scale_in(title)))
        elif is_inner and 0 < len(self._section) < _LONGEST_REPEATED - len(title):
            self._section = f"{self._section}, {title}"
        else:
            self._section = title

    def _closes_section(self, row: Row) -> bool:
        return row.entries[0].first > 0 or wording.is_total(row.entries[0].text)

    def _headers_and_units(self, first: int, last: int) -> tuple[tuple[str, ...], str, str]:
        """Returns a cell's headers, its own units, and the words to write before it."""
        above = self._headers.above(first, last)
        units = next(filter(None, map(wording.units_in, reversed(above))), "")
        name = " ".join(text for text in above if len(text) <= _LONGEST_REPEATED)
        return above, units, f"{name}: " if name else ""

    def _block(self, row: Row) -> Block:
        label, section = self._label(row), self._section
        if label and row.entries[0].is_tall and row.entries[0] is not label:
            section = row.entries[0].text
        text = self._section + BETWEEN_CELLS if 0 < len(self._section) <= _LONGEST_REPEATED else ""
        named = label.text if label else ""
        cells: list[Cell] = []
        scale = ""
        for at, entry in enumerate(row.entries):
            above, units, name = self._above(entry.first, entry.last if entry.first else 0)
            if self._is_form and len(row.entries) % 2 == 0 and at % 2 == 0:
                label, named = entry, entry.text
            elif entry is label and self._is_astray(row):
                above, units, name = (), "", ""
            if self._headers.units and entry.is_figure and not units and entry is not label:
                units = wording.scale_for(f"{named} {name}{entry.text}", self._headers.units)
                scale = scale or units
            self._written.add(name)
            text += BETWEEN_CELLS * bool(cells) + name
            start, end = len(text), len(text) + len(entry.text)
            cells.append(
                Cell(start, end, entry.first, named, above, section, units, entry is label)
            )
            text += entry.text
        if scale:
            self._written.add(scale)
            text += f"{BETWEEN_CELLS}({scale})"
        return Block(text, page=row.page, cells=tuple(cells))

    def _label(self, row: Row) -> Entry | None:
        for entry in row.entries:
            if entry.first <= self._label_column <= entry.last:
                return entry
        first = row.entries[0]
        is_indented = not first.is_figure and not self._above(first.first, first.last)[0]
        is_label = first.first == 0 or (is_indented and len(row.entries) > 1)
        return first if is_label or self._is_astray(row) else None

    def _is_astray(self, row: Row) -> bool:
        """Whether a label stands in a column of figures, as "Total due" does on an invoice."""
        first, last = row.entries[0], row.entries[-1]
        is_worded = first.text[0].isalpha() and not wording.is_nothing(first.text)
        return (
            first.first in self._figure_columns
            and is_worded
            and not first.is_figure
            and last.is_figure
        )


def _is_said(header: str, written: str) -> bool:
    if header.rstrip(":") in written or wording.is_nothing(header):
        return True
    return wording.are_units(header) and wording.scale_for("", wording.units_in(header)) in written


def _is_form(rows: Sequence[Row]) -> bool:
    """Whether labels and values take turns along the rows, which have two pairs or more."""
    full = [row.entries for row in rows if len(row.entries) > 2]
    labels = [entry for entries in full for entry in entries[::2]]
    are_words = all(entry.text[0].isalpha() and not entry.is_figure for entry in labels)
    are_distinct = len({entry.text for entry in labels}) == len(labels)
    return bool(full) and are_words and are_distinct and not any(len(each) % 2 for each in full)


def _label_column(body: Sequence[Row]) -> int:
    """The first, unless it has figures or groups the rows. Then it is the next that has words."""
    firsts = [row.entries[0] for row in body if row.entries[0].first == 0 and row.values]
    are_figures = sum(entry.is_figure for entry in firsts) > len(firsts) / 2
    if not are_figures and not any(entry.is_tall for entry in firsts):
        return 0
    values = [entry for row in body for entry in row.values]
    columns = {entry.first for entry in values}
    worded = columns - {
        each.first for each in values if each.is_figure or wording.is_date(each.text)
    }
    if len(columns) < 2 or not (are_figures or 1 in worded):
        return 0
    return min(worded, default=0)


def _as_it_stands(row: Row) -> Block:
    """A title or a header, which has no cells to ask for."""
    own = (entry.text for entry in row.entries if not entry.is_from_above)
    return Block(BETWEEN_CELLS.join(own), page=row.page)
