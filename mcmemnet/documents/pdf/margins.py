"""Takes out what only helps to find a page: headers, footers, page numbers and the contents."""

import collections
import itertools
import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from mcmemnet.documents.pdf.pages import Line, Page

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:(?:page|p\.) ?\d+(?: ?(?:of|/) ?\d+)?"
    r"|\d{1,3}(?: ?(?:of|/) ?\d+)?|[ivx]{1,5})[-–— ]*"
)
_LEADER = re.compile(r"(?: ?[.·…]){4,} ?")
_CONTENTS_ENTRY = re.compile(r"(?:[.·…] ?){3}\s*(\d{1,5}|[ivx]+)(?:, \d+)*,?$")
_CONTENTS_TITLE = re.compile(r"(?i)(?:table of )?contents|index|list of (?:figures|tables)")
_CHAPTER = re.compile(r"(?i)(?:chapter|appendix) \w+[.:] ")
_MOST_ROWS = 3
_PAGES_WITH_INDEX = 20


class _Edge(NamedTuple):
    """One of the outermost rows of a page, which a gap sets off from the rest."""

    page: int
    baseline: int
    lines: list[Line]
    is_outermost: bool

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def own_lines(pages: list[Page]) -> list[Line]:
    """Returns the lines that are the document's own text."""
    lines = [line for page in pages for line in page.lines]
    largest = 1.25 * body_size(lines)  # Slides may repeat a title.
    edges = [
        edge
        for page in pages
        for edge in _edges(page.lines)
        if max(line.size for line in edge.lines) <= largest
    ]
    dropped = {line for edge in _running(edges, len(pages)) for line in edge.lines}
    for page in pages:
        dropped.update(_contents(page.lines, len(pages)))
    return [
        line._replace(text=_LEADER.sub(" ... ", line.text)) for line in lines if line not in dropped
    ] or lines


def body_size(lines: Iterable[Line]) -> float:
    """The font size of most of the text."""
    sizes: collections.Counter[float] = collections.Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__)


def _rows(lines: list[Line]) -> list[list[Line]]:
    """Groups a page's lines by height, from the top."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if rows and rows[-1][0].baseline - line.baseline < 0.4 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _edges(lines: list[Line]) -> Iterator[_Edge]:
    rows = _rows(lines)
    for inwards in (rows, rows[::-1]):
        for count in range(1, min(_MOST_ROWS, len(rows)) + 1):
            row = inwards[count - 1][0]
            gap = abs(row.baseline - inwards[count][0].baseline) if count < len(rows) else 1e9
            if gap > 1.7 * row.size:
                for at, edge in enumerate(inwards[:count]):
                    yield _Edge(row.page, round(edge[0].baseline / 3), edge, not at)
                break


def _running(edges: list[_Edge], pages: int) -> Iterator[_Edge]:
    """Yields the rows that come again on other pages, or stand where such rows mostly do."""
    seen: dict[Hashable, set[int]] = collections.defaultdict(set)
    for edge in edges:
        for key in _keys(edge):
            seen[key].add(edge.page)
    enough = 2 if pages <= 5 else 3
    repeats = [any(len(seen[key]) >= enough for key in _keys(edge)) for edge in edges]
    at_height: dict[int, list[bool]] = collections.defaultdict(list)
    for edge, repeated in zip(edges, repeats, strict=True):
        at_height[edge.baseline].append(repeated)
    # A heading that many pages happen to start with is outnumbered at its height.
    running = {at for at, flags in at_height.items() if sum(flags) >= 0.6 * len(flags)}
    for edge, repeated in zip(edges, repeats, strict=True):
        is_number = edge.is_outermost and _PAGE_NUMBER.fullmatch(edge.text)
        if is_number or (edge.baseline in running and (repeated or pages > 5)):
            yield edge


def _keys(edge: _Edge) -> Iterator[Hashable]:
    """What a header shares with the next: its text, or a number that goes up with the page."""
    text = edge.text
    yield edge.baseline, text
    if _CHAPTER.match(text):  # The section's name may follow, and change on every page.
        yield edge.baseline, _CHAPTER
    for number in _NUMBER.finditer(text):
        offset = int(number[0]) - edge.page
        yield edge.baseline, offset, text[: number.start()], text[number.end() :]
        if number[0] in (edge.lines[0].text, edge.lines[-1].text):
            yield edge.baseline, offset


def _contents(lines: list[Line], pages: int) -> list[Line]:
    """Returns the rows of a table of contents or an index, whose dots lead to a page's number."""
    if sum(". ." in line.text or "..." in line.text for line in lines) < 3:
        return []
    rows = _rows(lines)
    texts = [" ".join(line.text for line in row) for row in rows]
    entries = {
        at: entry[1]
        for at, text in enumerate(texts)
        if (entry := _CONTENTS_ENTRY.search(text[-60:]))
        and (entry[1].isalpha() or int(entry[1]) <= pages)
    }
    numbers = [int(number) for number in entries.values() if number.isdigit()]
    may_be_prices = pages < _PAGES_WITH_INDEX and (
        numbers != sorted(numbers) or not any(map(_CONTENTS_TITLE.fullmatch, texts))
    )
    if len(entries) < 3 or may_be_prices:
        return []
    # A chapter's entry often has no dots, and a long entry has them only on its last row.
    found = set(entries)
    for start, end in itertools.pairwise(entries):
        if end - start <= 1 + _MOST_ROWS:
            found.update(range(start, end))
    for at, step in ((min(entries), -1), (max(entries), 1)):
        while 0 <= (at := at + step) < len(rows) and (
            _CONTENTS_TITLE.fullmatch(texts[at]) or _ends_in_page_number(rows[at], pages)
        ):
            found.add(at)
    return [line for at in found for line in rows[at]]


def _ends_in_page_number(row: list[Line], pages: int) -> bool:
    return len(row) > 1 and bool(_NUMBER.fullmatch(row[-1].text)) and int(row[-1].text) <= pages
