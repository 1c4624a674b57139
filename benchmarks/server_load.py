"""Measures what the server adds: with many clients, and with one. It needs `ps`.

python -m benchmarks.server_load --data=real-questions/policy

Many clients send passages, against `Reader.answer_all` on the same questions. One client asks a
folder of the data's passages, by turns with `Library.ask`.
"""

import dataclasses
import functools
import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import requests

import mcmemnet
from benchmarks import _server
from launch import _command
from launch._model import RunFlags
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions, RunFlags):
    data: str = option("", "Questions with their passages, in a test split.", required=True)
    questions: int = option(160, "How many of them are asked, over and over.", least=1)
    clients: int = option(8, "Each asks again as soon as it has an answer.", least=1)
    seconds: float = option(60.0, "For how long.", least=1)
    singles: int = option(40, "Questions for the lone client.", least=1)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def megabytes(pid: int) -> int:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) // 1024


def under_load(flags: Flags, url: str, pid: int, questions: Sequence[Question]) -> dict[str, Any]:
    bodies = itertools.cycle([{"question": q.question, "passage": q.passage} for q in questions])
    start = time.perf_counter()

    def ask() -> list[bool]:
        client, answered = _server.Client(url), []
        while time.perf_counter() < start + flags.seconds:
            try:
                answered.append("answer" in client.send("POST", "ask", next(bodies)))
            except requests.RequestException:
                answered.append(False)
        return answered

    with ThreadPoolExecutor(flags.clients) as pool:
        clients, memory = [pool.submit(ask) for _ in range(flags.clients)], []
        for _ in range(6):
            time.sleep(flags.seconds / 6)
            memory.append(megabytes(pid))
        answered = [each for client in clients for each in client.result()]
    rate = sum(answered) / (time.perf_counter() - start)
    return {
        "requests": len(answered),
        "errors": answered.count(False),
        "rate": rate,
        "megabytes": memory,
    }


def one_client(url: str, library: mcmemnet.Library, questions: Sequence[str]) -> dict[str, float]:
    client = _server.Client(url)
    ways = (lambda question: client.send("POST", "ask", {"question": question}), library.ask)
    seconds = [[timed(functools.partial(way, question)) for way in ways] for question in questions]
    served, direct = 1000 * np.median(seconds, 0)
    return {
        "server_ms": round(served),
        "library_ms": round(direct),
        "ratio": round(served / direct, 3),
    }


def main(flags: Flags) -> None:
    dataset = open_data(flags.data, flags)
    questions = list(dataset.questions("test", flags.questions))
    reader = flags.reader(flags)
    same = {field.name for field in dataclasses.fields(RunFlags)} & flags.given
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "documents")).mkdir()
        for number, passage in enumerate(
            dict.fromkeys(q.passage for q in dataset.questions("test"))
        ):
            (folder / f"{number}.txt").write_text(passage, "utf-8")
        library = mcmemnet.Library.open(folder, reader, data_dir=scratch)
        arguments = [f"--documents={folder}", f"--data_dir={scratch}"]
        arguments += [f"--{name}={getattr(flags, name)}" for name in same]
        with _server.started(arguments) as (process, url):
            # Before and after, since the first pass is slow and the machine's speed may drift.
            passes = [timed(lambda: list(reader.answer_all(questions)))]
            load = under_load(flags, url, process.pid, questions)
            passes.append(timed(lambda: list(reader.answer_all(questions))))
            direct, served = len(questions) / min(passes), load.pop("rate")
            rates = {
                "server_per_second": served,
                "answer_all_per_second": direct,
                "ratio": served / direct,
            }
            _command.print_json(load | {name: round(rate, 2) for name, rate in rates.items()})
            asked = [question.question for question in questions[: flags.singles]]
            _command.print_json(one_client(url, library, asked))


if __name__ == "__main__":
    _command.run(main, Flags)
