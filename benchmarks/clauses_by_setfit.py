"""Sets SetFit beside the column reader, on a sample of the contracts' clause columns.

python -m benchmarks.clauses_by_setfit --sets=real-tables --python=setfit/bin/python --workdir=peer

The sample is every fourth of the twelve clause columns that the first 32 rows fill most often.
SetFit gets our sentences and our places for the examples. Its setting is chosen on the first
column's validation rows, and its cut on those of all three, which the column reader never sees. It
prints a line for each size, with CPU seconds for one column.
"""

import dataclasses
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks._tables import Row, TableSet, Tally, examples_of, values_of
from launch import _command
from mcmemnet.core.document import Document
from mcmemnet.core.options import Options, option
from mcmemnet.reading.reader import SpanReader
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.prepared import Prepared, SpanSource
from mcmemnet.tables.column_reader.reader import ColumnReader
from mcmemnet.tables.column_reader.sentences import clauses
from mcmemnet.tables.column_reader.sentences.memories import memories_of
from mcmemnet.tables.columns import Column

_PEER = Path(__file__).parent / "peers" / "setfit_peer.py"
_SETTINGS = ("head only", "defaults", "high rate", "triplets")
_VALIDATION_ROWS, _TEST_ROWS = 20, 50
_CUTS = np.arange(0.05, 1, 0.025)

Results = dict[Column, dict[str, Any]]
"""What the peer wrote for each column."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    sets: str = option("", "The folder of sets.", required=True)
    python: str = option("", "A Python that has setfit.", required=True)
    workdir: str = option("", "Keeps SetFit's answers, which are then used again.", required=True)
    size: tuple[int, ...] = option((32,), "Example rows. May be repeated.", least=1)


def main(flags: Flags) -> None:
    contracts, cache = TableSet(Path(flags.sets, "contracts")), FeatureCache()
    validation = contracts.rows("validation")[:_VALIDATION_ROWS]
    test = contracts.rows("test")[:_TEST_ROWS]
    documents = contracts.documents([*contracts.draw(max(flags.size)), *validation, *test])
    prepared = {name: Prepared(document, cache) for name, document in documents.items()}
    columns = _sample(contracts)

    def by_setfit(size: int, setting: str, some: list[Column]) -> Results:
        results = {}
        for column in some:
            kept = Path(flags.workdir, f"{size}-{contracts.columns.index(column)}-{setting}.json")
            if not kept.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                job = _job(column, contracts.draw(size), validation + test, prepared)
                command = [flags.python, str(_PEER), setting, str(kept)]
                subprocess.run(command, input=job, stdout=sys.stderr, text=True, check=True)
            results[column] = json.loads(kept.read_text())
        return results

    for size in flags.size:
        tried = {}
        for setting in _SETTINGS:
            results = by_setfit(size, setting, columns[:1])
            tried[setting] = max(_f1(results, validation, cut) for cut in _CUTS)
        best = max(tried, key=tried.__getitem__)
        results = by_setfit(size, best, columns)
        cut = _CUTS[np.argmax([_f1(results, validation, cut) for cut in _CUTS])]
        theirs = {"validation": tried, "setting": best, "f1": _f1(results, test, cut)} | {
            name: round(float(np.mean([result[name] for result in results.values()])), 3)
            for name in ("learning_seconds", "seconds_a_document")
        }
        ours = _column_reader(columns, contracts.draw(size), test, documents)
        figures = {"examples": size, "columns": [column.name for column in columns]}
        _command.print_json(figures | {"setfit": theirs, "column_reader": ours})


def _sample(contracts: TableSet) -> list[Column]:
    rows = contracts.draw(32)
    columns = [column for column in contracts.columns if column.kind == "clause"]
    columns.sort(key=lambda column: -sum(bool(values_of(row[column.name])) for row in rows))
    return columns[1:12:4]


def _job(column: Column, rows: list[Row], asked: list[Row], prepared: dict[str, Prepared]) -> str:
    def sentences(document: Prepared) -> list[str]:
        spans = memories_of([document]).spans
        return [" ".join(document.text[start:end].split()) for start, end in spans]

    pairs = [(example, prepared[example.document]) for example in examples_of(column, rows)]
    examples = [
        [
            (sentence, place in lesson.targets["sentences"])
            for place, sentence in enumerate(sentences(lesson.document))
        ]
        for lesson in clauses.locate(column, pairs)
    ]
    documents = {row["document"]: sentences(prepared[row["document"]]) for row in asked}
    return json.dumps({"question": column.asked, "examples": examples, "documents": documents})


def _f1(results: Results, rows: list[Row], cut: float) -> float:
    tally = Tally()
    for column, result in results.items():
        for example in examples_of(column, rows):
            chances = result["answers"][example.document]
            tally.add(column, [text for text in chances if chances[text] >= cut], example.values)
    return tally.f1


def _column_reader(
    columns: list[Column], rows: list[Row], test: list[Row], documents: dict[str, Document]
) -> dict[str, Any]:
    """Its learning includes cross-validation, and the features of the whole folder."""
    span_reader, tally = SpanReader.pretrained(), Tally()
    folder = {row["document"]: documents[row["document"]] for row in rows + test}
    reader = ColumnReader(folder, None, SpanSource(span_reader.identity, lambda: span_reader))
    started = time.process_time()
    learned = [reader.learn(column, examples_of(column, rows)).learned for column in columns]
    learned_at = time.process_time()
    for one in learned:
        for example in examples_of(one.column, test):
            (cell,) = reader.fill([one], folder[example.document])
            tally.add(one.column, [value.text for value in cell.values], example.values)
    filling = (time.process_time() - learned_at) / len(test)
    return {
        "f1": tally.f1,
        "learning_seconds": round((learned_at - started) / len(columns), 3),
        "seconds_a_document": round(filling / len(columns), 3),
    }


if __name__ == "__main__":
    _command.run(main, Flags)
