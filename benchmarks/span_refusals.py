"""Counts answers to passages that lack one, before and after teaching on labels that all have one.

python -m benchmarks.span_refusals --data=real-questions/sleep --folder=runs/refusals

Each test question is put to another's passage, and to its own without the answer's sentences.
Another passage may happen to answer it too, so not every answer that is counted is false.
"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from launch import _command
from mcmemnet import Labels, Teacher
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data
from mcmemnet.evaluation import overlap
from mcmemnet.evaluation.outcomes import percent
from mcmemnet.teaching.unanswerable import mismatched, with_answers_cut


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions):
    data: str = option("", "Questions with a training and a test split.", required=True)
    folder: str = option("", "A new folder for the labels and the run.", required=True)
    size: int = option(110, "Questions to label.", least=1)
    test_size: int | None = option(None, "Ask only the test questions with the smallest ids.")
    flag: tuple[str, ...] = option((), "A flag for launch.train. May be repeated.", text=True)


def measured(reader: ReadsSpans, questions: Sequence[Question]) -> dict[str, Any]:
    scores = [overlap.f1(got.answer, got.question.answers) for got in reader.answer_all(questions)]
    figures: dict[str, Any] = {"f1": percent(sum(scores) / len(scores))}
    for make in (mismatched, with_answers_cut):
        given = [bool(got.answer) for got in reader.answer_all(make(questions))]
        figures[make.__name__] = {"answered": sum(given), "questions": len(given)}
    return figures


def main(flags: Flags) -> None:
    dataset, folder = open_data(flags.data, flags), Path(flags.folder)
    folder.mkdir(parents=True)
    labels = Labels(folder / "labels.jsonl")
    for question in dataset.questions("train", flags.size):
        labels.add(question.passage, question.question, question.answer, replace=True)
    teacher = Teacher.open(labels, train_flags=flags.flag)
    asked = list(dataset.questions("test", flags.test_size))
    run, before = teacher.teach(), measured(teacher.reader, asked)
    teacher.switch(run)
    after = measured(teacher.reader, asked)
    _command.print_json({"before": before, "after": after, "comparison": run.comparison})


if __name__ == "__main__":
    _command.run(main, Flags)
