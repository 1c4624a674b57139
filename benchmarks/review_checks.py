"""Simulates reviews: how many checks "Check next" saves, and whether the audit's interval holds.

python -m benchmarks.review_checks --sets=real-tables --set=receipts --documents=200

A person who knows the sheet's values checks cells, from none, until 95% of all cells are right by
the set's score: once as "Check next" offers them, and once at random. A column refits whenever its
checks have grown by `--growth`.

The columns as they were at each refit of the random order are kept, and serve for `--reviews`
simulated audits. In each, the column improves along the way, and the person mixes random checks
with "Check next" and with picking cells that look right or wrong. Half of them stop as soon as the
interval shows 90%, which is the hardest case for it. An audit that ends with too few random checks
to state an interval doesn't count.
"""

import collections
import dataclasses
import functools
import random
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks._tables import Row, TableSet, examples_of, values_of
from launch import _command
from mcmemnet.core.document import Document
from mcmemnet.core.options import Options, option
from mcmemnet.reading.reader import SpanReader
from mcmemnet.review import audit, offers
from mcmemnet.review.contents import Check, Reason
from mcmemnet.review.guessing import REFIT_BYTES
from mcmemnet.tables.cells import SURE, Cell, Value
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.prepared import SpanSource
from mcmemnet.tables.column_reader.reader import ColumnReader
from mcmemnet.tables.columns import Column

_WANTED = 0.95
_HABITS = ("random", "next", "looks right", "looks wrong")
"""What a simulated person does between random checks."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    sets: str = option("", "The folder of sets.", required=True)
    set: tuple[str, ...] = option(("receipts", "contracts"), "May be repeated.")
    documents: int = option(200, "So many rows of validation.csv, and then of train.csv.", least=20)
    every: int = option(1, "Take every so-manyth column.", least=1)
    growth: float = option(0.4, "The share of new checks at which a column refits.", least=0)
    reviews: int = option(200, "How many audits to simulate in each set.", least=1)
    span_reader: bool = option(True, "Without it, the words alone are used.")
    cache: str = option("", "A folder that keeps features and the span reader's answers.")
    seed: int = option(0, "Seeds the random order and the audits.")


class Stage(NamedTuple):
    """A column after a refit: its guess for each document that it wasn't taught."""

    column: Column
    guesses: dict[str, Cell]


class Simulated:
    """One column, as it is checked and refitted."""

    def __init__(
        self,
        column: Column,
        rows: Sequence[Row],
        documents: Mapping[str, Document],
        reader: ColumnReader,
    ) -> None:
        self.column, self._documents, self._reader = column, documents, reader
        self.rows = {row["document"]: row for row in rows if row[column.name].strip()}
        self.checks: dict[str, Check] = {}
        self.stages: list[Stage] = []
        self.refit()

    def refit(self) -> None:
        examples = examples_of(self.column, (self.rows[name] for name in sorted(self.checks)))
        learned = self._reader.learn(self.column, examples).learned
        self.guesses = {
            name: self._reader.fill([learned], self._documents[name], SURE)[0]
            for name in self.rows
            if name not in self.checks
        }
        self.wrong = {name for name, cell in self.guesses.items() if not self._is_right(name, cell)}
        self.taught = len(self.checks)
        self.stages.append(Stage(self.column, self.guesses))

    def check(self, name: str, growth: float) -> None:
        self.checks[name] = Check(self.column.name, name, ())
        self.wrong.discard(name)
        if len(self.checks) >= max(2, (1 + growth) * self.taught, self.taught + 2):
            self.refit()

    def _is_right(self, name: str, cell: Cell) -> bool:
        given, wanted = cell.text.splitlines(), values_of(self.rows[name][self.column.name])
        return len(given) == len(wanted) and all(self.column.hits(given, wanted))


def checks_needed(columns: Sequence[Simulated], flags: Flags, at_random: bool) -> int:
    cells = [(column, name) for column in columns for name in column.rows]
    random.Random(flags.seed).shuffle(cells)
    by_name = {one.column.name: one for one in columns}
    for count, (column, name) in enumerate(cells):
        if sum(len(one.wrong) for one in columns) <= (1 - _WANTED) * len(cells):
            return count
        if not at_random:
            found = (offers.least_sure(id, one.guesses, one.checks) for id, one in by_name.items())
            offer = max(filter(None, found), key=lambda one: one.doubt)
            column, name = by_name[offer.column], offer.content
        column.check(name, flags.growth)
    return len(cells)


def audited(simulated: Simulated, habit: str, draw: random.Random) -> tuple[audit.Audit, float]:
    """Returns what a person is told in the end, and the share that really is right."""
    column = simulated.column
    stages = [one.guesses for one in simulated.stages if len(one.guesses) > len(simulated.rows) / 2]
    stages = stages[draw.randrange(len(stages)) :]
    order = draw.sample(sorted(stages[-1]), len(stages[-1]))  # No stage was taught these.
    truth = {
        name: tuple(Value(one.split(" | ")[0]) for one in values_of(row[column.name]))
        for name, row in simulated.rows.items()
    }
    checks: dict[str, Check] = {}
    steps, stops_early = draw.randint(len(order) // 5, len(order) * 3 // 5), draw.random() < 0.5
    for step in range(1, steps + 1):
        stage = stages[step * len(stages) // (steps + 1)]
        guesses = {name: stage[name] for name in order}
        right = {one: audit.is_right(column, guesses[one].values, truth[one]) for one in order}
        doing = habit if step > 1 and draw.random() < 0.5 else "random"
        name, reason = audit.drawn_so_far(order, checks)[1], Reason.RANDOM
        if doing == "next" and (offer := offers.least_sure("", guesses, checks)):
            name, reason = offer.content, Reason.NEXT
            for other in offer.outranked_by:
                checks[other] = dataclasses.replace(checks[other], reason=Reason.NEXT)
        elif doing != "random":
            left = sorted(set(order) - set(checks))
            wanted = [one for one in left if right[one] == (doing == "looks right")]
            name, reason = draw.choice(wanted or left), Reason.CHOSEN
        assert name
        checks[name] = Check("", name, truth[name], reason, guess_was_right=right[name], began=step)
        told = audit.judge(column, order, checks, guesses.get)
        assert told
        if stops_early and told.interval[0] >= audit.GOALS[0]:
            break
    assert told
    return told, sum(right[one] for one in order if one not in checks) / told.unchecked


def intervals(columns: Sequence[Simulated], flags: Flags) -> dict[str, Any]:
    draw = random.Random(flags.seed)
    held: collections.Counter[str] = collections.Counter()
    stated: list[audit.Audit] = []
    while len(stated) < flags.reviews:
        habit = _HABITS[len(stated) % len(_HABITS)]
        told, share = audited(draw.choice(columns), habit, draw)
        if told.can_tell:
            held[habit] += told.interval[0] <= share <= told.interval[1]
            stated.append(told)
    return {
        "intervals_that_hold": f"{held.total()} of {flags.reviews}",
        "by_habit": dict(held),
        "mean_width": round(100 * fmean(one.interval[1] - one.interval[0] for one in stated)),
        "mean_random_checks": round(fmean(one.drawn for one in stated)),
    }


def main(flags: Flags) -> None:
    cache = FeatureCache(Path(flags.cache) if flags.cache else None)
    load = functools.cache(SpanReader.pretrained)
    source = SpanSource(load().identity, load) if flags.span_reader else None
    for name in flags.set:
        table_set, started = TableSet(Path(flags.sets, name)), time.process_time()
        rows = [*table_set.rows("validation"), *table_set.rows("train")][: flags.documents]
        documents = table_set.documents(rows)
        reader, needed = ColumnReader(documents, cache, source, REFIT_BYTES), {}
        for order in ("next", "random"):
            taken = table_set.columns[:: flags.every]
            columns = [Simulated(column, rows, documents, reader) for column in taken]
            cells, wrong = (
                sum(len(getattr(one, part)) for one in columns) for part in ("rows", "wrong")
            )
            needed[order] = checks_needed(columns, flags, at_random=order == "random")
        figures = {"set": name, "cells": cells, "wrong_at_first": wrong, "checks": needed}
        figures["ratio"] = round(needed["next"] / max(needed["random"], 1), 2)
        figures |= intervals(columns, flags)
        _command.print_json(figures | {"cpu_seconds": round(time.process_time() - started)})


if __name__ == "__main__":
    _command.run(main, Flags)
