"""The functions of PDFium that are called for every word, without the checks of their arguments.

The checks take several times as long as the calls. So each argument must be an int, a handle that
PDFium gave, or a `ctypes.byref` of what is to be filled in.
"""

import ctypes
from typing import Any

import pypdfium2.raw as pdfium


def _unchecked(function: Any) -> Any:
    copy = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    copy.restype = function.restype
    return copy


letter_object = _unchecked(pdfium.FPDFText_GetTextObject)
letter_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
letter_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
letter_matrix = _unchecked(pdfium.FPDFText_GetMatrix)
letter_size = _unchecked(pdfium.FPDFText_GetFontSize)
page_object = _unchecked(pdfium.FPDFPage_GetObject)
object_kind = _unchecked(pdfium.FPDFPageObj_GetType)
object_font = _unchecked(pdfium.FPDFTextObj_GetFont)
object_mode = _unchecked(pdfium.FPDFTextObj_GetTextRenderMode)
object_clip = _unchecked(pdfium.FPDFPageObj_GetClipPath)
fill_colour = _unchecked(pdfium.FPDFPageObj_GetFillColor)
stroke_colour = _unchecked(pdfium.FPDFPageObj_GetStrokeColor)
clip_paths = _unchecked(pdfium.FPDFClipPath_CountPaths)
clip_segment = _unchecked(pdfium.FPDFClipPath_GetPathSegment)
