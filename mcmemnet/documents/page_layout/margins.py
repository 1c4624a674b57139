"""Takes out what only helps to find a page, and lifts running heads out of the text's flow.

A running head is kept the first time that it comes, since it may be the only place that names a
company or an invoice. Only page numbers and exact repeats are dropped.
"""

import collections
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcmemnet.documents.page_layout.sheet import Line, Row, step

_DASHES = "[-–—|•·~ ]*"
_NAMED_PAGE = re.compile(rf"(?i){_DASHES}\b(?:page|pg\.?|p\.) ?\d+(?: ?(?:of|/) ?\d+)?\b{_DASHES}")
_LONE_NUMBER = re.compile(
    rf"(?i){_DASHES}[(\[]?(?:[A-Z]-)?(\d{{1,4}}|[ivx]{{1,5}})(?: ?(?:of|/) ?\d+)?[)\]]?{_DASHES}"
)
_NUMBER_AT_END = re.compile(r"^(\d{1,4}) [-–—|•·] | [-–—|•·] (\d{1,4})(?: ?(?:of|/) ?\d+)?$")
_NAMES_A_NUMBER = re.compile(r"(?i)(?:\b(?:number|no|ref|id|total|due)\.?|[#:])$")
_DIGITS = re.compile(r"\d[\d,.]*")
_CHAPTER = re.compile(r"(?i)(?:chapter|appendix) \w+[.:] ")
_MOST_ROWS = 4
_MARGIN = 0.16
"""The share of a page, at its top and at its foot, that may hold running heads."""
_SET_OFF = 1.7
"""In font sizes. A running head is at least this far from the text."""
_TABLE_STEP = 3.5
_FRONT_PAGES = 30
"""The most pages that come before the one numbered 1."""
_SHORT_DOCUMENT = 5
_PROSE_WORDS = 8


class Page(NamedTuple):
    """A page's own rows, and the lines above and below them that no earlier page had."""

    heads: list[Line]
    rows: list[Row]
    feet: list[Line]


class _Edge(NamedTuple):
    """One of the outermost rows of a page, which a gap sets off from the rest."""

    row: Row
    is_head: bool

    @property
    def height(self) -> int:
        return round(self.row[0].baseline / 3)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.row)


def apart(pages: Sequence[list[Row]], body_size: float) -> list[Page]:
    """Returns each page without its page number, and with its running heads set apart."""
    edges = [edge for rows in pages for edge in _edges(rows, body_size)]
    numbers = _page_numbers(edges, len(pages))
    texts = [_without_page_number(edge, numbers) for edge in edges]
    lifted: dict[int, tuple[_Edge, list[Line]]] = {}
    seen: set[str] = set()
    for edge, text, is_running in zip(edges, texts, _are_running(edges, texts, pages), strict=True):
        if is_running or not text:
            is_new = text and text not in seen
            lines = [line for line in edge.row if line not in numbers] if is_new else []
            lifted.setdefault(id(edge.row), (edge, lines))
            seen.add(text)
    found = []
    for rows in pages:
        page = Page([], [], [])
        for row in rows:
            if id(row) in lifted:
                edge, lines = lifted[id(row)]
                (page.heads if edge.is_head else page.feet).extend(lines)
            else:
                page.rows.append(row)
        found.append(page)
    return found


def _edges(rows: list[Row], body_size: float) -> Iterator[_Edge]:
    for is_head, inwards in ((True, rows), (False, rows[::-1])):
        held: list[Row] = []
        is_marginal = False
        for at, row in enumerate(inwards[:_MOST_ROWS]):
            is_large = max(line.size for line in row) > 1.25 * body_size  # Slides repeat titles.
            is_number = len(row) == 1 and _is_page_number(row[0].text)
            if not is_number and (is_large or _is_in_table(inwards, at)):
                break
            held.append(row)
            # A page that ends early may have its footer right after the text.
            is_marginal |= _is_in_margin(row, is_head) or any(_is_page_number(n.text) for n in row)
            is_set_off = at + 1 == len(inwards) or abs(step(row, inwards[at + 1])) > _SET_OFF
            if is_set_off or (is_number and not at and not row[0].text.isalnum()):
                if is_marginal:
                    yield from (_Edge(each, is_head) for each in held)
                held = []
                is_marginal = is_number and not _is_far(inwards, at)
        # A page's number shows where a footer starts, even if no space sets it off.
        while held and not (len(held[-1]) > 1 and _is_page_number(held[-1][-1].text)):
            held.pop()
        yield from (_Edge(each, is_head) for each in held if not is_head)


def _is_far(inwards: list[Row], at: int) -> bool:
    return at + 1 == len(inwards) or abs(step(inwards[at], inwards[at + 1])) > _TABLE_STEP


def _is_page_number(text: str) -> bool:
    return bool(_LONE_NUMBER.fullmatch(text) or _NAMED_PAGE.fullmatch(text))


def _is_in_margin(row: Row, is_head: bool) -> bool:
    line = row[0]
    _, foot, _, head = line.sheet.frame.inverse().box(0, 0, 1, 1)
    return (head - line.baseline if is_head else line.baseline - foot) < _MARGIN * (head - foot)


def _is_in_table(inwards: list[Row], at: int) -> bool:
    """Whether a row's cells stand over those of the next rows, as a repeated header's do."""
    row, following = inwards[at], inwards[at + 1 : at + _MOST_ROWS + 1]
    if not following or abs(step(row, following[0])) > _TABLE_STEP:
        return False
    if any(_NAMED_PAGE.search(line.text) for line in row):
        return False
    if len(row) == 1:  # It may span the headers under it.
        below = following[0]
        is_over_values = len(below) > 2 and row[0].left > below[0].right
        return is_over_values and abs(step(row, below)) < 2.2 and _is_in_table(inwards, at + 1)
    tabular = [
        other
        for other in following
        if sum(any(map(line.overlaps, other)) for line in row) > 1
        and any(len(line.words) < 4 for line in other)
    ]
    return len(tabular) >= min(2, len(following))


def _page_numbers(edges: list[_Edge], pages: int) -> set[Line]:
    """The lines that are only a page's number. A number that doesn't count pages is a figure."""
    lone = {
        line: (edge, found[1])
        for edge in edges
        for line in edge.row
        if (found := _LONE_NUMBER.fullmatch(line.text))
    }
    offsets = collections.Counter(
        int(number) - line.page for line, (_, number) in lone.items() if number.isdigit()
    )
    heights = collections.Counter(edge.height for edge, _ in lone.values())
    numbers = {line for edge in edges for line in edge.row if _NAMED_PAGE.fullmatch(line.text)}
    for line, (edge, number) in lone.items():
        offset = int(number) - line.page if number.isdigit() else 0
        is_near = -_FRONT_PAGES <= offset <= 0 and sum(other in lone for other in edge.row) < 2
        if len(edge.row) > 1:
            before = edge.row[: edge.row.index(line)]
            is_named = before and _NAMES_A_NUMBER.search(before[-1].text)
            counts = offsets[offset] >= min(2, pages) and is_near and not is_named
        elif offset > 0:
            counts = offsets[offset] > 1 and (pages > _SHORT_DOCUMENT or offset < _FRONT_PAGES)
        else:  # An exhibit may start its own count.
            counts = offsets[offset] > 1 or not offset or heights[edge.height] > 2
            counts |= _is_in_margin(edge.row, edge.is_head) or line.text != number
        if counts:
            numbers.add(line)
    return numbers


def _without_page_number(edge: _Edge, numbers: set[Line]) -> str:
    text = " ".join(line.text for line in edge.row if line not in numbers)
    found = _NUMBER_AT_END.search(text)
    if found and -_FRONT_PAGES <= int(found[1] or found[2]) - edge.row[0].page <= 0:
        text = _NUMBER_AT_END.sub("", text)
    return _NAMED_PAGE.sub(" ", text).strip()


def _are_running(edges: list[_Edge], texts: list[str], pages: Sequence[list[Row]]) -> list[bool]:
    """Whether each row comes again but for its digits, or stands where such rows mostly do."""
    keys = [(edge.is_head, _pattern(text)) for edge, text in zip(edges, texts, strict=True)]
    counts = collections.Counter(keys)
    is_short = len(pages) <= _SHORT_DOCUMENT
    repeats = [
        counts[key] >= (2 if is_short else 3) or text != edge.text
        for edge, text, key in zip(edges, texts, keys, strict=True)
    ]
    at_height: dict[int, list[bool]] = collections.defaultdict(list)
    for edge, repeated in zip(edges, repeats, strict=True):
        at_height[edge.height].append(repeated)
    # A heading that many pages happen to start with is outnumbered at its height.
    running = {at for at, flags in at_height.items() if sum(flags) >= 0.6 * len(flags)}
    return [
        (edge.height in running and (repeated or not (is_short or _is_prose(text))))
        or counts[key] > 0.6 * len(pages) > 1
        or (counts[key] > 2 and text != edge.text)
        for edge, text, repeated, key in zip(edges, texts, repeats, keys, strict=True)
    ]


def _is_prose(text: str) -> bool:
    """Whether a row is a part of a sentence, which only happens to stand where heads do."""
    words = text.split()
    in_lower_case = sum(word[0].islower() for word in words)
    is_long = len(words) >= _PROSE_WORDS and 3 * in_lower_case > len(words)
    return is_long or text[:1].islower() or text.endswith((".", ",", ";", ":"))


def _pattern(text: str) -> str:
    """What a running head shares with the next. A section's name may follow a chapter's."""
    return "Chapter" if _CHAPTER.match(text) else _DIGITS.sub("0", text)
