"""The terms of `SW - w D + lambda V(k)`: Richardson et al. (2013), and word vectors."""

from collections.abc import Sequence, Set

import numpy as np
from scipy import ndimage

from mcmemnet.baselines.indexed import IndexedQuestion
from mcmemnet.baselines.mentions import distance_to_nearest


def window_term(indexed: IndexedQuestion) -> np.ndarray:
    """SW `[C]`: the summed rarity of question and answer words in the best window.

    The window has as many tokens as the question and answer have distinct words.
    """
    sought = indexed.answers | indexed.asked
    gains = (sought * indexed.rarity)[:, indexed.passage]
    totals = gains.cumsum(1)
    last = np.arange(len(indexed.passage)) + sought.sum(1, keepdims=True) - 1
    ends = np.take_along_axis(totals, last.clip(0, len(indexed.passage) - 1), axis=1)
    return (ends - totals + gains).max(1)


def distance_term(indexed: IndexedQuestion, stop_words: Set[str]) -> np.ndarray:
    """D `[C]`: how far the question's words are from the answer's, as a part of the passage.

    That is the mean over question words of the least distance; 1 if either side has no word.
    """
    content = np.array([word not in stop_words for word in indexed.words])
    places = np.flatnonzero((indexed.asked & content)[indexed.passage])
    if not len(places):
        return np.ones(len(indexed.answers))
    places = places[np.argsort(indexed.passage[places])]
    first_of_word = np.unique(indexed.passage[places], return_index=True)[1]
    distances = distance_to_nearest(
        (indexed.answers & content & ~indexed.asked)[:, indexed.passage]
    )
    least = np.minimum.reduceat(distances[:, places], first_of_word, axis=1)
    return np.minimum(least.mean(1) / max(len(indexed.passage) - 1, 1), 1)


def vector_term(
    indexed: IndexedQuestion, vectors: np.ndarray, windows: Sequence[int]
) -> np.ndarray:
    """V `[K, C]`, for each of K window lengths, from unit `vectors [V, p]`.

    In a window each word takes its best cosine. The question's mean and the mean of the answer's
    other words, both weighted by rarity, are added, and the best window counts.
    """
    sides = np.vstack([indexed.asked, indexed.answers & ~indexed.asked])
    used = sides.any(0)
    shares = (sides * indexed.rarity)[:, used]
    shares /= np.maximum(shares.sum(1, keepdims=True), 1e-12)
    cosines = (vectors[used] @ vectors.T)[:, indexed.passage].astype(np.float64)
    length = len(indexed.passage)
    terms = []
    for window in (min(window, length) for window in windows):
        best = ndimage.maximum_filter1d(cosines, window, axis=1, origin=-(window // 2))
        means = shares @ best[:, : length - window + 1]
        terms.append((means[0] + means[1:]).max(1))
    return np.array(terms)
