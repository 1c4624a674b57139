"""Gathers a PDF's lines into paragraphs, headings and the rows of tables."""

import collections
import dataclasses
import itertools
import re

from mcmemnet.core.document import Block
from mcmemnet.documents.outline import Outline, is_title
from mcmemnet.documents.pdf.margins import body_size
from mcmemnet.documents.pdf.pages import Line
from mcmemnet.documents.plain import ITEM, STOP
from mcmemnet.english import hyphens

_SENTENCE_END = re.compile(r"(?<=[a-z)\]]{2}[.!?])\s+(?=[A-Z])")
_CUT_ADDRESS = re.compile(
    r"(?<!\S)([^\s/]*+/\S*?)(?:(?<=/)-|(?<=[/.]))\n(?=(?<=\.\n)[a-z]|[^\s/.=]*+[/.=]\w)"
)
"""A URL or a path that the margin cut after a slash or a dot."""
_CONTINUED = "\n,→"
"""How Sphinx marks a line of code that it had to wrap."""
_COVER_CHARACTERS = 400
_TALLEST_CELL = 9
"""In font sizes. Text that starts higher up than this, further right, is the next column."""


@dataclasses.dataclass
class _Group:
    """A paragraph, which has one cell, or a row. A cell is its lines."""

    cells: list[list[Line]]

    @property
    def first(self) -> Line:
        return self.cells[0][0]

    @property
    def last(self) -> Line:
        return self.cells[-1][-1]

    @property
    def is_bold(self) -> bool:
        return all(line.bold for cell in self.cells for line in cell)


def blocks(lines: list[Line]) -> list[Block]:
    words = hyphens.Words("\n".join(line.text for line in lines))
    body = body_size(line for line in lines if not line.typed or line is lines[0])
    full = _full_lines(lines)
    groups = _across_breaks(_groups(lines, full), full)
    outline, credits = Outline(), _below_title(lines)
    header: list[str] = []
    for group in groups:
        texts = [_text(cell, words) for cell in group.cells]
        page = group.first.page
        if group.first not in credits and _is_heading(group, " ".join(texts), body):
            outline.heading(" ".join(texts), -round(2 * group.first.size), page)
            header = []
        elif len(texts) == 1:
            _add_paragraph(group.cells[0], texts[0], outline, words)
            header = []
        elif group.is_bold and not header:
            outline.row(texts, page=page)
            header = texts
        else:
            outline.row(texts, header if texts != header else (), page)
    return outline.blocks


def _text(lines: list[Line], words: hyphens.Words) -> str:
    text = "\n".join(line.text for line in lines).replace(_CONTINUED, "")
    return hyphens.rejoined(_CUT_ADDRESS.sub(r"\1", text) if "/" in text else text, words)


def _below_title(lines: list[Line]) -> set[Line]:
    """The lines of a cover page that are smaller than its title, such as the author's name."""
    cover = [line for line in lines if line.page == 1]
    if lines[-1].page < 3 or sum(len(line.text) for line in cover) > _COVER_CHARACTERS:
        return set()
    largest = max((line.size for line in cover), default=0)
    return {line for line in cover if line.size < largest}


def _add_paragraph(lines: list[Line], text: str, outline: Outline, words: hyphens.Words) -> None:
    """Cuts a paragraph after the sentence that runs over a page, so that each part has its page."""
    start, page = 0, lines[0].page
    for at in range(1, len(lines)):
        if lines[at].page != lines[at - 1].page:
            turn = len(_text(lines[:at], words))
            if end := _SENTENCE_END.search(text, max(turn - 1, start)):
                outline.paragraph(text[start : end.start()], page)
                start, page = end.end(), lines[at].page
    outline.paragraph(text[start:], page)


def _is_heading(group: _Group, text: str, body: float) -> bool:
    if len(group.cells) > 1 + group.first.text[0].isdigit() or len(group.cells[-1]) > 3:
        return False
    if text.endswith((",", ";")) or not re.search(r"[^\W\d]{2}", text):
        return False
    if group.first.size > 1.15 * body:
        return group.is_bold or not text.endswith(".")
    return is_title(text) and group.is_bold and group.first.size > 0.95 * body


def _full_lines(lines: list[Line]) -> set[Line]:
    """The lines that the margin ended: the next word would not have fitted."""
    full = set()
    for at, (line, after) in enumerate(itertools.pairwise(lines)):
        margin = max(
            near.right
            for near in lines[max(at - 4, 0) : at + 5]
            if near.page == line.page and abs(near.left - line.left) < 5 * line.size
        )
        room = margin - line.right - after.first_width
        if room < 1.5 * line.size and margin - line.left > 14 * line.size:
            full.add(line)
    return full


def _spacings(lines: list[Line]) -> dict[float, float]:
    """The usual distance between the lines of a paragraph, by font size."""
    steps: dict[float, collections.Counter[int]] = collections.defaultdict(collections.Counter)
    for above, line in itertools.pairwise(lines):
        step = above.baseline - line.baseline
        if above.size == line.size and 0.9 < step / line.size < 2.6 and line.text[0].islower():
            steps[line.size][round(step)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _groups(lines: list[Line], full: set[Line]) -> list[_Group]:
    spacings = _spacings(lines)
    groups: list[_Group] = []
    for before, line in zip([None, *lines], lines, strict=False):
        reach = 1.15 * max(spacings.get(line.size, 0), 1.25 * line.size)
        if not before or before.page != line.page:
            groups.append(_Group([[line]]))
        elif cell := _cell_above(groups[-1], line, reach):
            cell.append(line)
        elif _is_beside(before, line):
            _add_cell(groups, line)
        elif len(groups[-1].cells) == 1 and _goes_on(groups[-1].cells[0], line, reach, full):
            groups[-1].cells[0].append(line)
        else:
            groups.append(_Group([[line]]))
    return groups


def _is_beside(before: Line, line: Line) -> bool:
    rise = (line.baseline - before.baseline) / line.size
    return line.left > before.right and -0.7 < rise < _TALLEST_CELL


def _cell_above(row: _Group, line: Line, reach: float) -> list[Line] | None:
    """The cell of a row that a line is wrapped from. One at the far left starts a new row."""
    for cell in row.cells[1:]:
        above = cell[-1]
        is_under = line.left < above.right and cell[0].left - 2 * line.size < line.left
        if is_under and 0.7 * line.size < above.baseline - line.baseline < reach:
            return cell
    return None


def _add_cell(groups: list[_Group], line: Line) -> None:
    """Adds a cell to the last row. What was taken for paragraphs beside it was one wrapped cell."""
    top = line.baseline + 0.3 * line.size
    while len(groups) > 1 and len(groups[-1].cells) == 1:
        above = groups[-2].last
        if above.page != line.page or above.baseline > top or above.right > line.left:
            break
        groups[-2].cells[-1] += groups[-1].cells[0]
        groups.pop()
    cell = groups[-1].cells[0]
    higher = [each for each in cell if each.baseline > top and each.right > line.left]
    if len(groups[-1].cells) == 1 and higher and higher[-1] is not cell[-1]:
        cut = cell.index(higher[-1]) + 1  # A paragraph ran on into the table's first cell.
        groups[-1:] = [_Group([cell[:cut]]), _Group([cell[cut:]])]
    groups[-1].cells.append([line])


def _goes_on(paragraph: list[Line], line: Line, reach: float, full: set[Line]) -> bool:
    above = paragraph[-1]
    if above in full and line.text[0].islower() and not STOP.search(above.text[-6:]):
        reach *= 1.25  # A raised or larger letter pushes two lines apart.
    if not 0 < above.baseline - line.baseline < reach or line.left > above.right:
        return False
    if f"\n{line.text}".startswith(_CONTINUED):
        return True
    ended = STOP.search(above.text[-6:])
    if abs(above.size - line.size) > 0.12 * line.size:
        return False
    if ITEM.match(line.text) and (ended or above not in full or line.left < above.left - 1):
        return False
    if ITEM.match(line.text) and ITEM.match(above.text):
        return False
    if above.bold and line.bold and not ended and line.size == above.size:
        return not line.text[0].isdigit()
    if ended and len(paragraph) > 1 and abs(line.left - above.left) > 0.6 * line.size:
        return False
    return _runs_on(above, line, full)


def _runs_on(above: Line, line: Line, full: set[Line]) -> bool:
    """Whether the words, wherever they stand, read on from one line to the next."""
    unfinished = not STOP.search(above.text[-6:]) and line.text[0].islower()
    if above.bold != line.bold:
        return unfinished and above in full
    return above in full or (unfinished and not (above.typed and line.typed))


def _across_breaks(groups: list[_Group], full: set[Line]) -> list[_Group]:
    """Joins a paragraph to its rest on the next page or column, past any footnotes."""
    joined: list[_Group] = []
    for group in groups:
        line = group.first
        end = joined[-1].last if joined else line
        if len(group.cells) == 1 and (end.page != line.page or end.baseline < line.baseline):
            earlier = (each for each in joined[:-9:-1] if each.last.size > 0.93 * line.size)
            start = next(earlier, None)
            if start and _is_cut(start.last, line, full):
                start.cells[-1] += group.cells[0]
                continue
        joined.append(group)
    return joined


def _is_cut(above: Line, line: Line, full: set[Line]) -> bool:
    if STOP.search(above.text[-6:]) or ITEM.match(line.text):
        return False
    alike = above.size < 1.07 * line.size and line.page - above.page <= 1
    return alike and _runs_on(above, line, full)
