"""Gathers lines into paragraphs, also over the end of a column or a page, and tells headings."""

import collections
import itertools
import re
from collections.abc import Iterable, Sequence

from mcmemnet.documents.line_breaks import FIELD, ITEM, STOP, UNFINISHED, is_new_note
from mcmemnet.documents.outline import is_title
from mcmemnet.documents.page_layout.joining import CONTINUED
from mcmemnet.documents.page_layout.sheet import Line, Sheet
from mcmemnet.documents.page_layout.tables import Table

Paragraph = list[Line]
_CLAUSE_OR_BOX = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? +[A-Z“\"]|[☐☑☒] ")
_LABELLED_FIGURE = re.compile(r": \W?\d[\d,.]*$")
_TYPED_PROSE = re.compile(r"(?:\b[A-Za-z]+,? ){4}[A-Za-z]+,?$")
_PAGE_NUMBER = re.compile(r"[-–] ?[1-9]\d{0,2} ?[-–]")
"""A text that was paged before it became a PDF has these in the middle of pages."""
_LINES_AROUND = 4
_FLUSH_LINES = 3
"""More lines than this that end together show the margin, even if another overruns it."""
_NARROWEST_COLUMN = 14
"""In font sizes. Narrower lines, as in an address, were ended by their writer."""
_ROOM = 4
"""In font sizes. A ragged edge leaves no more than this beside a word that would have fitted."""
_WIDEST_LISTING = 36
_LONG_LINE = 10
"""In words."""
_RUN_ON_SHARE = 0.2
_MOST_FOOTNOTES = 8
_HEADING_LINES = 3
_HEADING_WORDS_WITH_STOP = 8


def gathered(parts: Sequence[Line | Table]) -> list[Paragraph | Table]:
    """Returns the parts of a document, with each run of lines made into paragraphs."""
    lines = [part for part in parts if isinstance(part, Line)]
    full, spacings = _full_lines(lines), _spacings(lines)
    found: list[Paragraph | Table] = []
    is_after_number = False
    for part in parts:
        last = found[-1] if found else None
        if isinstance(part, Table):
            found.append(part)
        elif _PAGE_NUMBER.fullmatch(part.text):
            is_after_number = True
            continue
        elif isinstance(last, list) and (
            _goes_on(last, part, spacings, full)
            or (is_after_number and _is_unfinished(last[-1], part))
        ):
            last.append(part)
        else:
            found.append([part])
        is_after_number = False
    return _across_breaks(found, full)


def body_size(lines: Iterable[Line]) -> float:
    """The font size of most of the text. Code counts for little."""
    sizes: dict[float, float] = collections.defaultdict(float)
    for line in lines:
        sizes[line.size] += len(line.text) * (0.01 if line.is_typed else 1)
    return max(sizes, key=sizes.__getitem__, default=0)


def is_heading(lines: Paragraph, text: str, body: float) -> bool:
    if len(lines) > _HEADING_LINES or text.endswith((",", ";")) or _LABELLED_FIGURE.search(text):
        return False
    size, is_bold = lines[0].size, all(line.is_bold for line in lines)
    if not (is_bold or size > 1.15 * body) or not re.search(r"[^\W\d]{2}", text):
        return False
    if text.endswith(".") and len(text.split()) <= _HEADING_WORDS_WITH_STOP:
        text = text.rstrip(".")
    if size > 1.15 * body:
        return is_bold or not text.endswith(".")
    return is_title(text) and size > 0.95 * body


def _has_ended(line: Line) -> bool:
    return bool(STOP.search(line.text[-6:]))


def _starts_item(line: Line) -> bool:
    return bool(ITEM.match(line.text) or _CLAUSE_OR_BOX.match(line.text))


def _full_lines(lines: list[Line]) -> set[Line]:
    """The lines that the margin ended: the next word would not have fitted."""
    full, listings = set(), _listings(lines)
    for at, (line, after) in enumerate(itertools.pairwise(lines)):
        if line.sheet in listings and not after.words[0].text.islower():
            continue
        rights = [
            near.right
            for near in lines[max(at - _LINES_AROUND, 0) : at + _LINES_AROUND + 1]
            if near.sheet is line.sheet and abs(near.left - line.left) < 5 * line.size
        ]
        is_flush = sum(abs(right - line.right) < 0.1 * line.size for right in rights) > _FLUSH_LINES
        margin = line.right if is_flush and len(line.words) > _LONG_LINE / 2 else max(rights)
        room = margin - line.right - (after.words[0].right - after.words[0].left)
        if room < 1.5 * line.size and margin - line.left > _NARROWEST_COLUMN * line.size:
            full.add(line)
    return full


def _listings(lines: list[Line]) -> set[Sheet]:
    """The sheets, such as receipts, whose lines are short and seldom go on with a sentence."""
    found = set()
    for sheet, group in itertools.groupby(lines, lambda line: line.sheet):
        own = list(group)
        run_on = sum(line.text[0].islower() for line in own)
        widest = max((line.right - line.left) / line.size for line in own)
        if run_on < _RUN_ON_SHARE * len(own) and widest < _WIDEST_LISTING:
            found.add(sheet)
    return found


def _spacings(lines: list[Line]) -> dict[float, float]:
    """The usual distance between the lines of a paragraph, by font size."""
    steps: dict[float, collections.Counter[int]] = collections.defaultdict(collections.Counter)
    for above, line in itertools.pairwise(lines):
        step = above.baseline - line.baseline
        runs_on = line.text[0].islower() or (
            len(above.words) > _LONG_LINE and above.words[-1].text.isalpha()
        )
        if above.size == line.size and 0.9 < step / line.size < 2.6 and runs_on:
            steps[line.size][round(step)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _goes_on(
    paragraph: Paragraph, line: Line, spacings: dict[float, float], full: set[Line]
) -> bool:
    above = paragraph[-1]
    ended = _has_ended(above)
    reach = 1.15 * max(spacings.get(line.size, 0), 1.25 * line.size)
    if above in full and line.text[0].islower() and not ended:
        reach *= 1.25  # A raised or larger letter pushes two lines apart.
    is_under = 0 < above.baseline - line.baseline < reach and line.left < above.right
    if above.sheet is not line.sheet or not is_under:
        return False
    if line.text.startswith(CONTINUED):
        return True
    if abs(above.size - line.size) > 0.12 * line.size:
        return False
    if _starts_item(line):
        if ended or above not in full or line.left < above.left - 1 or _starts_item(above):
            return False
    elif _stands_alone(line, paragraph, full):
        return False
    if above.is_bold and line.is_bold and not ended and line.size == above.size:
        return not line.text[0].isdigit()
    if ended and len(paragraph) > 1 and abs(line.left - above.left) > 0.6 * line.size:
        return False
    return _runs_on(above, line, full)


def _stands_alone(line: Line, paragraph: Paragraph, full: set[Line]) -> bool:
    """Whether a line is the next field or note, however full the one above it looks."""
    above = paragraph[-1]
    if FIELD.match(line.text) and FIELD.match(paragraph[0].text):
        return True
    is_pair = len(paragraph) == 1 and line not in full
    return is_new_note(above.text, line.text) or (is_pair and _had_room(above, line))


def _had_room(above: Line, line: Line) -> bool:
    """Whether a line was ended far short of the page's margin, and a capital starts the next."""
    if not line.text[0].isupper() or above.is_bold or UNFINISHED.search(above.text[-6:]):
        return False
    if not (above.text[-1].islower() and above.words[-1].text.islower()) and not _has_ended(above):
        return False
    if abs(line.left - above.left) > 1:
        return False
    words = above.sheet.words
    needed = above.right + line.words[0].right - line.words[0].left + _ROOM * line.size
    beyond = [word.baseline for word in words if word.right > needed]
    is_clear = all(abs(height - above.baseline) > _ROOM / 2 * line.size for height in beyond)
    return bool(beyond) and is_clear and above.left - min(w.left for w in words) < line.size


def _is_unfinished(above: Line, line: Line) -> bool:
    return not _has_ended(above) and line.text[0].islower() and line.words[0].text.islower()


def _runs_on(above: Line, line: Line, full: set[Line]) -> bool:
    """Whether the words, wherever they stand, read on from one line to the next."""
    unfinished = _is_unfinished(above, line)
    if above.is_bold != line.is_bold:
        return unfinished and above in full
    is_cut = above.text.endswith(("-", "–")) and above.text[-2:-1].isalnum()
    is_code = above.is_typed and line.is_typed and not _TYPED_PROSE.search(above.text)
    return above in full or is_cut or (unfinished and not is_code)


def _across_breaks(parts: list[Paragraph | Table], full: set[Line]) -> list[Paragraph | Table]:
    """Joins a paragraph to its rest on the next page or column, past any footnotes."""
    joined: list[Paragraph | Table] = []
    for part in parts:
        if isinstance(part, list) and (start := _start_of(part[0], joined, full)):
            start += part
        else:
            joined.append(part)
    return joined


def _start_of(line: Line, parts: list[Paragraph | Table], full: set[Line]) -> Paragraph | None:
    """Returns the paragraph whose rest starts with a line at the top of a column or a page."""
    if not parts or isinstance(parts[-1], Table):
        return None
    end = parts[-1][-1]
    if end.sheet is line.sheet and end.baseline >= line.baseline:
        return None
    for part in parts[: -_MOST_FOOTNOTES - 1 : -1]:
        if isinstance(part, Table):
            break
        above = part[-1]
        if above.size > 0.93 * line.size:
            is_alike = above.size < 1.07 * line.size and line.page - above.page <= 1
            is_open = not _has_ended(above) and not _starts_item(line)
            return part if is_alike and is_open and _runs_on(above, line, full) else None
    return None
