"""Folders with questions about them, and what counts as a right answer for each."""

import csv
import json
import re
import shutil
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from mcmemnet.library.answer import LibraryAnswer

_FIGURES = re.compile(r"\d[\d,]*(?:\.\d+)?")
_MOST_WORDS = 8
"""Of a right answer to a contract's question."""


class Case(NamedTuple):
    """A question of the file or folder at `path`. `expected` is "" where no answer is right."""

    path: Path
    question: str
    expected: str
    is_right: Callable[[LibraryAnswer], bool]


def report_tables(data: Path, split: str, workdir: Path) -> Iterator[Case]:
    """Each is asked of its own page. An answer must have the cell's figures and no others."""
    rows = _rows(data / f"{split}.csv")
    folder = _unpacked(data, {row["document"] for row in rows}, workdir / f"tables-{split}")
    for row in rows:

        def is_right(answer: LibraryAnswer, expected: str = row["answer"]) -> bool:
            return has_figures_of(answer.answer, expected)

        yield Case(folder / row["document"], row["question"], row["answer"], is_right)


def has_figures_of(answer: str, expected: str) -> bool:
    if figures := _FIGURES.findall(expected):
        return _FIGURES.findall(answer) == figures
    return expected.casefold() in answer.casefold()


def named_contracts(data: Path, split: str, workdir: Path) -> Iterator[Case]:
    """The folder has the split's contracts, less those that are marked as left out."""
    rows = _rows(data / f"named_{split}.csv")
    names = {row["document"] for row in _rows(data / f"{split}.csv")}
    names -= {row["document"] for row in rows if row["left_out"] == "yes"}
    folder = _unpacked(data, names, workdir / f"contracts-{split}")
    for row in rows:
        expected = row["answer"] if row["document"] in names else ""

        def is_right(answer: LibraryAnswer, row: dict[str, str] = row) -> bool:
            if row["document"] not in names:
                return not answer.answer
            is_short = len(answer.answer.split()) <= _MOST_WORDS
            holds = row["answer"].casefold() in " ".join(answer.answer.casefold().split())
            return answer.document == row["document"] and holds and is_short

        yield Case(folder, row["question"], expected, is_right)


def faults(data: Path) -> Iterator[Case]:
    """Those of a `cases.json`, each with a `file`, a `question` and what the `answer` holds."""
    for case in json.loads((data / "cases.json").read_bytes()):
        if "question" in case:

            def is_right(answer: LibraryAnswer, expected: str = case["answer"]) -> bool:
                return expected in answer.answer if expected else not answer.answer

            yield Case(data / case["file"], case["question"], case["answer"], is_right)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _unpacked(data: Path, names: set[str], folder: Path) -> Path:
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        with tarfile.open(data / "documents.tar.xz") as archive:
            members = (member for member in archive if member.name in names)
            archive.extractall(partial, members, filter="data")
        shutil.move(partial, folder)
    return folder
