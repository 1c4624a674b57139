"""What a review keeps: its columns, the checked cells, and the text that they were checked in.

The file has a JSON object on each line, and each is one `Change`, so that a change is stored
whole or not at all. A later line overrides an earlier one.
"""

import dataclasses
import enum
import hashlib
from collections.abc import Mapping
from typing import Any

from mcmemnet.core.document import Block, Document
from mcmemnet.tables.cells import Value
from mcmemnet.tables.columns import Column

FORMAT = 1
FORMAT_KEY = "mcmemnet_review"
_COLUMN_FIELDS = ("name", "question", "kind", "many", "options")
_VALUE_FIELDS = ("text", "quote", "start", "end", "page", "evidence", "unit")


class Reason(enum.StrEnum):
    """How a cell came to be checked."""

    CHOSEN = "chosen"
    """The person picked it, or gave it in a sheet."""
    NEXT = "next"
    """It was the least sure."""
    RANDOM = "random"
    """It was drawn for the audit, so it isn't learned from."""


@dataclasses.dataclass(frozen=True)
class StoredColumn:
    """A column, which keeps its id and its checked cells whatever it is renamed or reworded to.

    Attributes:
        seed: Fixes the order in which its cells are drawn for the audit.
        revision: That of the change that last wrote it.
    """

    id: str
    column: Column
    seed: str
    removed: bool = False
    revision: int = 0


@dataclasses.dataclass(frozen=True)
class Check:
    """What a person says that one text gives for one column.

    Attributes:
        column: The column's id.
        content: `content_of` the document, so that the check follows it under any name.
        values: Empty if the document doesn't say. None if the check was taken back.
        pointed: Whether the person saw the values' places, and we didn't just find them.
        guess_was_right: Of our guess when the cell was first checked, if there was one.
        began: The revision at which the cell was first checked.
    """

    column: str
    content: str
    values: tuple[Value, ...] | None
    reason: Reason = Reason.CHOSEN
    pointed: bool = False
    guess_was_right: bool | None = None
    began: int = 0
    revision: int = 0


@dataclasses.dataclass(frozen=True)
class Whereabouts:
    """Where a text was last seen: a folder, and the names of its copies there."""

    folder: str
    names: tuple[str, ...]


@dataclasses.dataclass(frozen=True)
class Change:
    """One line of the file.

    Attributes:
        texts: The documents that are checked for the first time, by content.
        released: The column and content of audited cells that are learned from after all.
    """

    columns: tuple[StoredColumn, ...] = ()
    checks: tuple[Check, ...] = ()
    texts: Mapping[str, Document] = dataclasses.field(default_factory=dict)
    whereabouts: Mapping[str, Whereabouts] = dataclasses.field(default_factory=dict)
    released: tuple[tuple[str, str], ...] = ()

    def to_json(self, revision: int) -> dict[str, Any]:
        parts = {
            "columns": [_column_to_json(stored) for stored in self.columns],
            "checks": [_check_to_json(check) for check in self.checks],
            "released": self.released,
            "whereabouts": {content: vars(seen) for content, seen in self.whereabouts.items()},
            "texts": {content: _text_to_json(text) for content, text in self.texts.items()},
        }
        given = {name: part for name, part in parts.items() if part}
        return {FORMAT_KEY: FORMAT, "revision": revision} | given

    @classmethod
    def from_json(cls, line: Mapping[str, Any]) -> "Change":
        """Raises `KeyError`, `TypeError` or `ValueError` if the line is no change."""
        return cls(
            columns=tuple(map(_column_from_json, line.get("columns", ()))),
            checks=tuple(map(_check_from_json, line.get("checks", ()))),
            texts={key: _text_from_json(text) for key, text in dict(line.get("texts", {})).items()},
            whereabouts={
                content: Whereabouts(seen["folder"], tuple(seen["names"]))
                for content, seen in dict(line.get("whereabouts", {})).items()
            },
            released=tuple((column, content) for column, content in line.get("released", ())),
        )


@dataclasses.dataclass
class Contents:
    """The sum of the changes. Once a store has handed it out, it is never altered.

    Attributes:
        checks: By the column's id, and then by content.
        changed_at: For each column, the last revision that touched it or its checks.
    """

    revision: int = 0
    all_columns: dict[str, StoredColumn] = dataclasses.field(default_factory=dict)
    checks: dict[str, dict[str, Check]] = dataclasses.field(default_factory=dict)
    texts: dict[str, Document] = dataclasses.field(default_factory=dict)
    whereabouts: dict[str, Whereabouts] = dataclasses.field(default_factory=dict)
    changed_at: dict[str, int] = dataclasses.field(default_factory=dict)

    @property
    def columns(self) -> list[StoredColumn]:
        """Those that haven't been removed, the oldest first."""
        return [stored for stored in self.all_columns.values() if not stored.removed]

    def standing(self, column: str) -> dict[str, Check]:
        """A column's checks that haven't been taken back, by content."""
        its = self.checks.get(column, {})
        return {content: check for content, check in its.items() if check.values is not None}

    def copy(self) -> "Contents":
        return Contents(
            self.revision,
            dict(self.all_columns),
            {column: dict(its) for column, its in self.checks.items()},
            dict(self.texts),
            dict(self.whereabouts),
            dict(self.changed_at),
        )

    def apply(self, change: Change, revision: int) -> None:
        self.revision = revision
        self.texts |= change.texts
        self.whereabouts |= change.whereabouts
        for stored in change.columns:
            self.all_columns[stored.id] = dataclasses.replace(stored, revision=revision)
            self.changed_at[stored.id] = revision
        for check in change.checks:
            dated = dataclasses.replace(check, began=check.began or revision, revision=revision)
            self.checks.setdefault(check.column, {})[check.content] = dated
            self.changed_at[check.column] = revision
        for column, content in change.released:
            if audited := self.checks.get(column, {}).get(content):
                self.checks[column][content] = dataclasses.replace(audited, reason=Reason.NEXT)
                self.changed_at[column] = revision


def content_of(text: str) -> str:
    """Names a document's text. It is stored, so it must never be computed another way."""
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _column_to_json(stored: StoredColumn) -> dict[str, Any]:
    fields = {name: getattr(stored.column, name) for name in _COLUMN_FIELDS}
    return {"id": stored.id, **fields, "seed": stored.seed, "removed": stored.removed}


def _column_from_json(fields: Mapping[str, Any]) -> StoredColumn:
    column = Column(**{name: fields[name] for name in _COLUMN_FIELDS})
    return StoredColumn(fields["id"], column, fields["seed"], fields["removed"])


def _check_to_json(check: Check) -> dict[str, Any]:
    values = check.values and [
        {name: getattr(value, name) for name in _VALUE_FIELDS} for value in check.values
    ]
    fields = {name: field for name, field in vars(check).items() if name != "revision"}
    return fields | {"values": values}


def _check_from_json(fields: Mapping[str, Any]) -> Check:
    values = fields["values"]
    return Check(
        column=fields["column"],
        content=fields["content"],
        values=None if values is None else tuple(Value(**value) for value in values),
        reason=Reason(fields["reason"]),
        pointed=fields["pointed"],
        guess_was_right=fields["guess_was_right"],
        began=fields["began"],
    )


def _text_to_json(document: Document) -> dict[str, Any]:
    blocks = [
        {"text": block.text, "headings": block.headings, "page": block.page}
        for block in document.blocks
    ]
    return {"name": document.name, "by_ocr": document.by_ocr, "blocks": blocks}


def _text_from_json(fields: Mapping[str, Any]) -> Document:
    blocks = (Block(one["text"], tuple(one["headings"]), one["page"]) for one in fields["blocks"])
    return Document(fields["name"], tuple(blocks), fields["by_ocr"])
