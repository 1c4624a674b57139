"""What a report is to hold."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.workers import Workers
from mcmemnet.runs.config import Config


@dataclasses.dataclass(frozen=True, kw_only=True)
class Study(DataOptions, Workers):
    """The data, seeds and rows of a report."""

    workdir: str = option("runs/reproduce", "Folder for the runs and the report.", required=True)
    target: str = option("", "Cloze questions: a TFDS name or a path.", required=True)
    target_size: tuple[int, ...] = option(
        (), "Training questions in a column of Table 2. May be repeated. Default: all.", least=1
    )
    source: str | None = option(None, "Related cloze questions, for the transfer rows.")
    source_size: int | None = option(None, "Train on only this many of the source.", least=1)
    mctest: tuple[str, ...] = option(
        ("mctest/mc160", "mctest/mc500"), "Data for Table 4. May be repeated; empty for none."
    )
    word_vectors: str | None = option(None, "A word2vec or GloVe file, for the W2V rows.")
    categories: str | None = option(None, "File with the `category` of test questions by `id`.")
    seeds: int = option(3, "Runs in a cell.", least=1)
    chapters: int = option(5, "Chapters in the CIT rows: M.", least=2)
    gamma: float = option(0.5, "γ in the weighted rows.", least=0, most=1)
    order_controls: bool = option(False, "Add CIT rows with reversed and with random chapters.")
    ties: str = option(
        "first",
        "Rule for tied answers in Table 4; first is the paper's.",
        choices=("first", "share"),
    )
    skip: tuple[str, ...] = option((), "A row to leave out, by its name. May be repeated.")
    keep_models: bool = option(False, "Keep the large models that the report doesn't read again.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.source_size and not self.source:
            raise UserError("--source_size has no effect without --source.")
        if self.word_vectors and not Path(self.word_vectors).expanduser().is_file():
            raise UserError(f"There is no file of word vectors at {self.word_vectors}.")

    @property
    def folder(self) -> Path:
        return Path(self.workdir).expanduser()

    @property
    def sizes(self) -> list[int | None]:
        """The sizes of the target, smallest first. None is all of it."""
        return [*sorted(set(self.target_size))] or [None]


class Models(NamedTuple):
    """The settings of each reader. The study replaces their data and seed."""

    paper: Config
    positional: Config | None = None
    match: Config | None = None
    choice: Config | None = None


def short_name(data: str) -> str:
    """Names data without the folders above it, which mean nothing to a report's reader."""
    return "/".join(Path(data).parts[-2:]) or data


def size_name(size: int | None) -> str:
    return "all" if size is None else f"{size:,}" if size % 1000 else f"{size // 1000}K"


def mctest_name(data: str) -> str:
    named = [part for part in ("MC160", "MC500") if part in Path(data).name.upper()]
    return named[0] if named else short_name(data)
