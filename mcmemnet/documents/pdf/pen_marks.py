"""Reads what is drawn among words: lines that strike them out, tick boxes and bullets."""

import bisect
from collections.abc import Callable, Iterator, Sequence

from mcmemnet.core.places import Box
from mcmemnet.documents import symbols
from mcmemnet.documents.page_layout.sheet import Rule, Word
from mcmemnet.documents.pdf import drawings

_STRIKE_HEIGHTS = (0.17, 0.52)
"""Above the baseline, in font sizes. A line that words are typed on is lower."""
_STRUCK_SHARE = 0.6
"""A strike is about as long as its words. A table's rule that runs through some is longer."""
_DOT_SIDES, _BOX_SIDES = (2, 6), (6, 20)
"""In points."""
_MOST_BOXES = 400
_LABEL_DISTANCE = 3
"""In font sizes."""
_TICKS = frozenset("xX×✓✔✕✖✗✘√●•■★")
_EMPTY_BOXES = frozenset("☐□❏❐❑❒◻")


def with_strikes(
    words: list[Word], floors: Sequence[Rule], each_letter: Callable[[Word], list[Word]]
) -> list[Word]:
    """Returns the words, with the letters that a level rule runs through marked as withdrawn."""
    if not floors:
        return words
    heights = [rule.at for rule in floors]
    low, high = _STRIKE_HEIGHTS
    crossed: dict[Rule, list[Word]] = {}
    for word in words:
        at = bisect.bisect(heights, word.baseline + low * word.size)
        while at < len(floors) and heights[at] < word.baseline + high * word.size:
            if floors[at].start < word.right and word.left < floors[at].end:
                crossed.setdefault(floors[at], []).append(word)
            at += 1
    strikes: dict[int, list[Rule]] = {}
    for rule, under in crossed.items():
        width = sum(word.right - word.left + 0.3 * word.size for word in under)
        if width > _STRUCK_SHARE * (rule.end - rule.start):
            for word in under:
                strikes.setdefault(word.order, []).append(rule)
    if not strikes:
        return words
    marked = []
    for word in words:
        for part in each_letter(word) if word.order in strikes else [word]:
            middle = (part.left + part.right) / 2
            is_struck = any(rule.start < middle < rule.end for rule in strikes.get(word.order, ()))
            marked.append(part._replace(is_withdrawn=is_struck or word.is_withdrawn))
    return marked


def with_bullets(words: list[Word], marks: Sequence[Box]) -> list[Word]:
    """Returns the words, with a sign for each dot that is drawn before one."""
    dots = [box for box in marks if _is_square(box, _DOT_SIDES)]
    bullets = []
    for box in dots if len(dots) <= _MOST_BOXES else ():
        level = [word for word in _level_with(box, words) if _is_near(word, box)]
        if level and all(word.left > box[2] for word in level):
            bullets.append(_sign("•", box, level[0]))
    return words + bullets


def with_tick_boxes(words: list[Word], outlines: Sequence[Box], marks: Sequence[Box]) -> list[Word]:
    """Returns the words, with a sign for each box beside them, and none for the tick in one.

    Args:
        words: Those of a sheet.
        outlines: The boxes on that sheet of its unfilled shapes.
        marks: Those of its other shapes.
    """
    printed = [word for word in words if word.text in _EMPTY_BOXES]
    boxes = [*_squares(outlines), *map(_box_of, printed)]
    if not boxes or len(boxes) > _MOST_BOXES:
        return words
    small = [mark for mark in marks if max(_sides(mark)) < 1.5 * _BOX_SIDES[1]]
    replaced, signs = set(), []
    for box in boxes:
        level = _level_with(box, words)
        inside = [word for word in level if drawings.holds(box, _box_of(word))]
        labels = [word for word in level if word not in inside and _is_near(word, box)]
        if not labels or not all(w.text in _TICKS or w.text in _EMPTY_BOXES for w in inside):
            continue
        is_ticked = any(word.text in _TICKS for word in inside) or any(
            drawings.holds(box, mark) for mark in small
        )
        replaced.update(inside)
        text = symbols.TICKED if is_ticked else symbols.UNTICKED
        signs.append(_sign(text, box, labels[0]))
    return [word for word in words if word not in replaced] + signs


def _level_with(box: Box, words: list[Word]) -> list[Word]:
    return [word for word in words if box[1] - 2 < word.baseline + 0.3 * word.size < box[3] + 2]


def _sign(text: str, box: Box, label: Word) -> Word:
    return Word(text, box[0], box[2], label.baseline, label.size, label.order)


def _is_square(box: Box, sides: tuple[float, float]) -> bool:
    width, height = _sides(box)
    return sides[0] < width < sides[1] and abs(width - height) < 1


def _sides(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def _box_of(word: Word) -> Box:
    return word.left, word.baseline, word.right, word.baseline + 0.7 * word.size


def _squares(outlines: Sequence[Box]) -> Iterator[Box]:
    """Yields the small squares and circles that touch no other, as the boxes for letters do."""
    squares = [box for box in outlines if _is_square(box, _BOX_SIDES)]
    for at, box in enumerate(squares if len(squares) <= _MOST_BOXES else ()):
        wider = (box[0] - 1, box[1] + 2, box[2] + 1, box[3] - 2)
        is_in_earlier = any(drawings.holds(other, box) for other in squares[:at])
        touches = any(
            drawings.shared_area(wider, other) and not drawings.holds(box, other)
            for other in squares
        )
        if not is_in_earlier and not touches:
            yield box


def _is_near(word: Word, box: Box) -> bool:
    return max(word.left - box[2], box[0] - word.right) < _LABEL_DISTANCE * word.size
