"""Joins lines into text, and finds each word's place on the page in a block that holds it."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence

from mcmemnet.core import places
from mcmemnet.core.document import Block
from mcmemnet.documents.page_layout.sheet import Line
from mcmemnet.english import hyphens

CONTINUED = ",→"
"""How Sphinx marks a line of code that it had to wrap."""
_ADDRESS = re.compile(r"://|\bwww\.|\w@|^[~.]*/\w|\w\.[a-z]{2,}/")
_REST_OF_ADDRESS = re.compile(r"[^\s/.=]*+[/.=_]\w")
_OPEN_RANGE = re.compile(r"\S[–—]$|\d[/−]$|[^\W\d]{2}/$")
_HALVES = re.compile(r"\b([^\W\d]+)-\n([a-z]+)")
_TWO_WORDS = re.compile(
    r"[^\W\d]{4}-\n(?![a-z]{0,2}(?:[ts]ion|ment|ing|able|ness|ity)s?\b)[a-z]{4}"
)
_CUT_SHARE = 0.06
"""Where words are cut to fit, more than this share of the lines end in a hyphen."""
_LOOK_AHEAD = 4
"""In characters. A word is this near the one before it in its paragraph, or it was changed."""


class Spelling:
    """What a document's own words say of the hyphens at the ends of its lines."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._words = hyphens.Words("\n".join(line.text for line in lines))

    def keeps_hyphen(self, tail: str, head: str) -> bool:
        if hyphens.is_own(tail, head, self._words):
            return True
        return bool(_TWO_WORDS.search(f"{tail}\n{head}")) and not self._cuts_words

    @functools.cached_property
    def _cuts_words(self) -> bool:
        """Most programs cut no words unless told to, and end a line only at a word's own hyphen."""
        cut = [
            "".join(found.groups()).lower()
            for above, line in itertools.pairwise(self._lines)
            if above.text[-1] == "-" and (found := _HALVES.search(f"{above.text}\n{line.text}"))
        ]
        is_common = len(cut) > _CUT_SHARE * len(self._lines)
        return is_common or not self._words.whole.isdisjoint(cut)


def text_of(lines: Sequence[Line], spelling: Spelling) -> str:
    """Returns the text of wrapped lines, in which what the margin cut is whole again."""
    parts = [lines[0].text]
    tail = lines[0].text.rpartition(" ")[2]
    for line in lines[1:]:
        text = line.text.removeprefix(CONTINUED) or line.text
        head = text.partition(" ")[0]
        if tail.endswith("-") and tail[-2:-1].strip("-") and head != "and":
            if not spelling.keeps_hyphen(tail, head):
                parts[-1] = parts[-1][:-1]
        elif text == line.text and not _is_cut(tail, head):
            parts.append(" ")
            tail = ""
        parts.append(text)
        tail = text.rpartition(" ")[2] if " " in text else tail[-200:] + text
    return "".join(parts)


def _is_cut(tail: str, head: str) -> bool:
    """Whether the margin cut a range, an address or a path, and left no hyphen."""
    if tail[-1] not in "–—−/.@_=?&#":
        return False
    if not _ADDRESS.search(tail):
        return bool(_OPEN_RANGE.search(tail) or (tail[-1] == "/" and _REST_OF_ADDRESS.match(head)))
    if tail[-1] == ".":
        return head[0].islower()
    return tail[-1] != "/" or bool(_REST_OF_ADDRESS.match(head))


def placed(block: Block, lines: Sequence[Line]) -> Block:
    """Returns a block with the places of the words of the lines that it was made of."""
    text, look_ahead = block.text, _LOOK_AHEAD
    if block.cells:  # Its text repeats headers and a section, which are elsewhere on the page.
        text, look_ahead = "", len(text)
        for cell in block.cells:
            text = text.ljust(cell.start) + block.text[cell.start : cell.end]
    return block._replace(places=places.pack(_places(text, lines, look_ahead)))


def _places(text: str, lines: Sequence[Line], look_ahead: int) -> Iterator[places.PlainPlace]:
    end, missed = 0, 0
    for line in lines:
        page, box_of = line.sheet.page, line.sheet.frame.box_of
        for word in line.words:
            letters = word.text.removesuffix("-") or word.text
            start = text.find(letters, end, end + len(letters) + missed + look_ahead)
            if start < 0:
                missed += len(letters) + 1
            else:
                end, missed = start + len(letters), 0
                yield start, end, page, box_of(word)
