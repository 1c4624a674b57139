"""What the rest of the library knows about a DATA argument."""

import abc
from collections.abc import Iterator

from mcmemnet.question import Question, Task


class Dataset(abc.ABC):
    """Questions in named splits, read afresh at each call and never all held in memory.

    Attributes:
        name: The TFDS name or path, as the user gave it.
        task: What the format fixes, or None for a user's own file, which suits either task.
        fingerprint: Changes whenever the questions might. Keys caches.
        warnings: What a reader of any result on this data should know.
        synthetic: Whether the text is invented.
    """

    name: str
    task: Task | None
    fingerprint: str
    warnings: tuple[str, ...] = ()
    synthetic: bool = False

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
