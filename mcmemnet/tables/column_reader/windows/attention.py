"""Attention over a document's memories, and learning the query that directs it.

This is the paper's self-supervised network with a learned query. A memory's score is the dot
product of its features with the query, and equation 1 turns the scores into attention. One more
memory, with no words, wins where the document is silent. Learning raises the total attention on all
mentions of an example's value, by its logarithm, as we aren't told which mention was meant.

Each of several values competes with the wrong memories only, and then the empty memory must beat
those too, which is what ends a list.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

BUCKETS = 2**19
"""How many weights the hashed features share. The first stays 0, for a feature that is absent."""

WRONG = -1
"""The target of a memory that mentions none of its example's values."""

_WORD_PENALTY = 1.5
_LIST_WORD_PENALTY = 3.0
_MEASURE_PENALTY = 0.7
"""The L2 penalties, which pull the query towards the one that it starts from."""
_CAUTION = 30
"""The measures' penalty starts this many times greater, so that a few examples mostly teach words.
One document that doesn't say must not silence all the others."""
_FALL, _LIST_FALL = 0.3, 0.85
"""What is left of that caution after each example. Lists differ more from one to the next."""
_SILENT_SHARE = 0.1
"""What an example without a value counts for in that."""

_MARGIN = 4.0
"""While learning, wrong mentions get this head start. A few examples are soon told apart by the
starting query alone, and would then teach nothing."""
_LIST_MARGIN = 1.0

_ROUNDS = 3
_RIVALS = 24
"""Each round adds this many of each document's best wrong memories to those that are learned
from. The thousands of others get almost no attention, and would only cost time."""
_STEPS = 25


class Memories(NamedTuple):
    """The features of one document's M memories. The last is the empty one.

    Attributes:
        buckets: `[M, F]`, hashed features, such as "the word before is 'total'".
        strengths: `[F]`, what each counts for.
        measures: `[M, D]`, features that are numbers, such as how near the question's words are.
    """

    buckets: np.ndarray
    strengths: np.ndarray
    measures: np.ndarray


class Query(NamedTuple):
    """A column's weights: `[BUCKETS]` for the hashed features, and `[D]` for the measures."""

    words: np.ndarray
    measures: np.ndarray

    def scores(self, memories: Memories) -> np.ndarray:
        """`[M]`, before the softmax."""
        hashed = self.words.take(memories.buckets) @ memories.strengths
        return hashed + memories.measures @ self.measures


def learn(
    documents: Sequence[Memories],
    targets: Sequence[np.ndarray],
    start: np.ndarray,
    many: bool,
    weights: Sequence[float] | None = None,
    first: Query | None = None,
) -> Query:
    """Returns the query that best attends to the examples' values.

    Args:
        documents: The memories of each example.
        targets: For each, `[M]`: which of its values a memory mentions, counted from 0, or `WRONG`.
            The empty memory's is 0 if the document doesn't say.
        start: `[D]`, the measures' weights before any example.
        many: Whether a cell may hold several values.
        weights: What each document's loss counts for (equation 6). By default, 1.
        first: Where the search begins, as after a chapter of a curriculum.
    """
    weights = [1.0] * len(documents) if weights is None else weights
    query = first or Query(np.zeros(BUCKETS, np.float32), start.astype(np.float32))
    margin = _LIST_MARGIN if many else _MARGIN
    in_play = [target != WRONG for target in targets]
    shown = sum(1 if target[-1] == WRONG else _SILENT_SHARE for target in targets)
    word_penalty, fall = (_LIST_WORD_PENALTY, _LIST_FALL) if many else (_WORD_PENALTY, _FALL)
    penalties = word_penalty, _MEASURE_PENALTY * (1 + _CAUTION * fall**shown)
    for _ in range(_ROUNDS if documents else 0):
        before = sum(map(np.count_nonzero, in_play))
        for memories, playing in zip(documents, in_play, strict=True):
            scores = np.where(playing, -np.inf, query.scores(memories))
            playing[np.argpartition(-scores, min(_RIVALS, len(scores) - 1))[:_RIVALS]] = True
            playing[-1] = True
        if sum(map(np.count_nonzero, in_play)) == before:
            break
        contests = _Contests(documents, targets, in_play, many, weights, margin)
        query = _minimise(contests, query, start, penalties)
    return query


class _Contests:
    """All the softmaxes of the loss, laid end to end over the memories that are in play.

    Attributes:
        features: `[memories in play, used buckets + D]`, sparse.
        used: The bucket of each of its first columns.
        entrants: The row of `features` for each place in a softmax.
        is_right: For each place, whether its memory should win.
        starts: The first place of each softmax.
        head_starts: For each place, the margin if it is a wrong mention against a right one.
        importance: What each softmax's loss counts for.
    """

    def __init__(
        self,
        documents: Sequence[Memories],
        targets: Sequence[np.ndarray],
        in_play: Sequence[np.ndarray],
        many: bool,
        weights: Sequence[float],
        margin: float,
    ) -> None:
        entrants, is_right, head_starts, importance, offset = [], [], [], [], 0
        for target, playing, weight in zip(targets, in_play, weights, strict=True):
            target = target[playing]
            winners = [target == value for value in np.unique(target[target != WRONG])]
            if many and target[-1] == WRONG:
                winners.append(np.arange(len(target)) == len(target) - 1)
            for winner in winners:
                rows = np.flatnonzero(winner | (target == WRONG))
                entrants.append(offset + rows)
                is_right.append(winner[rows])
                is_rival = ~winner[rows] & (rows < len(target) - 1) & ~winner[-1]
                head_starts.append(margin * is_rival)
                importance.append(weight)
            offset += len(target)
        self.sizes = np.array([len(rows) for rows in entrants])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.entrants, self.is_right = np.concatenate(entrants), np.concatenate(is_right)

        self.head_starts, self.importance = np.concatenate(head_starts), np.array(importance)

        pairs = list(zip(documents, in_play, strict=True))
        buckets = np.concatenate([memories.buckets[rows] for memories, rows in pairs])
        measures = np.concatenate([memories.measures[rows] for memories, rows in pairs])
        self.used, columns = np.unique(buckets, return_inverse=True)
        strengths = documents[0].strengths.astype(np.float64) * (buckets != 0)
        row_starts = np.arange(len(buckets) + 1) * buckets.shape[1]
        hashed = scipy.sparse.csr_array((strengths.ravel(), columns.ravel(), row_starts))
        self.features = scipy.sparse.hstack([hashed, scipy.sparse.csr_array(measures)], "csr")
        self.features.eliminate_zeros()

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Minus the summed log attention on the right memories, and its gradient."""
        scores = (self.features @ weights)[self.entrants] + self.head_starts
        log_all, attention = self._softmax(scores)
        log_right, among_right = self._softmax(np.where(self.is_right, scores, -np.inf))
        by_place = (attention - among_right) * np.repeat(self.importance, self.sizes)
        by_memory = np.bincount(self.entrants, by_place, self.features.shape[0])
        return float((log_all - log_right) @ self.importance), self.features.T @ by_memory

    def _softmax(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log of each softmax's denominator, and the weight of each place."""
        peaks = np.maximum.reduceat(scores, self.starts)
        raised = np.exp(scores - np.repeat(peaks, self.sizes))
        sums = np.add.reduceat(raised, self.starts)
        return peaks + np.log(sums), raised / np.repeat(sums, self.sizes)


def _minimise(
    contests: _Contests, query: Query, start: np.ndarray, penalties: tuple[float, float]
) -> Query:
    words = len(contests.used)
    centre = np.concatenate([np.zeros(words), start])
    penalty = np.repeat(penalties, [words, len(start)])

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = contests.loss(weights)
        pull = penalty * (weights - centre)
        return loss + 0.5 * float(pull @ (weights - centre)), gradient + pull

    current = np.concatenate([query.words[contests.used], query.measures])
    options = {"maxiter": _STEPS, "maxcor": 5, "ftol": 1e-4}
    best = scipy.optimize.minimize(objective, current, jac=True, method="L-BFGS-B", options=options)
    table = np.zeros(BUCKETS, np.float32)
    table[contests.used] = best.x[:words]
    return Query(table, best.x[words:].astype(np.float32))
