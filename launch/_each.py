"""`launch.ask --each`: its flags, and the call that makes the table."""

import dataclasses
import functools
from collections.abc import Sequence
from pathlib import Path

from launch import _command
from launch._model import AnswerFlags
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.workers import Workers
from mcmemnet.files import storage, writing
from mcmemnet.library import each
from mcmemnet.library.library import open_index
from mcmemnet.run_files import manifest, run_folder


@dataclasses.dataclass(frozen=True, kw_only=True)
class EachFlags(DataOptions, AnswerFlags, Workers):
    NEEDS = dict.fromkeys(("output", "overwrite", "jobs", "dask"), ("each", (True,)))

    each: bool = option(False, "Put every question to every document, and write a table.")
    output: str = option("", "With --each: the .csv file. A stopped job goes on in it.")
    overwrite: bool = option(False, "With --each: replace an --output that holds something else.")
    jobs: int | None = option(
        1, "With --each: local processes, of one thread and 1.5 GB each. 1 stays in this.", least=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.each and not self.output.lower().endswith(".csv"):
            raise UserError("--each writes a CSV file. Name one, as in --output=answers.csv.")


def write_table(flags: EachFlags, documents: str, asked: Sequence[str], source: str | None) -> None:
    """Puts the questions, which came from the file `source` if any, to each of the documents."""
    from mcmemnet.tables.filling import Job, fill_table

    flags.warn_of_ignored()
    output = Path(flags.output).expanduser()
    writing.refuse_to_replace(output, "--output", {"--input": [source], "--documents": [documents]})
    questions = each.checked(dict.fromkeys(map(str.strip, asked)))
    index = open_index(documents, flags, warn=False)
    settings = {field.name: getattr(flags, field.name) for field in dataclasses.fields(AnswerFlags)}
    answering = AnswerFlags(**settings)
    options = DataOptions(data_dir=flags.data_dir, download=flags.download)
    job = Job(questions, _name_of(answering), functools.partial(_load, answering, options))
    summary = fill_table(index, job, output, flags, storage.data_dir(flags), flags.overwrite)
    _command.print_json(summary)


def _name_of(flags: AnswerFlags) -> str:
    """A run counts by what its folder holds, since training may put another there."""
    run = Path(flags.model_dir).expanduser()
    held = [run / run_folder.MODEL, run / manifest.NAME] if flags.model_dir else []
    settings = dataclasses.replace(flags, model_dir="")
    return storage.fingerprint(repr(settings), *filter(Path.is_file, held))


def _load(flags: AnswerFlags, options: DataOptions) -> ReadsSpans:
    return flags.span_reader(options)
