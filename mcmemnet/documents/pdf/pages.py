"""The lines of a PDF's pages, in the order in which the file draws them, which is reading order."""

import collections
import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from mcmemnet.documents.outline import Unreadable
from mcmemnet.documents.pdf import cells
from mcmemnet.documents.pdf.cells import Word

_LINE_END_HYPHEN = "\x02"
"""PDFium puts this for the hyphen, and no line break after it."""
_WORD = re.compile(r"[^ \t\r\n\xa0\x02]+\x02?")
_SPELLING = str.maketrans(
    {_LINE_END_HYPHEN: "-", "\xad": "-", "‐": "-", "\uf0b7": "•", "\uf0a7": "•"}
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"}
    # TeX's bitmap fonts have their ligatures here, and don't say so.
    | dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
)
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-z])")
_NO_LETTER = re.compile("[\0-\x08\x0e-\x1a\ue000-\uf8ff\ufffd]")
_STRAY_ACCENTS = re.compile("[\u0300-\u036f]+")
_BOLD = re.compile(rb"(?i:bold|black|heavy|demi)|-Medi(?!um)|CMB|SFBX|CMSSBX")
_TYPED = re.compile(rb"(?i:mono|courier|consol|NimbusMon)|CM\w*TT|SFTT")


class Line(NamedTuple):
    """Words side by side, with no wide gap between them. Lengths are in points.

    Attributes:
        baseline: Its height above the foot of the page.
        first_width: That of the first word.
        typed: Whether it is in a typewriter's font, as code is.
    """

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    first_width: float
    bold: bool
    typed: bool


class Page(NamedTuple):
    """A page's lines, or why it has none."""

    lines: list[Line]
    is_garbled: bool = False
    is_picture: bool = False

    @property
    def is_lost(self) -> bool:
        return self.is_garbled or self.is_picture


def read(content: bytes) -> list[Page]:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("it needs a password") from None
        raise Unreadable("it is truncated or damaged, or isn't a PDF") from None
    try:
        return [_page(document, index) for index in range(len(document))]
    finally:
        document.close()


def _page(document: Any, index: int) -> Page:
    try:
        page = document[index]
    except pypdfium2.PdfiumError:
        return Page([], is_picture=True)
    # What was typed into a form becomes text only if the page is flattened and loaded again.
    is_form = document.get_formtype() and (
        pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY) == pdfium.FLATTEN_SUCCESS
    )
    if is_form:
        page.close()
        page = document[index]
    try:
        letters = page.get_textpage()
        lines = list(_lines(letters.raw, index + 1))
        if is_form:
            lines.sort(key=lambda line: (-round(line.baseline / 6), line.left))
        text = "".join(line.text for line in lines)
        if len(_NO_LETTER.findall(text)) > 0.3 * len(text):
            return Page([], is_garbled=True)
        return Page(lines, is_picture=len(text) < 40 and _is_filled_by_picture(page))
    finally:
        page.close()


def _is_filled_by_picture(page: Any) -> bool:
    width, height = page.get_size()
    for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if (right - left) * (top - bottom) > 0.7 * width * height:
            return True
    return False


def _lines(letters: Any, page: int) -> Iterator[Line]:
    for words in cells.of_words(_words(letters)):
        yield _line(letters, words, page)


def _line(letters: Any, words: list[Word], page: int) -> Line:
    text = words[0].text
    for before, word in zip(words, words[1:], strict=False):
        text += " " * (abs(word.left - before.right) > 0.04 * word.size) + word.text
    if not text.isascii():
        text = _LOOSE_ACCENT.sub(lambda match: match[2] + _ACCENTS[match[1]], text)
        text = unicodedata.normalize("NFC", text)
    sizes: collections.Counter[float] = collections.Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    size = max(sizes, key=sizes.__getitem__)
    baseline = next(word.baseline for word in words if word.size == size)
    fonts = [_font(letters, words[at].start) for at in {0, len(words) // 2, len(words) - 1}]
    first = words[0]
    return Line(
        *(text, page, first.left, words[-1].right, baseline, size, first.right - first.left),
        bold=all(map(_BOLD.search, fonts)),
        typed=all(map(_TYPED.search, fonts)),
    )


def _font(letters: Any, index: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(letters, index, name, len(name), None)
    return name.value.rpartition(b"+")[2]


def _words(letters: Any) -> Iterator[Word]:
    """Yields the words, each placed as if the page were turned to set it upright."""
    codes = [
        pdfium.FPDFText_GetUnicode(letters, at) for at in range(pdfium.FPDFText_CountChars(letters))
    ]
    text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
    matrix, box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()
    for match in _WORD.finditer(text):
        if _STRAY_ACCENTS.fullmatch(match[0]):
            continue
        start, end = match.span()
        pdfium.FPDFText_GetMatrix(letters, start, matrix)
        pdfium.FPDFText_GetCharOrigin(letters, start, x, y)
        pdfium.FPDFText_GetLooseCharBox(letters, end - 1, box)
        size = abs(pdfium.FPDFText_GetFontSize(letters, start)) * math.hypot(matrix.c, matrix.d)
        word = _with_raised_number(letters, match[0], start) if match[0][-1].isdigit() else match[0]
        if not word.isascii():  # Outside the first plane, a letter may come as two halves.
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if abs(matrix.a) >= abs(matrix.b):
            place = (
                (x.value, box.right, y.value) if matrix.a > 0 else (-x.value, -box.left, -y.value)
            )
        else:
            place = (
                (y.value, box.top, -x.value) if matrix.b > 0 else (-y.value, -box.bottom, x.value)
            )
        yield Word(word.translate(_SPELLING), start, *place, max(round(size, 1), 1.0))


def _with_raised_number(letters: Any, word: str, start: int) -> str:
    """Writes a power as 10^6, and drops a footnote's number after a punctuation mark."""
    x, y = ctypes.c_double(), ctypes.c_double()

    def height(at: int) -> float:
        pdfium.FPDFText_GetCharOrigin(letters, start + at, x, y)
        return y.value

    size = pdfium.FPDFText_GetFontSize
    raised = height(0) + 1.5
    if height(len(word) - 1) < raised or size(letters, start + len(word) - 1) >= size(
        letters, start
    ):
        return word
    cut = next(at for at in range(len(word)) if height(at) >= raised)
    return word[:cut] if word[cut - 1] in '.,;:”"' else f"{word[:cut]}^{word[cut:]}"
