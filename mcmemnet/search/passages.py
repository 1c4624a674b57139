"""Divides a document into passages of whole sentences, each under one heading and on one page."""

import bisect
import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcmemnet.core import places
from mcmemnet.core.document import BETWEEN_BLOCKS, Block, Document
from mcmemnet.english.sentences import sentence_ends

SIZE = 800
"""The characters that a passage stays within, but for a part of a sentence at each end."""
_REMEMBERED = 128


class Passage(NamedTuple):
    """A stretch of a document.

    Attributes:
        page: That of its first words.
        start: Its offset in `Document.text`.
        turns: For each later page that it runs on to, the offset in `text` and the page.
        has_cells: Whether it holds rows of a table. `Document.cells` gives their cells.
        by_ocr: As its document's.
    """

    document: str
    page: int | None
    headings: tuple[str, ...]
    start: int
    text: str
    turns: tuple[tuple[int, int], ...] = ()
    has_cells: bool = False
    by_ocr: bool = False

    def page_at(self, offset: int) -> int | None:
        """The page of the words at an offset in `text`."""
        return next((page for at, page in reversed(self.turns) if at <= offset), self.page)

    def to_dict(self) -> dict[str, Any]:
        return {
            "document": self.document,
            **({} if self.page is None else {"page": self.page}),
            "headings": list(self.headings),
            "passage": self.text,
            "passage_start": self.start,
        }


@functools.lru_cache(_REMEMBERED)
def sentences_in(text: str) -> tuple[tuple[int, int], ...]:
    """The start and end of each sentence of a passage, of which one question asks many times."""
    return tuple(itertools.pairwise(sorted({0, *sentence_ends(text), len(text)}))) or ((0, 0),)


def passages_of(document: Document) -> Iterator[Passage]:
    """Yields passages that together hold all of the document's words, in order."""
    offset = 0
    for blocks in _sections(document):
        text = BETWEEN_BLOCKS.join(block.text for block in blocks)
        last, is_prose = blocks[-1], not any(block.cells or block.places for block in blocks)
        for start, end in itertools.pairwise(_cuts(text)):
            if words := text[start:end].strip():
                place = offset + text.index(words[0], start)
                passage = Passage(
                    document.name, last.page, last.headings, place, words, by_ocr=document.by_ocr
                )
                yield passage if is_prose else _with_pages_and_cells(passage, document)
        offset += len(text) + len(BETWEEN_BLOCKS)


def _with_pages_and_cells(passage: Passage, document: Document) -> Passage:
    start, end = passage.start, passage.start + len(passage.text)
    turns, has_cells = [], False
    for offset, block in document.blocks_between(start, end):
        has_cells |= bool(block.cells)
        for at, page in places.turns(block.places, block.page):
            if start < offset + at < end:
                turns.append((offset + at - start, page))
    return passage._replace(page=document.page_at(start), turns=tuple(turns), has_cells=has_cells)


def _sections(document: Document) -> Iterator[list[Block]]:
    """Groups blocks by page and headings. A heading with no text of its own joins the next."""
    section: list[Block] = []
    only_headings = True
    for block in document.blocks:
        if section:
            last = section[-1]
            if block.page != last.page or (block.headings != last.headings and not only_headings):
                yield section
                section, only_headings = [], True
        section.append(block)
        only_headings &= block.headings[-1:] == (block.text,)
    if section:
        yield section


def _cuts(text: str) -> list[int]:
    """Returns the offsets that divide a text into parts of like size, with 0 and its length."""
    parts = math.ceil(len(text) / SIZE)
    ends = [0, *sentence_ends(text), len(text)] if parts > 1 else []
    cuts = {0, len(text)}
    for part in range(1, parts):
        even = part * len(text) // parts
        after = bisect.bisect(ends, even)
        before, behind = ends[after - 1], ends[after]
        if behind - before <= SIZE:
            cuts.add(before if even - before < behind - even else behind)
        else:  # No sentence is so long. It is a list or a listing, which any space may divide.
            cuts.add(text.rfind(" ", even - SIZE // 4, even) + 1 or even)
    return sorted(cuts)
