"""Collects a document's blocks, and keeps track of the headings above them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.core.document import Block

COLOUR_CODES = re.compile(r"\x1b\[[\d;]*[mK]")
"""What a terminal's output keeps when it is saved."""
_CONTROLS = re.compile(COLOUR_CODES.pattern + "|[\0-\x08\x0e-\x1b\x7f\ufeff]")
_LONGEST_HEADING = 200
_LONGEST_LABEL = 60


class Unreadable(Exception):
    """A file gives no text. The message is the reason, as `Unread` words it."""


class Text(NamedTuple):
    """What was read of a file, and the reason for any part that wasn't."""

    blocks: list[Block]
    left_out: str = ""


class Outline:
    """The blocks of a document so far. Text is given as it comes, and spacing is tidied here."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._levels: list[int] = []
        self._headings: tuple[str, ...] = ()

    def paragraph(self, text: str, page: int | None = None) -> None:
        if text := spaced(text):
            self.blocks.append(Block(text, self._headings, page))

    def heading(self, text: str, level: int, page: int | None = None) -> None:
        """Adds a heading, which ends those whose level is the same or a larger number."""
        text = spaced(text)
        if 0 < len(text) <= _LONGEST_HEADING:  # A longer one is prose in a heading's style.
            self._levels = [*(above for above in self._levels if above < level), level]
            self._headings = (*self._headings[: len(self._levels) - 1], text)
        self.paragraph(text, page)

    def row(
        self, cells: Sequence[str], header: Sequence[str] = (), page: int | None = None
    ) -> None:
        """Adds a table's row. Under a header, each cell is named, so that the row stands alone."""
        labels = [spaced(label).rstrip(":") for label in header]
        if len(labels) != len(cells) or max(map(len, labels), default=0) > _LONGEST_LABEL:
            labels = [""] * len(cells)
        pairs = zip(labels, map(spaced, cells), strict=True)
        self.paragraph(" | ".join(f"{a}: {b}" if a else b for a, b in pairs if b), page)


def is_title(text: str) -> bool:
    """Whether a line of its own would be a heading, if it were in bold."""
    starts_well = text[:1].isupper() or text[:1].isdigit()
    return starts_well and len(text) < 100 and not text.endswith((".", ",", ";"))


def spaced(text: str) -> str:
    """Returns a text on one line, with single spaces and no control characters."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_CONTROLS.sub("", text).split())
