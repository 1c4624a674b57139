"""The paper's Tables 1 to 4."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mcmemnet.core.question import SPLITS
from mcmemnet.evaluation.categories import RULES, UNLABELLED, by_category
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.evaluation.paired import mean_accuracy
from mcmemnet.experiments.paper import published
from mcmemnet.experiments.paper.baseline_runs import TRAIN_SAMPLE
from mcmemnet.experiments.paper.corpora import Corpora
from mcmemnet.experiments.paper.results import Results
from mcmemnet.experiments.paper.rows import Row
from mcmemnet.experiments.paper.table import Cell, Table


def table_1(corpora: Corpora, min_count: int) -> Table:
    cells, source = [], corpora.source
    for data in [*corpora.columns.values(), *([source] if source else [])]:
        counts = {split.capitalize(): data.counts.get(split) for split in SPLITS}
        compared = source and data is not source and data.paper in published.SIZES.values()
        counts["Vocabulary"] = len(data.words)
        counts["Not in the source"] = (
            len(data.words - source.words) if source and compared else None
        )
        papers = published.TABLE_1.get(data.paper, (None,) * len(counts))
        about: dict[str, Any] = {"paper_data": data.paper, "same_corpus": data.same_corpus}
        label = f"Source: {data.label}" if data is source else data.label
        cells += [
            Cell(row=name, data=label, column="Count", value=count, paper=paper, **about)
            for (name, count), paper in zip(counts.items(), papers, strict=True)
            if count is not None
        ]
    notes = [
        f"A vocabulary is the words seen at least {min_count} times in the training questions, or "
        "for multiple choice at least once. Names of candidates are not counted in cloze data."
    ]
    if any(isinstance(column, str) for column in corpora.columns):
        notes.append("The paper's counts for MCTest differ from those of the released corpus.")
    return Table("table1", "Table 1. Questions and words", cells, notes)


def table_2(results: Results) -> Table:
    cells = [
        _cell(results, row, split.capitalize(), runs, paper)
        for row in results.rows
        if row.column in results.sizes
        for split, paper in zip(SPLITS, results.paper(row.name, row.column), strict=True)
        if (runs := results.outcomes(row.name, row.column, split))
    ]
    notes = [
        "SW: sliding window. D: distance. W2V: the given word vectors. CIT: curriculum. Jo-train: "
        "joint training. W: weighted. SW+Source, the paper's SW+Dailymail, takes its vectors from "
        "matrix A of MemNN+SrcOnly.",
        "The SW rows and SrcOnly learn nothing from the target's training split, so one result "
        f"stands in every column. For Train, SW rows answer up to {TRAIN_SAMPLE:,} of its "
        "questions, and SrcOnly those of the smallest size.",
    ]
    return Table("table2", "Table 2. Accuracy on cloze questions", cells, notes)


def table_3(results: Results) -> Table:
    smallest, categories = results.sizes[0], results.corpora.categories
    cells, groups = [], {}
    for row in results.rows:
        if row.column != smallest or not (runs := results.outcomes(row.name, smallest)):
            continue
        seeds = [
            by_category(
                dataclasses.replace(run, categories=np.array([categories[id] for id in run.ids]))
            )
            for run in runs
        ]
        groups = seeds[0]
        for name, group in groups.items():
            paper = published.category_accuracy(row.name, name)
            column = f"{name} ({len(group):,})"
            cell = _cell(results, row, column, [seed[name] for seed in seeds], paper)
            cells.append(dataclasses.replace(cell, paper_data="" if paper is None else "CNN-11K"))
    notes = ["The number of questions follows each group's name."]
    if set(groups) <= {*RULES, UNLABELLED}:
        notes += [
            "The data has no labels, so the groups are rule-made. They are not the categories of "
            "Chen et al. (2016), and the paper's figures have no place beside them. To use your "
            "own labels, pass --categories.",
            *(f"{name}. {rule}" for name, rule in RULES.items()),
            "The first rule that applies counts. Clues are the question's words of four or more "
            "characters.",
        ]
    else:
        notes.append(
            "The groups are the given labels. Where one is named like a category of Chen et al. "
            "(2016), the paper's figure for their 100 questions stands beside it."
        )
    if unmatched := results.corpora.unmatched:
        notes.append(f"{unmatched:,} ids in --categories are not those of test questions.")
    return Table("table3", "Table 3. Test accuracy by kind of question", cells, notes)


def table_4(results: Results, ties: str) -> Table:
    cells = []
    for row in results.rows:
        if row.column in results.sizes:
            continue
        controls = dict(_by_support(results.outcomes(row.control, row.column)))
        papers = dict(
            zip(("One", "Multiple", "All"), results.paper(row.name, row.column), strict=True)
        )
        for column, runs in _by_support(results.outcomes(row.name, row.column)):
            control = mean_accuracy(controls[column]).accuracy if controls else None
            cell = _cell(results, row, column, runs, papers[column])
            cells.append(dataclasses.replace(cell, control=control))
    rule = "the first wins, as in the paper" if ties == "first" else "all share the credit"
    notes = [
        f"One and Multiple: the sentences that a question needs. Of tied answers {rule}.",
        "A(size) is matrix A of the MemNN trained on that many of the target's questions. Beside "
        "each transfer row is its accuracy with random vectors in place of A, or in SW+D+W2V of "
        "word2vec. Random vectors match identical words only, so what they gain is not transfer.",
        "Choice is a trained reader. With several sets, each is the others' source.",
    ]
    return Table("table4", "Table 4. Test accuracy on multiple choice", cells, notes)


def _by_support(runs: Sequence[Outcomes]) -> Iterator[tuple[str, list[Outcomes]]]:
    for kind in ("one", "multiple"):
        if runs and kind in runs[0].categories:
            yield kind.capitalize(), [run.select(run.categories == kind) for run in runs]
    if runs:
        yield "All", list(runs)


def _cell(
    results: Results, row: Row, column: str, runs: Sequence[Outcomes], paper: float | None
) -> Cell:
    mean, data = mean_accuracy(runs), results.corpora.columns[row.column]
    return Cell(
        part=row.part,
        row=row.name,
        data=data.label,
        column=column,
        value=mean.accuracy,
        low=mean.interval[0],
        high=mean.interval[1],
        questions=mean.questions,
        seeds=mean.seeds,
        missing_seeds=len(row.runs) - mean.seeds,
        paper=paper,
        paper_data="" if paper is None else data.paper,
        same_corpus=paper is not None and results.same_corpus(row),
    )
