"""Makes a cell's values of what a person selects or types."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.core.document import Document
from mcmemnet.core.errors import UserError
from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.learner import Example
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.reader import ColumnReader
from mcmemnet.tables.column_reader.windows import candidates, conventions
from mcmemnet.tables.columns import NO, YES, Column
from mcmemnet.tables.sheets.typed_values import values_in
from mcmemnet.values import typed
from mcmemnet.values.currencies import codes_of
from mcmemnet.values.mentions import Mention

_MOST_READINGS = 6


class Entry(NamedTuple):
    """A value as a person gives it: typed, selected in the document's text, or both.

    Attributes:
        unit: A number's currency or "%", if `text` is without it.
    """

    text: str = ""
    start: int | None = None
    end: int | None = None
    unit: str = ""


class Readings(NamedTuple):
    """What an entry may mean, the likeliest first, and what a person should know before saving."""

    values: tuple[Value, ...]
    caution: str = ""


class Entries:
    """Reads the entries for one cell.

    Args:
        document: None for a file that wasn't read.
        reader: Finds typed values. None unless it knows the document.
    """

    def __init__(
        self, column: Column, document: Document | None, reader: ColumnReader | None
    ) -> None:
        self._column, self._reader = column, reader
        self._document = document and Prepared(document, FeatureCache())

    def values(self, entries: Sequence[Entry]) -> tuple[Value, ...]:
        """Returns the cell's values. An entry that may mean two things is refused."""
        values: dict[str, Value] = {}
        for entry in (part for one in entries for part in self.parts(one)):
            first, *others = self.readings(entry).values
            if others:
                meanings = " or ".join(one.text for one in (first, *others))
                raise UserError(f"That may be {meanings}. Give the one that you mean as its text.")
            values.setdefault(first.text, first)
        if len(values) > 1 and not self._column.many:
            raise UserError(
                f"{self._column.name} holds one value. Give one, or let the column hold several."
            )
        return tuple(values.values())

    def parts(self, entry: Entry) -> list[Entry]:
        """Reads typed text as a sheet's cell is read: it may be several values, or `none`."""
        if entry.start is not None:
            return [entry]
        texts = values_in(entry.text, self._column)
        if texts is None:
            raise UserError("Type a value, or say that the document gives none.")
        return [Entry(text, unit=entry.unit) for text in texts]

    def readings(self, entry: Entry) -> Readings:
        """Returns at least one value for one of `parts`."""
        column, quote = self._column, self._quote(entry)
        text = " ".join((entry.text or quote).split())
        if column.kind in ("choice", "yes_no"):
            return Readings(tuple(self._at(one, entry) for one in self._options(entry.text)))
        is_selected_figure = column.kind in typed.FINDERS and not entry.text
        if is_selected_figure and (values := self._mentioned(entry, quote)):
            return Readings(values[:_MOST_READINGS])
        meanings: Sequence[str] = (text,)
        if column.kind in typed.FINDERS:
            mention = typed.mention(column.kind, text)
            meanings = self._meanings(mention) if mention else ()
            entry = entry._replace(unit=mention.unit) if mention and mention.unit else entry
        if not meanings:
            caution = f"That isn't a {column.kind}. It would be kept as it stands."
            return Readings((self._at(text, entry),), caution)
        placed = [self._at(one, entry) for one in ([text] if text in meanings else meanings)]
        if entry.start is None:
            placed = [self._found(value) for value in placed]
        if found := tuple(value for value in placed if value.quote):
            return Readings(found)
        caution = "The document doesn't seem to hold that, so it would have no quote."
        return Readings(tuple(placed), caution if self._document else "")

    def _quote(self, entry: Entry) -> str:
        if entry.start is None and entry.end is None:
            return ""
        text = self._document.text if self._document else ""
        if (
            entry.start is None
            or entry.end is None
            or not 0 <= entry.start < entry.end <= len(text)
        ):
            raise UserError(f"start and end must mark words among the {len(text):,} characters.")
        if not text[entry.start : entry.end].strip():
            raise UserError("Only spaces are selected. Select some words.")
        return text[entry.start : entry.end]

    def _options(self, text: str) -> Sequence[str]:
        options = self._column.options if self._column.kind == "choice" else (YES, NO)
        if not text:
            return options
        meant = values_in(text, self._column) or ()
        if len(meant) != 1 or meant[0] not in options:
            raise UserError(f"{self._column.name} is one of: {', '.join(options)}.")
        return meant

    def _mentioned(self, entry: Entry, quote: str) -> tuple[Value, ...]:
        """Each reading of the dates, numbers or durations among the selected words."""
        assert self._document and entry.start is not None  # As there is a quote.
        values = {
            text: self._document.value(
                text, entry.start + found.start, entry.start + found.end, 1.0, found.unit
            )
            for found in typed.FINDERS[self._column.kind](quote)
            for text in self._meanings(found)
        }
        return tuple(values.values())

    def _meanings(self, mention: Mention) -> Sequence[str]:
        """Its values, but 1,900 is taken for 1900 unless the document has decimal commas."""
        values = mention.values
        if self._column.kind != "number" or len(values) < 2:
            return values
        others = candidates.mentions_in(self._document, "number") if self._document else []
        has_decimal_commas = conventions.of_document(others, "number") == conventions.DECIMAL_COMMA
        groups_by_comma = abs(float(values[0])) > abs(float(values[1]))
        return values[:1] if groups_by_comma and not has_decimal_commas else values

    def _at(self, text: str, entry: Entry) -> Value:
        if not self._document or entry.start is None or entry.end is None:
            return Value(text, unit=entry.unit)
        value = self._document.value(text, entry.start, entry.end, 1.0)
        mention = typed.mention("number", value.quote) if self._column.kind == "number" else None
        return dataclasses.replace(value, unit=entry.unit or (mention.unit if mention else ""))

    def _found(self, value: Value) -> Value:
        """The value with its place in the document, if it has one. It stays as it was typed."""
        if not self._reader or not self._document:
            return value
        example = Example(self._document.document.name, (value.text,))
        located = self._reader.locate(self._column, [example])[0].values
        if not located or _are_other_units(value.unit, located[0].unit):
            return value
        unit = value.unit or located[0].unit
        return dataclasses.replace(located[0], text=value.text, confidence=1.0, unit=unit)


def _are_other_units(one: str, other: str) -> bool:
    """Whether both are given, and can't be one currency. "%" and "per cent" have no codes."""
    ours, theirs = set(codes_of(one)), set(codes_of(other))
    return bool(one and other and (ours or theirs) and not ours & theirs)
