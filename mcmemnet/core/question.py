"""The one record that every file format is read into."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Literal

Task = Literal["cloze", "choice"]
"""`cloze`: candidates are mentioned in the passage. `choice`: they are free text."""

Terms = tuple[str, ...]
"""A user's own candidates, such as drugs or part numbers, which capital letters won't find."""

SPLITS = ("train", "validation", "test")

MARKER = re.compile(r"@entity[0-9]+")
"""What stands for a name in the anonymised corpora."""
BLANK = "@placeholder"
BLANKS = re.compile(r"(?i)@placeholder|\[mask\]|_{3,}|\bx{5}\b")
"""The ways to write a blank. We write `BLANK`."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Question:
    """A question about a passage: the paper's tuple (q, C, S, s).

    Attributes:
        id: Names the question in results. Subsets take the smallest ids.
        passage: The text to read.
        question: A sentence with a blank, or a question.
        candidates: The possible answers; empty if they are still to be found.
        answer: The right candidate, or "" if it is unknown.
        names: The real name behind each `@entityN` marker, where known.
        category: A free label by which results can be grouped.
        origin: Where it was read, such as "faq.csv, line 7", for messages.
    """

    id: str = ""
    passage: str
    question: str
    candidates: tuple[str, ...] = ()
    answer: str = ""
    names: Mapping[str, str] = dataclasses.field(default_factory=dict, hash=False)
    category: str = ""
    origin: str = dataclasses.field(default="", compare=False)
