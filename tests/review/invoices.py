"""Invented invoices, whose total only examples tell from their other amounts."""

import contextlib

from mcmemnet.core.options import DataOptions
from mcmemnet.library.library import open_index
from mcmemnet.review.review import Review
from mcmemnet.tables.columns import Column

SELLERS = ("Alder Mills", "Brook Dairy", "Cove Timber", "Dune Glass", "Elm Foundry", "Fern Print")
OWED = Column("Owed", kind="number")


def name(number):
    return f"invoice-{number:02}.txt"


def owed(number):
    return str(100 + 7 * number)


def lines(number):
    return [
        f"{SELLERS[number % len(SELLERS)]} Ltd",
        f"Issued on {13 + number % 15} March 2031",
        f"Goods to the value of {500 + 11 * number}.00 were sent",
        f"Kindly remit {owed(number)}.00 by return",
        f"A deposit of {400 + 4 * number}.00 was received",
    ]


def text(number):
    return "\n\n".join(lines(number))


def texts(numbers):
    return {name(number): text(number) for number in numbers}


def write(folder, numbers):
    folder.mkdir(parents=True, exist_ok=True)
    for file, content in texts(numbers).items():
        (folder / file).write_text(content)


@contextlib.contextmanager
def reviewing(folder, documents="docs"):
    """Yields the review of `folder`/docs, which has `refresh` to take in changed files."""
    index = open_index(folder / documents, DataOptions(data_dir=folder / "cache"), warn=False)
    with Review.of(index, folder / "cache", None, folder / "review.jsonl") as review:
        review.refresh = index.refresh
        yield review


def shown(review, column="Owed"):
    """The state and the text of each row's cell, once all are filled."""
    assert review.wait(seconds=120)
    cells = {row.document: row.cells[column] for row in review.table().rows}
    return {document: (cell.state.value, cell.text) for document, cell in cells.items()}
