"""Fits the weights in `tables/column_reader/sentences/fitted.py`, and prints them.

    python -m benchmarks.sentence_weights --sets=real-tables

Columns are learned from the first rows of a training sheet, at several sizes, and judged on its
last rows. No validation or test sheet is read. Every column serves twice: a choice's evidence is
also a clause, and whether there is a clause is also a yes. Invented documents stand for short ones.
"""

import argparse
import dataclasses
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from benchmarks._invented_tables import KINDS, Table, invented_table
from benchmarks._tables import TableSet, examples_of
from mcmemnet.reading.reader import SpanReader
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.learner import Example, Lesson
from mcmemnet.tables.column_reader.prepared import Folder, SpanSource
from mcmemnet.tables.column_reader.sentences import choices, clauses
from mcmemnet.tables.column_reader.sentences.chances import Cues
from mcmemnet.tables.column_reader.sentences.memories import memories_of
from mcmemnet.tables.column_reader.sentences.query import Query
from mcmemnet.tables.columns import YES, Column

SIZES = (0, 4, 8, 16, 30, 64)
MOST_ROWS = 160
"""Of a training sheet. Half give the examples, and half are judged."""
SILENT_SHARES = {"invented": 0.25, "invented, seldom said": 0.7}
"""How often a document of each invented set says nothing about a column."""
SETS = ("contracts", "nda-terms", *SILENT_SHARES)
SHARES = {"CLAUSE": (0.7, 0.15, 0.12, 0.03), "STATED": (0.2, 0.55, 0.22, 0.03)}
"""How much the right cases of each of `SETS` count in each fit, however many there are."""
CHOICE_EVERY = 3
"""A choice takes longer to learn, so each real column does only one in so many of the sizes."""


class Cases(NamedTuple):
    """Candidates' cues, by name, and whether each was right."""

    cues: Cues
    right: np.ndarray


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="The folder of the sets.")
    for name, cases in all_cases(parser.parse_args().sets).items():
        print(name, "=", json.dumps(fit(cases, SHARES[name]), indent=4))


def all_cases(sets: Path) -> dict[str, list[list[Cases]]]:
    """For each of the two tables of weights, the cases of each of `SETS`."""
    reader = SpanReader.pretrained()
    source = SpanSource(reader.identity, lambda: reader)
    found: dict[str, list[list[Cases]]] = {name: [[] for _ in SETS] for name in SHARES}
    for place, name in enumerate(SETS):
        if name in SILENT_SHARES:
            tables, every = [invented_table(kind, 32, SILENT_SHARES[name]) for kind in KINDS], 1
        else:
            tables, every = [_real_table(TableSet(sets / name))], CHOICE_EVERY
        for table in tables:
            folder = Folder(table.documents, FeatureCache(), source)
            found["CLAUSE"][place] += _clause_cases(table, folder)
            found["STATED"][place] += _stated_cases(table, folder, every)
    return found


def fit(sets: list[list[Cases]], shares: Sequence[float]) -> dict[str, float]:
    """A logistic regression, in which the sets' right cases weigh as `shares` says."""
    tables, right, weights = [], [], []
    for cases, share in zip(sets, shares, strict=True):
        tables += [np.column_stack(np.broadcast_arrays(*one.cues.values(), 1.0)) for one in cases]
        right.append(np.concatenate([one.right for one in cases]))
        weights.append(np.full(len(right[-1]), 2000 * share / right[-1].sum()))
    cues, targets, weight = map(np.concatenate, (tables, right, weights))
    fitted = np.zeros(cues.shape[1])
    for _ in range(12):  # Newton's method, with a ridge penalty of 1.
        chances = expit(cues @ fitted)
        curvature = (cues.T * (weight * chances * (1 - chances))) @ cues + np.eye(len(fitted))
        fitted += np.linalg.solve(curvature, cues.T @ (weight * (targets - chances)) - fitted)
    return dict(zip([*cases[0].cues, "constant"], fitted.round(2).tolist(), strict=True))


def _real_table(table_set: TableSet) -> Table:
    rows = table_set.rows("train")[-MOST_ROWS:]
    columns = [column for column in table_set.columns if column.kind in ("clause", "choice")]
    return Table(table_set.documents(rows), {one: examples_of(one, rows) for one in columns})


def _clause_cases(table: Table, folder: Folder) -> Iterator[Cases]:
    for column, examples in table.examples.items():
        if column.kind != "clause":
            column = Column(column.name, column.question, "clause")
            examples = [Example(one.document, one.evidence) for one in examples]
        pool, judged = _halves(clauses.locate, column, examples, folder)
        memories = memories_of([lesson.document for lesson in judged])
        right = np.zeros(len(memories), bool)
        for lesson, start, end in zip(judged, memories.starts, memories.starts[1:], strict=False):
            starts = [value.start for value in lesson.values if value.start is not None]
            right[start:end] = np.isin(memories.spans[start:end, 0], starts)
        for lessons in _draws(pool):
            weights = clauses.fit(column, lessons, folder)
            scores = Query.from_arrays(weights).scores(memories)
            places, cues = clauses.candidates(weights, memories, scores)
            yield Cases(cues, right[places])


def _stated_cases(table: Table, folder: Folder, every: int) -> Iterator[Cases]:
    for number, (column, examples) in enumerate(table.examples.items()):
        if column.kind == "clause":
            column = Column(column.name, column.question, "yes_no")
            examples = [Example(one.document, (YES,) * bool(one.values)) for one in examples]
        elif number % 2:  # Most sheets quote no evidence.
            examples = [dataclasses.replace(one, evidence=()) for one in examples]
        pool, judged = _halves(choices.locate, column, examples, folder)
        for lessons in _draws(pool)[number % every :: every]:
            weights = choices.fit(column, lessons, folder)
            cues = choices.weigh(column, weights, [lesson.document for lesson in judged]).cues
            yield Cases(cues, np.array([bool(lesson.values) for lesson in judged]))


def _halves(
    locate: Callable[..., list[Lesson]], column: Column, examples: Sequence[Example], folder: Folder
) -> tuple[list[Lesson], list[Lesson]]:
    pairs = [(one, folder.prepare(folder.documents[one.document])) for one in examples]
    lessons = locate(column, pairs)
    return lessons[: len(lessons) // 2], lessons[len(lessons) // 2 :]


def _draws(pool: list[Lesson]) -> list[list[Lesson]]:
    """Lessons for each size that the pool allows, which start at different rows."""
    return [(pool + pool)[size : 2 * size] for size in SIZES if size <= len(pool)]


if __name__ == "__main__":
    main()
