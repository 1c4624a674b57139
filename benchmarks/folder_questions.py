"""Measures whether answers come from the right document and the right cell, or not at all.

python -m benchmarks.folder_questions --tables=real-tables/report-tables --workdir=runs/folders
python -m benchmarks.folder_questions --contracts=real-tables/contracts --workdir=runs/folders

A line is printed for the questions that have an answer, and one for those that have none.
"""

import dataclasses
import functools
import statistics
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks import _asked_folders
from benchmarks._asked_folders import Case
from launch import _command
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.options import Options, option
from mcmemnet.evaluation.calibration import calibration_error
from mcmemnet.evaluation.outcomes import percent
from mcmemnet.library.answer import LibraryAnswer
from mcmemnet.library.library import Library
from mcmemnet.reading.reader import SpanReader


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    tables: str = option("", "The folder of questions about reports' tables.")
    contracts: str = option("", "The folder of contracts, with questions that name their parties.")
    faults: str = option("", "A folder of small files, with a cases.json.")
    workdir: str = option("", "For the documents and their indexes.", required=True)
    split: str = option("validation", "The questions to ask.", choices=("validation", "test"))
    from_sheet: bool = option(
        False, "Of the contracts, ask questions made from the training sheet."
    )
    lower_case: bool = option(False, "Type the questions in lower case.")
    show: bool = option(False, "Print each miss.")


def main(flags: Flags, reader: ReadsSpans | None = None) -> None:
    reader, workdir = reader or SpanReader.pretrained(), Path(flags.workdir)
    if flags.tables:
        cases = _asked_folders.report_tables(Path(flags.tables), flags.split, workdir)
        _score("tables", cases, reader, flags)
    if flags.contracts:
        if flags.from_sheet:
            cases = _asked_folders.training_contracts(Path(flags.contracts), workdir)
        else:
            cases = _asked_folders.named_contracts(Path(flags.contracts), flags.split, workdir)
        _score("contracts", cases, reader, flags)
    if flags.faults:
        _score("faults", _asked_folders.faults(Path(flags.faults)), reader, flags)


def _score(name: str, cases: Iterable[Case], reader: ReadsSpans, flags: Flags) -> None:
    @functools.lru_cache(1)
    def library(path: Path) -> Library:
        return Library.open(path, reader, data_dir=flags.workdir)

    results: dict[bool, list[tuple[bool, LibraryAnswer]]] = {}
    for case in cases:
        answer = library(case.path).ask(
            case.question.lower() if flags.lower_case else case.question
        )
        is_right = case.is_right(answer)
        results.setdefault(bool(case.expected), []).append((is_right, answer))
        if flags.show and not is_right:
            print(f"{case.path.name}: {case.question} Expected {case.expected!r}")
            print(
                f"  {answer.answer!r} {answer.confidence:.0%} {answer.reason}{answer.evidence:.200}"
            )
    for has_answer, rows in results.items():
        line = {"set": name, "has_answer": has_answer, "questions": len(rows)}
        line["right"] = percent(statistics.fmean(is_right for is_right, _ in rows))
        given = [(answer.confidence, is_right) for is_right, answer in rows if answer.answer]
        if has_answer and given:
            confidence, right = np.array(given).T
            line |= {"given": len(given), "confidence": percent(confidence.mean())}
            line["calibration_error"] = percent(calibration_error(confidence, right))
        _command.print_json(line)


if __name__ == "__main__":
    _command.run(main, Flags)
