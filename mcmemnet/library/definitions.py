"""Goes on from a term that a document defines, such as "the Start Date", to what it stands for."""

import re

from mcmemnet.core.document import Document
from mcmemnet.english.sentences import sentence_ends
from mcmemnet.library.answer import Source, block_as_passage
from mcmemnet.values import dates, durations, numbers

_TERM = re.compile(r"(?:[Tt]he )?[\"“]?([A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,3})[\"”]?\.?")
_REACH = 80
"""A value that is given a name in brackets starts no further than this before them."""


def term_in(answer: str) -> str:
    """The answer without its article and quotes, if it looks like a defined term; or ""."""
    match = _TERM.fullmatch(answer)
    return match[1] if match else ""


def definition(document: Document, term: str) -> Source | None:
    """Finds `"Term" means ...`, or a date, duration or amount followed by `(the "Term")`."""
    text, quoted = document.text, f'["“]{re.escape(term)}["”]'
    if means := re.search(rf"{quoted},? (?:shall mean|means|is defined as):? +", text):
        offset, block = document.block_at(means.end())
        rest = block.text[means.end() - offset :]
        meaning = rest[: next(sentence_ends(rest), len(rest))].rstrip(".; \n")
        return _source(document, means.end(), means.end() + len(meaning)) if meaning else None
    if named := re.search(rf"\((?:the |hereinafter (?:the )?)?{quoted}\)", text):
        first = max(named.start() - _REACH, document.block_at(named.start())[0])
        before = text[first : named.start()].rstrip(", ")
        amounts = [mention for mention in numbers.find(before) if mention.unit]
        for mention in [*dates.find(before), *durations.find(before), *amounts]:
            if mention.end == len(before):
                return _source(document, first + mention.start, first + mention.end)
    return None


def _source(document: Document, start: int, end: int) -> Source:
    passage = block_as_passage(document, start)
    return Source(passage, start - passage.start, end - passage.start)
