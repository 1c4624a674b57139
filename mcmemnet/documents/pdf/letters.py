"""The words that a PDF's page draws, seen or not, by the direction in which they run."""

import ctypes
import functools
import itertools
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from mcmemnet.documents import symbols
from mcmemnet.documents.page_layout.sheet import Frame, Word
from mcmemnet.documents.pdf import quick
from mcmemnet.documents.pdf.drawings import paint

_LINE_END_HYPHEN = "\x02"
"""PDFium puts this for the hyphen, and no line break after it."""
_NO_CODE = "\ufffe"
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02", re.ASCII)
_SPACES = dict.fromkeys((0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xF020, 0xFEFF), " ")
_SPELLING = str.maketrans(
    {_LINE_END_HYPHEN: "-", "\xad": "-", "‐": "-", "\uf0b7": "•", "\uf0a7": "•"}
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"}
    # TeX's bitmap fonts have their ligatures here, and don't say so.
    | dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
)
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-z])")
_STRAY_ACCENTS = re.compile("[\u0300-\u036f]+")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_BOLD = re.compile(r"(?i:bold|black|heavy|demi)|-Medi(?!um)|CMB|SFBX|CMSSBX")
_TYPED = re.compile(r"(?i:mono(?!type)|courier|consol|NimbusMon)|CM\w*TT|SFTT")
_CROOKED = 10
"""In degrees. The text laid over a scan follows its slant, and is still meant to be upright."""
_TOUCHING, _KERNED = 0.04, 0.3
"""In font sizes: the widest gap that is no space where PDFium sees one, and where it sees none."""
_NARROWEST_GAP = 0.13
"""In font sizes. Two cells may stand as close as this, but not two letters of a word."""
_SPACES_SAMPLED = 12
_SMALLEST_STATED_SIZE = 2


class _Style(NamedTuple):
    """What all the letters of one of PDFium's text objects share."""

    direction: int
    size: float
    font: str
    is_bold: bool
    is_typed: bool


class Letters:
    """A page's letters, of which a word's `order` is the index of its first.

    Attributes:
        words: By direction, in degrees to the left, each placed as if that were upright. Their
            text is as PDFium gives it, with one character a letter, until `spelt` is called.
        addresses: Those of the text objects that draw them, in the same order.
    """

    def __init__(self, text_page: Any) -> None:
        self._raw = text_page
        self._text = _text_of(text_page)
        self._styles: dict[bytes, _Style] = {}
        self._objects: dict[int, Any] = {}
        self._last_object = b""
        self._alike_styles: dict[tuple[Any, ...], _Style] = {}
        self._matrix = pdfium.FS_MATRIX()
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        self._to_x, self._to_y, self._to_box = map(ctypes.byref, (self._x, self._y, self._box))
        self.words: dict[int, list[Word]] = {}
        self.addresses: dict[int, list[bytes]] = {}
        for match in _WORD.finditer(self._text):
            self._add(*match.span())

    def object_of(self, word: Word) -> Any:
        """Returns the text object that draws a word's first letter."""
        return self._objects.get(word.order) or quick.letter_object(self._raw, word.order)

    def objects_of(self, word: Word) -> list[Any]:
        letters = range(word.order, word.order + len(word.text))
        found = (quick.letter_object(self._raw, at) for at in letters)
        return list({bytes(each): each for each in found if each}.values())

    def each_letter(self, word: Word) -> list[Word]:
        style = self._style(word.order, self.object_of(word))
        letters = range(word.order, word.order + len(word.text))
        found = [self._word(at, at + 1, style, None)._replace(is_glued=True) for at in letters]
        return [found[0]._replace(is_glued=word.is_glued), *found[1:]]

    def spelt(self, words: list[Word]) -> list[Word]:
        """Returns some of the words, with the characters that a reader sees in them."""
        has_pictures = any(_is_of_pictures(style.font) for style in self._alike_styles.values())
        found = []
        for word in words:
            if not (word.text.isascii() and word.text.isprintable()) or has_pictures:
                word = word._replace(text=self._spelling(word))
            if word.text:
                found.append(word)
        return found

    def _spelling(self, word: Word) -> str:
        text, font = word.text, self._style(word.order, self.object_of(word)).font
        if _is_of_pictures(font):
            return symbols.shown(font, text).strip()
        if symbols.is_symbol_font(font):  # PDFium knows its letters, unless the file hides them.
            text = _PRIVATE.sub(lambda match: symbols.shown(font, match[0]), text)
        if _STRAY_ACCENTS.fullmatch(text):
            return ""
        # Outside the first plane, a letter may come as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _LOOSE_ACCENT.sub(lambda match: match[2] + _ACCENTS[match[1]], text)
        return unicodedata.normalize("NFC", text.translate(_SPELLING))

    def _add(self, start: int, end: int) -> None:
        """Adds a word, in parts if it changes its font or its height on the way."""
        last = quick.letter_object(self._raw, end - 1)
        if last and bytes(last) == self._last_object:  # Most go on from the word before.
            style = self._styles[self._last_object]
            words = self.words[style.direction]
            self._objects[start] = last
            self.addresses[style.direction].append(self._last_object)
            words.append(self._word(start, end, style, words[-1]))
            return
        first = quick.letter_object(self._raw, start)
        if not first:
            return
        style = self._style(start, first)
        is_whole = bytes(first) == bytes(last)
        if not is_whole and last and self._text[start:end].isalpha():
            # Some files draw letter by letter. A raised letter would be smaller.
            last_size = quick.letter_size(self._raw, end - 1)
            is_whole = quick.letter_size(self._raw, start) == last_size > 1
        if is_whole:
            self._append(start, end, style, first)
            return
        objects = [quick.letter_object(self._raw, at) for at in range(start, end)]
        if not style.direction and self._is_even(start, objects, style):
            self._append(start, end, style, first)
            return
        for _, letters in itertools.groupby(enumerate(objects, start), lambda pair: bytes(pair[1])):
            (at, drawn), *rest = letters
            if drawn:
                self._append(at, at + 1 + len(rest), self._style(at, drawn), drawn)

    def _is_even(self, start: int, objects: list[Any], style: _Style) -> bool:
        """Whether letters that are each drawn alone look alike, and stand level and close."""
        if not all(objects) or len(set(map(bytes, objects))) < len(objects):
            return False
        looks, right = set(), math.inf
        for at, drawn in enumerate(objects, start):
            quick.letter_origin(self._raw, at, self._to_x, self._to_y)
            if self._x.value - right >= _NARROWEST_GAP * style.size:
                return False
            quick.letter_box(self._raw, at, self._to_box)
            right, font = self._box.right, bytes(quick.object_font(drawn))
            ink = paint(quick.fill_colour, drawn), quick.object_mode(drawn)
            looks.add((self._y.value, quick.letter_size(self._raw, at), font, ink))
        return len(looks) == 1

    def _append(self, start: int, end: int, style: _Style, drawn: Any) -> None:
        words = self.words.setdefault(style.direction, [])
        self._objects[start] = drawn
        before = words[-1] if words else None
        word = self._word(start, end, style, before)
        if before and bytes(drawn) != self._last_object and self._is_set_apart(before, word):
            word = word._replace(is_glued=False, is_set_apart=True)
        self._last_object = bytes(drawn)
        self.addresses.setdefault(style.direction, []).append(self._last_object)
        words.append(word)

    def _is_set_apart(self, before: Word, word: Word) -> bool:
        if word.left - before.right < _NARROWEST_GAP * word.size or not self._draws_spaces:
            return False
        between = range(before.order + len(before.text), word.order)
        return len(between) < 3 and all(map(self._is_inferred, between))

    @functools.cached_property
    def _draws_spaces(self) -> bool:
        """TeX and some others only leave gaps, in which PDFium infers the spaces."""
        spaces = [match.start() for match in re.finditer("[a-z] [a-z]", self._text)]
        sample = spaces[:: len(spaces) // _SPACES_SAMPLED + 1]
        return 2 * sum(self._is_inferred(at + 1) for at in sample) <= len(sample)

    def _is_inferred(self, at: int) -> bool:
        return bool(pdfium.FPDFText_IsGenerated(self._raw, at))

    def _word(self, start: int, end: int, style: _Style, before: Word | None) -> Word:
        quick.letter_origin(self._raw, start, self._to_x, self._to_y)
        quick.letter_box(self._raw, end - 1, self._to_box)
        left, baseline, right = self._x.value, self._y.value, self._box.right
        if style.direction:
            box, upright = self._box, turning(-style.direction)
            left, baseline = upright.point(left, baseline)
            right = upright.box(box.left, box.bottom, box.right, box.top)[2]
        is_glued = False
        if before and abs(baseline - before.baseline) < style.size:
            gap = (left - before.right) / style.size
            is_next = start == before.order + len(before.text)
            is_glued = -1 < gap < _KERNED if is_next else abs(gap) < _TOUCHING
        text, right = self._text[start:end], right if left < right else left
        _, size, _, is_bold, is_typed = style
        return Word._make(  # It takes a third of the time of the usual call.
            (text, left, right, baseline, size, start, is_glued, is_bold, is_typed, False, False)
        )

    def _style(self, at: int, drawn: Any) -> _Style:
        key = bytes(drawn)
        if key not in self._styles:
            self._styles[key] = self._read_style(at, drawn)
        return self._styles[key]

    def _read_style(self, at: int, drawn: Any) -> _Style:
        matrix = self._matrix
        quick.letter_matrix(self._raw, at, ctypes.byref(matrix))
        stated = quick.letter_size(self._raw, at)
        font = bytes(quick.object_font(drawn))
        key = font, stated, matrix.a, matrix.b, matrix.c, matrix.d
        if key in self._alike_styles:
            return self._alike_styles[key]
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._raw, at, name, len(name), None)
        size = abs(stated) * math.hypot(matrix.c, matrix.d)
        if size < _SMALLEST_STATED_SIZE:  # A font made of drawings may have a scale of its own.
            quick.letter_box(self._raw, at, self._to_box)
            size = max(size, abs(self._box.top - self._box.bottom))
        degrees = math.degrees(math.atan2(matrix.b, matrix.a)) + 180 * (stated < 0)
        square = 90 * round(degrees / 90)
        direction = square if abs(degrees - square) < _CROOKED else round(degrees)
        style = _Style(direction % 360, max(round(size, 1), 0.5), *_font(name.value))
        self._alike_styles[key] = style
        return style


turning = functools.lru_cache(maxsize=16)(Frame.turning)


def rejoined(words: list[Word]) -> Iterator[Word]:
    """Makes one word again of the parts of one that stand level and are alike."""
    held = None
    for word in words:
        if held and word.is_glued and _are_alike(held, word):
            text = _LOOSE_ACCENT.sub(lambda m: m[2] + _ACCENTS[m[1]], held.text + word.text)
            held = held._replace(text=unicodedata.normalize("NFC", text), right=word.right)
            continue
        if held:
            yield held
        held = word
    if held:
        yield held


def _are_alike(one: Word, other: Word) -> bool:
    is_level = abs(one.baseline - other.baseline) < 0.1 * one.size
    return is_level and one.size == other.size and one.is_withdrawn == other.is_withdrawn


@functools.lru_cache(maxsize=256)
def _font(name: bytes) -> tuple[str, bool, bool]:
    font = name.decode("latin-1").rpartition("+")[2]
    return font, bool(_BOLD.search(font)), bool(_TYPED.search(font))


def _is_of_pictures(font: str) -> bool:
    return font.lower().startswith(("wingdings", "webdings"))


def _text_of(text_page: Any) -> str:
    """Returns one character for each of PDFium's letters."""
    count = max(pdfium.FPDFText_CountChars(text_page), 0)
    units = (ctypes.c_ushort * (2 * count + 1))()
    written = pdfium.FPDFText_GetText(text_page, 0, count, units) - 1
    text = bytes(units)[: 2 * max(written, 0)].decode("utf-16-le", "surrogatepass")

    def letter(at: int) -> str:
        code = pdfium.FPDFText_GetUnicode(text_page, at)
        return chr(code) if 0 < code < 0x110000 else "\ufffd"

    if len(text) != count:  # The whole text lacks some letters, or has one in two halves.
        text = "".join(map(letter, range(count)))
    text = re.sub(_NO_CODE, lambda match: letter(match.start()), text)
    return text if text.isascii() else text.translate(_SPACES)
