"""How alike two memories are: by the rare terms that they share, and by words of like meaning.

The meanings are the span reader's word vectors. They are used only to learn, and end up as weights
for the folder's own words, so filling a cell runs no encoder.
"""

import collections
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mcmemnet.tables.column_reader.prepared import Folder
from mcmemnet.tables.column_reader.sentences.memories import (
    TERMS,
    Memories,
    bags,
    content_words,
    memories_of,
    spellings_of,
    words_of,
)

RARITY_POWER = 0.8
"""Of a term's inverse frequency among the folder's sentences."""
PAIR_WEIGHT = 1.3
"""That of a pair of words, beside a single word's."""
SHARED_BY = 5.0
"""In a large folder, a term in this many documents counts half. One in fewer is often a name."""
PADDING = 2.0
"""What is added to every sentence's size, in sizes of the folder's median sentence."""
MOST_WORDS = 8000
"""How many of a folder's words get a vector: those that the most documents have."""
MEANING = 1.0
"""The length of a word's vector, where the word itself counts 1."""


class Meanings(NamedTuple):
    """Word vectors: `terms` is `[words]` and sorted, and `vectors` is `[words, width]`."""

    terms: np.ndarray
    vectors: np.ndarray


class Background:
    """What all columns know of a folder. Get it from `Folder.shared`, so that it is made once.

    Attributes:
        memories: Those of the folder's sample.
        keys: Of the sample's documents.
        usual_sentences: How many sentences the median one has.
        rarity: [TERMS]. How much each term counts.
        padding: As `Memories.scores` takes it.
        meanings: Of the folder's words. There are none without a span reader.
    """

    def __init__(self, folder: Folder) -> None:
        self.memories = memories_of(folder.sample)
        self.keys = [document.key for document in folder.sample]
        self.usual_sentences = float(np.median(np.diff(self.memories.starts))) if self.keys else 1.0
        self._source = folder.span_source
        counts = self.memories.counts
        sentences = np.bincount(counts.indices, minlength=TERMS)
        documents = np.full(TERMS, 0.25)
        for start, end in itertools.pairwise(counts.indptr[self.memories.starts]):
            documents[counts.indices[start:end]] += 1  # NumPy adds once, however often it is named.
        self._usual_counts = (sentences / max(len(self.keys), 1)).astype(np.float32)
        self._shared = documents / (documents + min(SHARED_BY, len(self.keys) / 10))
        rarity = np.log((len(self.memories) + 2) / (sentences + 1)) ** RARITY_POWER * self._shared
        rarity[1::2] *= PAIR_WEIGHT
        if counts.nnz:
            rarity /= np.sqrt(sentences @ rarity**2 / counts.nnz)
        self.rarity = rarity.astype(np.float32)
        self.padding = max(PADDING * float(np.median(self.memories.sizes)), 1) if counts.nnz else 1

        spellings = collections.Counter(word for one in folder.sample for word in spellings_of(one))
        terms, vectors = self._looked_up([word for word, _ in spellings.most_common(MOST_WORDS)])
        # Every sentence has much of the average word in it, which says nothing of its subject.
        usage = sentences[terms] * self.rarity[terms]
        self._centre = (usage @ vectors / max(usage.sum(), 1)).astype(np.float32)
        self.meanings = Meanings(terms, self._centred(vectors))

    def vectors(self, memories: Memories, places: np.ndarray) -> sparse.csr_array:
        """[places, TERMS]. Those memories, with each term weighted by its rarity."""
        count = len(places)
        vectors = memories.summed(places, np.ones(count), np.arange(count), count, self.padding)
        vectors.data *= self.rarity[vectors.indices]
        return vectors

    def questions(self, texts: Sequence[str]) -> tuple[sparse.csr_array, Meanings]:
        """Returns a vector of length 1 for each text that has words, and their new meanings.

        A word such as "the" counts only in pairs. Any other counts even if no document has it.
        """
        words = [word for text in texts for word in content_words(text)]
        vectors = bags([words_of(text) for text in texts])
        terms = vectors.indices
        telling = np.isin(terms, bags([words_of(word) for word in words]).indices)
        vectors.data *= self.rarity[terms] * np.where(terms % 2, 1, telling / self._shared[terms])
        lengths = np.sqrt((vectors * vectors).sum(axis=1))
        vectors.data /= np.repeat(np.maximum(lengths, 1e-6), np.diff(vectors.indptr))
        terms, meanings = self._looked_up(words)
        new = ~np.isin(terms, self.meanings.terms)
        return vectors[np.flatnonzero(lengths)], Meanings(terms[new], self._centred(meanings[new]))

    def rarity_of(self, stems: Sequence[str]) -> np.ndarray:
        """[stems]. How much each counts."""
        return self.rarity[bags([[stem] for stem in stems]).indices]

    def is_telling(self, text: str) -> bool:
        """Whether it has a word that is in no more than one sentence of the usual document."""
        terms = bags([words_of(word) for word in content_words(text)]).indices
        return bool(np.any(self._usual_counts[terms] <= 1))

    def _looked_up(self, words: list[str]) -> Meanings:
        """The vector, at length 1, of the first of the words that have each stem."""
        stemmed = {word: stems for word in words if len(stems := words_of(word)) == 1}
        if self._source is None or not stemmed:
            return Meanings(np.zeros(0, np.int32), np.zeros((0, 1), np.float32))
        terms, first = np.unique(bags(list(stemmed.values())).indices, return_index=True)
        spelled = list(stemmed)
        vectors = self._source.load().word_vectors([spelled[place] for place in first])
        return Meanings(terms, _of_length_one(vectors))

    def _centred(self, vectors: np.ndarray) -> np.ndarray:
        return _of_length_one(vectors - self._centre)


class Likeness:
    """The dot products of some vectors, in which a word also matches those of like meaning.

    Args:
        vectors: [rows, TERMS], as `background` makes them.
        background: Their folder's.
        asked: The meanings of any words in them that the folder lacks.
    """

    def __init__(
        self, vectors: sparse.csr_array, background: Background, asked: Meanings | None = None
    ) -> None:
        self._background = background
        self._terms, columns = np.unique(vectors.indices, return_inverse=True)
        shape = (vectors.shape[0], len(self._terms))
        self._vectors = sparse.csr_array((vectors.data, columns, vectors.indptr), shape=shape)
        self._meanings = self._summed(background.meanings)
        if asked is not None and len(asked.terms) and len(background.meanings.terms):
            self._meanings += self._summed(asked)

    def products(self) -> np.ndarray:
        """[rows, rows]."""
        shared = (self._vectors @ self._vectors.T).toarray()
        return (shared + self._meanings @ self._meanings.T).astype(np.float64)

    def weights(self, pulls: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns terms, and `[terms, sums]`: weights for their counts that score like `pulls`.

        Args:
            pulls: [rows, sums]. For each sum, how much a memory's likeness to each row adds.
        """
        known, pulls = self._background.meanings, pulls.astype(np.float32)
        terms = np.union1d(self._terms, known.terms)
        weights = np.zeros((len(terms), pulls.shape[1]), np.float32)
        weights[np.searchsorted(terms, self._terms)] = self._vectors.T @ pulls
        by_meaning = known.vectors @ (MEANING * self._meanings.T @ pulls)
        weights[np.searchsorted(terms, known.terms)] += by_meaning
        return terms, weights * self._background.rarity[terms, None]

    def _summed(self, meanings: Meanings) -> np.ndarray:
        _, ours, theirs = np.intersect1d(self._terms, meanings.terms, True, return_indices=True)
        return MEANING * (self._vectors[:, ours] @ meanings.vectors[theirs])


def _of_length_one(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
