"""Learns a column's query, whose dot product with a memory says how well that sentence answers.

The query is a ridge regression, solved exactly. It should give 1 to the column's question and to
the examples' sentences, and 0 to the other sentences that are most like those. The best sentences
of the folder's unlabelled documents then count a little too, which brings in their wording.
"""

import dataclasses
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mcmemnet.english.lexicon import FUNCTION_WORDS
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Folder, Prepared
from mcmemnet.tables.column_reader.sentences.memories import (
    TERMS,
    Memories,
    bags,
    memories_of,
    words_of,
)

RARITY_POWER = 0.8
"""Of a term's inverse frequency among the folder's sentences."""
PAIR_WEIGHT = 1.3
"""That of a pair of words, beside a single word's."""
SHARED_BY = 5.0
"""A term in this many documents counts half: one in fewer is a name, more often than not."""
PADDING = 2.0
"""What is added to every sentence's size, in sizes of the folder's median sentence."""
RIVALS, RIVALS_EACH = 150, 2
"""How many wrong sentences are learned from: some, and some more for each right one."""
RIVAL_WEIGHT = 0.6
ORDINARY = 40
"""How many sentences, spread over the folder, stand for all those that are nothing like it."""
GUESSED_SHARE, GUESS_WEIGHT = 0.6, 0.07
"""Of the unlabelled documents that should have an answer, the share whose best sentence is used."""
MOST_TAUGHT = 600
"""Past so many right sentences an even sample is taken, as the cost grows with their cube."""
TITLE_DISCOUNT = 0.6
"""How much of its score a title loses, unless the examples are titles."""
MOST_FOLDS = 32
"""Up to this many examples are held out one at a time, and more in as many groups."""

_WORD = re.compile(r"[^\W_]+")


class Background(NamedTuple):
    """What all columns know of a folder.

    Attributes:
        memories: Those of its sample.
        keys: Of the sample's documents.
        rarity: [TERMS]. How much each term counts.
        padding: As `Memories.scores` takes it.
    """

    memories: Memories
    keys: list[str]
    rarity: np.ndarray
    padding: float


def background_of(folder: Folder) -> Background:
    """Counts a folder's terms. Pass it to `Folder.shared`, so that this is done once."""
    memories = memories_of(folder.sample)
    counts = memories.counts
    sentences = np.bincount(counts.indices, minlength=TERMS)
    documents = np.zeros(TERMS)
    for start, end in itertools.pairwise(counts.indptr[memories.starts]):
        documents[counts.indices[start:end]] += 1  # NumPy adds once, however often it is named.
    shared = (documents + 0.25) / (documents + 0.25 + min(SHARED_BY, len(folder.sample) / 10))
    rarity = np.log((len(memories) + 2) / (sentences + 1)) ** RARITY_POWER * shared
    rarity[1::2] *= PAIR_WEIGHT
    if counts.nnz:
        rarity /= np.sqrt(sentences @ rarity**2 / counts.nnz)
    padding = PADDING * float(np.median(memories.sizes)) if counts.nnz else 0.0
    keys = [document.key for document in folder.sample]
    return Background(memories, keys, rarity.astype(np.float32), max(padding, 1.0))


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
        discount = TITLE_DISCOUNT * self.unlike_examples(memories)[:, 0]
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
        self.memories = memories_of(documents)
        self.background = folder.shared(background_of)
        self._folds = self.memories.documents % MOST_FOLDS
        labelled = {document.key for document in documents}
        self._unlabelled = np.array([key not in labelled for key in self.background.keys], bool)
        self._asked = self._questions(asked)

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
        mean = self._query(*_compact(sparse.vstack([some.vectors for some in rows])), traits)
        likeness = np.where(unwanted > 0, mean.scores(self.memories), -np.inf)
        rivals = np.argsort(-likeness, kind="stable")[: RIVALS + RIVALS_EACH * len(right)]
        rivals = rivals[unwanted[rivals] > 0]
        rows += [self._taught(rivals, 0.0, RIVAL_WEIGHT * unwanted), self._ordinary(mean)]
        first = self._solve(rows, traits, hold_out=False)[0]
        query, held_out = self._solve([*rows, self._guessed(first, share)], traits, hold_out=True)
        folder = self.background.memories
        return Learned(query, held_out, folder.best(query.scores(folder)))

    def vectors(self, memories: Memories, places: np.ndarray) -> sparse.csr_array:
        """[places, TERMS]. Those memories, with each term weighted by its rarity."""
        vectors = memories.vectors(places, self.background.padding)
        vectors.data *= self.background.rarity[vectors.indices]
        return vectors

    def _questions(self, texts: Sequence[str]) -> _Rows:
        """A row of length 1 for each text, in which words like "the" count only in pairs."""
        texts = list(dict.fromkeys(texts))
        vectors = bags([words_of(text) for text in texts])
        empty = [word for word in _WORD.findall(" ".join(texts)) if word.lower() in FUNCTION_WORDS]
        ignored = bags([words_of(word) for word in empty]).indices
        vectors.data *= self.background.rarity[vectors.indices] * ~np.isin(vectors.indices, ignored)
        lengths = np.sqrt((vectors * vectors).sum(axis=1))
        vectors.data /= np.repeat(np.maximum(lengths, 1e-6), np.diff(vectors.indptr))
        return _fixed(vectors[np.flatnonzero(lengths)], 1.0, 1.0)

    def _taught(self, places: np.ndarray, target: float, weights: np.ndarray) -> _Rows:
        vectors = self.vectors(self.memories, places)
        return _Rows(vectors, np.full(len(places), target), weights[places], self._folds[places])

    def _ordinary(self, mean: Query) -> _Rows:
        """Sentences from all over the folder, but none that is near its document's best."""
        folder = self.background.memories
        scores = mean.scores(folder)
        places = np.flatnonzero(scores <= 0.5 * folder.best(scores)[folder.documents])
        places = places[_spread(len(places), ORDINARY)]
        return _fixed(self.vectors(folder, places), 0.0, RIVAL_WEIGHT)

    def _guessed(self, query: Query, share: float) -> _Rows:
        """The best sentences of those unlabelled documents that most clearly have an answer."""
        folder = self.background.memories
        scores = query.scores(folder)
        places = folder.top(scores, 1)[0][self._unlabelled]
        places = places[np.argsort(-scores[places], kind="stable")]
        places = places[: round(GUESSED_SHARE * share * len(places))]
        return _fixed(self.vectors(folder, places[scores[places] > 0]), 1.0, GUESS_WEIGHT)

    def _solve(
        self, parts: list[_Rows], traits: np.ndarray, hold_out: bool
    ) -> tuple[Query, np.ndarray]:
        """Returns the query, and the examples' scores without their own fold if that is asked."""
        terms, vectors = _compact(sparse.vstack([part.vectors for part in parts]))
        targets = np.concatenate([part.targets for part in parts])
        weights = np.concatenate([part.weights for part in parts])
        inverse = np.linalg.inv((vectors @ vectors.T).toarray() + np.diag(1 / weights))
        pulls = inverse @ targets
        query = self._query(terms, vectors * pulls[:, None], traits)
        if not hold_out or not len(self.memories):
            return query, np.zeros(0)
        folds = np.concatenate([part.folds for part in parts])
        without = [without_rows(inverse, pulls, folds == fold) for fold in np.unique(self._folds)]
        tables = (vectors.T @ np.transpose(without)) * self.background.rarity[terms, None]
        table, counts = np.zeros(TERMS, np.float32), self.memories.counts
        products = []
        for start, end in itertools.pairwise(self.memories.starts):
            table[terms] = tables[:, self._folds[start]]
            products.append(counts[start:end] @ table)
        return query, query.finish(self.memories, np.concatenate(products))

    def _query(self, terms: np.ndarray, vectors: sparse.csr_array, traits: np.ndarray) -> Query:
        """The sum of vectors over these terms, as weights for plain counts."""
        weights = vectors.sum(axis=0) * self.background.rarity[terms]
        return Query(terms, weights.astype(np.float32), self.background.padding, traits)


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


def _compact(vectors: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """The terms that vectors have, and the vectors with a column for each of those alone."""
    terms, columns = np.unique(vectors.indices, return_inverse=True)
    shape = (vectors.shape[0], len(terms))
    return terms, sparse.csr_array((vectors.data, columns, vectors.indptr), shape=shape)


def _spread(count: int, most: int) -> np.ndarray:
    """Up to `most` places among `count`, evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
