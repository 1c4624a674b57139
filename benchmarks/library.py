"""Asks each domain's questions of a folder of all its passages, and compares with Haystack.

python -m benchmarks.library --domains=real-questions --workdir=runs/library --row=untrained

Each folder of --domains has train.json, validation.json and test.json. The rows:

  untrained  F1 of the pretrained reader, and how often it says no_answer
  trained    the same for the runs that `benchmarks.span` left in --runs
  peer       Haystack's F1, and how far ahead those runs are
  foreign    sleep's questions, asked of the policy folder
  left_out   how many of covid's questions get an answer with their own paper left out
  formats    covid as PDF, Word and HTML, against plain text
  time       milliseconds for a question, ours and Haystack's

Answers are kept in --workdir, and no question is asked twice. Times aren't kept.
"""

import dataclasses
import functools
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks._folders import document_of, folder_of
from launch import _command
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, Options, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data
from mcmemnet.evaluation import overlap
from mcmemnet.evaluation.calibration import calibration_error
from mcmemnet.evaluation.outcomes import percent
from mcmemnet.files import writing
from mcmemnet.library.asking import answers_from
from mcmemnet.library.library import Library
from mcmemnet.models.registry import UNTRAINED
from mcmemnet.reading.reader import SpanReader
from mcmemnet.search.index import Index

_PEER = Path(__file__).parent / "peers" / "haystack_peer.py"
Row = dict[str, Any]
"""A line of results, or an answer: its best `guess`, and whether that was `refused`."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    domains: str = option("", "The folder of domains.", required=True)
    domain: tuple[str, ...] = option(("sleep", "covid"), "May be repeated.")
    workdir: str = option("", "For the folders, their indexes and the answers.", required=True)
    row: tuple[str, ...] = option(("untrained", "foreign", "formats"), "May be repeated.")
    split: str = option("test", "The questions to ask.", choices=("validation", "test"))
    questions: int | None = option(None, "Ask only those with the smallest ids.", least=1)
    runs: str = option("", "The folder with DOMAIN-256-0, for the rows trained and peer.")
    torch_python: str = option("", "An interpreter with Haystack, for the rows peer and time.")
    bfloat16: bool = option(False, "The peer's reader uses that. Ours reads in 8 bits.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if unknown := set(self.row) - _ROWS.keys():
            raise UserError(f"--row is one of {', '.join(_ROWS)}, not {min(unknown)}.")
        for flag, rows in (("runs", {"trained", "peer"}), ("torch_python", {"peer", "time"})):
            if (needing := rows & set(self.row)) and not getattr(self, flag):
                raise UserError(f"--row={min(needing)} needs --{flag}.")

    @property
    def spec(self) -> Any:
        return UNTRAINED

    def asked(self, domain: str) -> list[Question]:
        dataset = open_data(str(Path(self.domains, domain)), DataOptions())
        return list(dataset.questions(self.split, self.questions))

    def index(self, domain: str, kind: str = "txt") -> Index:
        folder = folder_of(Path(self.domains, domain), Path(self.workdir, "folders"), kind)
        return Index(folder, Path(self.workdir))


@functools.lru_cache(1)
def reader_of(run: Path | None) -> SpanReader:
    if run:
        return SpanReader.load(run, always_answer=False)
    return SpanReader.pretrained()


def kept(
    flags: Flags, name: str, questions: list[Question], ask: Callable[[list[Question]], list[Row]]
) -> list[Row]:
    path = Path(flags.workdir, "answers", f"{name}{'-bfloat16' * flags.bfloat16}.json")
    known = json.loads(path.read_bytes()) if path.exists() else {}
    if new := [question for question in questions if question.id not in known]:
        known.update(zip((question.id for question in new), ask(new), strict=True))
        writing.write_json(path, known)
    return [known[question.id] for question in questions]


def our_answers(
    flags: Flags, questions: list[Question], domain: str, kind: str = "txt", trained: bool = False
) -> list[Row]:
    def ask(new: list[Question]) -> list[Row]:
        run = Path(flags.runs, f"{domain}-256-0") if trained else None
        library = Library(flags.index(domain, kind), reader_of(run))
        return [
            {
                "guess": answer.found[0].answer if answer.found else "",
                "chance": answer.found[0].confidence if answer.found else 0.0,
                "refused": answer.status == "no_answer",
            }
            for answer in library.ask_all(new)
        ]

    return kept(flags, f"{domain}-{kind}{'-trained' * trained}", questions, ask)


def run_peer(flags: Flags, questions: list[Question], domain: str, tuned: bool) -> Row:
    """Gives the peer our passages. If `tuned`, it first chooses its settings on validation."""
    snapshot = flags.index(domain).snapshot
    validation = open_data(str(Path(flags.domains, domain)), DataOptions()).questions("validation")
    job = {
        "passages": [passage.text for passage in snapshot.opening(snapshot.size, None)],
        "questions": [question.question for question in questions],
        "validation": [(each.question, each.answers) for each in validation] if tuned else [],
    }
    with tempfile.TemporaryDirectory() as folder:
        writing.write_json(path := Path(folder, "job.json"), job)
        command = [flags.torch_python, str(_PEER), str(path), *["--bfloat16"] * flags.bfloat16]
        return json.loads(subprocess.check_output(command))


def f1_of(questions: Sequence[Question], answers: Sequence[Row]) -> np.ndarray:
    """Each question's F1 as with --always_answer."""
    pairs = zip(questions, answers, strict=True)
    return np.array([overlap.f1(answer["guess"], question.answers) for question, answer in pairs])


def gap(differences: np.ndarray) -> Row:
    """The mean of paired differences in F1, and its standard error."""
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return {"ahead": percent(differences.mean()), "error": percent(error)}


def accuracy(flags: Flags, trained: bool) -> Iterator[Row]:
    for domain in flags.domain:
        answers = our_answers(flags, questions := flags.asked(domain), domain, trained=trained)
        f1, given = f1_of(questions, answers), np.array([not each["refused"] for each in answers])
        chances, right = np.array([each["chance"] for each in answers])[given], f1[given] >= 0.5
        yield {
            "domain": domain,
            "questions": len(questions),
            "f1": percent(f1.mean()),
            "f1_with_refusals": percent((f1 * given).mean()),
            "answered": percent(given.mean()),
            "right": percent(right.mean()),
            "confidence": percent(chances.mean()),
            "calibration_error": percent(calibration_error(chances, right)),
        }


def peer(flags: Flags) -> Iterator[Row]:
    def ask(domain: str, new: list[Question]) -> list[Row]:
        printed = run_peer(flags, new, domain, tuned=True)
        return [{"guess": text, "settings": printed["settings"]} for text in printed["answers"]]

    for domain in flags.domain:
        questions = flags.asked(domain)
        answers = kept(flags, f"{domain}-peer", questions, functools.partial(ask, domain))
        theirs = f1_of(questions, answers)
        row = {"domain": domain, "questions": len(questions), "peer": percent(theirs.mean())}
        for name, trained in (("untrained", False), ("trained", True)):
            ours = f1_of(questions, our_answers(flags, questions, domain, trained=trained))
            row[name] = {"f1": percent(ours.mean()), **gap(ours - theirs)}
        yield row | {"peer_settings": answers[0]["settings"]}


def foreign(flags: Flags) -> Iterator[Row]:
    answers = our_answers(flags, flags.asked("sleep"), "policy")
    refused = np.mean([answer["refused"] for answer in answers])
    yield {"questions": len(answers), "no_answer": percent(refused)}


def left_out(flags: Flags) -> Iterator[Row]:
    snapshot = flags.index("covid").snapshot

    def ask(question: Question) -> Row:
        others = tuple(set(snapshot.names) - {document_of(question.passage)})
        (answer,) = answers_from(snapshot, reader_of(None), [question], others)
        return {"refused": answer.status == "no_answer"}

    answers = kept(flags, "covid-left-out", flags.asked("covid"), lambda new: list(map(ask, new)))
    answered = np.mean([not answer["refused"] for answer in answers])
    yield {"questions": len(answers), "answered": percent(float(answered))}


def formats(flags: Flags) -> Iterator[Row]:
    questions = flags.asked("covid")
    plain = f1_of(questions, our_answers(flags, questions, "covid"))
    for kind in ("pdf", "docx", "html"):
        f1 = f1_of(questions, our_answers(flags, questions, "covid", kind))
        scores = {"f1": percent(f1.mean()), "plain_f1": percent(plain.mean())}
        yield {"kind": kind, "questions": len(questions), **scores, **gap(f1 - plain)}


def timing(flags: Flags) -> Iterator[Row]:
    """Loading, indexing and the first call aren't counted. The peer has no batches."""
    for domain in flags.domain:
        questions = flags.asked(domain)
        library = Library(flags.index(domain), reader_of(None))
        library.ask("Who met Bo?")
        start = time.perf_counter()
        for question in questions:
            library.ask(question.question)
        middle = time.perf_counter()
        list(library.ask_all(questions))
        seconds = {"ask": middle - start, "ask_all": time.perf_counter() - middle}
        theirs = run_peer(flags, questions, domain, tuned=False)["seconds"]
        row: Row = {"domain": domain, "questions": len(questions)}
        for name, taken in {**seconds, "peer": theirs}.items():
            row[f"{name}_ms"] = round(1000 * taken / len(questions))
        yield row | {f"{name}_ratio": round(theirs / each, 1) for name, each in seconds.items()}


_ROWS: dict[str, Callable[[Flags], Iterator[Row]]] = {
    "untrained": functools.partial(accuracy, trained=False),
    "trained": functools.partial(accuracy, trained=True),
    "peer": peer,
    "foreign": foreign,
    "left_out": left_out,
    "formats": formats,
    "time": timing,
}


def main(flags: Flags) -> None:
    for name in flags.row:
        for row in _ROWS[name](flags):
            _command.print_json({"row": name, **row})


if __name__ == "__main__":
    _command.run(main, Flags)
