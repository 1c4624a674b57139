"""A table of the report, as a list of cells: each is a line of its CSV file."""

import dataclasses


@dataclasses.dataclass(frozen=True, kw_only=True)
class Cell:
    """An accuracy with its 95% interval, or a count.

    Attributes:
        part: The heading above its row.
        data: The heading above its column.
        control: The accuracy with random vectors in place of the transferred ones.
        paper: The paper's figure, which is for `paper_data`.
    """

    part: str = ""
    row: str
    data: str
    column: str
    value: float
    low: float | None = None
    high: float | None = None
    questions: int | None = None
    seeds: int | None = None
    missing_seeds: int = 0
    control: float | None = None
    paper: float | None = None
    paper_data: str = ""
    same_corpus: bool = False


@dataclasses.dataclass(frozen=True)
class Table:
    name: str
    title: str
    cells: list[Cell]
    notes: list[str]

    @property
    def rows(self) -> dict[str, str]:
        """Maps each row to its part."""
        return {cell.row: cell.part for cell in self.cells}

    @property
    def groups(self) -> dict[str, list[str]]:
        """Maps each `data` to its columns."""
        return {
            data: list(dict.fromkeys(cell.column for cell in self.cells if cell.data == data))
            for data in dict.fromkeys(cell.data for cell in self.cells)
        }

    def at(self, row: str, data: str, column: str) -> Cell | None:
        return next(
            (c for c in self.cells if (c.row, c.data, c.column) == (row, data, column)), None
        )

    def paper_data(self, data: str) -> str:
        """Says what the paper's figures under a heading were measured on."""
        for cell in self.cells:
            if cell.data == data and cell.paper is not None:
                return f"paper: {cell.paper_data}{'' if cell.same_corpus else ', another corpus†'}"
        return ""
