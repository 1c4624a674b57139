"""Checks rows through the API: how good the table is then, and how soon a correction shows.

python -m benchmarks.review_api --sets=real-tables --set=receipts --folder=runs/review
python -m benchmarks.review_api --sets=real-tables --set=contracts --folder=runs/review --timing

It adds the set's columns and checks every cell of the first 32 training rows. It types the values
of half of them, waits for the guesses in the other half, and there accepts what is right and types
the rest. Refits between checks are held up, since a table depends only on the checks that stand.
The test rows' F1 is set beside that of `ask --each` with those rows as its sheet.

With --timing the folder is the whole set, and further cells are corrected one at a time, each until
its whole column has been filled again.
"""

import csv
import dataclasses
import statistics
import threading
import time
import urllib.parse
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks._review import serving, until_filled
from benchmarks._server import Client
from benchmarks._tables import Row, TableSet, Tally, values_of
from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.core.workers import Workers
from mcmemnet.reading.reader import SpanReader
from mcmemnet.search.index import Index
from mcmemnet.tables.column_reader.prepared import SpanSource
from mcmemnet.tables.columns import Column
from mcmemnet.tables.filling import Filling
from mcmemnet.tables.folder import FolderDocuments
from mcmemnet.tables.sheets.inputs import plan_of

_CORRECTIONS = 3
_POLL_SECONDS = 0.05


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    sets: str = option("", "The folder of sets.", required=True)
    set: str = option("receipts", "One of them.")
    folder: str = option("", "For the documents and the caches.", required=True)
    size: int = option(32, "The rows to check.", least=1)
    column: tuple[str, ...] = option((), "Only this column. May be repeated.", text=True)
    timing: bool = option(False, "Time corrections, in place of scoring the table.")
    ask_each: bool = option(True, "Also score `ask --each`.")
    span_reader: bool = option(True, "Without it, the words alone are used.")


def guess_at(client: Client, id: str, row: Row) -> dict[str, Any]:
    """Waits until the cell has been filled."""
    at = urllib.parse.urlencode({"document": row["document"], "column": id})
    while not (guess := client.send("GET", f"table/cell?{at}")["guess"]):
        time.sleep(_POLL_SECONDS)
    return guess


def check(
    client: Client, id: str, column: Column, row: Row, guess: Mapping[str, Any] | None = None
) -> None:
    at = {"document": row["document"], "column": id}
    wanted = [value.split(" | ") for value in values_of(row[column.name])]
    shown = {value["text"]: value for value in (guess["values"] if guess else ())}
    values = []
    for spellings in wanted if column.many else wanted[:1]:
        value = next((shown[one] for one in spellings if one in shown), {"text": spellings[0]})
        values.append({field: value.get(field) for field in ("text", "start", "end")})
    client.send("PUT", "table/cell", at | {"values": values})


def check_rows(
    client: Client, ids: Mapping[Column, str], rows: Sequence[Row], may_fill: threading.Event
) -> None:
    def cells(rows: Sequence[Row]) -> list[tuple[str, Column, Row]]:
        return [(id, one, row) for one, id in ids.items() for row in rows if row[one.name].strip()]

    typed, seen = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    for cell in cells(typed):
        check(client, *cell)
    in_view = {"documents": [row["document"] for row in seen], "columns": list(ids.values())}
    client.send("POST", "table/in_view", in_view)
    may_fill.set()
    # The column that was checked last is filled first.
    guesses = [(cell, guess_at(client, cell[0], cell[2])) for cell in reversed(cells(seen))]
    may_fill.clear()
    for cell, guess in guesses:
        check(client, *cell, guess)
    may_fill.set()


def f1_of(
    texts: Mapping[tuple[str, str], str], columns: Sequence[Column], rows: list[Row]
) -> float:
    tally = Tally()
    for row in rows:
        for column in (column for column in columns if row[column.name].strip()):
            given = texts[row["document"], column.name].splitlines()
            tally.add(column, given, values_of(row[column.name]))
    return tally.f1


def timed(client: Client, id: str, column: Column, rows: Sequence[Row]) -> dict[str, Any]:
    version, seconds = until_filled(client), []
    for row in [row for row in rows if values_of(row[column.name])][:_CORRECTIONS]:
        started = time.perf_counter(), time.process_time()
        check(client, id, column, row, guess_at(client, id, row))
        version = until_filled(client, version)
        seconds.append((time.perf_counter() - started[0], time.process_time() - started[1]))
    wall, cpu = (round(statistics.median(each), 2) for each in zip(*seconds, strict=True))
    return {"column": column.name, "kind": column.kind, "seconds": wall, "cpu_seconds": cpu}


def main(flags: Flags) -> None:
    table_set, data_dir = TableSet(Path(flags.sets, flags.set)), Path(flags.folder, "cache")
    columns = [one for one in table_set.columns if one.name in (flags.column or [one.name])]
    train, test = table_set.rows("train"), table_set.rows("test")
    examples = train[: flags.size]
    rows = [*train, *table_set.rows("validation"), *test] if flags.timing else [*examples, *test]
    folder = Path(flags.folder, f"{flags.set}-{len(rows)}")
    if not folder.exists():
        table_set.unpack([row["document"] for row in rows], folder)
    index = Index(folder, data_dir)
    reader = SpanReader.pretrained() if flags.span_reader else None
    with serving(index, data_dir, reader, may_fill := threading.Event()) as client:
        ids = {one: client.send("POST", "table/columns", vars(one))["id"] for one in columns}
        check_rows(client, ids, examples, may_fill)
        if flags.timing:
            for column, id in ids.items():
                figures = timed(client, id, column, train[flags.size :])
                _command.print_json({"documents": len(rows)} | figures)
            return
        until_filled(client)
        table = client.send("GET", "table")
    reviewed = {
        (row["document"], column.name): text
        for column, id in ids.items()
        for row, text in zip(table["rows"], table["cells"][id]["text"], strict=True)
    }
    figures = {"set": flags.set, "columns": len(columns), "f1": f1_of(reviewed, columns, test)}
    _command.print_json(figures | {"cpu_seconds": round(time.process_time())})
    if not flags.ask_each:
        return
    sheet = Path(flags.folder, "examples.csv")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(examples[0]))
        writer.writeheader()
        writer.writerows(examples)
    documents = FolderDocuments(index)
    source = SpanSource(reader.identity, lambda: reader) if reader else None
    filling = Filling(plan_of(documents, columns, sheet), documents, source, data_dir)
    each = {
        (row.document, name): cell.text
        for row in filling.fill(Workers(jobs=1)).rows
        for name, cell in row.cells.items()
    }
    _command.print_json({"f1_of_ask_each": f1_of(each, columns, test)})


if __name__ == "__main__":
    _command.run(main, Flags)
