"""Kills the server at random moments of checking cells, and looks for every change it confirmed.

python -m benchmarks.review_kills --folder=runs/review-kills

Several clients check, correct and uncheck cells as fast as they can, each in a column that it adds.
After each SIGKILL the review is opened again. Only a client's last request may be missing.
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
from mcmemnet.core.options import Options, option
from mcmemnet.review.store import Store

_DOCUMENTS = 300
_OPTIONS = ["Zoë", "😀", "mill", "naïve"]
Cells = dict[tuple[str, str], str | None]
"""By the column's id and the document. None stands for a check that was taken back."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "A new folder for the documents and the review.", required=True)
    kills: int = option(20, "How many times to kill.", least=1)
    clients: int = option(3, "How many check at once.", least=1)
    seed: int = option(0, "Seeds the moments.")


def check_until_killed(url: str, column: str) -> tuple[int, Cells, Cells]:
    """Returns how many changes were confirmed, what they come to, and the one that wasn't."""
    client, draw = _server.Client(url), random.Random(column)
    confirmed: Cells = {}
    revisions: dict[str, int] = {}
    number = 0
    while True:
        again = revisions and draw.random() < 0.4
        name = draw.choice(list(revisions)) if again else f"{draw.randrange(_DOCUMENTS)}.txt"
        value = None if again and draw.random() < 0.4 else draw.choice(_OPTIONS)
        body = {"document": name, "column": column, "seen": revisions.get(name, 0)}
        try:
            saved = client.send("PUT", "table/cell", body | {"values": value and [{"text": value}]})
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            break
        revisions[name], confirmed[column, name] = saved["revision"], value
        number += 1
    return number, confirmed, {(column, name): value}


def stored(path: Path) -> Cells:
    contents = Store(path).contents()
    return {
        (column.id, contents.texts[content].name): check.values[0].text if check.values else None
        for column in contents.columns
        for content, check in contents.checks.get(column.id, {}).items()
    }


def main(flags: Flags) -> None:
    folder, path = Path(flags.folder, "documents"), Path(flags.folder, "review.jsonl")
    folder.mkdir(parents=True)
    for number in range(_DOCUMENTS):  # A first check's line takes more than a disk block.
        (folder / f"{number}.txt").write_text(f"Note {number} is about the mill. " * 200, "utf-8")
    draw, changes = random.Random(flags.seed), 0
    expected: Cells = {}
    for kill in range(1, flags.kills + 1):
        with (
            _server.started([f"--documents={folder}", f"--review={path}"]) as (process, url),
            ThreadPoolExecutor(flags.clients) as pool,
        ):
            new = ({"name": f"{kill}-{one}", "options": _OPTIONS} for one in range(flags.clients))
            columns = [_server.Client(url).send("POST", "table/columns", one)["id"] for one in new]
            clients = pool.map(check_until_killed, itertools.repeat(url), columns)
            time.sleep(draw.uniform(0.3, 1.5))
            process.kill()
            process.wait()
            results = list(clients)
        found = stored(path)
        for count, confirmed, last in results:
            changes += count
            expected |= confirmed | {at: text for at, text in last.items() if found.get(at) == text}
        lost = sum(found.get(at) != expected.get(at) for at in {*found, *expected})
        _command.print_json({"kills": kill, "changes": changes, "cells": len(found), "lost": lost})
        if lost:
            sys.exit(1)


if __name__ == "__main__":
    _command.run(main, Flags)
