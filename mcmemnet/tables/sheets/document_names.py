"""Finds the document that a person means by a name in a sheet."""

import collections
import re
import unicodedata
import urllib.parse
from collections.abc import Iterable

_ENDING = re.compile(r"\.[a-z][a-z0-9]{0,5}$")
_NUMBER = re.compile(r"0*(\d+)(\.0)?")


class DocumentNames:
    """The names of a folder's documents, to be looked up with or without folders and endings."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = frozenset(names)
        self._by_path: dict[str, list[str]] = collections.defaultdict(list)
        self._by_stem: dict[str, list[str]] = collections.defaultdict(list)
        for name in sorted(self._names):
            for tail in _tails(_plain(name)):
                self._by_path[tail].append(name)
                self._by_stem[_stem(tail)].append(name)

    def meant_by(self, typed: str) -> list[str]:
        """Returns the documents that fit best: one, none, or several if the name is ambiguous."""
        if typed in self._names:
            return [typed]
        if typed.startswith("file:"):  # As in a link.
            typed = urllib.parse.unquote(typed)
        path, *shorter = _tails(_plain(typed))
        found = self._by_path.get(path) or self._by_stem.get(_without_zeros(path))
        # More folders than ours, as in a full path. Another folder's file of that name is not it.
        for tail in shorter:
            found = found or [name for name in self._fitting(tail) if _is_whole(name, tail)]
        # Another ending, as when the sheet was made from the PDFs and the folder holds their text.
        found = found or self._by_stem.get(_stem(path), [])
        return [name for name in found if _is_whole(name, path)] or list(found)

    def _fitting(self, tail: str) -> list[str]:
        return self._by_path.get(tail) or self._by_stem.get(_stem(tail), [])


def _plain(name: str) -> str:
    """A path without what differs between systems and typists."""
    spaced = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return spaced.strip("\"'").replace("\\", "/").removeprefix("./").strip("/")


def _tails(path: str) -> list[str]:
    """The path, and then the same without each further folder."""
    parts = path.split("/")
    return ["/".join(parts[first:]) for first in range(len(parts))]


def _stem(path: str) -> str:
    return _without_zeros(_ENDING.sub("", path))


def _without_zeros(stem: str) -> str:
    """A spreadsheet turns the name 007 into 7, and pandas turns that into 7.0."""
    number = _NUMBER.fullmatch(stem)
    return number[1] if number else stem


def _is_whole(name: str, tail: str) -> bool:
    return _plain(name).count("/") == tail.count("/")
