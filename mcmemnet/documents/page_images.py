"""Shows a page of a PDF or of a picture as an image. A `Place`'s box is in fractions of it."""

import contextlib
import io
import math
import threading
import warnings
from typing import Any

from PIL import Image, ImageOps

from mcmemnet.documents.outline import Unreadable

PICTURE_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP")
_PDF_START_BYTES = 1_024
"""Viewers take a file for a PDF if its mark comes this early."""
_MOST_PIXELS = 16_000_000
_PAGES_NAMED = 10
_A4_SHAPE = math.sqrt(2)
_pdfium_lock = threading.Lock()
"""PDFium must never run in two threads at once, even on different files."""


def page_image(content: bytes, page: int, width: int = 1_200) -> Image.Image:
    """Returns a page in RGB, cropped and turned as a viewer shows it. Any thread may call this.

    Args:
        content: That of a PDF or a picture.
        page: Counted from 1.
        width: In pixels. A smaller picture isn't enlarged, and a very long page is narrower.

    Raises:
        Unreadable: If the file is damaged, or has no such page.
    """
    if b"%PDF-" in content[:_PDF_START_BYTES]:
        with _pdfium_lock:
            return _pdf_page(content, page, width)
    with open_picture(content) as picture:
        _check_page(page, count_pages(picture))
        image = picture_page(picture, page)
    image.thumbnail((width, _MOST_PIXELS // width))
    return image


def page_shapes(content: bytes) -> list[float]:
    """Returns the height over the width of each page, as `page_image` shows it.

    Raises:
        Unreadable: If the file is damaged.
    """
    if b"%PDF-" in content[:_PDF_START_BYTES]:
        with _pdfium_lock, contextlib.closing(open_pdf(content)) as document:
            return [_pdf_shape(document, index) for index in range(len(document))]
    with open_picture(content) as picture:
        images = (picture_page(picture, page + 1) for page in range(count_pages(picture)))
        return [image.height / image.width for image in images]


def open_pdf(content: bytes) -> Any:
    """Returns PDFium's document, ready to show what was filled into its form."""
    import pypdfium2
    import pypdfium2.raw as pdfium

    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("it needs a password") from None
        raise Unreadable("it is truncated or damaged, or isn't a PDF") from None
    document.init_forms()
    if document.formenv:
        pdfium.FPDF_RemoveFormFieldHighlight(document.formenv)
    return document


def rendered(page: Any, scale: float, most_pixels: int) -> Image.Image:
    """Returns one of PDFium's pages at `scale` pixels a point, or less if it is very large."""
    width, height = page.get_size()
    bitmap = page.render(scale=min(scale, math.sqrt(most_pixels / (width * height))))
    try:
        return bitmap.to_pil().convert("RGB")
    finally:
        bitmap.close()


def open_picture(content: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(io.BytesIO(content), formats=PICTURE_FORMATS)
    except Image.DecompressionBombError:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0)
        raise Unreadable(f"it is over the limit of {limit:,} pixels") from None
    except OSError:
        raise Unreadable("it is damaged, or isn't a picture") from None


def count_pages(picture: Image.Image) -> int:
    """Only a TIFF has pages. The other frames of a photograph are previews, or an animation."""
    return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1


def picture_page(picture: Image.Image, page: int) -> Image.Image:
    """Returns a page in RGB on white, turned as the camera says."""
    try:
        picture.seek(page - 1)
        image = ImageOps.exif_transpose(picture)
    except (OSError, EOFError, SyntaxError, ValueError):
        raise Unreadable("it is truncated or damaged") from None
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value * (1 / 257))
    across, down = picture.info.get("dpi", (1, 1))
    if down and 1.5 < across / down < 2.5:  # A fax's dots are twice as tall as they are wide.
        image = image.resize((image.width, round(image.height * across / down)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def pages_named(numbers: list[int], count: int) -> str:
    """Returns the start of a reason, such as "2 of its 9 pages (3, 4)"."""
    named = ", ".join(map(str, numbers[:_PAGES_NAMED])) + ", ..." * (len(numbers) > _PAGES_NAMED)
    return f"{len(numbers)} of its {count} pages ({named})"


def _pdf_page(content: bytes, number: int, width: int) -> Image.Image:
    import pypdfium2

    document = open_pdf(content)
    try:
        _check_page(number, len(document))
        page = document[number - 1]
        return rendered(page, width / page.get_width(), _MOST_PIXELS)
    except pypdfium2.PdfiumError:
        raise Unreadable(f"its page {number} is damaged") from None
    finally:
        document.close()  # Here, under the lock, and not when some thread collects garbage.


def _pdf_shape(document: Any, index: int) -> float:
    import pypdfium2

    try:
        width, height = document.get_page_size(index)
    except pypdfium2.PdfiumError:
        return _A4_SHAPE
    return height / width


def _check_page(page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise Unreadable(f"it has no page {page}")
