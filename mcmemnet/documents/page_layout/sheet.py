"""What a page holds before any of it is understood: words and rules, each with its position."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.core.places import Box

ASCENT, DESCENT = 0.85, 0.25
"""How far a word's box reaches above and below its baseline, in font sizes."""


class Word(NamedTuple):
    """A word on its sheet. Lengths are in points, and heights count upwards.

    Attributes:
        order: Rises in the order in which the file draws its words.
        is_glued: Whether it follows the word drawn before it without a space.
        is_typed: Whether it is in a typewriter's font, as code is.
        is_set_apart: Whether it was put in its place, and doesn't just follow a typed space.
        is_withdrawn: Whether it is struck out or unseen, and only keeps its line together.
    """

    text: str
    left: float
    right: float
    baseline: float
    size: float
    order: int
    is_glued: bool = False
    is_bold: bool = False
    is_typed: bool = False
    is_set_apart: bool = False
    is_withdrawn: bool = False


class Rule(NamedTuple):
    """A straight line from `start` to `end`, at the height `at` or, if upright, that far right."""

    at: float
    start: float
    end: float


class Frame(NamedTuple):
    """An affine map, written as PDF does: (x, y) goes to (a x + c y + e, b x + d y + f)."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    @classmethod
    def turning(cls, degrees: float) -> "Frame":
        """Turns to the left, where heights count upwards."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return cls(round(cos, 9), round(sin, 9), round(-sin, 9), round(cos, 9))

    def then(self, after: "Frame") -> "Frame":
        linear = after._replace(e=0, f=0)
        return Frame(
            *linear.point(self.a, self.b), *linear.point(self.c, self.d), *after.point(*self[4:])
        )

    def inverse(self) -> "Frame":
        area = self.a * self.d - self.b * self.c
        linear = Frame(self.d / area, -self.b / area, -self.c / area, self.a / area)
        return Frame(*linear[:4], *linear.point(-self.e, -self.f))

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def box(self, x0: float, y0: float, x1: float, y1: float) -> Box:
        """Returns the least x and y, and then the greatest, of where a rectangle goes."""
        a, b, c, d, e, f = self
        x, y, wide, tall = (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2
        x, y = a * x + c * y + e, b * x + d * y + f
        wide, tall = abs(a * wide) + abs(c * tall), abs(b * wide) + abs(d * tall)
        return x - wide, y - tall, x + wide, y + tall

    def box_of(self, word: Word) -> Box:
        left, right, baseline, size = word.left, word.right, word.baseline, word.size
        foot, head = baseline - DESCENT * size, baseline + ASCENT * size
        a, b, c, d, e, f = self
        if b == c == 0 and d < 0 < a:  # As on most pages. This is called for every word.
            return a * left + e, d * head + f, a * right + e, d * foot + f
        return self.box(left, foot, right, head)


@dataclasses.dataclass(eq=False)
class Sheet:
    """The words of a page that run in one direction, as if it were turned to set them upright.

    Attributes:
        page: Counted from 1.
        frame: Takes a point here to fractions of the page as it is shown, from its top left.
        floors: The level rules, sorted.
        walls: The upright rules, sorted.
    """

    page: int
    words: list[Word]
    frame: Frame
    floors: Sequence[Rule] = ()
    walls: Sequence[Rule] = ()
    is_scanned: bool = False

    def walls_at(self, baseline: float, size: float) -> list[float]:
        """Where upright rules cross a line of text, from the left."""
        height = baseline + 0.3 * size
        return [wall.at for wall in self.walls if wall.start < height < wall.end]


@dataclasses.dataclass(eq=False, slots=True)
class Line:
    """Words side by side with no wide gap between them: a line of prose, or a line of a cell.

    Attributes:
        baseline: That of most of its letters, as `size` is.
    """

    text: str
    words: list[Word]
    sheet: Sheet
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    is_typed: bool

    @classmethod
    def of(cls, words: list[Word], sheet: Sheet) -> "Line":
        first, last = words[0], words[-1]
        rest = [word.text if word.is_glued else f" {word.text}" for word in words[1:]]
        main = main_word(words)
        samples = (first, words[len(words) // 2], last)
        return cls(
            first.text + "".join(rest),
            words,
            sheet,
            first.left,
            last.right,
            main.baseline,
            main.size,
            is_bold=all(word.is_bold for word in samples),
            is_typed=all(word.is_typed for word in samples),
        )

    @property
    def page(self) -> int:
        return self.sheet.page

    @property
    def order(self) -> int:
        return self.words[0].order

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlaps(self, other: "Line") -> bool:
        """Whether one stands at least partly above the other."""
        return self.left < other.right and other.left < self.right


Row = list[Line]
"""The lines at one height, from the left."""


def main_word(words: Sequence[Word]) -> Word:
    """Returns a word in the size that most of the letters have."""
    sizes = {word.size for word in words}
    if len(sizes) == 1:
        return words[len(words) // 2]
    size = max(sizes, key=lambda size: (sum(len(w.text) for w in words if w.size == size), size))
    return next(word for word in words if word.size == size)


def joined(row: Row) -> Line:
    """Makes one line of several."""
    return Line.of([word for line in row for word in line.words], row[0].sheet)


def reads_on(line: Line) -> bool:
    """Whether a line starts as only the rest of another would."""
    return line.text[0].islower() or (line.text[0] == "(" and line.text[2:3] != ")")


def step(above: Row, below: Row) -> float:
    """The distance from one row down to another, in font sizes."""
    return (above[0].baseline - below[0].baseline) / max(above[0].size, below[0].size)
