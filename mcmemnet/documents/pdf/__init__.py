"""PDF. A file holds only letters and their places, of which `page_layout` makes the blocks."""

from collections.abc import Iterator

from mcmemnet.documents import ocr, page_images, page_layout
from mcmemnet.documents.outline import Text, Unreadable
from mcmemnet.documents.page_layout import scanned
from mcmemnet.documents.pdf import pages, structure


def read(content: bytes, encoding: str | None) -> Text:
    document = page_images.open_pdf(content)
    try:
        parts = structure.read(content)
        if parts.is_dynamic_form:
            raise Unreadable("it is an XFA form, which only Adobe's viewer shows. Print it to PDF")
        found = [pages.read(document, n + 1, parts.has_layers) for n in range(len(document))]
    finally:
        document.close()
    blocks = page_layout.blocks_of([page.sheets for page in found])
    losses = "; ".join(_losses(found, parts))
    if not blocks and all(page.needs_ocr for page in found):
        raise Unreadable(f"it is a scan, or its text is only drawn, so it needs OCR: {ocr.INSTALL}")
    if not blocks and losses:
        raise Unreadable(losses)
    return Text(blocks, losses, by_ocr=any(page.by_ocr for page in found))


def _losses(found: list[pages.Page], parts: structure.Structure) -> Iterator[str]:
    numbered = list(enumerate(found, 1))
    if damaged := [n for n, page in numbered if page.is_damaged or n in parts.damaged]:
        yield f"damage kept {page_images.pages_named(damaged, len(found))} from being read whole"
    if struck := scanned.loss([page.sheets for page in found]):
        yield struck
    if parts.is_portfolio:
        yield "it is a portfolio, whose files are read only if they are saved out of it"
    if scans := [number for number, page in numbered if page.needs_ocr]:
        named = page_images.pages_named(scans, len(found))
        yield f"{named} can be read only by OCR, like a scan: {ocr.INSTALL}"
