"""Serves a page to ask, correct and teach a reader, and the same as a JSON API.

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
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from launch import _command, _flags
from launch._model import AnswerFlags
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.data.asked import open_questions
from mcmemnet.library.library import open_index
from mcmemnet.runs.config import Config
from mcmemnet.server.access import TOKEN_VARIABLE, Access
from mcmemnet.server.service import MOST_WAITING, Labelling, Service
from mcmemnet.teaching.labels.queue import LEAST_SURE, ORDERS
from mcmemnet.teaching.labels.store import Labels
from mcmemnet.teaching.readers import Base
from mcmemnet.teaching.workdir import Workdir

if TYPE_CHECKING:
    from mcmemnet.reader import Reader

_log = logging.getLogger("mcmemnet")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions, AnswerFlags):
    documents: str | None = option(
        None, "A folder of documents, an archive or one file. Without it, callers send passages."
    )
    labels: str | None = option(None, "The .jsonl file that keeps the labels. It may be new.")
    workdir: str | None = option(
        None, "The folder for taught runs. Default: NAME-runs, beside the labels NAME.jsonl."
    )
    train_flag: tuple[str, ...] = option(
        (), "A flag for launch.train, such as --epochs=2. May be repeated.", text=True
    )
    input: str | None = option(
        None, "Questions to label: any data, or a .txt file with one on each line."
    )
    split: str = option("all", "Which of them.", choices=(*SPLITS, "all"))
    limit: int | None = option(None, "Offer only the first so many.", least=1)
    order: str = option(LEAST_SURE, "The order in which they are offered.", choices=ORDERS)
    host: str = option("127.0.0.1", "The address to listen on. Any but loopback needs a token.")
    port: int = option(8000, "0 takes any that is free.", least=0, most=65535)
    token: str | None = option(
        None,
        f"What every request must show. Default: ${TOKEN_VARIABLE}, which ps doesn't.",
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
        if self.model_dir:
            return Base(Path(self.model_dir).expanduser().resolve(), None)
        return Base(None, self.encoder or self.spec.default("encoder"))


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
    ):
        server, url = listening.server_of(app_of(service, access)), listening.url_of(listener)
        # Uvicorn raises a signal again when it has stopped, and training must still be ended then.
        for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
            if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(
                    getattr(signal, name), lambda *_: setattr(server, "should_exit", True)
                )
        _log.info(f"Open {url} in a browser. Ctrl-C ends.")
        _command.print_json({"url": url})
        server.run([listener])


def service_of(flags: Flags) -> Service:
    labelling = _labelling(flags) if flags.keeps_labels else None
    index = open_index(flags.documents, flags, warn=False) if flags.documents else None
    return Service(flags.base, functools.partial(_load, flags), index, labelling, flags.max_waiting)


def _load(flags: Flags, taught: Path | None) -> "Reader":
    from mcmemnet.reader import Reader

    if taught:
        return Reader.load(
            taught,
            min_confidence=flags.min_confidence,
            always_answer=flags.always_answer,
            float32=flags.float32,
            data_dir=flags.data_dir,
        )
    return flags.reader(flags)


def _labelling(flags: Flags) -> Labelling:
    path = Path(flags.labels or "").expanduser()
    return Labelling(
        train=[sys.executable, "-m", "launch.train", *_train_flags(flags)],
        questions=_questions(flags),
        order=flags.order,
        labels=Labels(path),
        workdir=Workdir(Path(flags.workdir or path.with_name(f"{path.stem}-runs"))),
    )


def _train_flags(flags: Flags) -> list[str]:
    """A mistake in them shows now, and not when the labels have been made."""
    start = "init_from" if flags.model_dir else "encoder"
    names = ("data_dir", "download", "always_answer", "bfloat16")
    shared = [f"--{name}={getattr(flags, name)}" for name in names if name in flags.given]
    arguments = [f"--model={flags.spec.name}", f"--{start}={flags.base.source}", *shared]
    # A few validation labels would discard good training by chance. Here the user decides.
    arguments += ["--nokeep_untrained", *flags.train_flag]
    try:
        _flags.parse(Config, [*arguments, "--target=labels.jsonl"])
    except UserError as error:
        raise UserError(f"In --train_flag: {error}") from error
    return arguments


def _questions(flags: Flags) -> list[Question]:
    if not flags.input:
        return []
    dataset = open_questions(flags.input, flags)
    for warning in dataset.source_warnings:
        _log.warning(warning)
    questions = list(itertools.islice(dataset.questions(flags.split), flags.limit))
    for question in questions:
        if not question.passage.strip() and not flags.documents:
            raise UserError(
                f"{question.origin} has no passage. Give each question one, or add "
                "--documents=FOLDER to find them there."
            )
    return [question for question in questions if question.question]


if __name__ == "__main__":
    _command.run(main, Flags)
