"""Kills the server at random moments of labelling, and looks for every change that it confirmed.

python -m benchmarks.server_kills --folder=runs/kills

Several clients add, change and remove labels as fast as they can. After each SIGKILL, the file is
read as `launch.train` reads it. Only a client's last request, which got no reply, may be missing.
"""

import dataclasses
import itertools
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from benchmarks import _server
from launch import _command
from mcmemnet.core.options import DataOptions, Options, option
from mcmemnet.data import open_data

_WORDS = ["Zoë", "😀", "mill", "naïve", "1987", "river"]
Answers = dict[str, str | None]
"""By question. None stands for a label that was removed."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "A new folder for the labels.", required=True)
    kills: int = option(20, "How many times to kill.", least=1)
    clients: int = option(3, "How many label at once.", least=1)
    seed: int = option(0, "Seeds the moments.")


def label_until_killed(url: str, name: str) -> tuple[int, Answers, Answers]:
    """Returns how many changes were confirmed, what they come to, and the one that wasn't."""
    client, draw = _server.Client(url), random.Random(name)
    confirmed: Answers = {}
    ids: dict[str, str] = {}
    versions: dict[str, str] = {}
    for number in itertools.count():
        again = ids and draw.random() < 0.4
        question = draw.choice(list(ids)) if again else f"Question {name}-{number}?"
        answer = None if again and draw.random() < 0.4 else draw.choice(_WORDS)
        passage = f"{question} {' '.join(_WORDS * 150)}"  # Its line takes more than a disk block.
        try:
            if answer:
                start = passage.index(answer, len(question))
                body: dict[str, object] = {
                    "passage": passage,
                    "start": start,
                    "end": start + len(answer),
                }
                body |= {"question": question, "replaces": versions.get(question, "")}
                reply = client.send("POST", "labels", body)
                ids[question], versions[question] = reply["label"]["id"], reply["label"]["version"]
            else:
                client.send("DELETE", f"labels/{ids.pop(question)}")
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            break
        confirmed[question] = answer
    return number, confirmed, {question: answer}


def main(flags: Flags) -> None:
    path, draw = Path(flags.folder, "labels.jsonl"), random.Random(flags.seed)
    path.parent.mkdir(parents=True)
    expected: Answers = {}
    changes = 0
    for kill in range(1, flags.kills + 1):
        with (
            _server.started([f"--labels={path}"], "benchmarks._without_reader") as (process, url),
            ThreadPoolExecutor(flags.clients) as pool,
        ):
            names = [f"{kill}-{number}" for number in range(flags.clients)]
            clients = pool.map(label_until_killed, itertools.repeat(url), names)
            time.sleep(draw.uniform(0.3, 1.5))
            process.kill()
            process.wait()
            results = list(clients)
        found = {q.question: q.answer for q in open_data(str(path), DataOptions()).questions("all")}
        for count, confirmed, last in results:
            changes += count
            expected |= confirmed | {
                q: answer for q, answer in last.items() if found.get(q) == answer
            }
        lost = sum(
            found.get(question) != expected.get(question) for question in {*found, *expected}
        )
        _command.print_json({"kills": kill, "changes": changes, "labels": len(found), "lost": lost})
        if lost:
            sys.exit(1)


if __name__ == "__main__":
    _command.run(main, Flags)
