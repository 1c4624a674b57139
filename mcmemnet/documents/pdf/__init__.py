"""PDF. A file holds only letters and their places, so paragraphs and rows are told by layout."""

from mcmemnet.documents.outline import Text, Unreadable
from mcmemnet.documents.pdf import layout, margins, pages

_OCR = "Run OCR on it, as with ocrmypdf"
_PAGES_NAMED = 10


def read(content: bytes, encoding: str | None) -> Text:
    found = pages.read(content)
    if not any(page.lines for page in found):
        if any(page.is_garbled for page in found):
            raise Unreadable(f"its fonts don't say which letters they draw. {_OCR}")
        raise Unreadable(f"it is a scan or a drawing, without text. {_OCR}")
    blocks = layout.blocks(margins.own_lines(found))
    lost = [str(number) for number, page in enumerate(found, 1) if page.is_lost]
    if not lost:
        return Text(blocks)
    named = ", ".join(lost[:_PAGES_NAMED]) + ", ..." * (len(lost) > _PAGES_NAMED)
    return Text(
        blocks, f"{len(lost)} of its {len(found)} pages ({named}) gave no text, like a scan. {_OCR}"
    )
