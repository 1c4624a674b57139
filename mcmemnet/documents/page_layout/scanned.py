"""Makes a sheet of what OCR recognised, set straight, and of any words that were typed onto it."""

import math
import re
import statistics
from collections.abc import Iterator, Sequence

from mcmemnet.documents.ocr import Recognised
from mcmemnet.documents.ocr.engine import RecognisedLine
from mcmemnet.documents.page_images import pages_named
from mcmemnet.documents.page_layout.sheet import Frame, Sheet, Word
from mcmemnet.english.months import MONTH, MONTHS

_USUAL_SIZE = 10.0
"""A picture has no points, so it is scaled to give its usual letters this size."""
_SIZE_OF_HEIGHT = 0.8
"""OCR's box leaves room around a line."""
_SAME_SIZE = 1.4
"""A box's height varies by up to this factor with the letters in it, and so says little."""
_SPACE = 0.3
"""In font sizes."""
_LONGEST_SPACE = 1.3
"""In font sizes. OCR's gaps between words are rough, and a narrower one is taken for a space."""
_SAME_DIRECTION = 0.2
"""The steepest slope of typed words that still run along the scan's lines."""
_UNTURNED = (Frame(), Frame(0, 1, -1, 0, 1, 0), Frame(-1, 0, 0, -1, 1, 1), Frame(0, -1, 1, 0, 0, 1))
"""From fractions of a picture after so many quarter turns left, to fractions of it before."""
_PLAIN_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
"""The model also knows Chinese, and at times gives its full-width signs, or its 1 for a dash."""
_CHINESE_ONE = "一"
_MONTH = f"{MONTH.title()}|{'|'.join(MONTHS).upper()}"
_CLOSE_DATE = re.compile(rf"(\d\d?(?:st|nd|rd|th)?)?({_MONTH})(\d\d?,)?(\d{{4}}|\d\d?)?([.,;]?)")
_DATE_AND_TIME = re.compile(r"(\d[-/.]\d\d?[-/.](?:\d\d){1,2})(\d\d:\d\d)")
"""It is apt to miss a space beside a digit, which here would spoil a date."""


def sheets_of(found: Recognised, page: int, typed: Sequence[Sheet] = ()) -> list[Sheet]:
    """Returns a page's sheets, or none if no word was recognised other than those of `typed`."""
    if not found.lines:
        return []
    height = found.line_height
    scale = _USUAL_SIZE / (_SIZE_OF_HEIGHT * height)
    from_pixels = Frame(scale, 0, 0, -scale).then(Frame.turning(_slant(found.lines)))
    to_fractions = Frame(1 / found.width, 0, 0, 1 / found.height).then(_UNTURNED[found.turns])
    frame = from_pixels.inverse().then(to_fractions)
    words = [word for line in found.lines for word in _words(line, from_pixels, height)]
    exact, across = [], []
    for sheet in typed:
        onto = sheet.frame.then(frame.inverse())
        if abs(onto.b) < _SAME_DIRECTION * onto.a:
            exact += [_moved(word, onto) for word in sheet.words]
        else:
            across.append(sheet)
    words = [word for word in words if not any(_covers(each, word) for each in exact)]
    return [Sheet(page, words + exact, frame, is_scanned=True), *across] if words else []


def loss(pages: Sequence[Sequence[Sheet]]) -> str:
    """Names the pages with strikes, since a pen's line may have been meant as something else."""
    struck = [
        number
        for number, sheets in enumerate(pages, 1)
        if any(word.is_withdrawn for sheet in sheets if sheet.is_scanned for word in sheet.words)
    ]
    named = pages_named(struck, len(pages))
    return f"words that look struck out are left out of {named}" if struck else ""


def _slant(lines: list[RecognisedLine]) -> float:
    """The degrees by which most of the text runs downhill. Long lines show it best."""
    angles = []
    for line in lines:
        (left, top), (right, end) = line.corners[:2]
        if line.is_upright:
            angles += [math.degrees(math.atan2(end - top, right - left))] * (line.length**2 // 20)
    return statistics.median(angles or [0])


def _words(line: RecognisedLine, from_pixels: Frame, usual_height: float) -> Iterator[Word]:
    ratio = line.height / usual_height if line.is_upright else 1
    size = _USUAL_SIZE * (1 if 1 / _SAME_SIZE < ratio < _SAME_SIZE else round(ratio * 2) / 2 or 0.5)
    x, y = (statistics.fmean(corner[axis] for corner in line.corners) for axis in (0, 1))
    (top_left_x, top_left_y), (top_right_x, top_right_y) = line.corners[:2]
    slope = (top_right_y - top_left_y) / max(top_right_x - top_left_x, 1)
    baseline = from_pixels.point(x, y)[1] - 0.3 * size
    edges = [
        [from_pixels.point(edge, y + slope * (edge - x))[0] for edge in (left, right)]
        for _, left, right in line.words
    ]
    for before, after in zip(edges, edges[1:], strict=False):
        if after[0] - before[1] < _LONGEST_SPACE * size:
            middle = (before[1] + after[0]) / 2
            before[1], after[0] = middle - _SPACE * size / 2, middle + _SPACE * size / 2
    for at, (left, right) in enumerate(edges):
        text, is_struck = _mended(line.words[at][0]), at in line.struck
        yield Word(text, left, max(left, right), baseline, size, 0, is_withdrawn=is_struck)


def _mended(text: str) -> str:
    if text == _CHINESE_ONE:
        return "—"
    text = text.translate(_PLAIN_WIDTH)
    if date := _CLOSE_DATE.fullmatch(text):
        return " ".join(filter(None, date.groups()[:-1])) + date[5]
    return _DATE_AND_TIME.sub(r"\1 \2", text)


def _moved(word: Word, onto: Frame) -> Word:
    """OCR knows no order of drawing, so on a scanned page no word has one."""
    left, foot, right, head = onto.box_of(word)
    baseline = (foot + head) / 2 - 0.3 * _USUAL_SIZE
    return word._replace(left=left, right=right, baseline=baseline, size=_USUAL_SIZE, order=0)


def _covers(typed: Word, word: Word) -> bool:
    shared = min(typed.right, word.right) - max(typed.left, word.left)
    narrower = min(typed.right - typed.left, word.right - word.left)
    return abs(typed.baseline - word.baseline) < 0.5 * word.size and shared > 0.5 * narrower
