"""HTML: the text that a reader came for, without scripts, menus and banners."""

from typing import Any

from mcmemnet.core.document import Block
from mcmemnet.documents.outline import Text, Unreadable
from mcmemnet.documents.spacing import spaced
from mcmemnet.documents.web import seen, styles, surroundings, text
from mcmemnet.files.lines import decoded


def read(content: bytes, encoding: str | None) -> Text:
    root = styles.parse(decoded(content, encoding, is_page=True))
    title = spaced(root.findtext("head/title") or "")
    seen.keep_what_is_seen(root)
    surroundings.drop_surroundings(root)
    blocks = text.blocks_of(root)
    if not blocks:
        raise Unreadable("it holds no text but for menus, or for what its scripts would fetch")
    if not title or root.find(".//h1") is not None or title in blocks[0].headings:
        return Text(blocks)
    return Text(
        [each._replace(headings=(title, *each.headings)) for each in [Block(title), *blocks]]
    )


def blocks_of(root: Any) -> list[Block]:
    """Returns the text of markup that we made ourselves, and that so has nothing around it."""
    seen.keep_what_is_seen(root)
    return text.blocks_of(root)
