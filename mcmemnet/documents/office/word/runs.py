"""The text that a Word paragraph shows."""

import collections
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcmemnet.documents import counting, symbols, tick_boxes
from mcmemnet.documents.office import drawings, equations
from mcmemnet.documents.office.package import is_true
from mcmemnet.documents.office.word.styles import VAL, Look, Styles, W, is_on, number, value

PAGE_NUMBER = "\x05"
"""Stands in the text for a page's number, which the file doesn't know."""
OBJECT = "{urn:schemas-microsoft-com:office:office}OLEObject"
NOTES = (f"{W}footnoteReference", f"{W}endnoteReference")
_ASIDES = (f"{W}txbxContent", OBJECT, *drawings.LINKED)
_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_SIGNS = {
    **{f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n"},
    f"{W}noBreakHyphen": "-",
}
_MOVED = {"superscript": symbols.RAISED, "subscript": symbols.LOWERED}
_PAGE_FIELD = re.compile(r"(?i)\s*(PAGE|NUMPAGES|SECTIONPAGES)\b")
_SYMBOL_FIELD = re.compile(r'(?i)\s*SYMBOL\s+(\d{1,5})(?:.*\\f\s*"([^"]+)")?')
_LEAST_SHIFT = 4
"""Half points. Text is moved by less only to line it up."""
_PRIVATE = re.compile("[\uf020-\uf0ff]+")


class Shown(NamedTuple):
    """A paragraph's text, whether all of it is bold, and its notes, text boxes and charts."""

    text: str
    is_bold: bool
    asides: list[Any]


class _Field:
    """Word works out a field's result from its code. Only the result is shown."""

    def __init__(self) -> None:
        self.code = ""
        self.is_in_code = True
        self.is_replaced = False


class Runs:
    """Reads paragraphs in their order, since a field may go on over several.

    Args:
        is_on_white: Whether the pages have no colour or picture behind the text.
    """

    def __init__(self, styles: Styles, is_on_white: bool) -> None:
        self._styles, self._is_on_white = styles, is_on_white
        self._fields: list[_Field] = []
        self._is_bold = True
        self._notes: collections.Counter[str] = collections.Counter()
        self._asides: list[Any] = []
        self.marks: dict[Any, str] = {}  # By the reference to a note.

    def shown(self, paragraph: Any) -> Shown:
        self._is_bold, self._asides = True, []
        text = "".join(self._pieces(paragraph, paragraph, value(paragraph, "pPr/pStyle")))
        if self._fields and not _has_later_end(paragraph):
            self._fields.clear()
        return Shown(symbols.level(text), self._is_bold, self._asides)

    def _pieces(self, parent: Any, paragraph: Any, style: str | None) -> Iterator[str]:
        for child in parent:
            if child.tag == f"{W}r":
                look = self._styles.look(style, next(child.iterchildren(f"{W}rPr"), None))
                yield self._run(child, look, paragraph)
            elif child.tag in (f"{equations.M}oMath", f"{equations.M}oMathPara"):
                self._is_bold = False
                yield equations.text_of(child).rstrip()
            elif child.tag == f"{W}fldSimple" and (own := _result(child.get(f"{W}instr", ""))):
                yield own
            elif (
                child.tag == f"{W}sdt"
                and (box := child.find(f"{W}sdtPr/{_W14}checkbox")) is not None
            ):
                ticks = box.iterchildren(f"{_W14}checked")
                yield _box(any(is_true(tick.get(f"{_W14}val", "")) for tick in ticks))
            elif child.tag not in (f"{W}pPr", f"{W}sdtPr"):
                yield from self._pieces(child, paragraph, style)

    def _run(self, run: Any, look: Look, paragraph: Any) -> str:
        is_seen = not (look.is_hidden or look.is_struck or look.is_doubly_struck)
        if look.is_white and not look.is_shaded and self._stands_on_white(paragraph):
            is_seen = False
        text = ""
        for child in run:
            if child.tag == f"{W}fldChar":
                text += self._mark_field(child)
            elif child.tag == f"{W}instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif is_seen and not any(f.is_in_code or f.is_replaced for f in self._fields):
                text += self._content(child, look)
        if not is_seen:
            return ""
        if text.strip() and text.strip() != self.marks.get(run[-1]):
            self._is_bold &= look.is_bold
            if look.height in _MOVED:
                return _MOVED[look.height] + text + symbols.LEVEL
            if abs(look.shift) >= _LEAST_SHIFT and _has_level_text(paragraph):
                return (
                    (symbols.RAISED if look.shift > 0 else symbols.LOWERED) + text + symbols.LEVEL
                )
        return text

    def _content(self, child: Any, look: Look) -> str:
        if child.tag == f"{W}t":
            text = symbols.shown(look.font, child.text or "")
            return text if text.isascii() else _PRIVATE.sub(_as_symbol, text)
        if child.tag == f"{W}sym":
            character = chr(int(child.get(f"{W}char", "20"), 16))
            return symbols.shown(child.get(f"{W}font", look.font), character)
        if child.tag == f"{W}ruby":
            return "".join(each.text or "" for each in child.iterfind(f"{W}rubyBase//{W}t"))
        if child.tag in NOTES:
            self._asides.append(child)
            return self._note_mark(child)
        if child.tag != f"{W}rPr" and len(child):
            self._asides += _asides_in(child)
        return _SIGNS.get(child.tag, "")

    def _note_mark(self, reference: Any) -> str:
        """Notes are counted as they come, but for those whose mark was typed."""
        if is_true(reference.get(f"{W}customMarkFollows")):
            return ""
        self._notes[reference.tag] += 1
        count = self._notes[reference.tag]
        self.marks[reference] = f"[{count if reference.tag == NOTES[0] else counting.roman(count)}]"
        return f" {self.marks[reference]}"

    def _mark_field(self, mark: Any) -> str:
        """Returns what a field shows, if that isn't the result that the file holds."""
        step = mark.get(f"{W}fldCharType")
        if step == "begin":
            self._fields.append(field := _Field())
            chosen = _form_value(mark)
            field.is_replaced = chosen is not None
            return chosen or ""
        if not self._fields:
            return ""
        field = self._fields.pop() if step == "end" else self._fields[-1]
        own = _result(field.code) if field.is_in_code else ""
        field.is_in_code = False
        field.is_replaced |= bool(own)
        return "" if any(outer.is_in_code for outer in self._fields) else own

    def _stands_on_white(self, paragraph: Any) -> bool:
        is_framed = next(paragraph.iterancestors(f"{W}tc", f"{W}txbxContent"), None) is not None
        return self._is_on_white and not is_framed and not self._styles.is_shaded(paragraph)


def _has_level_text(paragraph: Any) -> bool:
    return any(not number(text.getparent(), "rPr/position") for text in paragraph.iter(f"{W}t"))


def _has_later_end(paragraph: Any) -> bool:
    """A field that is never closed mustn't take the rest of the document with it."""
    ends = paragraph.xpath(
        "following::w:fldChar[@w:fldCharType='end'][1]", namespaces={"w": W.strip("{}")}
    )
    return bool(ends)


def _asides_in(element: Any) -> Iterator[Any]:
    for child in element:
        if child.tag in _ASIDES:
            yield child
        elif not any(is_true(name.get("hidden")) for name in child.iterchildren("{*}docPr")):
            yield from _asides_in(child)


def _result(code: str) -> str:
    if symbol := _SYMBOL_FIELD.match(code):
        return symbols.shown(symbol[2] or "", chr(int(symbol[1])))
    return PAGE_NUMBER if _PAGE_FIELD.match(code) else ""


def _form_value(mark: Any) -> str | None:
    """The state of a tick box, or the chosen entry of a list, in Word's older kind of form."""
    for box in mark.iterfind(f"{W}ffData/{W}checkBox"):
        return _box(is_on(box, "default" if value(box, "checked") is None else "checked"))
    for choice in mark.iterfind(f"{W}ffData/{W}ddList"):
        entries = [entry.get(VAL, "") for entry in choice.iterchildren(f"{W}listEntry")]
        at = number(choice, "result", number(choice, "default"))
        chosen = entries[at] if 0 <= at < len(entries) else ""
        return "" if not at and tick_boxes.is_prompt(chosen) else chosen
    return None


def _box(is_ticked: bool) -> str:
    return f" {symbols.TICKED if is_ticked else symbols.UNTICKED} "


def _as_symbol(found: re.Match[str]) -> str:
    """Private characters in an ordinary font are what Word draws with Symbol."""
    return symbols.shown("Symbol", found[0])
