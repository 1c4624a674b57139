"""Scores a run's model on any split of any data."""

import dataclasses
from typing import Any

import numpy as np

from mcmemnet.answering.scoring import Predictor, summary_of
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import Dataset, open_data
from mcmemnet.data.corpus import Corpus, Selection, cache_folder
from mcmemnet.data.features import Featurizer
from mcmemnet.formats.terms import read_terms
from mcmemnet.readers.base import features_and_score
from mcmemnet.readers.registry import check_task
from mcmemnet.runs.trained import Trained
from mcmemnet.stats.outcomes import Outcomes
from mcmemnet.tasks.task import UNLABELLED


def evaluate(
    run: Trained, data: str, split: str | None, options: DataOptions
) -> tuple[dict[str, Any], Outcomes]:
    """Returns what `launch.evaluate` prints, and the outcome of each question.

    Without a `split`, takes the test split if the data has one, and else all of it.
    """
    dataset = open_for(run, data, options)
    selection = Selection(
        dataset,
        split or ("test" if "test" in dataset.splits else "all"),
        task=run.manifest.task,
        terms=tuple(dict.fromkeys([*run.manifest.terms, *read_terms(options.terms)])),
        text=getattr(run.model, "needs_text", False),
    )
    corpus = Corpus(selection, cache_folder(options))
    if sum(reason == UNLABELLED for _, reason in corpus.problems) == len(corpus):
        raise UserError(f"No question in {corpus} has an answer to check. Use launch.predict.")
    corpus.report_problems("count as wrong")
    features, score = features_and_score(run.model)
    featurize = Featurizer(features, run.batcher(), cache_folder(options))
    store = featurize([(corpus, np.arange(len(corpus)))])
    predictions = Predictor(score, run.task, store)(store)
    outcomes = run.task.outcomes(predictions, corpus, run.manifest.calibration)
    return summary_of(corpus, outcomes), outcomes


def open_for(run: Trained, data: str, options: DataOptions) -> Dataset:
    """Opens data for a run to answer. Its own target is divided as it was in training."""
    dataset = _divided_as_in_training(run, data, options) or open_data(data, options)
    check_task(dataset.name, dataset.task, run.manifest.task)
    return dataset


def _divided_as_in_training(run: Trained, data: str, options: DataOptions) -> Dataset | None:
    """Returns the run's own target, if `data` is it. Another seed would test on training text."""
    seed = run.manifest.flags["split_seed"]
    if seed == options.split_seed:
        return None
    dataset = open_data(data, dataclasses.replace(options, split_seed=seed))
    return dataset if dataset.fingerprint == run.manifest.data[0] else None
