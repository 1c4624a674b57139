"""Measures how well tables are filled from a few example rows.

python -m benchmarks.tables --sets=real-tables --split=validation --size=8 --size=32 --draws=3

It prints a line for each set, size and draw: the F1, for how many columns the printed interval
holds the split's figure, how right the cells are that --min_precision leaves unmarked, and the CPU
seconds. Draw 0 is the first rows of train.csv, and draw 1 the next. With --archive=pdfs or scans,
the split's documents are those originals, and `f1_as_text` is the score on their text files.

The times are those with nothing cached only if --cache is new. `benchmarks.table_speed` times the
command itself.
"""

import collections
import csv
import dataclasses
import functools
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks._tables import Row, TableSet, Tally, examples_of, values_of
from launch import _command
from mcmemnet.core.document import Document
from mcmemnet.core.options import Options, option
from mcmemnet.documents import job
from mcmemnet.reading.reader import SpanReader
from mcmemnet.tables import rivals
from mcmemnet.tables.cells import Cell, State
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.prepared import SpanSource
from mcmemnet.tables.column_reader.reader import ColumnReader, Learning
from mcmemnet.tables.columns import KINDS, Column

Table = dict[str, list[Cell]]
"""The cells of each document, in the order of the columns."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    sets: str = option("", "The folder of sets.", required=True)
    set: tuple[str, ...] = option(
        ("receipts", "contracts", "nda-terms", "incidents"), "May be repeated."
    )
    split: str = option("validation", "The sheet to score on: validation or test.")
    size: tuple[int, ...] = option((0, 8, 32), "Example rows. May be repeated.", least=0)
    draws: int = option(1, "How many draws of the example rows.", least=1)
    kind: tuple[str, ...] = option(KINDS, "Only columns of this kind. May be repeated.")
    documents: int | None = option(None, "Only the first so many rows of the split.", least=1)
    archive: str = option("documents", "Where the split's documents are: also pdfs or scans.")
    min_precision: float = option(0.9, "As that of launch.ask.")
    span_reader: bool = option(True, "Without it, the words alone are used.")
    cache: str = option("", "A folder that keeps features and the span reader's answers.")
    model_key: str = option("", "Names the span reader in --cache, whatever its code becomes.")
    tables: str = option("", "A folder for the filled tables, as CSV.")


def main(flags: Flags) -> None:
    cache = FeatureCache(Path(flags.cache) if flags.cache else None)
    load = functools.cache(SpanReader.pretrained)
    source = SpanSource(flags.model_key or load().identity, load) if flags.span_reader else None
    for name in flags.set:
        table_set = TableSet(Path(flags.sets, name))
        columns = [column for column in table_set.columns if column.kind in flags.kind]
        rows = table_set.rows(flags.split)[: flags.documents]
        with job.running(Path(flags.cache) if flags.cache else None):
            asked = table_set.documents(rows, flags.archive)
        rows = [row for row in rows if row["document"] in asked]
        for size in flags.size if columns else ():
            for draw in range(flags.draws if size else 1):
                examples = table_set.draw(size, draw)
                reader = ColumnReader(table_set.documents(examples) | asked, cache, source)
                started = time.process_time()
                learnings = [reader.learn(one, examples_of(one, examples)) for one in columns]
                learned_at = time.process_time()
                table = filled(reader, learnings, asked, flags.min_precision)
                figures = {"set": name, "split": flags.split, "examples": size, "draw": draw}
                figures |= {
                    "documents": len(rows),
                    "learning_seconds": round(learned_at - started, 1),
                    "seconds_a_document": round((time.process_time() - learned_at) / len(rows), 3),
                }
                if flags.archive != "documents":
                    as_text = filled(reader, learnings, table_set.documents(rows), None)
                    figures["f1_as_text"] = scored(learnings, as_text, rows)["f1"]
                _command.print_json(figures | scored(learnings, table, rows))
                if flags.tables:
                    write(Path(flags.tables, f"{name}-{size}-{draw}.csv"), columns, table)


def filled(
    reader: ColumnReader,
    learnings: Sequence[Learning],
    documents: Mapping[str, Document],
    min_precision: float | None,
) -> Table:
    learned = [one.learned for one in learnings]
    columns = [one.column for one in learned]
    pairs = rivals.pairs_of(columns, {one.learned.column.name: one.given for one in learnings})
    table = {}
    for name, document in documents.items():
        cells = zip(columns, reader.fill(learned, document, min_precision), strict=True)
        row = rivals.settled({column.name: cell for column, cell in cells}, pairs)
        table[name] = list(row.values())
    return table


def scored(learnings: Sequence[Learning], table: Table, rows: Sequence[Row]) -> dict[str, Any]:
    total, by_column = Tally(), {}
    counts: collections.Counter[str] = collections.Counter()
    for place, learning in enumerate(learnings):
        column, own = learning.learned.column, Tally()
        for row in (row for row in rows if row[column.name].strip()):
            cell, wanted = table[row["document"]][place], values_of(row[column.name])
            given = [value.text for value in cell.values]
            own.add(column, given, wanted)
            total.add(column, given, wanted)
            counts["cells"] += 1
            if cell.state == State.VALUE:
                hits = column.hits(given, wanted)
                counts["unmarked"] += 1
                counts["unmarked_right"] += sum(hits) == len(given) == len(wanted)
        by_column[column.name] = own.f1
        if interval := learning.accuracy.interval:
            counts["intervals"] += 1
            counts["held"] += 100 * interval[0] <= own.f1 <= 100 * interval[1]
    return {
        "f1": total.f1,
        "intervals_that_hold": f"{counts['held']} of {counts['intervals']}",
        "unmarked_values_right": f"{counts['unmarked_right']} of {counts['unmarked']}",
        "unmarked_share": round(100 * counts["unmarked"] / counts["cells"], 1),
        "second_hops": [one.learned.column.name for one in learnings if one.learned.hops == 2],
        "columns": by_column,
    }


def write(path: Path, columns: Sequence[Column], table: Table) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["document", *(column.name for column in columns)])
        writer.writerows([name, *(cell.text for cell in cells)] for name, cells in table.items())


if __name__ == "__main__":
    _command.run(main, Flags)
