"""Cuts a document into the sentences that a cell may quote, each with what it stands under."""

import collections
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from mcmemnet.core.document import Document
from mcmemnet.english.lexicon import FUNCTION_WORDS
from mcmemnet.english.sentences import BULLETS, sentence_ends

LONGEST_TITLE = 12
"""In words."""
LONG_SENTENCE = 110
"""A sentence of more words is cut at the items of its list, or at its semicolons."""
MOST_IN_A_MARGIN = 4
"""How many short blocks, such as a page's number and footer, may interrupt a sentence."""
RUNNING_HEAD = 3
"""A title that stands alone this often belongs to the pages, and opens no section."""

_BULLETS = BULLETS.replace("☐", "")
"""An empty box says that its line doesn't apply, so it stays in the quote."""
_LABEL = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_NUMBER = (
    rf"(?:(?i:section|article|clause) )?(?:\(?{_LABEL}\)|\d{{1,3}}(?:\.\d{{1,3}})+\.?|{_LABEL}\.)"
)
_NUMBERING = re.compile(rf"(?:\s|[{_BULLETS}]|[-–—*] |{_NUMBER}(?=[\s(]|[A-Z][a-z]|\Z))*+")
_ITEM = re.compile(rf"[{_BULLETS}]|[-–—*] |\(?{_LABEL}[.)] |\({_LABEL}\)")
_INNER_ITEM = re.compile(rf"[;:] (?:and |or )?(?=\(?{_LABEL}\) |\d+\.\d)|; ")
_ENDED = re.compile(r"(?:[.!?:;][\"'”’)\]]*|[;,] (?:and|or))\Z")
_REPLY = re.compile(r"(?:yes|no|true|false|n/a)\b(?:[.,]|\Z| [-–—(])|[☐☑☒] ?(?:yes|no)\b", re.I)
_ANSWERED = re.compile(r"[:?]\s|;\Z")
_LETTERS = re.compile(r"[^\W\d_]+")


class Sentence(NamedTuple):
    """A sentence, a title or an item of a list, without its numbering.

    Attributes:
        start: Its offset in the document's text.
        end: The offset behind it.
        is_title: Whether it is a few capitalised words, as a heading or a signature is.
        heading: The place, among the document's sentences, of the last title before it, or -1.
        lead: The place of the sentence that opens its list, as in "You must not:", or -1.
        paragraph: The number of its paragraph.
    """

    start: int
    end: int
    is_title: bool
    heading: int
    lead: int
    paragraph: int


def sentences_of(document: Document) -> list[Sentence]:
    """Returns a document's sentences in order: at least one, and all its words but numbering."""
    text = document.text
    headings = {block.headings[-1] for block in document.blocks if block.headings}
    repeats = collections.Counter(block.text for block in document.blocks)
    found: list[Sentence] = []
    heading = lead = -1
    for paragraph, (first, last) in enumerate(_paragraphs(document)):
        for raw_start, start, end in _pieces(text, first, last):
            words = text[start:end]
            is_title = words in headings or _is_title(words)
            is_item = start > raw_start or words[0].islower()
            if not is_item and not is_title:
                lead = -1
            found.append(Sentence(start, end, is_title, heading, lead, paragraph))
            if is_title and repeats[words] < RUNNING_HEAD and len(words) > 3:
                heading, lead = len(found) - 1, -1
            elif words.endswith(":"):
                lead = len(found) - 1
            elif words.endswith(".") and words[0].islower():
                lead = -1
    return found or [Sentence(0, len(text), False, -1, -1, 0)]


def _paragraphs(document: Document) -> Iterator[tuple[int, int]]:
    """Yields the offsets of each block, joined to a later one if a page's end cut its sentence."""
    blocks = [block.text for block in document.blocks]
    starts = document.starts
    place = 0
    while place < len(blocks):
        first = place
        while (following := _continuation(blocks, place)) is not None:
            place = following
        yield starts[first], starts[place] + len(blocks[place])
        place += 1


def _continuation(blocks: list[str], place: int) -> int | None:
    """The block in which the last sentence of this one goes on, if any does."""
    following = blocks[place + 1] if place + 1 < len(blocks) else ""
    if blocks[place].endswith(("?", ":")) and _REPLY.match(following):
        return place + 1
    if _ENDED.search(blocks[place][-8:]) or blocks[place].count(" ") < 6:
        return None
    for later in range(place + 1, min(place + 2 + MOST_IN_A_MARGIN, len(blocks))):
        block = blocks[later]
        if block[0].islower() and not _ITEM.match(block):
            return later
        if block.count(" ") > LONGEST_TITLE or _ITEM.match(block):
            return None
    return None


def _pieces(text: str, first: int, last: int) -> Iterator[tuple[int, int, int]]:
    """Yields each sentence's start with its numbering, its start without it, and its end."""
    paragraph = text[first:last].replace("\n", " ")
    # A question stays with its answer, as in a form: "Do you smoke? No."
    ends = [end for end in sentence_ends(paragraph) if "?" not in paragraph[end - 3 : end]]
    cuts = [0, *ends, len(paragraph)]
    for left, right in itertools.pairwise(cuts):
        inner = [left, right]
        if paragraph.count(" ", left, right) > LONG_SENTENCE:
            inner[1:1] = [item.end() for item in _INNER_ITEM.finditer(paragraph, left, right)]
        for raw_start, raw_end in itertools.pairwise(inner):
            piece = paragraph[raw_start:raw_end].rstrip()
            numbering = _NUMBERING.match(piece)
            skipped = numbering.end() if numbering else 0
            if _LETTERS.search(piece, skipped):
                yield first + raw_start, first + raw_start + skipped, first + raw_start + len(piece)


def _is_title(text: str) -> bool:
    """Whether it is a very short phrase, a short question, or short and capitalised.

    "Pets: None" is no title.
    """
    if text.count(" ") >= LONGEST_TITLE or _ANSWERED.search(text):
        return False
    if text.endswith("?"):
        return True
    words = _LETTERS.findall(text)
    if len(words) <= 3 and text[0].isupper() and not text.endswith("."):
        return True
    return all(word[0].isupper() or word in FUNCTION_WORDS or word == "s" for word in words)
