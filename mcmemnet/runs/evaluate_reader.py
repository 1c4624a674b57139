"""Scores a span reader on any split of any data by its answers, without TensorFlow."""

import dataclasses
import logging
from typing import Any

import numpy as np

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.answers.span_summary import READ, Said, outcomes_of, span_summary
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.progress import progress
from mcmemnet.core.question import MARKER
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.questions.dataset import report_problems
from mcmemnet.runs.history import History, Overlap
from mcmemnet.tasks.task import UNLABELLED


@dataclasses.dataclass(frozen=True)
class _Split:
    name: str
    split: str
    passages: np.ndarray

    def __str__(self) -> str:
        return self.name


def evaluate_reader(
    reader: ReadsSpans, history: History, data: str, split: str | None, options: DataOptions
) -> tuple[dict[str, Any], Outcomes]:
    """Returns what `launch.evaluate` prints, and the outcome of each question."""
    dataset = history.open(data, options)
    dataset.check_answers()
    split = split or history.usual_split(dataset)
    name = f"{dataset.name} ({split})"
    if not any(question.labelled for question in dataset.questions(split)):
        raise nothing_to_check(name)
    said, problems = [], []
    for answer in progress(reader.answer_all(dataset.questions(split)), "Scoring"):
        question = answer.question
        said.append(Said.of(question, answer.status, answer.confidence, _best_guess(answer)))
        if not question.labelled or answer.status not in READ:
            reason = answer.reason if question.labelled else UNLABELLED
            problems.append((question.origin or question.id, reason))
    report_problems(problems, f"of {len(said)} questions in {name} count as wrong")
    outcomes = outcomes_of(said)
    overlap = Overlap(_Split(name, split, outcomes.passages), history.passages.trained_on)
    for warning in overlap.warnings:
        logging.getLogger("mcmemnet").warning(warning)
    return overlap.added_to(span_summary(outcomes) | dataset.describe(split)), outcomes


def nothing_to_check(name: str) -> UserError:
    return UserError(
        f"No question in {name} has an answer to check. Use launch.predict, or if the "
        "answers' column has another name, give it as in --columns=answer=label."
    )


def _best_guess(answer: SpanAnswer) -> str:
    """The chosen span, even if it was withheld, with real names for its markers."""
    names, span = answer.question.names, next(iter(answer.probabilities), "")
    return MARKER.sub(lambda marker: names.get(marker[0]) or marker[0], span)
