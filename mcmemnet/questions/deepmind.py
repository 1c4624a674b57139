"""The `.question` files of the CNN and Daily Mail corpora (Hermann et al. 2015)."""

import re
from collections.abc import Iterable, Iterator

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import MARKER, Question
from mcmemnet.files.walk import Member, decode
from mcmemnet.records.entry import Entry, split_named

PAGE = "https://cs.nyu.edu/~kcho/DMQA/"

_SUFFIX = ".question"
_NAME = re.compile(r"(@entity[0-9]+):(.*)")


def matches(name: str) -> bool:
    return name.lower().endswith(_SUFFIX)


def entries(members: Iterable[Member]) -> Iterator[Entry]:
    """Yields each `.question` file. The nearest folder named after a split gives its split."""
    for member in members:
        if matches(member.name):
            split = split_named(member.name.split("/"))
            yield Entry(split, member.base[: -len(_SUFFIX)], member.origin, member.read())


def parse(entry: Entry) -> Question:
    """Reads URL, passage, question, answer and entity map, which blank lines separate."""
    text = decode(entry.content, entry.origin)
    lines = [line.strip() for line in text.split("\n" if "\n" in text else "\r")]
    lines += [""] * (8 - len(lines))
    passage, question, answer = lines[2:7:2]
    if any(lines[1:8:2]) or not passage or not question:
        raise UserError(
            f"{entry.origin} is malformed. It needs a URL, a passage, a question, an answer and "
            "the entities' names, in that order, with one blank line between them."
        )
    if answer and not MARKER.fullmatch(answer):
        raise UserError(
            f"{entry.origin}, line 7: the answer must be a marker such as @entity3, "
            f"not {answer[:40]!r}."
        )
    names = {}
    for number, line in enumerate(lines[8:], 9):
        if match := _NAME.fullmatch(line):
            names[match[1]] = match[2]
        elif line:
            raise UserError(
                f"{entry.origin}, line {number}: expected @entityN:Name, not {line[:40]!r}."
            )
    return Question(
        id=entry.id,
        passage=passage,
        question=question,
        candidates=tuple(dict.fromkeys(MARKER.findall(passage))),
        answer=answer,
        names=names,
        origin=entry.origin,
    )
