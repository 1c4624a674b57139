"""`ask --each` and `evaluate --each`: their flags, and the calls that make and score the table."""

import dataclasses
import functools
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from launch import _command
from launch._model import AnswerFlags, RunFlags
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.workers import Workers
from mcmemnet.files import storage, writing
from mcmemnet.library import terminal
from mcmemnet.library.library import check_not_empty, open_index

if TYPE_CHECKING:  # They are imported when needed, so that one question doesn't wait for them.
    from mcmemnet.tables.filling import Filling
    from mcmemnet.tables.folder import FolderDocuments
    from mcmemnet.tables.job import Finished, Output
    from mcmemnet.tables.sheets.plan import Plan

_ONLY_WITH_EACH = (
    *("examples", "column_file", "review", "empty_means_none", "min_precision"),
    *("output", "overwrite", "jobs", "dask"),
)
_log = logging.getLogger("mcmemnet")
_loaded: dict[str, ReadsSpans] = {}
"""The reader that this process used last, under its identity."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class EachFlags(DataOptions, RunFlags, Workers):
    NEEDS = dict.fromkeys(_ONLY_WITH_EACH, ("each", (True,)))

    each: bool = option(False, "Fill a table, with a row for each of the --documents.")
    examples: str | None = option(
        None, "With --each: your half-filled sheet, CSV or Excel. It is only read."
    )
    column_file: str | None = option(
        None, "With --each: a table of name, question, kind, many, options. Default: the sheet's."
    )
    review: str | None = option(
        None,
        "With --each: learn from this review of `serve`: its file, or the folder that it is of.",
    )
    empty_means_none: bool = option(
        False,
        "In rows of --examples that you filled, an empty cell means the document doesn't say.",
    )
    min_precision: float | None = option(
        None,
        "With --each: mark cells unsure until this share of the rest is right.",
        least=0,
        most=1,
    )
    output: str = option("", "With --each: a .xlsx, .csv or .jsonl file. A stopped job goes on.")
    overwrite: bool = option(False, "With --each: replace an --output that holds something else.")
    jobs: int | None = option(
        1, "With --each: local processes, of one thread each. 1 stays in this.", least=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.review and (self.examples or self.column_file):
            raise UserError(
                "A --review has its own columns and examples. To add a sheet's, upload it in the "
                "page of `mcmemnet serve`."
            )
        if self.empty_means_none and not self.examples:
            raise UserError("--empty_means_none is about the cells of --examples. Give that too.")

    def without_effect(self) -> dict[str, str]:
        for_questions = (
            ("min_confidence", "always_answer")
            if self.examples or self.column_file or self.review
            else ()
        )
        reason = "on a sheet's columns. --min_precision marks their unsure cells"
        return super().without_effect() | dict.fromkeys(for_questions, reason)


def write_table(
    flags: EachFlags, folder: str, asked: Sequence[str], source: str | None, as_text: bool
) -> None:
    """Fills the table, and prints what came of it.

    Args:
        folder: The documents.
        asked: Plain questions, from the file `source` if any.
        as_text: Whether stdout is for a person. If not, it gets JSON, and stderr the words.
    """
    from mcmemnet.tables import job, questions, report
    from mcmemnet.tables.output import files
    from mcmemnet.tables.sheets.inputs import plan_of
    from mcmemnet.tables.sheets.plan import Plan

    files.ending_of(flags.output)
    flags.warn_of_ignored()
    has_sheet = flags.examples or flags.column_file
    if flags.review and asked:
        raise UserError("A --review has its own columns. Add more in the page of `mcmemnet serve`.")
    if asked or not (has_sheet or flags.review):
        asked = questions.checked(dict.fromkeys(map(str.strip, asked)))
    documents = _open_documents(flags, folder, {"--input": source})
    output = _output(flags, documents, asked)
    if flags.review:
        plan = _plan_of_review(flags, documents)
    elif has_sheet:
        plan = plan_of(documents, flags.column_file, flags.examples, asked, **_sheet_options(flags))
    else:
        plan = Plan.of_questions(asked)
    filling = _learn(flags, plan, documents)
    finished = job.run(filling, output, flags, storage.data_dir(flags))
    words = f"{report.as_text(finished.table)}\n{_closing_words(flags, filling, finished)}"
    if as_text:
        print(words)
    else:
        _command.print_json(_summary(flags, filling, finished))
        _log.info(words)  # Last, so that it is in sight where the two streams share a screen.


def score_table(flags: EachFlags, folder: str, data: str) -> dict[str, Any]:
    """Fills the table for the documents of the sheet `data`, and scores it against that."""
    from mcmemnet.tables import job, scores
    from mcmemnet.tables.sheets import grids, sheet
    from mcmemnet.tables.sheets.inputs import plan_of
    from mcmemnet.tables.sheets.plan import Plan

    flags.warn_of_ignored()
    documents = _open_documents(flags, folder, {"--data": data})
    output = _output(flags, documents, ()) if flags.output else None
    right = sheet.read(grids.from_file(data, flags.text_encoding), documents.lookup())
    for notice in right.notices:
        _log.warning(terminal.safe(notice))
    if flags.review:
        plan = _plan_of_review(flags, documents)
    else:
        examples = flags.examples or (None if flags.column_file else data)
        plan = plan_of(documents, flags.column_file, examples, **_sheet_options(flags))
    if (
        not flags.examples and not flags.review
    ):  # The right values name the columns, and mustn't teach them.
        no_examples: dict[str, Any] = {column.name: () for column in plan.columns}
        plan = Plan(plan.columns, tuple(no_examples), examples=no_examples, remarks=plan.remarks)
    filling = _learn(flags, plan, documents)
    if output:
        table = job.run(filling, output, flags, storage.data_dir(flags)).table
    else:
        table = filling.fill(flags, only={row.document for row in right.rows if row.document})
    figures = scores.score(table, right)
    if left_out := figures["examples_left_out"]:
        _log.warning(f"{left_out:,} cells of {data} are also examples, so they aren't scored.")
    return {"documents": sum(row.document is not None for row in right.rows)} | figures


def _plan_of_review(flags: EachFlags, documents: "FolderDocuments") -> "Plan":
    from mcmemnet.review import location
    from mcmemnet.review.examples import plan_of_review
    from mcmemnet.review.store import Store

    return plan_of_review(Store(location.path_of(flags.review, documents.root)), documents)


def _sheet_options(flags: EachFlags) -> dict[str, Any]:
    return {"empty_means_none": flags.empty_means_none, "encoding": flags.text_encoding}


def _open_documents(
    flags: EachFlags, folder: str, read: dict[str, str | None]
) -> "FolderDocuments":
    """Opens the folder, less the files that flags name. `read` has further ones, by their flag."""
    from mcmemnet.core.document import Unread
    from mcmemnet.tables.folder import FolderDocuments

    read = read | {"--examples": flags.examples, "--column_file": flags.column_file}
    if flags.review:
        from mcmemnet.review import location

        read["--review"] = str(location.path_of(flags.review, Path(folder)))
    if flags.output:
        inputs = {flag: [path] for flag, path in (read | {"--documents": folder}).items()}
        writing.refuse_to_replace(Path(flags.output).expanduser(), "--output", inputs)
    named = [Path(path).expanduser() for path in (*read.values(), flags.output) if path]
    index = open_index(folder, flags, warn=False)
    documents = FolderDocuments(index, without=named)
    terminal.warn_of([Unread(*file) for file in documents.unread.items()])
    check_not_empty(index)
    documents.check_not_empty()
    return documents


def _output(flags: EachFlags, documents: "FolderDocuments", asked: Sequence[str]) -> "Output":
    from mcmemnet.tables.job import Output

    paths = (flags.examples or flags.review, flags.column_file, flags.model_dir)
    files = [str(Path(path).expanduser().resolve()) if path else "" for path in paths]
    settings = flags.encoder, flags.always_answer
    source = repr((str(documents.root), tuple(asked), files, settings))
    path = Path(flags.output).expanduser()
    return Output(path, source, flags.overwrite, is_among_documents=documents.holds(path))


def _learn(flags: EachFlags, plan: "Plan", documents: "FolderDocuments") -> "Filling":
    from mcmemnet.tables.column_reader.prepared import SpanSource
    from mcmemnet.tables.filling import Filling

    names = [field.name for field in dataclasses.fields(AnswerFlags) if hasattr(flags, field.name)]
    answering = AnswerFlags(**{name: getattr(flags, name) for name in names})
    options = DataOptions(data_dir=flags.data_dir, download=flags.download)
    try:
        reader = _load(answering, options)
    except UserError as error:
        if flags.model_dir or flags.encoder or not any(plan.examples.values()):
            raise
        _log.warning(f"The columns are learned from your examples alone. {error}")
        span_source = None
    else:
        _loaded.clear()
        _loaded[reader.identity] = reader
        load = functools.partial(_same_reader, reader.identity, answering, options)
        span_source = SpanSource(reader.identity, load)
    return Filling(plan, documents, span_source, storage.data_dir(flags), flags.min_precision)


def _load(flags: AnswerFlags, options: DataOptions) -> ReadsSpans:
    return flags.span_reader(options)


def _same_reader(identity: str, flags: AnswerFlags, options: DataOptions) -> ReadsSpans:
    """Returns the job's reader, which a worker opens for itself the first time."""
    if identity not in _loaded:
        reader = _load(flags, options)
        if reader.identity != identity:
            raise UserError(
                "A worker has another model, or another version of mcmemnet, than this."
            )
        _loaded.clear()
        _loaded[identity] = reader
    return _loaded[identity]


def _closing_words(flags: EachFlags, filling: "Filling", finished: "Finished") -> str:
    added = f", {filling.added:,} of them for files that your sheet doesn't list"
    words = (
        f"Wrote {flags.output}: {len(finished.table.rows):,} rows{added if filling.added else ''}."
    )
    if finished.rows_kept:
        words += f" {finished.rows_kept:,} were filled by an earlier run."
    return terminal.safe(words)


def _summary(flags: EachFlags, filling: "Filling", finished: "Finished") -> dict[str, Any]:
    from mcmemnet.tables import report

    columns = report.as_data(finished.table)
    for name, lost in filling.not_found.items():
        columns[name]["not_found"] = [{"document": where, "value": text} for where, text in lost]
    return {
        "output": str(Path(flags.output).expanduser()),
        "documents": len(filling.documents),
        "questions": len(columns),
        "rows_kept": finished.rows_kept,
        "unread": filling.documents.unread,
        "documents_not_found": [r.name for r in filling.plan.rows if r.name and not r.document],
        "columns": columns,
    }
