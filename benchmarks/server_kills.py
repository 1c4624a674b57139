"""Kills the server at random moments of labelling, and looks for every change that it confirmed.

python -m benchmarks.server_kills --folder=runs/kills

Several clients add, change and remove labels as fast as they can. After each SIGKILL, the file is
read as `launch.train` reads it. Only a client's last request, which got no reply, may be missing.
"""

import functools
import itertools
import random
from pathlib import Path

from benchmarks import _server
from benchmarks._kills import AGAIN, WORDS, Changes, Flags, Values, kill_and_compare
from launch import _command
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data


def labels(client: _server.Client, name: str) -> Changes:
    draw = random.Random(name)
    saved: dict[str, dict[str, str]] = {}
    for number in itertools.count():
        again = saved and draw.random() < AGAIN
        question = draw.choice(list(saved)) if again else f"Question {name}-{number}?"
        answer = None if again and draw.random() < AGAIN else draw.choice(WORDS)
        yield question, answer
        seen = saved.pop(question, {"version": ""})
        if not answer:
            client.send("DELETE", f"labels/{seen['id']}?version={seen['version']}")
            continue
        passage = f"{question} {' '.join(WORDS * 150)}"  # Its line takes more than a disk block.
        start = passage.index(answer, len(question))
        label = {"question": question, "passage": passage, "replaces": seen["version"]}
        selection = {"start": start, "end": start + len(answer)}
        saved[question] = client.send("POST", "labels", label | selection)["label"]


def stored(path: Path) -> Values:
    questions = open_data(str(path), DataOptions()).questions("all")
    return {one.question: one.answer for one in questions}


def main(flags: Flags) -> None:
    path = Path(flags.folder, "labels.jsonl")
    path.parent.mkdir(parents=True)
    start = functools.partial(_server.started, [f"--labels={path}"], "benchmarks._without_reader")
    kill_and_compare(flags, start, labels, functools.partial(stored, path))


if __name__ == "__main__":
    _command.run(main, Flags)
