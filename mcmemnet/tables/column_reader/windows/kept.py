"""Keeps documents' memories between refits, since making them takes longer than reading them."""

import threading
import zlib

import numpy as np

from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.windows.memories import Mentions, mentions_of
from mcmemnet.tables.columns import Column

_OVERHEAD_BYTES = 2_000
"""Of the Python objects around one document's arrays."""

_Way = tuple[Column, bool, int]
"""All that memories depend on, besides their document."""


class KeptMentions:
    """Holds up to `room` bytes, and drops other columns' to make room. Threads may share it.

    A column's documents are read in a circle, so none of its own is dropped for another of them.
    """

    def __init__(self, room: int) -> None:
        self._room, self._lock = room, threading.Lock()
        self._kept: dict[_Way, dict[str, Mentions]] = {}

    def get(
        self, column: Column, document: Prepared, phrases: bool, axes: np.ndarray | None
    ) -> Mentions:
        """Returns what `mentions_of` does."""
        way = column, phrases, 0 if axes is None else zlib.crc32(axes.tobytes())
        with self._lock:
            self._kept[way] = self._kept.pop(way, {})  # The one used last stands last.
            known = self._kept[way].get(document.key)
        if known:  # Another document may have the same text, on other pages.
            return known._replace(document=document)
        mentions = mentions_of(column, document, phrases, axes)
        with self._lock:
            for other, theirs in self._kept.items():
                while other != way and theirs and self._room < _size(mentions):
                    self._room += _size(theirs.popitem()[1])
            its = self._kept.setdefault(way, {})
            if self._room >= _size(mentions) and document.key not in its:
                its[document.key] = mentions
                self._room -= _size(mentions)
        return mentions


def _size(mentions: Mentions) -> int:
    arrays = (mentions.first, mentions.last, mentions.values, *mentions.memories)
    return sum(array.nbytes for array in arrays) + len(mentions.document.text) + _OVERHEAD_BYTES
