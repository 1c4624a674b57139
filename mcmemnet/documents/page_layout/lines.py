"""Puts a sheet's words into rows by their height, in whatever order they were drawn."""

import itertools
import operator
import re
from collections.abc import Iterator

from mcmemnet.documents.page_layout import gaps, line_numbers, scripts
from mcmemnet.documents.page_layout.sheet import Line, Row, Sheet, Word, main_word

_SAME_RUN = 0.6
"""In font sizes. A raised or lowered letter is nearer than this to its neighbour's baseline."""
_SAME_ROW = 0.45
"""In font sizes. A value that was typed onto a form is seldom just level with its label."""
_BLANK = re.compile(r"_{2,}|[.…]{4,}")
_LEADER = re.compile(r"(?:\.{4,}|[·…]{2,})[.·…]*")
_DOTS = frozenset(".·…")
_FEWEST_DOTS = 4
_IS_WITHDRAWN = operator.attrgetter("is_withdrawn")


def rows_of(sheet: Sheet) -> list[Row]:
    """Returns the rows from the top, each cut into lines at the gaps between columns."""
    rows = [_in_order(runs) for runs in _by_height(list(_runs(sheet.words)))]
    rows = line_numbers.removed(rows)
    found = ([_line(words, sheet) for words in row] for row in gaps.cut(rows, sheet))
    return [lines for row in found if (lines := [line for line in row if line])]


def _line(words: list[Word], sheet: Sheet) -> Line | None:
    """Leaves out the withdrawn words. The line still reaches as far as they did."""
    if not any(map(_IS_WITHDRAWN, words)):
        return Line.of(words, sheet)
    kept, is_parted = [], False
    for word in words:
        if word.is_withdrawn:
            is_parted |= not word.is_glued
        else:
            kept.append(word._replace(is_glued=False) if is_parted else word)
            is_parted = False
    if not kept:
        return None
    line = Line.of(kept, sheet)
    line.left, line.right = words[0].left, words[-1].right
    return line


def _runs(words: list[Word]) -> Iterator[list[Word]]:
    """Yields the words that were drawn one after another, and stand close together."""
    start, is_set_apart = 0, False
    for at, (before, word) in enumerate(itertools.pairwise(words), 1):
        if word.baseline == before.baseline and before.left < word.left < before.right + word.size:
            continue  # As nearly all do.
        size = max(word.size, before.size)
        is_level = abs(word.baseline - before.baseline) < _SAME_RUN * size
        follows = is_level and before.left - size < word.left
        is_under = at - start > 1 and words[at - 2].size > size and scripts.is_stacked(before, word)
        if not (follows and word.left < before.right + size) and not is_under:
            yield _tidied(words[start:at], is_set_apart)
            start, is_set_apart = at, not follows
    if words:
        yield _tidied(words[start:], is_set_apart)


def _tidied(run: list[Word], is_set_apart: bool) -> list[Word]:
    run = scripts.written_out(run)
    run[0] = run[0]._replace(is_glued=False, is_set_apart=is_set_apart or run[0].is_set_apart)
    return run


def _by_height(runs: list[list[Word]]) -> Iterator[list[list[Word]]]:
    row: list[list[Word]] = []
    top = None
    for main, run in sorted(((main_word(run), run) for run in runs), key=_from_top):
        if top:
            small, large = sorted((top.size, main.size))
            if top.baseline - main.baseline > _SAME_ROW * min(large, 1.6 * small):
                yield row
                row, top = [], None
        top = top or main
        row.append(run)
    if row:
        yield row


def _from_top(run: tuple[Word, list[Word]]) -> float:
    return -run[0].baseline


def _in_order(runs: list[list[Word]]) -> list[Word]:
    """Returns a row's words from the left.

    What fills a blank such as "____" takes its place, and a word that is printed twice counts once.
    """
    runs.sort(key=lambda run: run[0].left)
    words = [word for run in runs for word in run]
    if any(after[0].left < before[-1].right - 1 for before, after in itertools.pairwise(runs)):
        parts = [part for word in words for part in _split(word, _BLANK)]
        written = [part for part in parts if not _BLANK.fullmatch(part.text)]
        once = {(word.text, round(word.left / word.size)): word for word in written}.values()
        by_place = sorted(once, key=lambda word: word.left)
        collide = any(b.left < a.right - a.size for a, b in itertools.pairwise(by_place))
        words = (list(once) if collide else by_place) or words
    return _with_short_leaders(words)


def _split(word: Word, pattern: re.Pattern[str]) -> Iterator[Word]:
    """Cuts a word before and after each match, and shares out its width by their lengths."""
    ends = (end for match in pattern.finditer(word.text) for end in match.span())
    width = (word.right - word.left) / len(word.text)
    for start, end in itertools.pairwise(sorted({0, *ends, len(word.text)})):
        left, right = word.left + start * width, word.left + end * width
        is_glued = word.is_glued and not start
        yield word._replace(text=word.text[start:end], left=left, right=right, is_glued=is_glued)


def _with_short_leaders(words: list[Word]) -> list[Word]:
    """Makes one word of the dots that lead the eye across a page."""
    text = "".join([word.text for word in words])
    if "...." not in text and "……" not in text and "····" not in text:
        return words
    parts = [part for word in words for part in _split(word, _LEADER)]
    short: list[Word] = []
    for are_dots, group in itertools.groupby(parts, lambda part: _DOTS.issuperset(part.text)):
        found = list(group)
        dots = "".join(part.text for part in found).replace("…", "...")
        if are_dots and len(dots) >= _FEWEST_DOTS:
            found = [found[0]._replace(text=gaps.LEADER, right=found[-1].right, is_glued=False)]
        elif short and short[-1].text == gaps.LEADER:
            found[0] = found[0]._replace(is_glued=False)
        short += found
    return short
