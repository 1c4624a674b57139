"""The one record that every kind of document is read into."""

import dataclasses
from typing import NamedTuple

BETWEEN_BLOCKS = "\n\n"


class Block(NamedTuple):
    """A paragraph, heading, list item or row of a table, without markup or wrapped lines.

    Attributes:
        text: Never empty.
        headings: Those that it stands under, the outermost first. A heading stands under itself.
        page: Where it starts, counted from 1, if its document has pages.
    """

    text: str
    headings: tuple[str, ...] = ()
    page: int | None = None


@dataclasses.dataclass(frozen=True)
class Document:
    """The text of a file, or of a member of an archive, or of a row in a table of articles.

    Attributes:
        name: Its path under the folder that was asked, with "/", such as "manuals.zip/pump.pdf".
    """

    name: str
    blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        """What offsets into a document count."""
        return BETWEEN_BLOCKS.join(block.text for block in self.blocks)


class Unread(NamedTuple):
    """A file that gave no text, and why, as the end of a sentence: "it needs a password"."""

    name: str
    reason: str
