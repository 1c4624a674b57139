"""Text to make questions of: plain documents, `.story` files and records of articles."""

import dataclasses
import re
from collections.abc import Iterator

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.records.record import Record

HIGHLIGHT = re.compile(r"^[ \t]*@highlight[ \t]*$", re.MULTILINE | re.IGNORECASE)
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_BRACKET = re.compile("-L[RSC]B- ?| ?-R[RSC]B-", re.IGNORECASE)
_QUOTE = re.compile(r"(?<!`)``(?!`) ?| ?''")
_SPLIT_OFF = re.compile(r"(?<=\$) (?=\d)| (?=(?:[,.;:?!%]|n't|'(?:s|d|m|ll|re|ve))(?![^\s\"]))")
_LABEL = re.compile(r"^(?:NEW ?:|[-•*] ) *")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Article:
    """A text, maybe empty, with empty lines between paragraphs, and sentences that sum it up."""

    id: str
    text: str
    highlights: tuple[str, ...] = ()
    origin: str = dataclasses.field(default="", compare=False)


def document(lines: Iterator[str], origin: str) -> Record:
    """Reads a whole text file. Each line `@highlight` starts a sentence of its summary."""
    text, *highlights = HIGHLIGHT.split(whole_text(lines, origin))
    return Record({"article": text, "highlights": highlights}, origin)


def whole_text(lines: Iterator[str], origin: str) -> str:
    """Joins a file's lines, each ended by a line feed, unless they are over the limit."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line)
        if size > limits.DOCUMENT_CHARACTERS:
            raise UserError(
                f"{origin} is over the limit of {limits.DOCUMENT_CHARACTERS:,} characters. "
                "Split it into several files."
            )
    return re.sub(r"\r\n?", "\n", "".join(kept))


def parse(record: Record, default_id: str) -> Article:
    """Reads an article, undoing Penn Treebank tokenisation and line wrapping."""
    if "article" not in record.fields:
        raise UserError(f"{record.origin} is a question among articles. Keep them in two files.")
    highlights = (_LABEL.sub("", _unescape(line)) for line in record.items("highlights"))
    return Article(
        id=record.text("id") or default_id,
        text="".join(_unwrap(_unescape(record.text("article")))).strip(),
        highlights=tuple(line for line in highlights if line),
        origin=record.origin,
    )


def _unescape(text: str) -> str:
    text = _BRACKET.sub(lambda match: _BRACKETS.get(match[0].strip().upper(), match[0]), text)
    return _SPLIT_OFF.sub("", _QUOTE.sub('"', text)).replace("\\/", "/")


def _unwrap(text: str) -> Iterator[str]:
    """Yields each line and what joins it to the one before: a space, if a margin broke it."""
    before = ""
    for raw in text.splitlines():
        line = " ".join(raw.split())
        if line:
            unfinished = len(before) > 50 and before[-1] not in '.!?:"”' and line[0] not in "-•*"
            if before.endswith(("-", "\xad")) and before[-2:-1].isalnum() and line[0].isalnum():
                yield "\n"  # The tokeniser decides whether the hyphen is the word's own.
            else:
                yield " " if before and (unfinished or line[0].islower()) else "\n\n"
            yield line
        before = line
