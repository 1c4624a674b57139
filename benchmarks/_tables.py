"""A set of documents with the sheets that people filled from them, and the score of a table.

A set is a folder with `documents.tar.xz`, `columns.csv`, `train.csv`, `validation.csv` and
`test.csv`. A cell holds one value a line, or "none". An empty one wasn't checked.
"""

import csv
import dataclasses
import functools
import tarfile
import tempfile
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path, PurePosixPath

from mcmemnet.core.document import Document
from mcmemnet.documents.listing import Listed, list_files
from mcmemnet.documents.reading import read_documents
from mcmemnet.tables.column_reader.learner import Example
from mcmemnet.tables.columns import Column

Row = dict[str, str]


@dataclasses.dataclass(frozen=True)
class TableSet:
    folder: Path

    @functools.cached_property
    def columns(self) -> list[Column]:
        return [
            Column(
                row["name"],
                row["question"],
                row["kind"],
                row["many"] == "yes",
                tuple(filter(None, row["options"].split("|"))),
            )
            for row in self.rows("columns")
        ]

    def rows(self, sheet: str) -> list[Row]:
        csv.field_size_limit(10**8)
        with (self.folder / f"{sheet}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def draw(self, size: int, number: int = 0) -> list[Row]:
        """The first so many training rows, or the next so many, going round at the end."""
        rows = self.rows("train")
        size = min(size, len(rows))
        return [rows[place % len(rows)] for place in range(number * size, (number + 1) * size)]

    def documents(self, rows: Iterable[Row], archive: str = "documents") -> dict[str, Document]:
        """Those of the rows' documents that an archive holds, under the names in the rows."""
        names = {_stem(row["document"]): row["document"] for row in rows}
        with tempfile.TemporaryDirectory() as folder:
            self.unpack(names.values(), Path(folder), archive)
            files = (one for one in list_files(Path(folder)) if isinstance(one, Listed))
            read = (one for file in files for one in read_documents(file))
            return {names[_stem(one.name)]: one for one in read if isinstance(one, Document)}

    def unpack(self, names: Collection[str], folder: Path, archive: str = "documents") -> None:
        stems = set(map(_stem, names))
        with tarfile.open(self.folder / f"{archive}.tar.xz") as packed:
            packed.extractall(
                folder, (one for one in packed if _stem(one.name) in stems), filter="data"
            )


@dataclasses.dataclass
class Tally:
    """Counts of values: those that were right, those given, and those wanted."""

    right: int = 0
    given: int = 0
    wanted: int = 0

    def add(self, column: Column, given: Sequence[str], wanted: Sequence[str]) -> None:
        self.right += sum(column.hits(given, wanted))
        self.given += len(given)
        self.wanted += len(wanted)

    @property
    def f1(self) -> float:
        """In percent."""
        return round(200 * self.right / max(self.given + self.wanted, 1), 1)


def values_of(cell: str) -> tuple[str, ...]:
    lines = map(str.strip, cell.splitlines())
    return tuple(line for line in lines if line and line.lower() != "none")


def examples_of(column: Column, rows: Iterable[Row]) -> list[Example]:
    """The cells of a column that were checked, with their evidence if the sheet has any."""
    return [
        Example(
            row["document"],
            values_of(row[column.name]),
            values_of(row.get(f"{column.name} (evidence)", "")),
        )
        for row in rows
        if row[column.name].strip()
    ]


def _stem(name: str) -> str:
    return PurePosixPath(name).stem
