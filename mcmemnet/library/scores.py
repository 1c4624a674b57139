"""Scores a library's answers to labelled questions."""

import logging
from collections.abc import Sequence
from typing import Any

from mcmemnet.answers import span_summary
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_number
from mcmemnet.core.progress import progress
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.library.answer import LibraryAnswer
from mcmemnet.library.library import Library
from mcmemnet.questions.dataset import Dataset

_log = logging.getLogger("mcmemnet")


def evaluate_library(
    library: Library, dataset: Dataset, split: str, trained_on: frozenset[int] = frozenset()
) -> dict[str, Any]:
    """Returns what `launch.evaluate --documents` prints.

    Args:
        library: What to ask.
        dataset: The questions. Their own passages aren't read.
        split: Which of them.
        trained_on: The `passage_number` of each passage that the reader was trained on.
    """
    questions = list(dataset.questions(split))
    unlabelled = [question for question in questions if not question.labelled]
    if len(unlabelled) == len(questions):
        raise UserError(
            f"No question in {dataset.name} has an answer to check. Use launch.ask, or if the "
            "answers' column has another name, give it as in --columns=answer=label."
        )
    if unlabelled:
        _log.warning(
            f"Questions without an answer to check count as wrong: {len(unlabelled):,} of "
            f"{len(questions):,}, the first at {unlabelled[0].origin or unlabelled[0].id}."
        )
    answers = list(progress(library.ask_all(questions), "Asking", total=len(questions)))
    summary = span_summary.span_summary(outcomes_of(answers)) | dataset.describe(split)
    summary["documents"] = len(library.index.snapshot.names)
    if seen := sum(passage_number(question.passage) in trained_on for question in questions):
        summary["seen_in_training"] = seen
        _log.warning(
            f"{seen:,} of the {len(questions):,} questions are about passages that the model was "
            "trained on, so the score is likely higher than on new questions."
        )
    return summary


def outcomes_of(answers: Sequence[LibraryAnswer]) -> Outcomes:
    return span_summary.outcomes_of(
        [
            span_summary.Said.of(
                answer.question,
                answer.status,
                answer.confidence,
                answer.found[0].answer if answer.found else "",
            )
            for answer in answers
        ]
    )
