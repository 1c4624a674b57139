"""Reads one page of a PDF as a person sees it, by OCR if it is a picture."""

import itertools
import re
from typing import Any, NamedTuple

import pypdfium2

from mcmemnet.core.places import Box
from mcmemnet.documents import ocr, page_images
from mcmemnet.documents.page_layout import scanned
from mcmemnet.documents.page_layout.sheet import Frame, Rule, Sheet, Word
from mcmemnet.documents.pdf import annotations, drawings, pen_marks
from mcmemnet.documents.pdf.annotations import Added
from mcmemnet.documents.pdf.drawings import Drawings
from mcmemnet.documents.pdf.letters import Letters, rejoined, turning
from mcmemnet.documents.pdf.sight import Sight

_NO_LETTER = re.compile("[\0-\x08\x0e-\x1a\ue000-\uf8ff\ufffd]")
_GARBLED_SHARE = 0.3
_SCANS = ((0.5, 1_000), (0.15, 200), (0.02, 1))
"""A page is a scan if pictures cover such a share of it, and it has fewer typed letters than this.

A stamp or a form's answers are that short. A letter on pictured stationery is mostly longer.
"""
_OUTLINED_LETTERS = 200
"""So many shapes on a page with hardly any text may be letters that were turned into drawings."""
_HARDLY_ANY = 40
_OCR_SCALE = 300 / 72
_ONTO_SHOWN = {
    0: Frame(1, 0, 0, -1, 0, 1),
    90: Frame(0, 1, 1, 0, 0, 0),
    180: Frame(-1, 0, 0, 1, 1, 0),
    270: Frame(0, -1, -1, 0, 1, 1),
}
"""By a page's rotation: from fractions of its box, upwards, to those of it as shown, downwards."""


class Page(NamedTuple):
    """What was read of a page.

    Attributes:
        sheets: That with the most text comes first.
        by_ocr: Whether any of it was recognised, now or by whoever made the file.
        needs_ocr: Whether it is a picture that stays unread, since OCR isn't installed.
    """

    sheets: list[Sheet]
    by_ocr: bool = False
    needs_ocr: bool = False
    is_damaged: bool = False


def read(document: Any, number: int, has_layers: bool) -> Page:
    try:
        page = document[number - 1]
        added = annotations.read(page, document.formenv)
        if added.is_flattened:
            page.close()
            page = document[number - 1]
    except pypdfium2.PdfiumError:
        return Page([], is_damaged=True)
    try:
        return _Reader(page, number, added, has_layers).read(len(document))
    finally:
        page.close()


class _Reader:
    def __init__(self, page: Any, number: int, added: Added, has_layers: bool) -> None:
        self._page, self._number, self._added = page, number, added
        left, bottom, right, top = page.get_bbox()
        onto_box = Frame(max(right - left, 1), 0, 0, max(top - bottom, 1), left, bottom).inverse()
        self._shown = onto_box.then(_ONTO_SHOWN[page.get_rotation()])
        self._text_page = page.get_textpage()
        self._letters = Letters(self._text_page.raw)
        self._drawings = Drawings(page.raw)
        self._unseen = Sight(page, self._shown, self._letters, self._drawings, has_layers).unseen

    def read(self, pages: int) -> Page:
        layer = self._ocr_layer()
        sheets = self._sheets(self._unseen - layer)
        text = "".join([word.text for sheet in sheets for word in sheet.words])
        is_garbled = len(_NO_LETTER.findall(text)) > _GARBLED_SHARE * len(text)
        if is_garbled:
            sheets = []
        elif layer or not self._is_picture(len(text)):
            return Page(sheets, by_ocr=bool(layer))
        if not ocr.is_installed():
            return Page(sheets, needs_ocr=True)
        picture = page_images.rendered(self._page, _OCR_SCALE, ocr.MOST_PIXELS)
        found = scanned.sheets_of(
            ocr.recognised(picture, self._number, pages), self._number, sheets
        )
        return Page(found or sheets, by_ocr=bool(found))

    def _is_picture(self, typed_letters: int) -> bool:
        boxes = (self._shown.box(*picture.box) for picture in self._drawings.pictures)
        covered = sum(drawings.shared_area(box, (0, 0, 1, 1)) for box in boxes)
        if any(covered > share and typed_letters < letters for share, letters in _SCANS):
            return True
        return typed_letters < _HARDLY_ANY and len(self._drawings.marks) > _OUTLINED_LETTERS

    def _ocr_layer(self) -> set[int]:
        """The unseen words that lie on a picture, if they are what somebody recognised in it."""
        if not self._unseen or not self._drawings.pictures:
            return set()
        area = drawings.around(picture.box for picture in self._drawings.pictures)
        on_pictures = [
            word
            for direction, words in self._letters.words.items()
            for word in words
            if drawings.holds(area, box := turning(direction).box_of(word))
            and drawings.holds((0, 0, 1, 1), self._shown.box(*box))
        ]
        layer = [word for word in on_pictures if word.order in self._unseen]
        letters = sum(len(word.text) for word in layer)
        is_layer = 2 * letters > sum(len(word.text) for word in on_pictures)
        return {word.order for word in layer} if is_layer else set()

    def _sheets(self, unseen: set[int]) -> list[Sheet]:
        upright = self._page.get_rotation()
        directions = {*self._letters.words, *([upright] if self._added.filled else [])}
        sheets = [self._sheet(direction, unseen, direction == upright) for direction in directions]
        sheets = [sheet for sheet in sheets if sheet.words]
        if len(sheets) > 1:
            sheets.sort(key=lambda sheet: -sum(len(word.text) for word in sheet.words))
        return sheets

    def _sheet(self, direction: int, unseen: set[int], has_fields: bool) -> Sheet:
        upright, added, drawn = turning(-direction), self._added, self._drawings
        words = self._letters.words.get(direction, [])
        if unseen:
            words = _without(words, unseen)
        floors, walls = drawn.rules(upright) if direction % 90 == 0 else ([], [])
        strikes = sorted([*floors, *(_through(upright.box(*box)) for box in added.strikes)])
        words = pen_marks.with_strikes(words, strikes, self._letters.each_letter)
        words = list(rejoined(self._letters.spelt(words)))
        outlines = [
            upright.box(*box)
            for box in drawn.outlines
            if not any(drawings.holds(box, field) for field in added.boxes)
        ]
        marks = [upright.box(*box) for box in drawn.marks]
        words = pen_marks.with_bullets(pen_marks.with_tick_boxes(words, outlines, marks), marks)
        if has_fields:
            fields = [*added.filled, *annotations.blanks(added.empty, words, upright)]
            on_page = [f for f in fields if drawings.holds(self._page.get_bbox(), f.box)]
            words += annotations.words_of(on_page, upright)
        return Sheet(self._number, words, turning(direction).then(self._shown), floors, walls)


def _without(words: list[Word], unseen: set[int]) -> list[Word]:
    """Leaves out unseen words. Those in the middle of a line stay as withdrawn, to fill the gap."""
    kept: list[Word] = []
    passed: list[Word] = []
    for word in words:
        if word.order in unseen:
            passed.append(word)
            continue
        if passed:
            is_inside = kept and all(
                before.left < after.left and abs(before.baseline - after.baseline) < after.size / 2
                for before, after in itertools.pairwise([kept[-1], *passed, word])
            )
            if is_inside:
                kept += (each._replace(is_withdrawn=True) for each in passed)
            else:
                word = word._replace(is_glued=False)
            passed = []
        kept.append(word)
    return kept


def _through(box: Box) -> Rule:
    left, bottom, right, top = box
    return Rule((bottom + top) / 2, left, right)
