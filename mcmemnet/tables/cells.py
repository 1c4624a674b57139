"""A filled cell, as data. CSV, workbooks, JSON and the page are views of it."""

import dataclasses
import enum
from collections.abc import Mapping
from typing import Any

SURE = 0.9
"""A value is called sure only if at least this share of such values should be right."""


class State(enum.StrEnum):
    """What a cell's values, or its lack of them, mean."""

    VALUE = "value"
    NOT_STATED = "not_stated"
    """The document doesn't say."""
    UNSURE = "unsure"
    """A person should check it. It holds the best guess, which may be no value."""
    UNREAD = "unread"
    """The file wasn't read."""
    GIVEN = "given"
    """The user filled it."""
    CHANGED = "changed"
    """The user checked it in a review, and its document has changed since. It has their values."""


@dataclasses.dataclass(frozen=True)
class Value:
    """One value, and where the document says it.

    Attributes:
        text: Normalised, on one line: "2014-05-20", "1250.5", "3 years", a name, an option.
        quote: The document's own words, `document.text[start:end]`. "" if they weren't found.
        start: Counted in code points. None without a quote.
        page: Where the quote starts, counted from 1, if the document has pages.
        evidence: The sentence or line that holds the quote.
        confidence: The chance that the value is right.
        unit: A number's currency or "%", as the document writes it.
    """

    text: str
    quote: str = ""
    start: int | None = None
    end: int | None = None
    page: int | None = None
    evidence: str = ""
    confidence: float = 1.0
    unit: str = ""


@dataclasses.dataclass(frozen=True)
class Cell:
    """What one document says to one column.

    Attributes:
        confidence: The chance that the whole cell is right, with its values or its lack of them.
        alternatives: Other likely values, the likeliest first.
        note: Why it is unsure or unread, or what wasn't found, as the end of a sentence.
    """

    state: State
    values: tuple[Value, ...] = ()
    confidence: float = 1.0
    alternatives: tuple[Value, ...] = ()
    note: str = ""

    @property
    def text(self) -> str:
        """Its normalised values, one a line."""
        return "\n".join(value.text for value in self.values)

    def to_dict(self) -> dict[str, Any]:
        """Returns plain data for JSON, which `from_dict` reads."""
        return {
            "state": self.state.value,
            "values": [dict(vars(value)) for value in self.values],
            "confidence": self.confidence,
            "alternatives": [dict(vars(value)) for value in self.alternatives],
            "note": self.note,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Cell":
        return cls(
            state=State(data["state"]),
            values=tuple(Value(**value) for value in data["values"]),
            confidence=data["confidence"],
            alternatives=tuple(Value(**value) for value in data["alternatives"]),
            note=data["note"],
        )
