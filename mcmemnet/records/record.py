"""A row of a table or an object of JSON, under our column names."""

import dataclasses
import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.files.lines import NOT_UNICODE
from mcmemnet.records import cells

_TRUE = {"true", "t", "yes", "y", "1", "1.0"}
_FALSE = {"false", "f", "no", "n", "0", "0.0"}


@dataclasses.dataclass(frozen=True)
class Record:
    """Values under our column names.

    Attributes:
        fields: The values, as text or as what JSON holds. Numbers are text.
        origin: Where they were read, for messages.
        unused: The values of the other columns, under the file's names.
    """

    fields: Mapping[str, Any]
    origin: str
    unused: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    @classmethod
    def of(
        cls, ours: Iterable[str | None], theirs: Iterable[str], values: Iterable[Any], origin: str
    ) -> "Record":
        """Makes a record of a row, given our name (or None) and the file's for each column."""
        fields, unused = {}, {}
        for our_name, their_name, value in zip(ours, theirs, values, strict=False):
            if our_name:
                fields[our_name] = value
            else:
                unused[their_name] = value
        return cls(fields, origin, unused)

    def verbatim(self, column: str) -> str:
        """The value exactly as it was given, or "" if there is none."""
        return self.as_text(self.fields.get(column), column)

    def text(self, column: str) -> str:
        """The value, trimmed and with its accents composed, or "" if there is none."""
        return tidy(self.verbatim(column))

    def optional(self, column: str) -> str:
        """Like `text`, for a column in which NA, null and the like can only mean "nothing"."""
        return "" if cells.is_missing(self.fields.get(column)) else self.text(column)

    def flag(self, column: str) -> bool | None:
        """The value as true or false, or None if there is none."""
        value = self.fields.get(column)
        if isinstance(value, bool):
            return value
        word = self.optional(column).lower()
        if word and word not in _TRUE | _FALSE:
            raise UserError(f"{self.origin}: {column} must be true or false, not {word[:40]!r}.")
        return word in _TRUE if word else None

    def items(self, column: str, separator: str = "") -> list[str]:
        """The values of a list, or of a text with a `separator` or else a line end between them.

        Each is made one line, and empty ones are dropped.
        """
        value = self.fields.get(column)
        if cells.is_missing(value):
            return []
        if isinstance(value, str):
            listed = cells.collection_in(value)
            if listed is not None:
                value = listed
            elif separator and separator in value:
                value = value.split(separator)
            else:
                value = re.split("[\r\n]", value)
        if not isinstance(value, list):
            raise UserError(f"{self.origin}: {column} must be a list, not {value!r:.40}.")
        return list(filter(None, (one_line(self.as_text(item, column)) for item in value)))

    def as_text(self, value: Any, column: str) -> str:
        """Refuses a value of `column`, or an item of one, unless it is text."""
        if value is None:
            return ""
        if not isinstance(value, str):
            raise UserError(f"{self.origin}: {column} must be one text, not {value!r:.40}.")
        if not value.isascii() and _has_half_character(value):
            raise UserError(
                f"{self.origin}: {column} holds half of a character, as when an emoji is cut "
                r"in two. Remove the \ud... escape."
            )
        return value


def tidy(text: str) -> str:
    """Trims a text, composes its accents, and removes marks that only a file's format needs."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\ufeff", "")
    return text.replace("\0", "").strip()


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


@functools.lru_cache(maxsize=32)  # Many questions share one long passage.
def _has_half_character(text: str) -> bool:
    return bool(NOT_UNICODE.search(text))
