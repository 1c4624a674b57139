"""Questions found but not yet parsed, so that a subset costs little to choose."""

import heapq
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_SPLIT_WORDS = {
    **dict.fromkeys(["training", "train"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def split_named(words: Sequence[str]) -> str:
    """Returns the split that the last such word names, or "" if none does."""
    return next(filter(None, (_SPLIT_WORDS.get(word.lower()) for word in reversed(words))), "")


class Entry(NamedTuple):
    """One question's bytes. `split` is "" where the file's name gives none."""

    split: str
    id: str
    origin: str
    content: bytes


class _Place(NamedTuple):
    key: tuple[str, int]
    """The entry's id, and where its content starts."""
    length: int
    split: str
    origin: str

    def __lt__(self, other: tuple) -> bool:
        return self.key > other[0]  # heapq then has the largest id on top, ready to be dropped.


class SmallestIds:
    """Keeps the `size` entries with the smallest ids, or all, in one pass.

    Their text waits in a nameless temporary file, which even a killed process doesn't leave.
    """

    def __init__(self, size: int | None, folder: str | None = None) -> None:
        self._size = size
        self._heap: list[_Place] = []
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)  # An error may leave it unread.

    def add(self, entry: Entry) -> None:
        full = len(self._heap) == self._size
        if full and (not self._heap or entry.id >= self._heap[0].key[0]):
            return
        place = _Place((entry.id, self._file.tell()), len(entry.content), entry.split, entry.origin)
        self._file.write(entry.content)
        (heapq.heapreplace if full else heapq.heappush)(self._heap, place)

    def __len__(self) -> int:
        return len(self._heap)

    def __iter__(self) -> Iterator[Entry]:
        """Yields the entries kept, in order of id."""
        for (id, start), length, split, origin in sorted(self._heap, key=lambda place: place.key):
            self._file.seek(start)
            yield Entry(split, id, origin, self._file.read(length))

    def close(self) -> None:
        self._file.close()
