"""A row of a table or a line of JSON, under our column names."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.formats.lines import NOT_UNICODE

QUESTION_COLUMNS = ("passage", "question", "answer", "candidates", "category", "passage_id")
COLUMNS = (*QUESTION_COLUMNS, "id", "split", "article", "highlights")
_OTHER_NAMES = {"text": "article", "summary": "highlights"}


class Columns:
    """Translates a file's column names to ours, regardless of case.

    Args:
        flag: The value of --columns, such as "passage=Text,answer=Label".
    """

    def __init__(self, flag: str | None = None) -> None:
        self.given: dict[str, str] = {}
        # A comma that no `name=` follows is part of a column's name.
        for pair in re.split(r",(?=[^,=]*=)", flag.strip(", ")) if flag else ():
            ours, _, theirs = map(_key, pair.partition("="))
            if ours not in COLUMNS or not theirs:
                raise UserError(
                    f"--columns has {pair!r}. Write pairs such as passage=Text,answer=Label, with "
                    f"one of our names first: {', '.join(COLUMNS)}."
                )
            if ours in self.given or theirs in self.given.values():
                raise UserError(f"--columns names a column twice, in {pair!r}. Name each once.")
            self.given[ours] = theirs
        self._ours = {name: name for name in COLUMNS if name not in self.given}
        self._ours |= {theirs: ours for ours, theirs in self.given.items()}

    def translate(self, names: Iterable[str]) -> list[str | None]:
        """Returns our name for each of a file's, or None for a column that we don't use."""
        keys = [_key(name) for name in names]
        ours = [self._ours.get(key) for key in keys]
        # One flag serves a target and its sources, of which some may be in our format already.
        renamed = {"passage", "question"} <= set(keys) and {"passage", "question"} - set(ours)
        if renamed and set(self.given.values()).isdisjoint(keys):
            return Columns().translate(keys)
        for other, name in _OTHER_NAMES.items():
            if other in keys and name not in ours and name not in self.given:
                at = keys.index(other)
                ours[at] = ours[at] or name
        return ours

    def check(self, names: list[str], origin: str) -> None:
        """Refuses names that are doubled, or that make neither questions nor articles."""
        ours = [name for name in self.translate(names) if name]
        if doubled := [name for name in COLUMNS if ours.count(name) > 1]:
            raise UserError(f"{origin} has two columns named {doubled[0]!r}. Rename one.")
        needed = () if is_article(ours) else ("passage", "question")
        if missing := [self.given.get(name, name) for name in needed if name not in ours]:
            raise UserError(
                f"{origin} has no {missing[0]!r}, only {_listed(names)}. If it goes by another "
                "name, say so as in --columns=passage=Text,question=Query (or article=Body)."
            )

    def check_given(self, seen: Iterable[str], name: str) -> None:
        """Refuses a name in --columns that matched nothing: it is probably misspelt."""
        for ours in self.given.keys() - set(seen):
            raise UserError(
                f"--columns names {self.given[ours]!r}, but {name} has no such column. "
                "Check its spelling."
            )


@dataclasses.dataclass(frozen=True)
class Record:
    """Values under our column names, and where they were read."""

    fields: Mapping[str, Any]
    origin: str

    def text(self, column: str) -> str:
        """The value, trimmed, or "" if there is none."""
        return self._clean(self.fields.get(column), column)

    def items(self, column: str, separator: str) -> list[str]:
        """The values of a JSON list or of a joined string, each on one line, less empty ones."""
        value = self.fields.get(column)
        values = value if isinstance(value, list) else self.text(column).split(separator)
        lines = (" ".join(self._clean(item, column).split()) for item in values)
        return [line for line in lines if line]

    def _clean(self, value: Any, column: str) -> str:
        if value is None:
            return ""
        if not isinstance(value, str):
            raise UserError(f"{self.origin}: {column} must be one text, not {value!r:.40}.")
        if not value.isascii():
            if NOT_UNICODE.search(value):
                raise UserError(
                    f"{self.origin}: {column} holds half of a character, as when an emoji is cut "
                    r"in two. Remove the \ud... escape."
                )
            value = unicodedata.normalize("NFC", value).replace("\xa0", " ").replace("\ufeff", "")
        return value.replace("\0", "").strip()


def is_article(columns: Iterable[str | None]) -> bool:
    """Whether a record with these columns is text to make questions of."""
    names = set(columns)
    return "article" in names and names.isdisjoint({"question", "answer"})


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\ufeff", "").split())


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:12] if name.strip()) or "empty values"
