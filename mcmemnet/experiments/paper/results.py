"""The finished runs of a study, by row and column."""

import functools
from collections.abc import Container, Sequence
from pathlib import Path

from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.experiments.paper import published
from mcmemnet.experiments.paper.corpora import Corpora
from mcmemnet.experiments.paper.rows import Column, Row
from mcmemnet.run_files.run_folder import OUTCOMES, finished


class Results:
    """Looks up the finished runs of a row. One in `failed` doesn't count, whatever it holds."""

    def __init__(self, rows: Sequence[Row], corpora: Corpora, failed: Container[Path]) -> None:
        self.rows, self.corpora = rows, corpora
        self._folders = {
            (row.name, row.column): [
                run.folder for run in row.runs if finished(run.folder) and run.folder not in failed
            ]
            for row in rows
        }
        self._load = functools.cache(Outcomes.load)

    @property
    def sizes(self) -> list[Column]:
        """The columns of Table 2, smallest first."""
        return [column for column in self.corpora.columns if not isinstance(column, str)]

    def folders(self, name: str, column: Column) -> list[Path]:
        return self._folders.get((name, column), [])

    def outcomes(self, name: str, column: Column, split: str = "test") -> list[Outcomes]:
        """Returns the outcomes of each finished seed."""
        return [self._load(at / OUTCOMES / f"{split}.json") for at in self.folders(name, column)]

    def paper(self, name: str, column: Column) -> tuple[float | None, ...]:
        """Returns the paper's figures for a row, as `published.accuracies` does."""
        columns = self.corpora.columns
        row = next((row for row in self.rows if row.name == name), None)
        if row and row.vectors_of:
            name = published.transfer_row(columns[row.vectors_of[0]].paper, row.adds_word2vec)
        return published.accuracies(name, columns[column].paper)

    def same_corpus(self, row: Row) -> bool:
        return all(self.corpora.columns[at].same_corpus for at in (row.column, *row.vectors_of))
