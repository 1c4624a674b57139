"""Scores a run's model on any split of any data."""

import logging
from typing import Any

import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import Dataset, open_data
from mcmemnet.data.corpus import Corpus, Selection, cache_folder
from mcmemnet.data.opening import warn_of_unused_flags
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.models.registry import check_task
from mcmemnet.questions.terms import read_terms
from mcmemnet.runs.history import Overlap
from mcmemnet.runs.scoring import Predictor, featurizer_of, summary_of
from mcmemnet.runs.trained import Trained
from mcmemnet.tasks.task import UNLABELLED

_log = logging.getLogger("mcmemnet")


def evaluate(
    run: Trained, data: str, split: str | None, options: DataOptions
) -> tuple[dict[str, Any], Outcomes]:
    """Returns what `launch.evaluate` prints, and the outcome of each question.

    Without a `split`, takes the test split if the data has one, and else all of it. A reader
    that wasn't trained is asked the whole of a file that names no splits.
    """
    dataset = open_for(run, data, options)
    dataset.check_answers()
    terms = read_terms(options.terms, options.text_encoding)
    selection = Selection(
        dataset,
        split or usual_split(run, dataset),
        task=run.manifest.task,
        terms=tuple(dict.fromkeys([*run.manifest.terms, *terms])),
        text=getattr(run.model, "needs_text", False),
    )
    corpus = Corpus(selection, cache_folder(options))
    if sum(reason == UNLABELLED for _, reason in corpus.problems) == len(corpus):
        raise UserError(
            f"No question in {corpus} has an answer to check. Use launch.predict, or if the "
            "answers' column has another name, give it as in --columns=answer=label."
        )
    corpus.report_problems("count as wrong")
    featurize = featurizer_of(run.model, run.vocabulary, cache_folder(options))
    store = featurize([(corpus, np.arange(len(corpus)))])
    predictions = Predictor(run.model, store)(store)
    outcomes = run.task.outcomes(predictions, corpus, run.manifest.calibration)
    overlap = Overlap(corpus, run.history.passages.trained_on)
    for warning in overlap.warnings:
        _log.warning(warning)
    return overlap.added_to(summary_of(corpus, outcomes)), outcomes


def usual_split(run: Trained, dataset: Dataset) -> str:
    all_new = not run.manifest.data and dataset.source_split == "all"
    return "test" if "test" in dataset.splits and not all_new else "all"


def open_for(run: Trained, data: str, options: DataOptions) -> Dataset:
    """Opens data for a run to answer. Each passage that the run has met keeps its split."""
    return adopted(run, open_data(data, options), options)


def adopted(run: Trained, dataset: Dataset, options: DataOptions) -> Dataset:
    """Does the same for data that is open already."""
    dataset = run.history.divide(dataset)
    check_task(dataset.name, dataset.task, run.manifest.task)
    warn_of_unused_flags(options, [dataset])
    for warning in dataset.source_warnings:
        _log.warning(warning)
    return dataset
