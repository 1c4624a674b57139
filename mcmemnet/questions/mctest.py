"""MCTest (Richardson, Burges and Renshaw 2013): stories in `.tsv` files, answers in `.ans`."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.files.lines import read_lines
from mcmemnet.files.walk import Member, decode, walk
from mcmemnet.records.entry import split_named
from mcmemnet.records.table import TITLE_LINES

PARTS = ("mc160", "mc500")
STOP_WORDS = "stopwords.txt"

_NAME = re.compile(r"mc\d+\.(train|dev|test)\.tsv", re.IGNORECASE)
_PREFIX = re.compile(r"\s*(one|multiple):", re.IGNORECASE)
_QUESTION_FIELD = re.compile(r'[\t,;]"?(?:one|multiple): ', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_ESCAPES = re.compile(r"\\newline|\\tab")
_LETTERS = ("A", "B", "C", "D")
_FIELDS = 23

_Row = tuple[str, list[str]]
"""A line's place, for messages, and its fields."""


def matches(member: Member) -> bool:
    """Whether a file has an official name, or is a `.tsv` file that starts like one of those."""
    name = member.base.lower()
    if not name.endswith(".tsv") or name.endswith(".statements.tsv"):  # The same, reworded.
        return False
    filled = filter(str.strip, read_lines(member, keep_bad_bytes=True))
    top = itertools.islice(filled, TITLE_LINES + 1)
    return bool(_NAME.fullmatch(name)) or any(len(_QUESTION_FIELD.findall(row)) == 4 for row in top)


def stop_words(path: Path) -> frozenset[str]:
    return frozenset(decode(next(walk(path)).read(), str(path)).lower().split())


def read(
    members: Iterable[Member], answer_members: Iterable[Member], part: str = ""
) -> list[tuple[str, Question]]:
    """Returns each question with its split. Without an `.ans` file, its answer is unknown.

    Args:
        members: Files among which are the stories, and perhaps their answers.
        answer_members: More files to search for answers.
        part: One of `PARTS`, or "" for every story.
    """
    stories: dict[str, list[_Row]] = {}
    answers: dict[str, list[_Row]] = {}
    for own, member in itertools.chain(
        ((True, member) for member in members), ((False, member) for member in answer_members)
    ):
        stem, _, suffix = member.base.lower().rpartition(".")
        if own and stem.startswith(part) and matches(member):
            rows = list(itertools.dropwhile(_is_title, _rows(member)))
            if [row[1] for row in stories.setdefault(stem, rows)] != [row[1] for row in rows]:
                raise UserError(
                    f"{member.origin} differs from another file of that name. Give a path that "
                    "holds only one of them."
                )
        elif suffix == "ans" and stem not in answers and (own or stem in stories):
            answers[stem] = _rows(member)
    return [
        (split_named(re.split(r"[_.\- ]", stem)), question)
        for stem, rows in stories.items()
        for question in _file(stem, rows, answers.get(stem))
    ]


def _rows(member: Member) -> list[_Row]:
    """Splits at tabs alone: the official files have no quoting, yet hold quotation marks."""
    rows = [
        (f"{member.origin}, line {number}", line.rstrip().split("\t"))
        for number, line in enumerate(read_lines(member), 1)
        if line.strip() and not line.startswith("```")
    ]
    # A spreadsheet that quotes leaves no bare mark, and quotes some story, which has commas.
    marked = [(at, field) for _, row in rows for at, field in enumerate(row) if '"' in field]
    if any(at < 3 for at, _ in marked) and all(_QUOTED.fullmatch(field) for _, field in marked):
        return [(origin, list(map(_unquoted, row))) for origin, row in rows]
    return rows


def _is_title(row: _Row) -> bool:
    """Whether a line is too short to be a story, and has no question."""
    line = "\t".join(row[1])
    return len(line) < 200 and not _QUESTION_FIELD.search(line)


def _unquoted(field: str) -> str:
    return field[1:-1].replace('""', '"') if '"' in field else field


def _file(stem: str, stories: list[_Row], answers: list[_Row] | None) -> Iterator[Question]:
    if answers is not None and stories and len(answers) != len(stories):
        raise UserError(
            f"{stories[-1][0]}: there are {len(stories)} stories, but {stem}.ans has "
            f"{len(answers)} lines of answers. It needs one for each story."
        )
    for index, story in enumerate(stories):
        yield from _story(story, _choices(answers[index]) if answers else [None] * 4)


def _choices(row: _Row) -> list[int | None]:
    origin, fields = row
    letters = " ".join(fields).upper().split()
    if len(letters) != 4 or not set(letters) <= set(_LETTERS):
        raise UserError(f"{origin}: expected four answers, each A, B, C or D, with tabs between.")
    return [_LETTERS.index(letter) for letter in letters]


def _story(row: _Row, choices: list[int | None]) -> Iterator[Question]:
    origin, fields = row
    if len(fields) != _FIELDS:
        raise UserError(
            f"{origin} has {len(fields)} tab-separated fields, not {_FIELDS}: an id, the author, "
            "the story, and four questions with four options each."
        )
    story_id = re.sub(r"\d+$", lambda number: number[0].zfill(3), fields[0].strip())
    for index, choice in enumerate(choices):
        question, *options = fields[3 + 5 * index : 8 + 5 * index]
        prefix = _PREFIX.match(question)
        candidates = tuple(map(_clean, options))
        if not prefix or not all(candidates):
            raise UserError(
                f"{origin}: question {index + 1} must start with 'one: ' or 'multiple: ', and "
                "none of its four options may be empty."
            )
        yield Question(
            id=f"{story_id}.q{index + 1}",
            passage=_clean(fields[2]),
            question=_clean(question[prefix.end() :]),
            candidates=candidates,
            answer="" if choice is None else candidates[choice],
            category=prefix[1].lower(),
            origin=f"{origin}, question {index + 1}",
        )


def _clean(text: str) -> str:
    return " ".join(_ESCAPES.sub(" ", text).split())
