"""Takes out the numbers that count lines in the margin of a court's paper, a bill or a draft."""

import itertools

from mcmemnet.documents.page_layout.sheet import Word

_FEWEST = 3
_STEPS = (1, 2, 5, 10)
_RULED_PAPER = 15
"""So many numbers, some of them beside nothing, are printed on the paper itself."""
_RUN_ON_SHARE = 0.15
"""At least so many of the numbered lines go on with a sentence, which no list's items do."""
_PROSE_WORDS = 5


def removed(rows: list[list[Word]]) -> list[list[Word]]:
    """Returns a sheet's rows of words without the numbers in its left and right margins."""
    for side in (0, -1):
        numbered = _numbered(rows, side)
        if numbered and _count_lines(rows, numbered, side):
            rows = [_without(row, side) if at in numbered else row for at, row in enumerate(rows)]
            rows = [row for row in rows if row]
    return rows


def _without(row: list[Word], side: int) -> list[Word]:
    return row[:-1] if side else row[1:]


def _numbered(rows: list[list[Word]], side: int) -> set[int]:
    """The rows whose outermost word is one of a rising series that has a margin to itself."""
    numbers = {
        at: row[side]
        for at, row in enumerate(rows)
        if row[side].text.isdecimal() and len(row[side].text) < 6
    }
    if len(numbers) < _FEWEST:
        return set()
    pick = max if side else min
    outermost = pick(numbers.values(), key=lambda word: word.left + word.right)
    near = 1.2 * outermost.size
    numbers = {at: word for at, word in numbers.items() if abs(word.left - outermost.left) < near}
    steps = {
        (above, below): int(numbers[below].text) - int(numbers[above].text)
        for above, below in itertools.pairwise(numbers)
    }
    usual = max(_STEPS, key=list(steps.values()).count)
    series = {at for pair, step in steps.items() if step == usual for at in pair}
    if len(series) < max(_FEWEST, 0.8 * len(numbers)):
        return set()
    left = min(numbers[at].left for at in series)
    right = max(numbers[at].right for at in series)
    for at in range(min(series), max(series) + 1):
        rest = _without(rows[at], side) if at in numbers else rows[at]
        if rest and (rest[-1].right > left if side else rest[0].left < right):
            return set()
    return series


def _count_lines(rows: list[list[Word]], numbered: set[int], side: int) -> bool:
    """Tells the numbers of lines from those of a table's rows, or of a list's items."""
    alone = sum(len(rows[at]) == 1 for at in numbered)
    if len(numbered) >= _RULED_PAPER and alone > 1:
        return True
    run_on = 0
    for at in numbered - {0}:
        row = _without(rows[at], side)
        above = _without(rows[at - 1], side) if at - 1 in numbered else rows[at - 1]
        run_on += bool(row) and row[0].text[0].islower() and _is_prose(above)
    starts = [rows[at][side + 1] for at in numbered if len(rows[at]) > 1]
    is_lower_case_list = not any(
        word.text[-1] in ".,;?" for at in numbered for word in rows[at]
    ) and all(word.text[0].islower() for word in starts)
    return run_on > max(_RUN_ON_SHARE * len(numbered), 0) and not is_lower_case_list


def _is_prose(row: list[Word]) -> bool:
    gaps = (after.left - before.right for before, after in itertools.pairwise(row))
    return len(row) >= _PROSE_WORDS and max(gaps) < 1.5 * row[0].size
