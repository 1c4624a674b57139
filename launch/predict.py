"""Answers questions, and prints a line of JSON for each.

python -m launch.predict --model_dir=runs/mine --input=questions.csv --html=answers.html
python -m launch.predict --passage="Ivo Kask ..." --question="Who ...?"
"""

import dataclasses
import itertools
import logging
import sys
from collections.abc import Iterable
from pathlib import Path

from launch import _command
from launch._imports import import_tensorflow
from launch._model import AnswerFlags
from mcmemnet.answers.answer import Answer
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import SPLITS, Question, distinct_candidates
from mcmemnet.display import wording
from mcmemnet.files.storage import data_dir
from mcmemnet.files.writing import refuse_to_replace
from mcmemnet.library.passage_file import answer_from
from mcmemnet.questions.passage_file import read_passage


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions, AnswerFlags):
    input: str | None = option(None, "The questions: a TFDS name or a path.")
    split: str = option("all", "Which of them.", choices=(*SPLITS, "all"))
    limit: int | None = option(None, "Answer only the first so many.", least=1)
    passage: str | None = option(None, "In place of --input: the text to read.", text=True)
    passage_file: str | None = option(
        None, "In place of --passage: a document of any kind that is read."
    )
    question: str | None = option(None, "The question about the passage.", text=True)
    candidates: tuple[str, ...] = option(
        (), "Its possible answers, joined by | or by commas.", text=True
    )
    format: str = option("json", "How to print the answers.", choices=("json", "text"))
    html: str | None = option(None, "Also write this page, which shows the attention.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.passage and self.passage_file:
            raise UserError("Give either --passage or --passage_file, not both.")
        passage = self.passage or self.passage_file
        if self.input and (passage or self.question or self.candidates):
            raise UserError("Give either --input or --passage and --question, not both.")
        if not self.input and not (passage and self.question):
            raise UserError("Give --input=DATA, or both --passage and --question.")
        if self.html and Path(self.html).suffix.lower() not in (".html", ".htm"):
            raise UserError(f"--html must end in .html, not {self.html!r}.")

    def without_effect(self) -> dict[str, str]:
        about_files = ("split", "limit", "columns", "split_seed", "manual_dir")
        unused = () if self.input else about_files
        return super().without_effect() | dict.fromkeys(unused, "without --input")

    def typed_question(self, passage: str) -> Question:
        lone = len(self.candidates) == 1 and "|" not in self.candidates[0]
        listed = "|".join(self.candidates).split("," if lone else "|")
        return Question(
            id="1",
            passage=passage,
            question=self.question or "",
            candidates=distinct_candidates(listed),
        )


def main(flags: Flags) -> None:
    if flags.html:
        inputs = {
            "--input": [flags.input],
            "--terms": [flags.terms],
            "--passage_file": [flags.passage_file],
        }
        refuse_to_replace(Path(flags.html).expanduser(), "--html", inputs)
    passage, document = flags.passage or "", None
    if flags.passage_file:
        passage, document = read_passage(flags.passage_file, flags.text_encoding, data_dir(flags))
    questions: Iterable[Question] = [flags.typed_question(passage)]
    if flags.needs_tensorflow:
        import_tensorflow()
    notes = []
    if flags.input:
        dataset = flags.history().open(flags.input, flags)
        questions = itertools.islice(dataset.questions(flags.split), flags.limit)
        if dataset.synthetic:
            notes.append("These questions are synthetic: they say nothing about real text.")
            logging.getLogger("mcmemnet").info(notes[0])

    reader = flags.reader(flags, trace=bool(flags.input))
    answers: Iterable[Answer]
    if document and isinstance(reader, ReadsSpans):
        answers = [answer_from(reader, question, document) for question in questions]
    else:
        answers = reader.answer_all(questions)

    def show(answer: Answer) -> None:
        if flags.format == "json":
            _command.print_json(answer.to_dict())
        else:
            print(wording.as_text(answer), flush=True)

    if not flags.html:
        for answer in answers:
            show(answer)
        return
    from mcmemnet.display.page import page

    title = f"Answers of {flags.model_dir or flags.encoder or flags.spec.default('encoder')}"
    title += f" to {flags.input}" if flags.input else ""
    with page(Path(flags.html).expanduser(), title, notes) as add:
        for answer in answers:
            add(answer)
            try:
                show(answer)
            except BrokenPipeError:  # `head` has seen enough, but the page is still wanted.
                _command.discard(sys.stdout)


if __name__ == "__main__":
    _command.run(main, Flags)
