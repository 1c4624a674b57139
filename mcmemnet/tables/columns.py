"""A column: one question, put to every document, and the kind of value that answers it."""

import dataclasses
import re
from collections.abc import Sequence

from mcmemnet.core.errors import UserError
from mcmemnet.values import durations

KINDS = ("text", "date", "number", "duration", "clause", "choice", "yes_no")
YES, NO = "yes", "no"
"""The two values of a yes_no column."""

SHARED_WORDS = 0.5
"""Two texts are one value if they share this much of their distinct words, as CUAD scores."""

_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@dataclasses.dataclass(frozen=True)
class Column:
    """What to find in every document.

    Attributes:
        name: Its header.
        question: What it asks, if the name doesn't say enough.
        kind: "text", "date", "number", "duration", "clause" (whole sentences), "choice" or
            "yes_no".
        many: Whether a cell may hold several values.
        options: What a choice is among.
    """

    name: str
    question: str = ""
    kind: str = "text"
    many: bool = False
    options: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", tuple(self.options))
        if not self.name.strip():
            raise UserError("A column needs a name.")
        if self.kind not in KINDS:
            raise UserError(
                f"The kind of column {self.name!r} must be one of {', '.join(KINDS)}, "
                f"not {self.kind!r}."
            )
        if self.kind == "choice" and not self.options:
            raise UserError(f"Column {self.name!r} is a choice, so it needs options: a|b|c.")

    @property
    def asked(self) -> str:
        """The question, or else the name."""
        return self.question.strip() or self.name

    def same(self, given: str, right: str) -> bool:
        """Whether a normalised value counts as the right one, in which " | " parts spellings."""
        if self.kind in ("text", "clause"):
            return any(_share_words(given, spelling) for spelling in right.split(" | "))
        if self.kind == "duration":
            return given == right or durations.days(given) == durations.days(right) != []
        if self.kind == "number" and _NUMBER.fullmatch(given) and _NUMBER.fullmatch(right):
            return float(given) == float(right)
        return given.lower() == right.lower()

    def hits(self, given: Sequence[str], right: Sequence[str]) -> list[bool]:
        """Whether each given value is right. A right value is matched at most once."""
        claimed_by: dict[int, int] = {}
        for number, value in enumerate(given):
            for place, wanted in enumerate(right):
                if place not in claimed_by and self.same(value, wanted):
                    claimed_by[place] = number
                    break
        return [number in claimed_by.values() for number in range(len(given))]


def _share_words(one: str, other: str) -> bool:
    first, second = set(_WORD.findall(one.lower())), set(_WORD.findall(other.lower()))
    return len(first & second) >= SHARED_WORDS * len(first | second) > 0
