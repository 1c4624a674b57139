"""Measures the index on made-up documents: at a great size, after one change, and under SIGKILL.

python -m benchmarks.library_scale --stories=stories/cnn.jsonl.xz --folder=/tmp/scale --row=size

The documents are sentences of news articles, mixed at random. They are good for timing only.
"""

import dataclasses
import itertools
import json
import lzma
import multiprocessing
import random
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.english.sentences import sentence_ends
from mcmemnet.files import writing
from mcmemnet.library.library import Library
from mcmemnet.models.registry import UNTRAINED
from mcmemnet.search import index as indexing
from mcmemnet.search.index import Index
from mcmemnet.search.passages import SIZE
from mcmemnet.search.scoring import search

_ARTICLES, _QUESTIONS, _KILLS_A_RUN = 10_000, 40, 2
_FORK = multiprocessing.get_context("forkserver")
Row = dict[str, Any]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    stories: str = option("", "Articles, as JSON Lines compressed with xz.", required=True)
    folder: str = option("", "A new folder for the documents and their indexes.", required=True)
    row: str = option("size", "What to measure.", choices=("size", "change", "kills"))
    files: int = option(10_000, "How many documents to make.", least=1)
    passages: int = option(100, "About how many each of them has.", least=1)
    kills: int = option(10, "How many times to kill.", least=1)
    seed: int = option(0, "Seeds the mixing and the moments.")

    @property
    def spec(self) -> Any:
        return UNTRAINED

    @property
    def documents(self) -> Path:
        return Path(self.folder, "documents")


def write_documents(flags: Flags, draw: random.Random) -> list[str]:
    """Returns questions about them: the first words of some of their sentences."""
    with lzma.open(flags.stories, "rt", encoding="utf-8") as lines:
        articles = [json.loads(line)["article"] for line in itertools.islice(lines, _ARTICLES)]
    sentences = [
        text[start:end].strip()
        for text in articles
        for start, end in itertools.pairwise([0, *sentence_ends(text), len(text)])
        if 30 < end - start < 300
    ]
    used = []
    for number in range(flags.files):
        mixed, room = [], flags.passages * SIZE
        while (room := room - len(sentence := draw.choice(sentences)) - 2) > 0:
            mixed.append(sentence)
        path = flags.documents / f"{number // 100:03}" / f"{number:05}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        paragraphs = (" ".join(mixed[at : at + 4]) for at in range(0, len(mixed), 4))
        path.write_text("\n\n".join(paragraphs), encoding="utf-8")
        used.append(draw.choice(mixed))
    return [f"{' '.join(each.split()[:10])} what?" for each in draw.choices(used, k=_QUESTIONS)]


def timed(work: Callable[[], object]) -> np.ndarray:
    """Seconds by the clock, and of the processor, which other programs disturb less."""
    start = np.array([time.perf_counter(), time.process_time()])
    work()
    return np.array([time.perf_counter(), time.process_time()]) - start


def named(name: str, both: np.ndarray, digits: int = 2) -> Row:
    return dict(zip((name, f"cpu_{name}"), both.round(digits).tolist(), strict=True))


def build(documents: Path, data_dir: Path, commit_seconds: float, started: Connection) -> None:
    indexing.COMMIT_SECONDS = commit_seconds
    tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a killed process would leak.
    started.send(True)
    Index(documents, data_dir)


def size(flags: Flags, questions: list[str], draw: random.Random) -> Iterator[Row]:
    """The peak of memory includes that of making the documents."""
    seconds = timed(lambda: Index(flags.documents, Path(flags.folder)))
    peak, index = (
        resource.getrusage(resource.RUSAGE_SELF),
        Index(flags.documents, Path(flags.folder)),
    )
    yield {
        "passages": index.snapshot.size,
        **named("seconds", seconds, 0),
        "memory_gigabytes": round(peak.ru_maxrss / 1e6, 2),
        "disk_gigabytes": round(sum(p.stat().st_size for p in index.folder.iterdir()) / 1e9, 2),
    }
    from mcmemnet.reader import Reader

    library = Library(index, reader := Reader.pretrained())
    reader.answer("Ann met Bo.", "Who met Bo?")
    searching = timed(lambda: [search(index.snapshot, question) for question in questions])
    asking = timed(lambda: [library.ask(question) for question in questions])
    yield {
        **named("search_ms", 1000 * searching / len(questions), 1),
        **named("question_ms", 1000 * asking / len(questions), 0),
        **named("search_share", searching / asking, 3),
    }


def change(flags: Flags, questions: list[str], draw: random.Random) -> Iterator[Row]:
    """Opens the index anew after each change, as each command does."""

    def opening() -> Index:
        return Index(flags.documents, Path(flags.folder))

    first, updates = timed(opening), []
    for number, path in enumerate(draw.choices(sorted(flags.documents.rglob("*.txt")), k=5)):
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n\nThe password is quillon{number}.")
        updates.append(timed(opening))
        (hit,) = search(opening().snapshot, f"quillon{number}")
        assert hit.passage.document.endswith(path.name)
    update = np.median(updates, 0)
    yield {
        "files": flags.files,
        "passages": opening().snapshot.size,
        **named("first_seconds", first),
        **named("update_seconds", update),
        **named("ratio", first / update, 0),
    }


def kills(flags: Flags, questions: list[str], draw: random.Random) -> Iterator[Row]:
    """Compares all that an answer depends on: each passage, and each question's hits and scores."""

    def contents(data_dir: Path) -> list[object]:
        snapshot = Index(flags.documents, data_dir).snapshot
        hits = [search(snapshot, question) for question in questions]
        return [snapshot.names, snapshot.unread, snapshot.opening(snapshot.size, None), hits]

    _FORK.set_forkserver_preload(["mcmemnet.library.library", "launch._command"])
    whole, broken = Path(flags.folder, "whole"), Path(flags.folder, "broken")
    seconds = timed(lambda: Index(flags.documents, whole))[0]
    unbroken, killed, same = contents(whole), 0, list[bool]()
    while killed < flags.kills:
        writing.remove(broken)
        for _ in range(min(_KILLS_A_RUN, flags.kills - killed)):
            # Frequent commits, so that kills fall before, during and after them.
            heard, started = _FORK.Pipe()
            settings = flags.documents, broken, seconds / 20, started
            (process := _FORK.Process(target=build, args=settings)).start()
            heard.recv()  # A kill during its imports would be no test.
            process.join(draw.uniform(0, seconds))
            process.kill()
            process.join()
            if process.exitcode != -signal.SIGKILL:
                assert not process.exitcode
                break  # It had finished, so this was no test.
            killed += 1
        same.append(contents(broken) == unbroken)
        yield {"kills": killed, "runs": len(same), "same_as_unbroken": sum(same)}
    sys.exit(not all(same))


def main(flags: Flags) -> None:
    Path(flags.folder).mkdir(parents=True)
    questions = write_documents(flags, draw := random.Random(flags.seed))
    for row in {"size": size, "change": change, "kills": kills}[flags.row](flags, questions, draw):
        _command.print_json(row)


if __name__ == "__main__":
    _command.run(main, Flags)
