"""The baselines of Hermann et al. (2015). Each returns a score `[C]`; higher is better."""

import numpy as np

from mcmemnet.baselines.indexed import IndexedQuestion

MAX_PENALTY = 8
"""The most that one question word can cost in `word_distance`."""


def max_frequency(indexed: IndexedQuestion) -> np.ndarray:
    """Counts each candidate's mentions."""
    return (indexed.answers @ indexed.counts).astype(np.float64)


def exclusive_frequency(indexed: IndexedQuestion) -> np.ndarray:
    """Counts mentions, but puts every candidate that the question names after the others."""
    named = indexed.answers @ indexed.asked
    return max_frequency(indexed) - named * (len(indexed.passage) + 1)


def word_distance(indexed: IndexedQuestion) -> np.ndarray:
    """Lays the blank on a mention; each question word pays its distance to the same word.

    A candidate scores minus the cost of its cheapest mention, and -inf if it has none.
    """
    assert indexed.offsets is not None
    owners, mentions = np.nonzero(indexed.answers[:, indexed.passage])
    margin = np.abs(indexed.offsets).max(initial=0)  # The question may overhang the passage.
    padded = np.pad(indexed.passage, margin, constant_values=-1)
    penalties = np.minimum(distance_to_nearest(indexed.question[:, None] == padded), MAX_PENALTY)
    aligned = mentions[:, None] + indexed.offsets + margin
    costs = penalties[np.arange(len(indexed.question)), aligned].sum(1)
    scores = np.full(len(indexed.answers), -np.inf)
    np.maximum.at(scores, owners, -costs)
    return scores


def distance_to_nearest(marked: np.ndarray) -> np.ndarray:
    """For `marked [N, L]`, returns how far each place is from a mark in its row, or inf."""
    places = np.arange(marked.shape[1], dtype=np.float64)
    before = np.maximum.accumulate(np.where(marked, places, -np.inf), axis=1)
    after = np.minimum.accumulate(np.where(marked, places, np.inf)[:, ::-1], axis=1)[:, ::-1]
    return np.minimum(places - before, after - places)
