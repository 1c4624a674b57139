"""What the rest of the library knows about a DATA argument."""

import abc
import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question, TaskName

_TRUSTED_VALIDATION = 100
"""With fewer questions than this, an accuracy's 95% interval is wider than 10 points each way."""
_PROBLEMS_SHOWN = 20


def validation_warnings(name: str, size: int) -> tuple[str, ...]:
    """Returns a warning if a validation split of that size is too small to trust."""
    if not 0 < size < _TRUSTED_VALIDATION:
        return ()
    return (
        f"The validation split of {name} has only {size} of the {_TRUSTED_VALIDATION} questions "
        "that it needs to be trusted: its accuracy, and the epoch chosen by it, may be luck.",
    )


def report_problems(problems: Sequence[tuple[str, str]], heading: str) -> None:
    """Warns of the questions that can't be scored, each with its file and line and the reason."""
    if problems:
        lines = [f"  {origin}: {reason}" for origin, reason in problems[:_PROBLEMS_SHOWN]]
        if len(problems) > len(lines):
            lines.append(f"  and {len(problems) - len(lines)} more")
        logging.getLogger("mcmemnet").warning("\n".join([f"{len(problems)} {heading}:", *lines]))


class Dataset(abc.ABC):
    """Questions in named splits, read afresh at each call and never all held in memory.

    Attributes:
        name: The TFDS name or path, as the user gave it.
        task: What the format fixes, or None for a user's own file, which suits either task.
        fingerprint: Changes whenever the files, or the flags by which they are read, do.
        warnings: What a reader of any result on this data should know.
        synthetic: Whether the text is invented.
        source_split: What to read when it is a source: "all" if we drew its splits ourselves.
        stop_words: Those that come with the corpus, in lower case; empty if none do.
        reading_flags: Those of --columns and --split_seed that have an effect on it.
    """

    name: str
    task: TaskName | None
    fingerprint: str
    warnings: tuple[str, ...] = ()
    synthetic: bool = False
    source_split: str = "train"
    stop_words: frozenset[str] = frozenset()
    reading_flags: tuple[str, ...] = ()
    _validation_warnings: tuple[str, ...] = ()

    @property
    def source_warnings(self) -> tuple[str, ...]:
        """The `warnings` that still matter when this is a source, on which nothing is validated."""
        return tuple(line for line in self.warnings if line not in self._validation_warnings)

    @property
    def cache_key(self) -> str:
        """Changes whenever the questions of any split might."""
        return self.fingerprint

    @property
    @abc.abstractmethod
    def splits(self) -> tuple[str, ...]:
        """Those of train, validation and test that hold questions."""

    @abc.abstractmethod
    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        """Yields a split's questions, or with "all" every question in the file's order.

        Args:
            split: One of `splits`, or "all".
            size: If given, only that many: those with the smallest ids, in order of id.

        Raises:
            UserError: If the split is missing or smaller than `size`, or a question is malformed.
        """

    def passage_splits(self) -> dict[int, str]:
        """The split of each passage by its `passage_number`, if they are a user's own."""
        return {}

    def check_answers(self) -> None:  # noqa: B027
        """Refuses answers that can't be trained on or scored. Answering needs none."""

    def why_no(self, split: str) -> str:
        """Says that a split holds no questions, and what the data holds instead."""
        held = ", ".join(self.splits) or "questions whose files and folders name no split"
        return f"{self.name} has no {split} split: it holds {held}."

    def describe(self, split: str) -> dict[str, Any]:
        """Returns what stands beside any figure measured on the split."""
        notes = {"synthetic": self.synthetic, "warnings": list(self.warnings)}
        about = {"data": self.name, "split": split}
        return about | {name: note for name, note in notes.items() if note}

    def _warn_if_validation_is_small(self, size: int) -> None:
        self._validation_warnings = validation_warnings(self.name, size)
        self.warnings += self._validation_warnings

    def _check(self, split: str, size: int | None, counts: Mapping[str, int]) -> None:
        """Refuses a split that is missing or smaller than `size`, given each split's count."""
        count = sum(counts.values()) if split == "all" else counts.get(split, 0)
        if not any(counts.values()):
            raise UserError(f"{self.name} holds no questions. Check the path.")
        if not count:
            raise UserError(
                f"{self.why_no(split)} Give data that has that split, or to evaluate on every "
                "question pass --split=all."
            )
        if size is not None and size > count:
            raise UserError(
                f"{self.name} has too few questions: {size:,} were asked for, but its {split} "
                f"split holds {count:,}. Ask for at most {count:,}."
            )
