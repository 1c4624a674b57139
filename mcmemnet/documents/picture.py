"""Scans and photographs, which are read by OCR."""

from mcmemnet.documents import ocr, page_images, page_layout
from mcmemnet.documents.outline import Text, Unreadable
from mcmemnet.documents.page_layout import scanned
from mcmemnet.documents.page_layout.sheet import Sheet


def read(content: bytes, encoding: str | None) -> Text:
    with page_images.open_picture(content) as picture:
        if not ocr.is_installed():
            raise Unreadable(f"it is a picture, which needs OCR: {ocr.INSTALL}")
        count = page_images.count_pages(picture)
        pages: list[list[Sheet]] = []
        damaged = []
        for number in range(1, count + 1):
            try:
                image = page_images.picture_page(picture, number)
            except Unreadable:
                damaged.append(number)
                pages.append([])
                continue
            pages.append(scanned.sheets_of(ocr.recognised(image, number, count), number))
    if not any(pages):
        raise Unreadable("it is truncated or damaged" if damaged else "OCR found no text in it")
    named = page_images.pages_named(damaged, count)
    losses = (f"damage kept {named} from being read" if damaged else "", scanned.loss(pages))
    left_out = "; ".join(filter(None, losses))
    return Text(page_layout.blocks_of(pages), left_out, by_ocr=True)
