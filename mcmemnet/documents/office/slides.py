"""PowerPoint: each slide is a page, under its title, and is followed by its speaker's notes."""

import functools
from collections.abc import Iterator
from typing import Any

from mcmemnet.documents.grid import wording
from mcmemnet.documents.office import drawings, slide_grids
from mcmemnet.documents.office.drawings import A
from mcmemnet.documents.office.package import Package, R, is_false, is_true
from mcmemnet.documents.office.slide_grids import SAME_LINE, Box, TextBox
from mcmemnet.documents.outline import Outline, Text, Unreadable

_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_SHAPES = (f"{_P}sp", f"{_P}grpSp", f"{_P}graphicFrame", f"{_P}pic")
_TITLES = ("title", "ctrTitle")
_RUNNING = ("ftr", "hdr", "dt")
_TITLE_WORDS = 3
_MOST_LINES_IN_CELL = 2
_LARGE_PICTURE = 0.5
"""The share of a slide from which a picture is what the slide says."""


def read(content: bytes, encoding: str | None) -> Text:
    deck = _Deck(Package(content, "PowerPoint", ".pptx"))
    reasons = [f"{what}: {', '.join(map(str, numbers))}" for what, numbers in deck.left_out.items()]
    return Text(deck.outline.blocks, "; ".join(reasons))


class _Deck:
    def __init__(self, package: Package) -> None:
        self.outline = Outline()
        self.left_out: dict[str, list[int]] = {}
        self._package, self._tree = package, functools.cache(package.tree)
        self._seen: set[str] = set()
        root, links = package.tree(package.main), package.links(package.main)
        if root.tag != f"{_P}presentation":
            raise package.damaged
        size = root.find(f"{_P}sldSz")
        self._size = None if size is None else (int(size.get("cx")), int(size.get("cy")))
        for page, slide in enumerate(root.iterfind(f"{_P}sldIdLst/{_P}sldId"), 1):
            try:
                self._add_slide(links[slide.get(f"{R}id")].part, page)
            except (KeyError, Unreadable):
                self._note("these slides are damaged", page)

    def _note(self, what: str, page: int) -> None:
        if page not in self.left_out.setdefault(what, []):
            self.left_out[what].append(page)

    def _add_slide(self, part: str, page: int) -> None:
        slide = self._package.tree(part)
        if is_false(slide.get("show")):
            self._note("these slides are hidden, and left out", page)
            return
        layouts = self._package.related(part, "slideLayout")
        masters = [each for one in layouts for each in self._package.related(one, "slideMaster")]
        behind = [self._tree(each) for each in (*layouts, *masters)]
        shapes = list(self._in_order(slide.find(f"{_P}cSld/{_P}spTree"), behind, self._size))
        self.outline.end_headings()
        for shape in shapes:
            if _role(shape) in _TITLES:
                self.outline.heading(" ".join(drawings.paragraphs(shape)), 1, page)
        grids = list(slide_grids.found_in(list(_text_boxes(shapes, behind))))
        for number, shape in enumerate(shapes):
            if grid := next((grid for grid in grids if number in grid.numbers), None):
                if number == min(grid.numbers):
                    self.outline.table([row._replace(page=page) for row in grid.rows])
            elif _role(shape) not in (*_TITLES, "sldNum"):
                self._add_shape(shape, part, page, is_running=_role(shape) in _RUNNING)
        for above, template in zip([slide, *behind], behind, strict=False):
            if is_false(above.get("showMasterSp")):
                break
            for shape in self._in_order(template.find(f"{_P}cSld/{_P}spTree"), [], self._size):
                if not _role(shape) and shape.tag == f"{_P}sp":  # A placeholder there is a prompt.
                    self._add_shape(shape, part, page, is_running=True)
        for shape in self._package.related_tree(part, "notesSlide").iter(f"{_P}sp"):
            for text in drawings.paragraphs(shape) if _role(shape) == "body" else ():
                self.outline.paragraph(f"Speaker's note: {text}", page)

    def _add_shape(self, shape: Any, part: str, page: int, is_running: bool = False) -> None:
        if shape.tag == f"{_P}sp":
            for text in drawings.paragraphs(shape):
                if not is_running or text not in self._seen:
                    self.outline.lines(text, page)
                if is_running:
                    self._seen.add(text)
        for table in shape.iter(f"{A}tbl"):
            rows = [row._replace(page=page) for row in drawings.rows_of(table)]
            self.outline.table(rows, expects_header=True)
        for linked in shape.iter(*drawings.LINKED):
            drawings.add_linked(linked, self._package, part, self.outline, page)
        if shape.find(f".//{_P}oleObj") is not None:
            self._note("objects of other programs aren't read, on these slides", page)
        box = _own_box(shape) if shape.tag == f"{_P}pic" else None
        if (
            box
            and self._size
            and box.width * box.height > _LARGE_PICTURE * self._size[0] * self._size[1]
        ):
            self._note(
                "words in large pictures aren't read (save it as PDF), on these slides", page
            )

    def _in_order(
        self, group: Any, behind: list[Any], size: tuple[int, int] | None
    ) -> Iterator[Any]:
        """Yields the shapes that can be seen, from the top, and along each line from the left."""
        placed = []
        for child in group:
            for shape in [child] if child.tag in _SHAPES else child.iterfind("{*}Choice/*"):
                name, box = shape.find(f"*/{_P}cNvPr"), _box(shape, behind)
                is_hidden = name is not None and is_true(name.get("hidden"))
                if not is_hidden and not (size and box and _is_outside(box, size)):
                    placed.append((box or Box(0, 0, 0, 0), shape))
        for shape in _by_position(placed):
            if shape.tag == f"{_P}grpSp":
                yield from self._in_order(shape, behind, None)  # It has a scale of its own.
            else:
                yield shape


def _text_boxes(shapes: list[Any], behind: list[Any]) -> Iterator[TextBox]:
    for number, shape in enumerate(shapes):
        if shape.tag == f"{_P}sp" and _role(shape) not in (*_TITLES, *_RUNNING, "sldNum"):
            box, lines = _box(shape, behind), list(drawings.paragraphs(shape))
            if box and 0 < len(lines) <= _MOST_LINES_IN_CELL:
                text, is_bold = "\n".join(lines), drawings.is_bold(shape)
                yield TextBox(number, _on_slide(box, shape), text, is_bold)


def _on_slide(box: Box, shape: Any) -> Box:
    """A group has a scale of its own for the shapes in it."""
    for group in shape.iterancestors(f"{_P}grpSp"):
        outer, inner = _own_box(group), _own_box(group, "chOff", "chExt")
        if outer and inner and inner.width and inner.height:
            wide, tall = outer.width / inner.width, outer.height / inner.height
            left, top = (box.left - inner.left) * wide, (box.top - inner.top) * tall
            box = Box(outer.left + left, outer.top + top, box.width * wide, box.height * tall)
    return box


def _by_position(placed: list[tuple[Box, Any]]) -> Iterator[Any]:
    """A shape that has another of its width right below it, as a caption has, is read with that."""
    waiting = sorted(placed, key=lambda pair: pair[0].top)
    while waiting:
        top = waiting[0][0].top
        count = sum(box.top - top < SAME_LINE for box, _ in waiting)
        line, waiting = sorted(waiting[:count], key=lambda pair: pair[0].left), waiting[count:]
        are_columns = count > 1 and len({box.width // SAME_LINE for box, _ in line}) == 1
        if count > 1 and _are_captioned(line, waiting):
            captions, waiting = (
                sorted(waiting[:count], key=lambda pair: pair[0].left),
                waiting[count:],
            )
            line = [pair for both in zip(line, captions, strict=True) for pair in both]
            are_columns = False
        for box, shape in line:
            yield shape
            while are_columns and (below := _right_below(box, waiting)) is not None:
                box, shape = waiting.pop(below)
                yield shape


def _are_captioned(line: list[tuple[Box, Any]], later: list[tuple[Box, Any]]) -> bool:
    """Whether figures or titles stand side by side, each with its own words above or below it."""
    below = sorted(later[: len(line)], key=lambda pair: pair[0].left)
    if len(below) < len(line):
        return False
    pairs = zip(line, below, strict=True)
    are_under = all(
        a.left < b.left + b.width and b.left < a.left + a.width for (a, _), (b, _) in pairs
    )
    texts = [[" ".join(drawings.paragraphs(shape)) for _, shape in own] for own in (line, below)]
    kinds = [set(map(wording.is_figure, own)) for own in texts]
    words = [[len(text.split()) for text in own] for own in texts]
    are_titles = len(line) > 2 and 0 < max(words[0]) <= min(_TITLE_WORDS, min(words[1]) - 1)
    are_titles |= all(drawings.is_bold(shape) for _, shape in line) and all(texts[0] + texts[1])
    return are_under and (are_titles or kinds in ([{True}, {False}], [{False}, {True}]))


def _right_below(box: Box, others: list[tuple[Box, Any]]) -> int | None:
    for at, (other, _) in enumerate(others):
        is_aligned = abs(other.left - box.left) + abs(other.width - box.width) < SAME_LINE
        is_other_size = abs(other.height - box.height) > SAME_LINE  # Equal ones make a table.
        if is_aligned and is_other_size and other.top - box.top - box.height < 3 * SAME_LINE:
            return at
    return None


def _is_outside(box: Box, size: tuple[int, int]) -> bool:
    is_before = box.left + box.width < 0 or box.top + box.height < 0
    return is_before or box.left >= size[0] or box.top >= size[1]


def _placeholder(shape: Any) -> Any:
    return shape.find(f"*/{_P}nvPr/{_P}ph")


def _role(shape: Any) -> str:
    """The kind of placeholder that a shape fills, or "" if it fills none."""
    placeholder = _placeholder(shape)
    return "" if placeholder is None else placeholder.get("type", "body")


def _box(shape: Any, behind: list[Any]) -> Box | None:
    """A placeholder that wasn't moved stands where its layout, or else the master, has it."""
    box, own = _own_box(shape), _placeholder(shape)
    if box or own is None:
        return box
    for key, template in zip(("idx", "type"), behind, strict=False):
        for other in template.iter(f"{_P}sp"):
            theirs = _placeholder(other)
            usual = "0" if key == "idx" else "body"
            if theirs is not None and theirs.get(key, usual) == own.get(key, usual):
                box = box or _own_box(other)
    return box


def _own_box(shape: Any, offset: str = "off", extent: str = "ext") -> Box | None:
    for frame in (*shape.iterfind(f"*/{A}xfrm"), *shape.iterfind(f"{_P}xfrm")):
        corner, size = frame.find(A + offset), frame.find(A + extent)
        if corner is not None and size is not None:
            sides = (corner.get("x"), corner.get("y"), size.get("cx"), size.get("cy"))
            return Box(*(int(float(side)) for side in sides))
    return None
