"""Scores a run's model on any split of any data."""

import logging
from typing import Any

import numpy as np

from mcmemnet.core.options import DataOptions
from mcmemnet.data.corpus import Corpus, Selection, cache_folder
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.questions.terms import read_terms
from mcmemnet.runs.evaluate_reader import nothing_to_check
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
    dataset = run.history.open(data, options)
    dataset.check_answers()
    terms = read_terms(options.terms, options.text_encoding)
    selection = Selection(
        dataset,
        split or run.history.usual_split(dataset),
        task=run.manifest.task,
        terms=tuple(dict.fromkeys([*run.manifest.terms, *terms])),
        text=getattr(run.model, "needs_text", False),
    )
    corpus = Corpus(selection, cache_folder(options))
    if sum(reason == UNLABELLED for _, reason in corpus.problems) == len(corpus):
        raise nothing_to_check(str(corpus))
    corpus.report_problems("count as wrong")
    featurize = featurizer_of(run.model, run.vocabulary, cache_folder(options))
    store = featurize([(corpus, np.arange(len(corpus)))])
    predictions = Predictor(run.model, store)(store)
    outcomes = run.task.outcomes(predictions, corpus, run.manifest.calibration)
    overlap = Overlap(corpus, run.history.passages.trained_on)
    for warning in overlap.warnings:
        _log.warning(warning)
    return overlap.added_to(summary_of(corpus, outcomes)), outcomes
