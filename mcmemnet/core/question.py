"""The one record that every file format is read into."""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import Literal

TaskName = Literal["cloze", "choice", "span"]
"""The kinds of answer. `mcmemnet.tasks` has an object for each."""

Terms = tuple[str, ...]
"""A user's own candidates, such as drugs or part numbers, which capital letters won't find."""

SPLITS = ("train", "validation", "test")

MARKER = re.compile(r"@entity[0-9]+")
"""What stands for a name in the anonymised corpora."""
BLANK = "@placeholder"
BLANKS = re.compile(r"(?i)@placeholder|\[mask\]|_{3,}|\bx{5}\b")
"""The ways to write a blank. We write `BLANK`."""
CASE_MATTERS = re.compile(r"[-+./]\S+|\S*(?:[_%$=\\]|[a-z][A-Z])\S*|[A-Za-z]")
"""Candidates such as -V, MAX_WAIT or mW, which mean something else in another letter case."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Question:
    """A question about a passage: the paper's tuple (q, C, S, s).

    Attributes:
        id: Names the question in results. Subsets take the smallest ids.
        passage: The text to read, exactly as the user gave it.
        question: A sentence with a blank, or a question.
        candidates: The possible answers; empty if they are still to be found.
        answer: The right answer, or "" if it is unknown or the passage has none.
        other_answers: Further answers that are also right. A network that picks a candidate
            goes by `answer` alone.
        answer_starts: Where each of `answers` starts in the passage, in characters, or None for
            one whose place is unknown. Empty if no place is known.
        no_answer: Whether the label says that the passage holds no answer.
        names: The real name behind each `@entityN` marker, where known.
        category: A free label by which results can be grouped.
        origin: Where it was read, such as "faq.csv, line 7", for messages.
    """

    id: str = ""
    passage: str
    question: str
    candidates: tuple[str, ...] = ()
    answer: str = ""
    other_answers: tuple[str, ...] = ()
    answer_starts: tuple[int | None, ...] = ()
    no_answer: bool = False
    names: Mapping[str, str] = dataclasses.field(default_factory=dict, hash=False)
    category: str = ""
    origin: str = dataclasses.field(default="", compare=False)

    @property
    def answers(self) -> tuple[str, ...]:
        """Every acceptable answer, `answer` first. Empty if there is none."""
        return (self.answer, *self.other_answers) if self.answer else ()

    @property
    def labelled(self) -> bool:
        """Whether the right result is known: an answer, or that the passage has none."""
        return bool(self.answer) or self.no_answer


def candidate_key(candidate: str) -> str:
    """Is equal for two candidates of which one only repeats the other."""
    return candidate if CASE_MATTERS.fullmatch(candidate) else candidate.casefold()


def distinct_candidates(candidates: Iterable[str]) -> tuple[str, ...]:
    """Trims candidates, and drops empty ones and those that repeat an earlier one."""
    first_spelling: dict[str, str] = {}
    for candidate in filter(None, map(str.strip, candidates)):
        first_spelling.setdefault(candidate_key(candidate), candidate)
    return tuple(first_spelling.values())
