"""The Children's Book Test (Hill et al. 2016): numbered sentences, then one with a blank."""

import itertools
import re
from collections.abc import Iterable, Iterator

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.files.lines import read_lines
from mcmemnet.files.walk import Member, check_size, decode
from mcmemnet.records.entry import Entry, split_named

PARTS = ("ne", "cn", "v", "p")
"""What is missing: a named entity, a common noun, a verb or a preposition."""

_NAME = re.compile(r"cbtest_(ne|cn|v|p)_.*\.txt(\.xz)?", re.IGNORECASE)
_SUFFIX = re.compile(r"\.txt(\.xz)?$", re.IGNORECASE)
_BLANK = "XXXXX"
_LINES = 21


def matches(name: str) -> bool:
    """Whether a file has an official name."""
    return bool(_NAME.fullmatch(name.rpartition("/")[2]))


def resembles(member: Member) -> bool:
    """Whether a file of any name starts like one of the test's."""
    if not _SUFFIX.search(member.name):
        return False
    filled = filter(str.strip, read_lines(member, keep_bad_bytes=True))
    lines = list(itertools.islice(filled, _LINES))
    return len(lines) == _LINES and lines[-1].split()[0] == "21" and _BLANK in lines[-1]


def select(members: Iterable[Member], part: str = "") -> Iterator[Member]:
    """Yields the files with official names: all, or those of one of `PARTS`."""
    for member in members:
        if (name := _NAME.fullmatch(member.base)) and part in ("", name[1].lower()):
            yield member


def entries(members: Iterable[Member]) -> Iterator[Entry]:
    """Yields each question of each file. Its id is the file's stem and its number there."""
    for member in members:
        stem = _SUFFIX.sub("", member.base)
        split = split_named(re.split(r"[_.\- ]", stem))
        for count, (start, block) in enumerate(_blocks(member), 1):
            yield Entry(split, f"{stem}-{count:06}", f"{member.origin}, line {start}", block)


def _blocks(member: Member) -> Iterator[tuple[int, bytes]]:
    """Yields each run of 21 lines that aren't blank, and the number of its first line."""
    lines = (pair for pair in enumerate(read_lines(member), 1) if pair[1].strip())
    size = 0
    while block := list(itertools.islice(lines, _LINES)):
        start, content = block[0][0], "\n".join(line.rstrip("\r\n") for _, line in block).encode()
        if len(content) > limits.LINE_BYTES:
            raise UserError(
                f"{member.origin}, line {start}: the question is over the limit of "
                f"{limits.LINE_BYTES:,} bytes. Shorten it."
            )
        size += len(content)
        check_size(size, member.origin)  # A small .xz file may unpack without end.
        yield start, content


def parse(entry: Entry) -> Question:
    """Reads 21 numbered lines. The blank becomes `@placeholder`, as in the news corpora."""
    lines = decode(entry.content, entry.origin).split("\n")
    sentences = []
    for expected, line in itertools.zip_longest(range(1, _LINES + 1), lines, fillvalue=""):
        number, _, sentence = line.strip().replace("\xa0", " ").partition(" ")
        if number != str(expected):
            raise UserError(
                f"{entry.origin}: the question that starts here lacks its sentence {expected}. "
                f"Each needs lines numbered 1 to {_LINES}."
            )
        sentences.append(sentence.strip())
    question, *fields = (field.strip() for field in sentences.pop().split("\t"))
    if _BLANK not in question or len(fields) < 2:
        raise UserError(
            f"{entry.origin}: sentence {_LINES} of the question that starts here needs {_BLANK}, "
            "then a tab, the answer, two tabs and the candidates joined by |."
        )
    name = _NAME.fullmatch(f"{entry.id}.txt")
    return Question(
        id=entry.id,
        passage=" ".join(sentences),
        question=question.replace(_BLANK, "@placeholder"),
        candidates=tuple(dict.fromkeys(filter(None, map(str.strip, fields[-1].split("|"))))),
        answer=fields[0],
        category=name[1].lower() if name else "",
        origin=entry.origin,
    )
