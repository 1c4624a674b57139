"""What was added to a PDF's page: the fields of its form, typed text, stamps and strikes."""

import ctypes
import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from mcmemnet.core.places import Box
from mcmemnet.documents import symbols, write_ins
from mcmemnet.documents.page_layout.sheet import Frame, Word

_DRAWN = (
    *(pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_WATERMARK),
    *(pdfium.FPDF_ANNOT_SQUARE, pdfium.FPDF_ANNOT_LINE, pdfium.FPDF_ANNOT_INK),
)
"""These show text, or may cover it, strike it out or tick a box. Others are comments or links."""
_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_WRITTEN = (pdfium.FPDF_FORMFIELD_TEXTFIELD, *_CHOICES)
_PASSWORD_FLAG = 1 << 13
_PROMPT = re.compile(
    r"(?i)\W*(?:please\W+)?(?:(?:click|tap)\b.*\bhere\b|(?:choose|select|pick)\W*$"
    r"|(?:choose|select|pick) (?:an?|one|your|from)\b|(?:enter|type|insert) .*\bhere\W*$"
    r"|(?:enter|type) your\b|(?:dd|mm|yyyy)\W(?:dd|mm)\W(?:dd|yy))|\W*$"
)
_DEFAULT_PROMPT = re.compile(
    r"(?i)\W*(?:please|choose|select|enter|type|insert|your)\b|[<\[].*[>\]]$"
)
"""It is taken for a prompt only while it is the field's default."""
_SIZE = 10.0
_LETTER_WIDTH, _LINE_HEIGHT = 0.5, 1.15
"""In font sizes."""
_FIRST_ORDER = 1 << 40
"""A field's words are drawn after all of the page's own."""


class Filled(NamedTuple):
    """Text that a viewer shows in a box on the page."""

    text: str
    box: Box


class Added(NamedTuple):
    """What a page's annotations show.

    Attributes:
        boxes: Those of all the form's fields, filled or not.
        empty: Those of the fields for text that have none.
        strikes: Boxes of the text that is struck out.
        is_flattened: Whether others were drawn into the page, which must then be loaded again.
    """

    filled: list[Filled]
    boxes: list[Box]
    empty: list[Box]
    strikes: list[Box]
    is_flattened: bool


def read(page: Any, form: Any) -> Added:
    """Takes one of pypdfium2's pages, and its document's form environment if it has one."""
    added, has_drawn = Added([], [], [], [], False), False
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        if not annotation:
            continue
        try:
            if _read_one(annotation, form, added):
                has_drawn = True
            else:
                pdfium.FPDFAnnot_SetFlags(annotation, pdfium.FPDF_ANNOT_FLAG_HIDDEN)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)
    if has_drawn:
        box = page.get_bbox()
        page.set_mediabox(*box)  # Flattening would forget a size that the page only inherits.
        page.set_cropbox(*box)
        pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    return added._replace(is_flattened=has_drawn)


def blanks(empty: list[Box], words: list[Word], upright: Frame) -> Iterator[Filled]:
    """Marks each empty field after a label that has no colon or line to show that it is one."""
    for box in empty:
        left, bottom, right, top = upright.box(*box)
        before = (word for word in words if bottom <= word.baseline <= top and word.left < right)
        last = max(before, key=lambda word: word.right, default=None)
        if last and last.right < left + 1 and not last.text.endswith((":", "_", "..", "…")):
            yield Filled(write_ins.BLANK, box)


def words_of(filled: list[Filled], upright: Frame) -> Iterator[Word]:
    """Sets each text in its box, about as a viewer does."""
    order = _FIRST_ORDER
    for text, box in filled:
        left, bottom, right, top = upright.box(*box)
        size = min(_SIZE, max(top - bottom, 4))
        if text in (symbols.TICKED, symbols.UNTICKED):
            yield Word(text, left, right, (bottom + top) / 2 - 0.3 * size, size, order)
            continue
        lines = [" ".join(text.split())]
        baseline = (bottom + top) / 2 - 0.3 * size
        if top - bottom > 2.6 * size:
            fitting = max(int((right - left) / (_LETTER_WIDTH * size)), 10)
            wrap = textwrap.TextWrapper(fitting, break_long_words=False, break_on_hyphens=False)
            lines = [line for part in text.splitlines() for line in wrap.wrap(part)]
            size = min(size, (top - bottom) / (_LINE_HEIGHT * len(lines)))
            baseline = top - _LINE_HEIGHT * size
        for line in lines:
            width = min(_LETTER_WIDTH * size, max(right - left - 2, 1) / len(line))
            for word in re.finditer(r"\S+", line):
                start, end = (left + 2 + width * at for at in (word.start(), word.end() + 0.4))
                order += 1
                yield Word(word[0], start, end, baseline, size, order)
            baseline -= _LINE_HEIGHT * size


def _read_one(annotation: Any, form: Any, added: Added) -> bool:
    """Adds what an annotation says, or returns True if its own drawing is to be read."""
    kind = pdfium.FPDFAnnot_GetSubtype(annotation)
    if pdfium.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
        return False
    is_drawn = (
        pdfium.FPDFAnnot_GetAP(annotation, pdfium.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None, 0) > 2
    )
    if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        added.strikes.extend(_marked_boxes(annotation))
    elif kind == pdfium.FPDF_ANNOT_FREETEXT and not is_drawn:
        if text := _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"):
            added.filled.append(Filled(text, _box(annotation)))
    elif kind == pdfium.FPDF_ANNOT_WIDGET:
        added.boxes.append(_box(annotation))
        field = pdfium.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
        if field in (-1, pdfium.FPDF_FORMFIELD_SIGNATURE):
            return is_drawn
        text = _value(annotation, form, field)
        if text and is_drawn and _is_formatted(annotation, form):
            return True
        if text:
            added.filled.append(Filled(text, _box(annotation)))
        elif field in _WRITTEN and not _is_password(annotation, form):
            added.empty.append(_box(annotation))
    return is_drawn and kind in _DRAWN


def _value(annotation: Any, form: Any, field: int) -> str:
    """Returns what was filled in or chosen, and "" for a button, a password or a prompt."""
    if field in _BOXES:
        return symbols.TICKED if pdfium.FPDFAnnot_IsChecked(form, annotation) else symbols.UNTICKED
    if field == pdfium.FPDF_FORMFIELD_PUSHBUTTON or _is_password(annotation, form):
        return ""
    text = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)
    if field in _CHOICES:
        chosen = [
            _string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, option)
            for option in range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
            if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, option)
        ]
        text = ", ".join(chosen) or text
    is_default = text == _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"DV")
    is_prompt = _PROMPT.match(text) or (is_default and _DEFAULT_PROMPT.match(text))
    return "" if is_prompt else text


def _is_password(annotation: Any, form: Any) -> bool:
    return bool(pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FLAG)


def _is_formatted(annotation: Any, form: Any) -> bool:
    """Whether a script words the value for showing, as it may make "15%" of 0.15."""
    script = pdfium.FPDFAnnot_GetFormAdditionalActionJavaScript
    return script(form, annotation, pdfium.FPDF_ANNOT_AACTION_FORMAT, None, 0) > 2


def _string(getter: Any, *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    units = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, units, size)
    return bytes(units).decode("utf-16-le", "replace").rstrip("\0").strip()


def _box(annotation: Any) -> Box:
    box = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, box)
    return Frame().box(box.left, box.bottom, box.right, box.top)


def _marked_boxes(annotation: Any) -> Iterator[Box]:
    corners = pdfium.FS_QUADPOINTSF()
    count = pdfium.FPDFAnnot_CountAttachmentPoints(annotation)
    if not count:
        yield _box(annotation)
    for at in range(count):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, at, corners)
        xs = (corners.x1, corners.x2, corners.x3, corners.x4)
        ys = (corners.y1, corners.y2, corners.y3, corners.y4)
        yield min(xs), min(ys), max(xs), max(ys)
