"""Sentences as memories: bags of hashed words and pairs, each with a share of its neighbours'."""

import dataclasses
import functools
import itertools
import re
import zlib
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mcmemnet.english.lexicon import FUNCTION_WORDS
from mcmemnet.search.words import stems
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.sentences.splitting import sentences_of

TERMS = 2**20
"""How many hashes there are. A word's is even, and that of a pair of words is odd."""

BEFORE, AFTER, HEADING, LEAD = 0.2, 0.05, 0.45, 0.1
"""How much a memory takes of the sentences beside it, its heading, and the opening of its list."""

TRAITS = ("title", "definition", "unfinished")
"""What makes a sentence an unlikely answer, unless the column's examples are like it."""

_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_FINISHED = re.compile(r"[.!?][\"'”’)\]]*\Z")


@dataclasses.dataclass(frozen=True)
class Memories:
    """The sentences of one document, or of several in a row.

    Attributes:
        counts: [sentences, TERMS]. One plus the log of how often a sentence has a term.
        sizes: [sentences]. The sum of the squares of its counts.
        spans: [sentences, 2]. Its start and end in its document's text.
        headings: [sentences]. The place of its heading, or -1. Likewise `leads`.
        paragraphs: [sentences]. The number of its paragraph in its document.
        traits: [sentences, TRAITS].
        starts: [documents + 1]. The place of each document's first sentence, and then the end.
    """

    counts: sparse.csr_array
    sizes: np.ndarray
    spans: np.ndarray
    headings: np.ndarray
    leads: np.ndarray
    paragraphs: np.ndarray
    traits: np.ndarray
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def titles(self) -> np.ndarray:
        """[sentences]. Whether each is a title."""
        return self.traits[:, TRAITS.index("title")]

    @functools.cached_property
    def documents(self) -> np.ndarray:
        """[sentences]. The number of each one's document."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @functools.cached_property
    def before(self) -> np.ndarray:
        """[sentences]. The place of the sentence before each in its document, or -1."""
        places = np.arange(len(self))
        return np.where(places > self.starts[self.documents], places - 1, -1)

    @functools.cached_property
    def _context(self) -> list[tuple[float, np.ndarray]]:
        """Each share, with the place of the sentence that each memory takes it of, or -1."""
        places = np.arange(len(self))
        after = np.where(places + 1 < self.starts[self.documents + 1], places + 1, -1)
        others = (places, self.before, after, self.headings, self.leads)
        return list(zip((1.0, BEFORE, AFTER, HEADING, LEAD), others, strict=True))

    def scores(self, products: np.ndarray, padding: float) -> np.ndarray:
        """Returns each memory's dot product with a query, from that of each row of `counts`.

        Args:
            products: [sentences].
            padding: Is added to every size, so that a short sentence can't win on one word.
        """
        own = np.append(products / np.sqrt(self.sizes + padding), 0)  # The place -1 scores 0.
        return np.sum([share * own[others] for share, others in self._context], axis=0)

    def summed(
        self, places: np.ndarray, weights: np.ndarray, sums: np.ndarray, count: int, padding: float
    ) -> sparse.csr_array:
        """[count, TERMS]. Weighted sums of the memories of which `scores` gives dot products.

        Args:
            places: [M]. Of some memories.
            weights: [M]. What each is multiplied by.
            sums: [M], in order. The number of the sum that each is added to.
            count: How many sums there are.
            padding: As `scores` takes it.
        """
        parts = np.stack([others[places] for _, others in self._context], axis=1)
        memory, part = np.nonzero(parts >= 0)
        taken = parts[memory, part]
        shares = np.array([share for share, _ in self._context])[part]
        factors = weights[memory] * shares / np.sqrt(self.sizes[taken] + padding)
        rows = self.counts[taken]
        data = rows.data * np.repeat(factors.astype(np.float32), np.diff(rows.indptr))
        ends = rows.indptr[np.searchsorted(sums[memory], np.arange(count + 1))]
        result = sparse.csr_array((data, rows.indices, ends), shape=(count, TERMS))
        result.sum_duplicates()
        return result

    def best(self, scores: np.ndarray) -> np.ndarray:
        """[documents]. The highest score in each."""
        return np.maximum.reduceat(scores, self.starts[:-1]) if len(self) else np.zeros(0)

    def top(self, scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The places of each document's best sentences, in order, and their ranks from 0."""
        places = [
            start + np.argsort(-scores[start:end], kind="stable")[:count]
            for start, end in itertools.pairwise(self.starts)
        ]
        ranks = [np.arange(len(some)) for some in places]
        return _joined(places, np.int64), _joined(ranks, np.int64)


def memories_of(documents: Sequence[Prepared]) -> Memories:
    """Returns the memories of documents, in their order. Each document has at least one."""
    kept = [document.features(_features) for document in documents]
    starts = np.cumsum([0, *(len(one["sizes"]) for one in kept)])

    def whole(name: str, dtype: type) -> np.ndarray:
        return _joined([one[name] for one in kept], dtype)

    def places(name: str) -> np.ndarray:
        local = whole(name, np.int64)
        return np.where(local >= 0, local + np.repeat(starts[:-1], np.diff(starts)), -1)

    ends = np.append(0, np.cumsum(whole("lengths", np.int32))).astype(np.int32)
    counts = (whole("counts", np.float32), whole("terms", np.int32), ends)
    return Memories(
        counts=sparse.csr_array(counts, shape=(starts[-1], TERMS)),
        sizes=whole("sizes", np.float32),
        spans=whole("spans", np.int64).reshape(-1, 2),
        headings=places("headings"),
        leads=places("leads"),
        paragraphs=whole("paragraphs", np.int64),
        traits=whole("traits", np.bool_).reshape(-1, len(TRAITS)),
        starts=starts,
    )


def words_of(text: str) -> list[str]:
    """The stems of a text, in which all numbers are alike."""
    return stems(_DIGITS.sub("0", text))


def content_words(text: str) -> list[str]:
    """A text's distinct words in lower case and in order, but for those like "the"."""
    return [
        word for word in dict.fromkeys(_WORD.findall(text.lower())) if word not in FUNCTION_WORDS
    ]


def spellings_of(document: Prepared) -> list[str]:
    """The `content_words` of a document, which are kept with its features."""
    return document.features(_features)["spellings"].tobytes().decode().split()


def bags(sentences: Sequence[Sequence[str]]) -> sparse.csr_array:
    """[sentences, TERMS]. One plus the log of how often each has a word, or a pair of words."""
    hashes = np.array([zlib.crc32(word.encode()) for one in sentences for word in one], np.int64)
    rows = np.repeat(np.arange(len(sentences), dtype=np.int32), [len(one) for one in sentences])
    paired = rows[1:] == rows[:-1]
    pairs = (hashes[:-1] * 1_000_003 + hashes[1:])[paired]
    terms = (np.concatenate([2 * hashes, 2 * pairs + 1]) % TERMS).astype(np.int32)
    found = sparse.csr_array(
        (np.ones(len(terms), np.float32), (np.concatenate([rows, rows[1:][paired]]), terms)),
        shape=(len(sentences), TERMS),
    )
    found.data = 1 + np.log(found.data)
    return found


def _features(document: Prepared) -> Arrays:
    sentences = sentences_of(document.document)
    texts = [document.text[sentence.start : sentence.end] for sentence in sentences]
    counts = bags([words_of(text) for text in texts])
    traits = [
        (sentence.is_title, text.startswith(('"', "“")), not _FINISHED.search(text[-8:]))
        for sentence, text in zip(sentences, texts, strict=True)
    ]
    return {
        "counts": counts.data,
        "terms": counts.indices.astype(np.int32),
        "lengths": np.diff(counts.indptr).astype(np.int32),
        "sizes": (counts * counts).sum(axis=1).astype(np.float32),
        "spans": np.array([(sentence.start, sentence.end) for sentence in sentences]),
        "headings": np.array([sentence.heading for sentence in sentences]),
        "leads": np.array([sentence.lead for sentence in sentences]),
        "paragraphs": np.array([sentence.paragraph for sentence in sentences]),
        "traits": np.array(traits),
        "spellings": np.frombuffer(" ".join(content_words(document.text)).encode(), np.uint8),
    }


def _joined(arrays: Sequence[np.ndarray], dtype: type) -> np.ndarray:
    return np.concatenate(arrays) if arrays else np.zeros(0, dtype)
