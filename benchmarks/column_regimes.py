"""Puts the paper's questions to the column reader: the hard rule, the curriculum, and a source.

python -m benchmarks.column_regimes --sets=real-tables

Each regime learns from the same draws of example rows, and fills the validation sheet. It prints
the F1 of each, and its gain over the reader as it ships in the mean F1 of a row, with a 95%
interval that allows for the documents and the draws. There are three experiments:

  values    The receipts' columns. The source is the contracts' dates and titles.
  choices   The statements of nda-terms, whose evidence is withheld.
  clauses   Pairs of the contracts' clauses with like names. The source is more rows of the other.

A clause's query is solved exactly, so no order of its examples can change it.
"""

import collections
import dataclasses
import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np

from benchmarks._tables import Row, TableSet, Tally, examples_of
from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.evaluation.paired import compare
from mcmemnet.reading.reader import SpanReader
from mcmemnet.search.words import asked_stems
from mcmemnet.tables.column_reader.cache import Arrays, FeatureCache
from mcmemnet.tables.column_reader.learner import Learner, Lesson
from mcmemnet.tables.column_reader.prepared import Folder, SpanSource
from mcmemnet.tables.column_reader.sentences import choices, clauses, supervision
from mcmemnet.tables.column_reader.sentences.memories import memories_of
from mcmemnet.tables.column_reader.sentences.query import QueryLearner
from mcmemnet.tables.column_reader.windows import attention
from mcmemnet.tables.column_reader.windows.learner import WindowLearner
from mcmemnet.tables.columns import Column
from mcmemnet.training.curriculum import chapters_of
from mcmemnet.training.transfer import domain_weights

PLAIN = "as it ships"
CHAPTERS = 3
HARD_ROUNDS = 3
"""How often the hard rule picks each value's supporting memory again."""
SOURCE_ROWS = 24
TRANSFERS = {
    "joint": ("joint", 0.5),
    "weighted, gamma 0.5": ("weighted", 0.5),
    "weighted, gamma 0.8": ("weighted", 0.8),
}
RECEIPT_SOURCES = {"date": "Agreement Date", "company": "Document Name"}
CLAUSE_PAIRS = 4

_learn = attention.learn


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    sets: str = option("", "The folder of sets.", required=True)
    experiment: tuple[str, ...] = option(("values", "choices", "clauses"), "May be repeated.")
    size: int = option(8, "Example rows.", least=1)
    draws: int = option(3, "How many draws of the example rows.", least=2)
    documents: int = option(50, "Only the first so many rows of the validation sheet.", least=2)


class Task(NamedTuple):
    """One column with one draw of examples, and perhaps the lessons of a source."""

    learner: Learner
    column: Column
    lessons: list[Lesson]
    folder: Folder
    source: list[Lesson]


Regime = Callable[[Task], Arrays]


def main(flags: Flags) -> None:
    for name in flags.experiment:
        set_name, tasks_of, regimes = EXPERIMENTS[name]
        table_set = TableSet(Path(flags.sets, set_name))
        rows = table_set.rows("validation")[: flags.documents]
        tallies = {
            regime: [[Tally() for _ in rows] for _ in range(flags.draws)] for regime in regimes
        }
        columns = set()
        for draw, task in tasks_of(flags, table_set, rows):
            columns.add(task.column.name)
            for regime, fit in regimes.items():
                _judge(task, fit(task), rows, tallies[regime][draw])
        for regime, counted in tallies.items():
            figures = {"experiment": name, "columns": len(columns), "regime": regime}
            figures["f1"] = round(float(np.mean([_total(draw).f1 for draw in counted])), 1)
            if regime != PLAIN:
                figures |= _gain(counted, tallies[PLAIN])
            _command.print_json(figures)


def plain(task: Task) -> Arrays:
    return task.learner.fit(task.column, task.lessons, task.folder)


def hard_windows(task: Task) -> Arrays:
    """Only a value's best mention is right, and its other mentions are rivals."""

    def learn(
        documents: list[attention.Memories],
        targets: list[np.ndarray],
        start: np.ndarray,
        many: bool,
    ) -> attention.Query:
        query = _learn([], [], start, many)
        for _ in range(HARD_ROUNDS):
            supporting = []
            for memories, target in zip(documents, targets, strict=True):
                scores = query.scores(memories)
                supporting.append(np.full_like(target, attention.WRONG))
                for value in set(target) - {attention.WRONG}:
                    supporting[-1][np.where(target == value, scores, -np.inf).argmax()] = value
            query = _learn(documents, supporting, start, many)
        return query

    with mock.patch.object(attention, "learn", learn):
        return plain(task)


def curriculum(task: Task) -> Arrays:
    """Each chapter of examples, by equation 4, goes on from the query of the easier ones."""
    words = [re.findall(r"\w+", lesson.document.text.lower()) for lesson in task.lessons]
    counts = collections.Counter(itertools.chain(*words))
    ease = np.array([np.mean([np.log(counts[word]) for word in set(some)]) for some in words])
    chapter_of = chapters_of(-ease, CHAPTERS, "easy_first", seed=0)
    first = None
    for chapter in range(CHAPTERS):
        in_play = list(itertools.compress(task.lessons, chapter_of <= chapter))
        with mock.patch.object(attention, "learn", functools.partial(_learn, first=first)):
            weights = plain(task._replace(lessons=in_play))
        first = attention.Query(weights["words"], weights["measures"])
    return weights


def windows_with_source(transfer: str, gamma: float, task: Task) -> Arrays:
    """The source's memories join the target's in the loss of equation 6."""
    if not task.source:
        return plain(task)
    ((ours, theirs),) = domain_weights(transfer, gamma, len(task.lessons), len(task.source))
    with mock.patch.object(attention, "learn", return_value=attention.Query(*np.zeros(2))) as seen:
        plain(task._replace(lessons=task.source))
    source_documents, source_targets = seen.call_args.args[:2]

    def learn(
        documents: list[attention.Memories],
        targets: list[np.ndarray],
        start: np.ndarray,
        many: bool,
    ) -> attention.Query:
        weights = [ours] * len(documents) + [theirs] * len(source_documents)
        return _learn(
            documents + source_documents, targets + source_targets, start, many, weights=weights
        )

    with mock.patch.object(attention, "learn", learn):
        return plain(task)


def hard_sentences(task: Task) -> Arrays:
    """Self-supervision takes each example's one best sentence. Answers still sum the attention."""
    learner = choices.learner_for(task.column, task.lessons, task.folder)
    with mock.patch.object(supervision, "ATTENDED", 1):
        supervised = supervision.supervise(task.column, task.lessons, learner)
    return choices.weights_of(task.column, task.lessons, learner, supervised)


def clauses_with_source(transfer: str, gamma: float, task: Task) -> Arrays:
    """The source's sentences join the target's, weighted by equation 6. The cut is the target's."""
    both, count = task.lessons + task.source, len(task.lessons)
    asked = [task.column.name, task.column.asked]
    learner = QueryLearner([lesson.document for lesson in both], task.folder, asked)
    ((ours, theirs),) = domain_weights(transfer, gamma, count, len(task.source))
    weights = np.where(learner.memories.documents < count, ours, theirs)
    wanted, unwanted = clauses.labels(both, learner.memories)
    share = clauses.share_with_answer(task.lessons)
    learned = learner.learn(weights * wanted, weights * unwanted, share)
    memories = memories_of([lesson.document for lesson in task.lessons])
    learned = learned._replace(held_out=learned.held_out[: len(memories)])
    return clauses.weights_of(learned, task.lessons, memories, share)


def value_tasks(flags: Flags, receipts: TableSet, rows: list[Row]) -> Iterator[tuple[int, Task]]:
    contracts = TableSet(Path(flags.sets, "contracts"))
    source_rows = contracts.draw(SOURCE_ROWS)
    source = Folder(contracts.documents(source_rows), FeatureCache())
    by_name = {column.name: column for column in contracts.columns}
    for draw, examples, folder in _draws(flags, receipts, rows):
        for column in receipts.columns:
            learner, others = WindowLearner(folder, hops=1), []
            if name := RECEIPT_SOURCES.get(column.name.lower()):
                others = _lessons(WindowLearner(source, 1), by_name[name], source_rows, source)
            lessons = _lessons(learner, column, examples, folder)
            yield draw, Task(learner, column, lessons, folder, others)


def choice_tasks(flags: Flags, terms: TableSet, rows: list[Row]) -> Iterator[tuple[int, Task]]:
    for draw, examples, folder in _draws(flags, terms, rows):
        bare = [{key: row[key] for key in row if "(evidence)" not in key} for row in examples]
        for column in terms.columns:
            yield draw, Task(choices, column, _lessons(choices, column, bare, folder), folder, [])


def clause_tasks(flags: Flags, contracts: TableSet, rows: list[Row]) -> Iterator[tuple[int, Task]]:
    source_rows = contracts.rows("train")[-SOURCE_ROWS:]
    source = Folder(contracts.documents(source_rows), FeatureCache())
    for draw, examples, folder in _draws(flags, contracts, rows):
        for pair in _related([column for column in contracts.columns if column.kind == "clause"]):
            for column, other in itertools.permutations(pair):
                lessons = _lessons(clauses, column, examples, folder)
                others = _lessons(clauses, other, source_rows, source)
                yield draw, Task(clauses, column, lessons, folder, others)


def _related(columns: Sequence[Column]) -> list[tuple[Column, Column]]:
    """The pairs whose names and questions share the most words. No column is in two."""

    def likeness(pair: tuple[Column, Column]) -> float:
        names = [set(asked_stems(column.name)) for column in pair]
        questions = [set(asked_stems(column.asked)) for column in pair]
        return sum(len(one & other) / len(one | other) for one, other in (names, questions))

    pairs: list[tuple[Column, Column]] = []
    for pair in sorted(itertools.combinations(columns, 2), key=likeness, reverse=True):
        if set(pair).isdisjoint(itertools.chain(*pairs)):
            pairs.append(pair)
    return pairs[:CLAUSE_PAIRS]


def _draws(
    flags: Flags, table_set: TableSet, rows: list[Row]
) -> Iterator[tuple[int, list[Row], Folder]]:
    reader, cache = SpanReader.pretrained(), FeatureCache()
    draws = [table_set.draw(flags.size, draw) for draw in range(flags.draws)]
    documents = table_set.documents(itertools.chain(rows, *draws))
    for draw, examples in enumerate(draws):
        some = {row["document"]: documents[row["document"]] for row in examples + rows}
        yield draw, examples, Folder(some, cache, SpanSource(reader.identity, lambda: reader))


def _lessons(learner: Learner, column: Column, rows: list[Row], folder: Folder) -> list[Lesson]:
    examples = examples_of(column, rows)
    pairs = [(one, folder.prepare(folder.documents[one.document])) for one in examples]
    return learner.locate(column, pairs)


def _judge(task: Task, weights: Arrays, rows: list[Row], tallies: list[Tally]) -> None:
    for row, tally in zip(rows, tallies, strict=True):
        for example in examples_of(task.column, [row]):
            document = task.folder.prepare(task.folder.documents[example.document])
            values = task.learner.read(task.column, weights, document).values
            tally.add(task.column, [value.text for value in values], example.values)


def _total(tallies: list[Tally]) -> Tally:
    return Tally(*map(sum, zip(*map(dataclasses.astuple, tallies), strict=True)))


def _gain(regime: list[list[Tally]], baseline: list[list[Tally]]) -> dict[str, object]:
    """The paired test. Draws are paired too, so it is their differences that are tested."""

    def row_f1(draws: list[list[Tally]]) -> np.ndarray:
        return np.array([[t.f1 / 100 if t.given + t.wanted else 1 for t in one] for one in draws])

    def outcomes(differences: np.ndarray) -> Outcomes:
        numbers = np.arange(len(differences))
        credit = (1 + differences) / 2  # Outcomes lie between 0 and 1. This halves the result.
        return Outcomes(numbers, numbers, credit, credit * np.nan, np.full(len(numbers), ""))

    differences = row_f1(regime) - row_f1(baseline)
    test = compare(map(outcomes, differences), outcomes(0 * differences[0]))
    return {
        "gain": round(2 * test.difference, 1),
        "interval": [round(2 * end, 1) for end in test.interval],
        "p": round(test.p_value, 3),
    }


def _transfers(fit: Callable[[str, float, Task], Arrays]) -> dict[str, Regime]:
    return {name: functools.partial(fit, *settings) for name, settings in TRANSFERS.items()}


EXPERIMENTS: dict[str, tuple[str, Callable[..., Iterator[tuple[int, Task]]], dict[str, Regime]]] = {
    "values": (
        "receipts",
        value_tasks,
        {PLAIN: plain, "hard rule": hard_windows, "curriculum": curriculum}
        | _transfers(windows_with_source),
    ),
    "choices": ("nda-terms", choice_tasks, {PLAIN: plain, "hard rule": hard_sentences}),
    "clauses": ("contracts", clause_tasks, {PLAIN: plain} | _transfers(clauses_with_source)),
}

if __name__ == "__main__":
    _command.run(main, Flags)
