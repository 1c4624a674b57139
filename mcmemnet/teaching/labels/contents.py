"""What the labels file holds at one moment."""

import codecs
import collections
from collections.abc import Mapping
from typing import Any, NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_key
from mcmemnet.core.question import SPLITS
from mcmemnet.records.json_files import NOT_DATA
from mcmemnet.teaching.labels.label import Label, usual_split


class Unreadable(NamedTuple):
    """A line that stays in the file, but is no label."""

    line: int
    reason: str


class Contents:
    """Never changes once it is made, so threads share it freely.

    Args:
        lines: The file's, each with its line end.
        known: Labels that needn't be read again, by their lines.

    Attributes:
        labels: By id, in the file's order. The id is the label's key, unless it repeats one.
        places: The index in `lines` of each id.
    """

    def __init__(self, lines: list[bytes], known: Mapping[bytes, Label]) -> None:
        self.lines = lines
        self.labels: dict[str, Label] = {}
        self.places: dict[str, int] = {}
        self.unreadable: list[Unreadable] = []
        self.by_line: dict[bytes, Label] = {}
        self._splits: dict[str, str] = {}
        for place, line in enumerate(lines):
            try:
                if not (label := self.by_line.get(line) or known.get(line)):
                    bare = line.removeprefix(codecs.BOM_UTF8).strip().strip(b"\0\x1a")
                    if not bare or bare.decode(errors="replace").startswith(NOT_DATA):
                        continue
                    label = Label.read(bare)
            except UserError as error:
                self.unreadable.append(Unreadable(place + 1, str(error)))
                continue
            id = f"{label.key}-{place + 1}" if label.key in self.labels else label.key
            self.labels[id], self.places[id], self.by_line[line] = label, place, label
            self._splits.setdefault(label.passage_key, label.split)

    def id_of(self, label: Label) -> str | None:
        """The id of that very line, if it is still there."""
        return next((id for id, each in self.labels.items() if each.line == label.line), None)

    def split_of(self, passage: str, document: str | None, start: int | None) -> str:
        """The split for a new label: that of any label on the same text, or else by its hash."""
        if split := self._splits.get(passage_key(passage)):
            return split
        if document and start is not None and self.names_splits:
            for label in self.labels.values():
                if label.document == document and (other := label.passage_start) is not None:
                    end = min(start + len(passage), other + len(label.question.passage))
                    if max(start, other) < end:
                        return label.split
        return usual_split(passage)

    @property
    def names_splits(self) -> bool:
        """Training refuses a file in which only some lines name a split, so new ones follow."""
        return not self.labels or any(label.names_split for label in self.labels.values())

    def summary(self) -> dict[str, Any]:
        sizes = collections.Counter(label.split for label in self.labels.values())
        return {
            "count": len(self.labels),
            **{split: sizes[split] for split in SPLITS},
            "no_answer": sum(label.question.no_answer for label in self.labels.values()),
            "unreadable": [each._asdict() for each in self.unreadable],
        }
