"""Kills the server at random moments of checking cells, and looks for every change it confirmed.

python -m benchmarks.review_kills --folder=runs/review-kills

Several clients check, correct and uncheck cells as fast as they can, each in a column that it adds.
After each SIGKILL the review is opened again. Only a client's last request may be missing.
"""

import functools
import random
from pathlib import Path

from benchmarks import _server
from benchmarks._kills import AGAIN, WORDS, Changes, Flags, Values, kill_and_compare
from launch import _command
from mcmemnet.review.store import Store

_DOCUMENTS = 300


def checks(client: _server.Client, name: str) -> Changes:
    column = client.send("POST", "table/columns", {"name": name, "options": WORDS})["id"]
    draw = random.Random(name)
    revisions: dict[str, int] = {}
    while True:
        again = revisions and draw.random() < AGAIN
        document = draw.choice(list(revisions)) if again else f"{draw.randrange(_DOCUMENTS)}.txt"
        value = None if again and draw.random() < AGAIN else draw.choice(WORDS)
        yield f"{column} {document}", value
        body = {"document": document, "column": column, "seen": revisions.get(document, 0)}
        saved = client.send("PUT", "table/cell", body | {"values": value and [{"text": value}]})
        revisions[document] = saved["revision"]


def stored(path: Path) -> Values:
    contents = Store(path).contents()
    return {
        f"{column.id} {contents.texts[content].name}": check.values[0].text
        for column in contents.columns
        for content, check in contents.standing(column.id).items()
        if check.values
    }


def main(flags: Flags) -> None:
    folder, path = Path(flags.folder, "documents"), Path(flags.folder, "review.jsonl")
    folder.mkdir(parents=True)
    for number in range(_DOCUMENTS):  # A first check's line takes more than a disk block.
        (folder / f"{number}.txt").write_text(f"Note {number} is about the mill. " * 200, "utf-8")
    start = functools.partial(_server.started, [f"--documents={folder}", f"--review={path}"])
    kill_and_compare(flags, start, checks, functools.partial(stored, path))


if __name__ == "__main__":
    _command.run(main, Flags)
