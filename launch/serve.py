"""Serves a page to review a table, and to ask and teach a reader; and the same as a JSON API.

python -m launch.serve --documents=contracts
python -m launch.serve --documents=manuals --labels=labels.jsonl
python -m launch.serve --model_dir=runs/mine --port=8080
"""

import contextlib
import dataclasses
import functools
import importlib.util
import itertools
import logging
import os
import signal
from collections.abc import Iterable
from pathlib import Path

from launch import _command, _flags
from launch._model import AnswerFlags
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.data.asked import open_questions
from mcmemnet.encoders.hub import DEFAULT_READER
from mcmemnet.files import storage
from mcmemnet.library.library import open_index
from mcmemnet.review import location
from mcmemnet.review.review import Review
from mcmemnet.runs.config import Config
from mcmemnet.search.index import Index
from mcmemnet.server.access import TOKEN_VARIABLE, Access
from mcmemnet.server.service import MOST_WAITING, FixedReader, Service
from mcmemnet.teaching import given, training
from mcmemnet.teaching.labels.store import Labels
from mcmemnet.teaching.queue import LEAST_SURE, ORDERS
from mcmemnet.teaching.readers import Base, Readers
from mcmemnet.teaching.teacher import Teacher
from mcmemnet.teaching.workdir import Workdir

_log = logging.getLogger("mcmemnet")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions, AnswerFlags):
    documents: str | None = option(
        None, "A folder of documents, an archive or one file. Without it, callers send passages."
    )
    review: str | None = option(
        None, "The .jsonl file that keeps the table's checked cells. Default: in your data folder."
    )
    labels: str | None = option(None, "The .jsonl file that keeps the labels. It may be new.")
    workdir: str | None = option(
        None, "The folder for taught runs. Default: NAME-runs, beside the labels NAME.jsonl."
    )
    train_flag: tuple[str, ...] = option(
        (), "A flag for launch.train, such as --epochs=2. May be repeated.", text=True
    )
    input: str | None = option(
        None, "Questions to label: any data, a sheet with a document for each, or a .txt file."
    )
    split: str = option("all", "Which of them.", choices=(*SPLITS, "all"))
    limit: int | None = option(None, "Offer only the first so many.", least=1)
    order: str = option(LEAST_SURE, "The order in which they are offered.", choices=ORDERS)
    host: str = option("127.0.0.1", "The address to listen on. Any but loopback needs --token.")
    port: int = option(8000, "0 takes any that is free.", least=0, most=65535)
    token: str | None = option(
        None,
        f"What every request must show. Default: ${TOKEN_VARIABLE} (hidden from ps), or new.",
        text=True,
    )
    allowed_host: tuple[str, ...] = option(
        (), "Another name by which callers reach the server. May be repeated.", text=True
    )
    max_waiting: int = option(MOST_WAITING, "Questions that may wait before 503.", least=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.input and not self.labels:
            raise UserError("--input gives questions to label, so it needs --labels=FILE.jsonl.")

    def without_effect(self) -> dict[str, str]:
        unused = super().without_effect()
        if not self.input:
            about_files = ("split", "limit", "columns", "split_seed", "manual_dir")
            unused |= dict.fromkeys(about_files, "without --input")
        if not self.documents:
            unused["review"] = "without --documents"
        about_labels = ("workdir", "train_flag", "order")
        if not self.labels:
            unused |= dict.fromkeys(about_labels, "without --labels")
        elif not self.keeps_labels:
            reason = f"on a {self.spec.task} reader: labels mark words, for a span reader"
            unused |= dict.fromkeys(("labels", "input", *about_labels), reason)
        return unused

    @property
    def keeps_labels(self) -> bool:
        return bool(self.labels) and self.reads_spans

    @property
    def base(self) -> Base:
        return Base.of(self.model_dir, self.encoder or DEFAULT_READER)


def main(flags: Flags) -> None:
    access = Access(flags.host, flags.token or os.environ.get(TOKEN_VARIABLE), flags.allowed_host)
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise UserError("The server needs more libraries: pip install 'mcmemnet[serve]'.")
    from mcmemnet.server import listening
    from mcmemnet.server.app import app_of

    if flags.documents:
        flags.check_reads_spans()
    with (
        listening.listen(flags.host, flags.port) as listener,
        contextlib.closing(service_of(flags)) as service,
        access.token_file(listener.getsockname()[1]) as token_file,
    ):
        server = listening.server_of(app_of(service, access))
        url = access.address(listening.url_of(listener))
        # Uvicorn raises a signal again when it has stopped, and training must still be ended then.
        for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
            if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(
                    getattr(signal, name), lambda *_: setattr(server, "should_exit", True)
                )
        _log.info(f"Open {url} in a browser. Ctrl-C ends.")
        _command.print_json({"url": url} | ({"token_file": str(token_file)} if token_file else {}))
        server.run([listener])


def service_of(flags: Flags) -> Service:
    """Does the quick things first, so that a mistake shows before the reader has been loaded."""
    if not flags.keeps_labels:
        index = open_index(flags.documents, flags, warn=False) if flags.documents else None
        reader = FixedReader(flags.base.name, flags.reader(flags))
        review = _review(flags, index, reader.reader) if index else None
        return Service(reader, index, most_waiting=flags.max_waiting, review=review)
    command, questions = [*training.PROGRAM, *_train_flags(flags)], _questions(flags)
    labels = Labels(flags.labels or "")
    workdir = Workdir(labels.named, flags.workdir)
    index = open_index(flags.documents, flags, warn=False) if flags.documents else None
    readers = Readers(flags.base, functools.partial(_load, flags), workdir)
    teacher = Teacher(labels, workdir, readers, command)
    review = _review(flags, index, teacher.reader, (*labels.files, workdir.path)) if index else None
    service = Service(teacher, index, questions, flags.order, flags.max_waiting, review)
    _tell_of_input(flags, service)
    if teacher.interrupted:
        _log.warning("The last teaching was interrupted, and made no reader. Teach again.")
    return service


def _review(flags: Flags, index: Index, reader: object, ours: Iterable[Path] = ()) -> Review:
    assert isinstance(reader, ReadsSpans)  # No other is given documents.
    review = Review.of(index, storage.data_dir(flags), reader, flags.review, ours)
    _log.info(f"The table's columns and checked cells are kept in {review.store.path}.")
    if not flags.review and not review.store.path.exists():
        for path, folder in location.orphans().items():
            _log.info(f"If this folder used to be {folder}, go on with --review={path}.")
    return review


def _load(flags: Flags, taught: Path | None) -> ReadsSpans:
    of_run = dataclasses.replace(flags, model_dir=str(taught), encoder=None) if taught else flags
    return of_run.span_reader(flags)


def _train_flags(flags: Flags) -> list[str]:
    """A mistake in them shows now, and not when the labels have been made."""
    names = ("data_dir", "download", "always_answer", "bfloat16")
    shared = [f"--{name}={getattr(flags, name)}" for name in names if name in flags.given]
    arguments = training.training_flags(flags.base, [*shared, *flags.train_flag])
    try:
        _flags.parse(Config, [*arguments, "--target=labels.jsonl"])
    except UserError as error:
        raise UserError(f"In --train_flag: {error}") from error
    return arguments


def _questions(flags: Flags) -> list[Question]:
    if not flags.input:
        return []
    read: Iterable[Question] | None
    if (read := given.read_sheet(Path(flags.input).expanduser(), flags, flags.split)) is None:
        dataset = open_questions(flags.input, flags)
        for warning in dataset.source_warnings:
            _log.warning(warning)
        read = dataset.questions(flags.split)
    questions = list(itertools.islice(read, flags.limit))
    for question in questions:
        if not question.passage.strip() and not flags.documents:
            raise UserError(
                f"{question.origin} has no passage. Give each question one, or add "
                "--documents=FOLDER to find them there."
            )
    if empty := [question.origin for question in questions if not question.question]:
        _log.warning(f"Rows without a question are left out: {len(empty):,}, first {empty[0]}.")
    return [question for question in questions if question.question]


def _tell_of_input(flags: Flags, service: Service) -> None:
    waiting = service.queue.summary() if flags.input else {}
    if answered := waiting.get("answered"):
        _log.info(
            f"{answered:,} of the questions in {flags.input} come with answers. Under Label "
            "quickly, check each or take them all as labels."
        )
    if unmatched := waiting.get("unmatched"):
        _log.warning(
            f"Rows of {flags.input} are left out, as {len(unmatched):,} of its names fit no "
            f"document or several. The first is {unmatched[0]!r}."
        )


if __name__ == "__main__":
    _command.run(main, Flags)
