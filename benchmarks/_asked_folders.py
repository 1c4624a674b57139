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
from mcmemnet.values import dates, durations

_FIGURES = re.compile(r"\d[\d,]*(?:\.\d+)?")
_MOST_WORDS = 8
"""Of a right answer to a contract's question."""
_NAMINGS = (
    "the agreement between {} and {}",
    "the contract between {} and {}",
    "the agreement of {} with {}",
    "the agreement between {} and {}",
    "{}'s contract with {}",
)
_WORDINGS = {
    "Governing Law": (
        "Which law governs {}?",
        "What is the governing law of {}?",
        "Which law governs {}?",
        "In {}, which state's or country's law applies?",
    ),
    "Agreement Date": ("What is the date of {}?", "When was {} made?"),
    "Renewal Term": ("How long is each renewal term of {}?", "For how long does {} renew?"),
    "Effective Date": ("What is the effective date of {}?", "When does {} take effect?"),
    "Notice Period To Terminate Renewal": ("How much notice is needed to stop {} from renewing?",),
}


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
        yield Case(folder, row["question"], expected, _gives(row["document"], expected))


def training_contracts(data: Path, workdir: Path) -> Iterator[Case]:
    """Questions that name a training contract's parties, in many wordings, made from its sheet.

    Every sixth contract is left out of the folder. Each is asked its law, and one other value.
    """
    rows = _rows(data / "train.csv")
    names = {row["document"] for number, row in enumerate(rows) if number % 6}
    folder = _unpacked(data, names, workdir / "contracts-train")
    parties = [frozenset(_parties(row)) for row in rows]
    for number, row in enumerate(rows):
        if len(parties[number]) != 2 or parties.count(parties[number]) > 1:
            continue
        first, second = _parties(row)
        law, *others = _WORDINGS
        for column in (law, others[number % len(others)]):
            wordings = _WORDINGS[column]
            contract = _NAMINGS[number % len(_NAMINGS)].format(first, second)
            question = wordings[number // 3 % len(wordings)].format(contract)
            is_there = row["document"] in names and row[column] != "none"
            if row[column]:
                expected = row[column] if is_there else ""
                yield Case(folder, question, expected, _gives(row["document"], expected))


def _parties(row: dict[str, str]) -> list[str]:
    return list({name.casefold(): name for name in row["Parties"].splitlines()}.values())


def _gives(document: str, expected: str) -> Callable[[LibraryAnswer], bool]:
    """A right answer is short, is from that document, and has the value in any spelling."""

    def is_right(answer: LibraryAnswer) -> bool:
        text = " ".join(answer.answer.split())
        if not (expected and text):
            return expected == text
        values = {value for one in dates.find(text) + durations.find(text) for value in one.values}
        holds = expected.casefold() in text.casefold() or expected in values
        return answer.document == document and holds and len(text.split()) <= _MOST_WORDS

    return is_right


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
