"""Labels training questions through the API, teaches, switches, and asks the test questions.

python -m benchmarks.server_teaching --data=real-questions/policy --folder=runs/taught \
    --flag=--always_answer

The labels are the questions that `launch.train --target_size` takes. `benchmarks.span` has that
command's figure.
"""

import dataclasses
import functools
import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import _server
from launch import _command
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data
from mcmemnet.evaluation import overlap
from mcmemnet.evaluation.outcomes import percent


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions):
    data: str = option("", "Questions with a training and a test split.", required=True)
    folder: str = option("", "A new folder for the labels and the run.", required=True)
    size: int = option(256, "Questions to label.", least=1)
    first_only: bool = option(False, "Give each only its first answer.")
    test_size: int | None = option(None, "Ask only the test questions with the smallest ids.")
    flag: tuple[str, ...] = option((), "A flag for launch.serve. May be repeated.", text=True)


def label_of(question: Question, first_only: bool) -> dict[str, Any]:
    about = {"question": question.question, "passage": question.passage}
    if question.no_answer:
        return about | {"no_answer": True}
    places = itertools.zip_longest(question.answers, question.answer_starts)
    first, *also = (
        {"start": start, "end": start + len(answer)}
        for answer, place in places
        if (start := question.passage.find(answer, place)) >= 0
    )
    return about | first | {"also": [] if first_only else also}


def f1_of(url: str, question: Question) -> float:
    body = {"question": question.question, "passage": question.passage}
    return overlap.f1(_server.Client(url).send("POST", "ask", body)["answer"], question.answers)


def main(flags: Flags) -> None:
    dataset, folder = open_data(flags.data, flags), Path(flags.folder)
    folder.mkdir(parents=True)
    with _server.started([f"--labels={folder / 'labels.jsonl'}", *flags.flag]) as (_, url):
        client = _server.Client(url)
        versions: dict[tuple[str, str], str] = {}  # A question may come twice with one passage.
        for question in dataset.questions("train", flags.size):
            pair = question.passage, question.question
            label = label_of(question, flags.first_only) | {"replaces": versions.get(pair, "")}
            versions[pair] = client.send("POST", "labels", label)["label"]["version"]
        teaching = client.send("POST", "teach")
        while teaching["job"]["state"] == "running":
            time.sleep(1)
            teaching = client.send("GET", "teach")
        if teaching["job"]["error"]:
            raise SystemExit(teaching["job"]["error"])
        run = teaching["runs"][-1]
        client.send("POST", "reader", {"id": run["id"]})
        with ThreadPoolExecutor(16) as pool:
            asked = dataset.questions("test", flags.test_size)
            scores = list(pool.map(functools.partial(f1_of, url), asked))
        _command.print_json(
            {
                "labels": client.send("GET", "status")["labels"],
                "teaching_seconds": teaching["job"]["seconds"],
                "comparison": run["comparison"],
                "test": {"f1": percent(sum(scores) / len(scores)), "questions": len(scores)},
            }
        )


if __name__ == "__main__":
    _command.run(main, Flags)
