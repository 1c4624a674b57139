"""Tells the words that can be seen on a PDF's page from those that can't.

There are many ways to hide text: by its colour, by a shape or a clip over it, or in a layer that is
turned off. So these are only grounds for doubt, and the test is to draw the page with and without
the text. A word that changes no pixel isn't seen.
"""

import collections
import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from mcmemnet.core.places import Box
from mcmemnet.documents.page_layout.sheet import Frame, Word
from mcmemnet.documents.pdf import drawings, quick
from mcmemnet.documents.pdf.drawings import Drawings, Shape
from mcmemnet.documents.pdf.letters import Letters, turning

_INVISIBLE_MODES = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_DOUBTED_CONTRAST, _SEEN_CONTRAST = 60, 16
"""Differences in one of red, green and blue, out of 255."""
_SMALLEST_SIZE = 1.5
"""In points. Smaller letters are specks."""
_SCALE = 1.5
_MOST_PIXELS = 4_000_000
_MOST_COMPARISONS = 100_000
"""Of text with shapes. Past this, it is quicker to doubt all the text."""
_MOST_DRAWINGS = 4


class _Drawn(NamedTuple):
    """The words of one text object, which run in one direction, and their box on the page."""

    words: list[Word]
    direction: int
    box: Box


class Sight:
    """Looks at a page, and then has in `unseen` the `order` of each word that can't be seen."""

    def __init__(
        self, page: Any, shown: Frame, letters: Letters, drawn: Drawings, has_layers: bool
    ) -> None:
        self._page, self._shown, self._letters, self._drawings = page, shown, letters, drawn
        self._has_layers = has_layers
        self._page_box = page.get_bbox()
        self.unseen: set[int] = set()
        texts = list(self._texts())
        is_crowded = len(texts) * len(drawn.shapes) > _MOST_COMPARISONS
        doubted = []
        for text in texts:
            own = letters.object_of(text.words[0])
            if quick.object_mode(own) in _INVISIBLE_MODES:
                self.unseen.update(word.order for word in text.words)
            elif is_crowded or self._is_doubted(text, own):
                doubted.append(text)
            elif not drawings.contains(self._page_box, text.box):
                self.unseen.update(self._off_the_page(text))
        if doubted:
            self._try_out(doubted)

    def _texts(self) -> Iterator[_Drawn]:
        for direction, words in self._letters.words.items():
            by_object = collections.defaultdict(list)
            for word, drawn in zip(words, self._letters.addresses[direction], strict=True):
                by_object[drawn].append(word)
            for found in by_object.values():
                first, last = found[0], found[-1]
                top = first.baseline + 0.6 * first.size
                box = first.left, first.baseline, last.right, top
                if direction or last.right < first.left:
                    box = turning(direction).box(*box)
                yield _Drawn(found, direction, box)

    def _off_the_page(self, text: _Drawn) -> list[int]:
        frame = turning(text.direction).then(self._shown)
        return [w.order for w in text.words if not drawings.holds((0, 0, 1, 1), frame.box_of(w))]

    def _is_doubted(self, text: _Drawn, drawn: Any) -> bool:
        depth, group = self._drawings.texts.get(bytes(drawn), (math.inf, drawings.PAGE))
        if self._has_layers and (group.level or pdfium.FPDFPageObj_CountMarks(drawn)):
            return True
        clip = self._drawings.clip_of(drawn, group)
        if clip is not drawings.PAGE.clip and not drawings.contains(clip, text.box):
            return True
        colour, opacity = drawings.paint(quick.fill_colour, drawn)
        if opacity < _DOUBTED_CONTRAST or text.words[0].size < _SMALLEST_SIZE:
            return True
        shape = self._uppermost_at(text.box)
        if shape and (shape.depth > depth or (shape.colour and _are_alike(colour, shape.colour))):
            return True
        is_on_paper = not shape or not drawings.holds(shape.box, text.box)
        return is_on_paper and _are_alike(colour, drawings.WHITE)

    def _uppermost_at(self, box: Box) -> Shape | None:
        """Of the shapes that reach into a box, the one that is drawn last."""
        left, bottom, right, top = box
        for shape in reversed(self._drawings.shapes):
            other = shape.box
            if other[1] < top and bottom < other[3] and other[0] < right and left < other[2]:
                return shape
        return None

    def _try_out(self, doubted: list[_Drawn]) -> None:
        """Draws the page without any doubted text, and then with some that doesn't overlap."""
        groups = [(group, self._objects(group)) for group in _apart(doubted)]
        everything = [drawn for _, objects in groups for drawn in objects]
        _show(everything, False)
        bare = self._picture()
        for group, objects in groups:
            _show(objects, True)
            dressed = self._picture()
            _show(objects, False)
            for text in group:
                frame = turning(text.direction).then(self._shown)
                unseen = (word for word in text.words if not _shows(word, frame, bare, dressed))
                self.unseen.update(word.order for word in unseen)
        _show(everything, True)

    def _objects(self, texts: list[_Drawn]) -> list[Any]:
        """A word that is drawn letter by letter has more than the one that it is known by."""
        return [drawn for text in texts for drawn in self._letters.objects_of(text.words[-1])]

    def _picture(self) -> Any:
        """Returns a NumPy array. Most files need none, and are spared the time of that import."""
        width, height = self._page.get_size()
        scale = min(_SCALE, math.sqrt(_MOST_PIXELS / (width * height)))
        return self._page.render(scale=scale).to_numpy()


def _show(objects: list[Any], is_shown: bool) -> None:
    for drawn in objects:
        pdfium.FPDFPageObj_SetIsActive(drawn, is_shown)


@functools.lru_cache(maxsize=64)
def _are_alike(one: drawings.Colour, other: drawings.Colour) -> bool:
    return all(abs(a - b) < _DOUBTED_CONTRAST for a, b in zip(one, other, strict=True))


def _apart(texts: list[_Drawn]) -> list[list[_Drawn]]:
    """Sorts texts into a few groups, so that in each no two are in the same place."""
    groups: list[list[_Drawn]] = [[] for _ in range(_MOST_DRAWINGS)]
    reaching: list[tuple[Box, int]] = []  # Those so far that reach up to the one at hand.
    for text in sorted(texts, key=lambda text: text.box[1]):
        left, bottom, right, _ = text.box
        reaching = [(box, number) for box, number in reaching if box[3] > bottom]
        taken = {n for box, n in reaching if min(box[2], right) - max(box[0], left) > 1}
        number = min(set(range(_MOST_DRAWINGS)) - taken, default=0)
        groups[number].append(text)
        reaching.append((text.box, number))
    return [group for group in groups if group]


def _shows(word: Word, frame: Frame, bare: Any, dressed: Any) -> bool:
    if word.size < _SMALLEST_SIZE:
        return False
    inset = 0.15 * min(word.right - word.left, word.size)
    low, high = (0.05, 0.6) if any(map(str.isalnum, word.text)) else (-0.3, 0.9)
    foot, head = word.baseline + low * word.size, word.baseline + high * word.size
    left, top, right, bottom = frame.box(word.left + inset, foot, word.right - inset, head)
    if not drawings.holds((0, 0, 1, 1), (left, top, right, bottom)):
        return False
    height, width = bare.shape[:2]
    rows = slice(max(int(top * height), 0), int(bottom * height) + 1)
    columns = slice(max(int(left * width), 0), int(right * width) + 1)
    changes = bare[rows, columns].astype("int16") - dressed[rows, columns]
    return bool(abs(changes).max(initial=0) >= _SEEN_CONTRAST)
