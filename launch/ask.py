"""Answers questions from a folder of documents, or fills a table from it.

python -m launch.ask --documents=manuals --question="How often is the filter changed?"
python -m launch.ask --documents=manuals --input=questions.txt > answers.jsonl
python -m launch.ask --documents=manuals
python -m launch.ask --documents=contracts --each --examples=begun.xlsx --output=filled.xlsx
python -m launch.ask --documents=contracts --input=questions.txt --each --output=answers.csv
"""

import contextlib
import dataclasses
import itertools
import logging
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from launch import _command
from launch._each import EachFlags, write_table
from launch._model import AnswerFlags
from mcmemnet.core.document import Document
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import option
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.data.asked import open_questions
from mcmemnet.library import terminal
from mcmemnet.library.answer import LibraryAnswer
from mcmemnet.library.choosing import documents_meant
from mcmemnet.library.library import Library, check_not_empty, open_index
from mcmemnet.records.record import tidy

_REFRESH_SECONDS = 2.0
_log = logging.getLogger("mcmemnet")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(EachFlags, AnswerFlags):
    documents: str = option("", "A folder of documents, an archive or one file.", required=True)
    question: tuple[str, ...] = option(
        (), "May be repeated. With neither this nor --input, you are asked for them.", text=True
    )
    document: str | None = option(
        None,
        "Ask only this one of the --documents, or those of a pattern such as 'leases/*.pdf'.",
        text=True,
    )
    input: str | None = option(
        None, "The questions: a .txt file with one on each line, or any data. Passages are ignored."
    )
    split: str = option("all", "Which of them.", choices=(*SPLITS, "all"))
    limit: int | None = option(None, "Answer only the first so many.", least=1)
    format: str | None = option(
        None, "Default: text in a terminal, and else json.", choices=("json", "text")
    )
    unread: bool = option(False, "Only update the index, and list the files that gave no text.")
    show_text: bool = option(False, "Only print the text that was read, of all or of --document.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.input and self.question:
            raise UserError("Give either --input or --question, not both.")
        if self.document is not None and (self.each or self.unread):
            raise UserError(
                "--document limits a question. --each and --unread take the whole folder."
            )
        if self.unread and (self.input or self.question):
            raise UserError("--unread answers no questions. Give either it or them.")
        if self.show_text and (self.input or self.question or self.each or self.unread):
            raise UserError("--show_text only prints the documents. Give it without questions.")
        if "question" in self.given and not (self.question and all(map(str.strip, self.question))):
            raise UserError("--question is empty. Write one, or leave the flag out to be asked.")

    def without_effect(self) -> dict[str, str]:
        about_files = ("split", "limit", "columns", "split_seed", "manual_dir")
        unused = () if self.input else about_files
        return super().without_effect() | dict.fromkeys(unused, "without --input")

    @property
    def as_text(self) -> bool:
        return self.format == "text" if self.format else sys.stdout.isatty()


def main(flags: Flags) -> None:
    columns = (flags.input, flags.question, flags.examples, flags.column_file, flags.review)
    if flags.each and not any(columns):
        flags = dataclasses.replace(flags, review=_own_review(flags.documents))
    flags.check_reads_spans()
    if flags.unread:
        for name, reason in open_index(flags.documents, flags, warn=False).unread:
            if flags.as_text:
                print(terminal.safe(f"{name}: {reason}"))
            else:
                _command.print_json({"document": name, "reason": reason})
        return
    dataset = open_questions(flags.input, flags) if flags.input else None
    if flags.each:
        listed = itertools.islice(dataset.questions(flags.split), flags.limit) if dataset else ()
        asked = [*flags.question, *(each.question for each in listed)]
        write_table(flags, flags.documents, asked, flags.input, flags.as_text)
        return
    index = open_index(flags.documents, flags)
    check_not_empty(index)
    meant = documents_meant(index.snapshot, flags.document)  # A wrong name shows at once.
    if flags.show_text:
        for name in meant or index.snapshot.names:
            _show_text(index.snapshot.document(name), flags)
        return

    questions: Iterable[str | Question] = flags.question
    if dataset:
        divided = flags.history().adopt(dataset, flags)
        questions = itertools.islice(divided.questions(flags.split), flags.limit)
    opened = Library(index, flags.span_reader(flags))
    is_listed = dataset or flags.question
    for answer in (
        opened.ask_all(questions, flags.document)
        if is_listed
        else _converse(opened, flags.document)
    ):
        _show(answer, flags)


def _own_review(documents: str) -> str:
    from mcmemnet.review.location import default_path

    if not (path := default_path(Path(documents))).exists():
        raise UserError(
            "--each needs to know what to fill: give your half-filled sheet as --examples, or a "
            "--column_file, a --review, or --question or --input."
        )
    return str(path)


def _converse(library: Library, document: str | None) -> Iterator[LibraryAnswer]:
    """Answers each line of stdin as it comes, from the documents as they are then."""
    typed = sys.stdin.isatty()
    if typed:
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  It gives `input` editing and a history.
        _log.info(f"Ask about {len(library.index.snapshot.names):,} documents. Ctrl-D ends.")
    refreshed = time.monotonic()
    for number, line in enumerate(filter(str.strip, _lines(typed)), 1):
        if typed or time.monotonic() - refreshed > _REFRESH_SECONDS:
            known = set(library.unread())
            library.refresh()
            refreshed = time.monotonic()
            terminal.warn_of([file for file in library.unread() if file not in known])
        yield from library.ask_all(
            [Question(id=str(number), passage="", question=tidy(line))], document
        )


def _lines(typed: bool) -> Iterator[str]:
    with contextlib.suppress(EOFError):
        while True:
            prompt = "> " if typed else ""
            if not sys.stdout.isatty():  # The prompt is no result.
                print(prompt, end="", file=sys.stderr, flush=True)
                prompt = ""
            yield input(prompt)
    if typed:
        print(file=sys.stderr)


def _show_text(document: Document, flags: Flags) -> None:
    if flags.as_text:
        title = f"== {document.name}{' (read by OCR)' * document.by_ocr}"
        lines = (title, *(block.text for block in document.blocks))
        print(*map(terminal.safe, lines), sep="\n\n", end="\n\n")
    else:
        _command.print_json(
            {"document": document.name, "text": document.text, "by_ocr": document.by_ocr}
        )


def _show(answer: LibraryAnswer, flags: Flags) -> None:
    if not flags.as_text:
        _command.print_json(answer.to_dict())
        return
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    styled, width = sys.stdout.isatty() and not plain, min(shutil.get_terminal_size().columns, 100)
    print(terminal.as_text(answer, styled, width), flush=True)


if __name__ == "__main__":
    _command.run(main, Flags)
