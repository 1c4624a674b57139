"""What a PDF's page draws besides text: pictures, filled shapes and straight lines."""

import ctypes
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from mcmemnet.core.places import Box
from mcmemnet.documents.page_layout.sheet import Frame, Rule
from mcmemnet.documents.pdf import quick

Colour = tuple[int, int, int]
WHITE = (255, 255, 255)
_THICKEST_RULE = 3
_SHORTEST_RULE = 3
_RULES_MEET = 1.6
_LARGEST_TICK = 24
"""All in points."""
_MOST_CORNERS = 2_000
"""A shape with more is a drawing, and no table's grid."""
_CHANNELS = tuple(ctypes.c_uint() for _ in range(4))
"""Where PDFium writes a colour. It runs in one thread, so one set serves."""
_TO_CHANNELS = tuple(map(ctypes.byref, _CHANNELS))
_DEEPEST = 15
_NOWHERE = (0.0, 0.0, 0.0, 0.0)
_NEARLY_WHITE, _PALE = 245, 200


class Shape(NamedTuple):
    """A picture or a filled shape, which may hide text. A box is (left, bottom, right, top).

    Attributes:
        depth: Rises in the order of drawing.
        colour: None for a picture, or where what is behind shows through.
    """

    box: Box
    depth: int
    colour: Colour | None


class Group(NamedTuple):
    """The page, or a group of objects on it.

    Attributes:
        frame: From its coordinates to the page's.
        clip: The part of the page that it can show in.
        level: 0 for the page itself.
    """

    frame: Frame
    clip: Box
    level: int


PAGE = Group(Frame(), (-math.inf, -math.inf, math.inf, math.inf), 0)


class Drawings:
    """All that a page draws, in its own coordinates.

    Attributes:
        texts: By its address, each text object's place in the order of drawing, and its group. Text
            that is drawn after everything else is left out.
        strokes: The boxes of thin shapes and of straight parts of outlines, if they are level or
            upright.
        outlines: The boxes of rectangles and round shapes that are drawn with a line, and empty.
        marks: The boxes of all other shapes, such as ticks and dots.
    """

    def __init__(self, page: Any) -> None:
        self.texts: dict[bytes, tuple[int, Group]] = {}
        self._clips: dict[tuple[bytes, Frame], Box] = {}
        self.shapes: list[Shape] = []
        self.pictures: list[Shape] = []
        self.strokes: list[Box] = []
        self.outlines: list[Box] = []
        self.marks: list[Box] = []
        self._depth = itertools.count()
        self._add((quick.page_object(page, at) for at in range(_count_to_last_shape(page))), PAGE)

    def clip_of(self, drawn: Any, group: Group) -> Box:
        """Returns a box in which no clip cuts an object off. It is empty if a clip is no box."""
        clip, box = quick.object_clip(drawn), group.clip
        for number in range(quick.clip_paths(clip)):
            key = bytes(quick.clip_segment(clip, number, 0)), group.frame
            if key not in self._clips:  # Many objects share one.
                self._clips[key] = _clip_box(clip, number, group.frame)
            own = self._clips[key]
            box = own if box is PAGE.clip else _shared(box, own)
        return box

    def rules(self, upright: Frame) -> tuple[list[Rule], list[Rule]]:
        """Returns the level rules and the upright ones, on a page that is turned by a frame."""
        floors, walls = [], []
        for stroke in self.strokes:
            left, bottom, right, top = upright.box(*stroke)
            if right - left > top - bottom:
                floors.append(Rule((bottom + top) / 2, left, right))
            else:
                walls.append(Rule((left + right) / 2, bottom, top))
        return _merged(floors), _merged(walls)

    def _add(self, objects: Iterable[Any], group: Group) -> None:
        frame, _, level = group
        for drawn in objects:
            kind, depth = quick.object_kind(drawn), next(self._depth)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self.texts[bytes(drawn)] = depth, group
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(drawn, frame, depth)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and level < _DEEPEST:
                count = pdfium.FPDFFormObj_CountObjects(drawn)
                inner = (pdfium.FPDFFormObj_GetObject(drawn, at) for at in range(count))
                clip = self.clip_of(drawn, group)
                self._add(inner, Group(_matrix(drawn).then(frame), clip, level + 1))
            else:
                self.shapes.append(Shape(_bounds(drawn, frame), depth, None))
                if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                    self.pictures.append(self.shapes[-1])

    def _add_path(self, path: Any, frame: Frame, depth: int) -> None:
        is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
        box = _bounds(path, frame)
        fill, fill_opacity = paint(quick.fill_colour, path) if is_filled else (WHITE, 0)
        line, line_opacity = paint(quick.stroke_colour, path) if is_stroked else (WHITE, 0)
        has_fill = fill_opacity > 0 and min(fill) < _NEARLY_WHITE
        has_line = line_opacity > 0 and min(line) < _NEARLY_WHITE
        is_thin = min(box[2] - box[0], box[3] - box[1]) < _THICKEST_RULE
        if fill_opacity and not is_thin:
            self.shapes.append(Shape(box, depth, fill if fill_opacity == 255 else None))
        if not (has_fill or has_line):
            under = self.marks[-1] if self.marks and (is_stroked or not is_thin) else _NOWHERE
            if holds(under, box) and max(box[2] - box[0], under[2] - under[0]) < _LARGEST_TICK:
                self.outlines.append(self.marks.pop())  # It may be a white tick in a dark box.
                self.marks.append(box)
            return
        if is_thin:
            self.strokes.append(box)
            return
        sides = list(_sides(path, frame)) if has_line else []
        self.strokes += filter(_is_rule, sides)
        is_slanted = any(min(side[2] - side[0], side[3] - side[1]) > 1 for side in sides)
        if has_line and not is_slanted and not (has_fill and min(fill) < _PALE):
            self.outlines.append(box)
        else:
            self.marks.append(box)
        if not has_line and pdfium.FPDFPath_CountSegments(path) > 5:
            self.strokes += filter(_is_rule, _parts(path, frame))  # Rules may be filled as one.


def _count_to_last_shape(page: Any) -> int:
    """Counts the objects up to the last that isn't text. Some files have one for every letter."""
    count = pdfium.FPDFPage_CountObjects(page)
    objects = map(quick.page_object, itertools.repeat(page), reversed(range(count)))
    kinds = map(quick.object_kind, objects)
    return count - len(list(itertools.takewhile(pdfium.FPDF_PAGEOBJ_TEXT.__eq__, kinds)))


def paint(getter: Any, drawn: Any) -> tuple[Colour, int]:
    """Returns a colour, and its opacity out of 255. A pattern counts as black."""
    red, green, blue, opacity = _CHANNELS
    if not getter(drawn, *_TO_CHANNELS):
        return (0, 0, 0), 255
    return (red.value, green.value, blue.value), opacity.value


def contains(outer: Box, inner: Box) -> bool:
    is_across = outer[0] <= inner[0] + 1 and inner[2] - 1 <= outer[2]
    return is_across and outer[1] <= inner[1] + 1 and inner[3] - 1 <= outer[3]


def holds(outer: Box, inner: Box) -> bool:
    """Whether the middle of one box lies in another."""
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def shared_area(one: Box, other: Box) -> float:
    left, bottom, right, top = _shared(one, other)
    return (right - left) * (top - bottom) if left < right and bottom < top else 0


def around(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _shared(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _matrix(drawn: Any) -> Frame:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(drawn, matrix)
    return Frame(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def _bounds(drawn: Any, frame: Frame) -> Box:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
    return frame.box(left.value, bottom.value, right.value, top.value)


def _clip_box(clip: Any, number: int, frame: Frame) -> Box:
    count = pdfium.FPDFClipPath_CountPathSegments(clip, number)
    if count not in (4, 5):
        return _NOWHERE
    x, y = ctypes.c_float(), ctypes.c_float()
    points = []
    for at in range(count):
        pdfium.FPDFPathSegment_GetPoint(quick.clip_segment(clip, number, at), x, y)
        points.append(frame.point(x.value, y.value))
    xs, ys = ({round(each, 1) for each in axis} for axis in zip(*points, strict=True))
    return (min(xs), min(ys), max(xs), max(ys)) if len(xs) == len(ys) == 2 else _NOWHERE


def _corners(path: Any, frame: Frame) -> Iterator[tuple[int, Box]]:
    """Yields each point of a path, as a box, after the kind of segment that leads to it."""
    count = pdfium.FPDFPath_CountSegments(path)
    frame = _matrix(path).then(frame)
    x, y = ctypes.c_float(), ctypes.c_float()
    for at in range(count if count <= _MOST_CORNERS else 0):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        point = frame.point(x.value, y.value)
        yield pdfium.FPDFPathSegment_GetType(segment), (*point, *point)


def _sides(path: Any, frame: Frame) -> Iterator[Box]:
    for (_, start), (kind, end) in itertools.pairwise(_corners(path, frame)):
        if kind == pdfium.FPDF_SEGMENT_LINETO:
            yield around((start, end))


def _parts(path: Any, frame: Frame) -> Iterator[Box]:
    points: list[Box] = []
    for kind, point in _corners(path, frame):
        if points and kind == pdfium.FPDF_SEGMENT_MOVETO:
            yield around(points)
            points = []
        points.append(point)
    if points:
        yield around(points)


def _is_rule(box: Box) -> bool:
    thickness, length = sorted((box[2] - box[0], box[3] - box[1]))
    return thickness < _THICKEST_RULE < length


def _merged(rules: list[Rule]) -> list[Rule]:
    """Makes one rule of those that go on from each other, as a table's do from cell to cell."""
    lines: list[list[Rule]] = []
    for rule in sorted(rules):
        if not lines or rule.at - lines[-1][0].at > _RULES_MEET / 2:
            lines.append([])
        lines[-1].append(rule)
    merged: list[Rule] = []
    for line in lines:
        count = len(merged)
        for rule in sorted(line, key=lambda rule: rule.start):
            if len(merged) > count and rule.start < merged[-1].end + _RULES_MEET:
                merged[-1] = merged[-1]._replace(end=max(merged[-1].end, rule.end))
            else:
                merged.append(rule._replace(at=line[0].at))
    return [rule for rule in merged if rule.end - rule.start > _SHORTEST_RULE]
