"""Learns a column's query, whose dot product with a memory says how well that sentence answers.

The query is a ridge regression, solved exactly. It should give 1 to the column's question and to
the examples' sentences, and 0 to the other sentences that are most like those. The best sentences
of the folder's unlabelled documents then count a little too, which brings in their wording.
"""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Folder, Prepared
from mcmemnet.tables.column_reader.sentences.likeness import Background, Likeness
from mcmemnet.tables.column_reader.sentences.memories import TERMS, TRAITS, Memories, memories_of

RIVALS, RIVALS_EACH = 150, 2
"""How many wrong sentences are learned from: some, and some more for each right one."""
RIVAL_WEIGHT = 0.6
ORDINARY = 40
"""How many sentences, spread over the folder, stand for all those that are nothing like it."""
GUESSED_SHARE, GUESS_WEIGHT = 0.6, 0.07
"""Of the unlabelled documents that should have an answer, the share whose best sentence is used."""
LEAST_GUESS = 0.3
"""A sentence with less than this share of a good score isn't used, as it would vouch for itself."""
MOST_TAUGHT = 600
"""Past so many right sentences an even sample is taken, as the cost grows with their cube."""
TITLE_DISCOUNT = 0.6
"""How much of its score a title loses, unless the examples are titles."""
MOST_FOLDS = 32
"""Up to this many examples are held out one at a time, and more in as many groups."""


@dataclasses.dataclass(frozen=True)
class Query:
    """Weights for some terms.

    Attributes:
        padding: As `Memories.scores` takes it.
        traits: [TRAITS]. The share of the examples' sentences that have each.
    """

    terms: np.ndarray
    weights: np.ndarray
    padding: float
    traits: np.ndarray

    def scores(self, memories: Memories) -> np.ndarray:
        """[sentences]. Near 1 for one that is just like the examples', and near 0 for most."""
        table = np.zeros(TERMS, np.float32)
        table[self.terms] = self.weights
        return self.finish(memories, memories.counts @ table)

    def finish(self, memories: Memories, products: np.ndarray) -> np.ndarray:
        """Returns `scores` from the dot product of the weights with each sentence's own counts."""
        discount = TITLE_DISCOUNT * self.unlike_examples(memories)[:, TRAITS.index("title")]
        return memories.scores(products, self.padding) * (1 - discount)

    def unlike_examples(self, memories: Memories) -> np.ndarray:
        """[sentences, TRAITS]. Up to 1 where a sentence has a trait that the examples lack."""
        return memories.traits * (1 - self.traits)

    def to_arrays(self) -> Arrays:
        return {name: np.asarray(value) for name, value in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Query":
        return cls(arrays["terms"], arrays["weights"], arrays["padding"].item(), arrays["traits"])


class Learned(NamedTuple):
    """A query, and how it does.

    Attributes:
        held_out: [sentences]. Each example's scores, by the query as it would be without it.
        folder_best: [documents]. The best score in each document of the folder's sample.
    """

    query: Query
    held_out: np.ndarray
    folder_best: np.ndarray


class _Rows(NamedTuple):
    """Some of the regression's rows. A row's fold is -1 if it is never held out."""

    vectors: sparse.csr_array
    targets: np.ndarray
    weights: np.ndarray
    folds: np.ndarray


class QueryLearner:
    """Learns queries for one column from the sentences of some documents.

    Args:
        documents: The examples.
        folder: Theirs.
        asked: Texts that the query should be like, such as the column's name and question.
    """

    def __init__(self, documents: Sequence[Prepared], folder: Folder, asked: Sequence[str]) -> None:
        self.documents, self.memories = documents, memories_of(documents)
        self.background = folder.shared(Background)
        self._folds = self.memories.documents % MOST_FOLDS
        labelled = {document.key for document in documents}
        self._unlabelled = np.array([key not in labelled for key in self.background.keys], bool)
        questions, self._meanings = self.background.questions(list(dict.fromkeys(asked)))
        self._asked = _fixed(questions, 1.0, 1.0)

    def learn(self, wanted: np.ndarray, unwanted: np.ndarray, share: float) -> Learned:
        """Returns the query for which some of the examples' sentences are right and others wrong.

        Args:
            wanted: [sentences]. The weight of each as a right one, or 0.
            unwanted: [sentences]. Likewise, as a wrong one.
            share: Of the folder's documents, how many are likely to have an answer.
        """
        right = np.flatnonzero(wanted)
        traits = wanted @ self.memories.traits / (wanted.sum() + 1)
        right = right[_spread(len(right), MOST_TAUGHT)]
        rows = [self._asked, self._taught(right, 1.0, wanted)]
        mean = self._query(self._likeness(_joined(rows)), _joined(rows).weights, traits)
        likeness = np.where(unwanted > 0, mean.scores(self.memories), -np.inf)
        rivals = np.argsort(-likeness, kind="stable")[: RIVALS + RIVALS_EACH * len(right)]
        rivals = rivals[unwanted[rivals] > 0]
        rows += [self._taught(rivals, 0.0, RIVAL_WEIGHT * unwanted), self._ordinary(mean)]
        first = self._solve(rows, traits, hold_out=False)[0]
        query, held_out = self._solve([*rows, self._guessed(first, share)], traits, hold_out=True)
        folder = self.background.memories
        return Learned(query, held_out, folder.best(query.scores(folder)))

    def contrast(self, among: np.ndarray, against: np.ndarray) -> np.ndarray:
        """[sentences]. Scores by the terms that many documents of one group have, and few others.

        Args:
            among: [documents]. True for those of the group.
            against: [documents]. True for those that shouldn't have such terms.
        """
        counts = self.memories.counts
        ours, theirs = np.zeros(TERMS, np.float32), np.zeros(TERMS, np.float32)
        for number, (start, end) in enumerate(
            itertools.pairwise(counts.indptr[self.memories.starts])
        ):
            ours[counts.indices[start:end]] += among[number] / max(among.sum(), 1)
            theirs[counts.indices[start:end]] += against[number] / max(against.sum(), 1)
        # One document's share is taken off, as a term that only it has ties it to no other.
        lead = np.maximum(ours - theirs - 1 / max(among.sum(), 2), 0)
        products = counts @ (lead**2 * self.background.rarity)
        return self.memories.scores(products, self.background.padding)

    def _taught(self, places: np.ndarray, target: float, weights: np.ndarray) -> _Rows:
        vectors = self.background.vectors(self.memories, places)
        return _Rows(vectors, np.full(len(places), target), weights[places], self._folds[places])

    def _ordinary(self, mean: Query) -> _Rows:
        """Sentences from all over the folder, but none that is near its document's best."""
        folder = self.background.memories
        scores = mean.scores(folder)
        places = np.flatnonzero(scores <= 0.5 * folder.best(scores)[folder.documents])
        places = places[_spread(len(places), ORDINARY)]
        return _fixed(self.background.vectors(folder, places), 0.0, RIVAL_WEIGHT)

    def _guessed(self, query: Query, share: float) -> _Rows:
        """The best sentences of those unlabelled documents that most clearly have an answer."""
        folder = self.background.memories
        scores = query.scores(folder)
        places = folder.top(scores, 1)[0][self._unlabelled]
        places = places[np.argsort(-scores[places], kind="stable")]
        places = places[: round(GUESSED_SHARE * share * len(places))]
        places = places[scores[places] > LEAST_GUESS * good_score(folder.best(scores))]
        return _fixed(self.background.vectors(folder, places), 1.0, GUESS_WEIGHT)

    def _solve(
        self, parts: list[_Rows], traits: np.ndarray, hold_out: bool
    ) -> tuple[Query, np.ndarray]:
        """Returns the query, and the examples' scores without their own fold if that is asked."""
        rows = _joined(parts)
        likeness = self._likeness(rows)
        inverse = np.linalg.inv(likeness.products() + np.diag(1 / rows.weights))
        pulls = inverse @ rows.targets
        query = self._query(likeness, pulls, traits)
        if not hold_out or not len(self.memories):
            return query, np.zeros(0)
        folds = np.unique(self._folds)
        without = [without_rows(inverse, pulls, rows.folds == fold) for fold in folds]
        terms, tables = likeness.weights(np.transpose(without))
        table, counts = np.zeros(TERMS, np.float32), self.memories.counts
        products = []
        for start, end in itertools.pairwise(self.memories.starts):
            table[terms] = tables[:, self._folds[start]]
            products.append(counts[start:end] @ table)
        return query, query.finish(self.memories, np.concatenate(products))

    def _likeness(self, rows: _Rows) -> Likeness:
        return Likeness(rows.vectors, self.background, self._meanings)

    def _query(self, likeness: Likeness, pulls: np.ndarray, traits: np.ndarray) -> Query:
        terms, weights = likeness.weights(pulls[:, None])
        return Query(terms, weights[:, 0], self.background.padding, traits)


def good_score(best: np.ndarray) -> float:
    """The score of a document that clearly has an answer, given each document's best."""
    return float(np.quantile(np.maximum(best, 0), 0.85)) if len(best) else 0.0


def without_rows(inverse: np.ndarray, pulls: np.ndarray, left_out: np.ndarray) -> np.ndarray:
    """Returns what a ridge regression's dual solution would be without some of its rows.

    Args:
        inverse: [rows, rows]. Of the rows' dot products, with the penalty on the diagonal.
        pulls: [rows]. The solution with every row, `inverse @ targets`.
        left_out: [rows]. True for those to do without.
    """
    block = inverse[np.ix_(left_out, left_out)]
    return pulls - inverse[:, left_out] @ np.linalg.solve(block, pulls[left_out])


def _fixed(vectors: sparse.csr_array, target: float, weight: float) -> _Rows:
    count = vectors.shape[0]
    return _Rows(vectors, np.full(count, target), np.full(count, weight), np.full(count, -1))


def _joined(parts: Sequence[_Rows]) -> _Rows:
    vectors, *others = zip(*parts, strict=True)
    return _Rows(sparse.vstack(vectors), *map(np.concatenate, others))


def _spread(count: int, most: int) -> np.ndarray:
    """Up to `most` places among `count`, evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
