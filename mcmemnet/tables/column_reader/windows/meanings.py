"""What words mean, from the span reader's word vectors: the paper's pre-trained embeddings.

With them, the examples "bomb" and "grenades" teach something of "dynamite", and a column called
Vendor notices the label "Supplier". They cost no pass of the encoder.
"""

import functools
from collections.abc import Sequence

import numpy as np

from mcmemnet.english import lexicon
from mcmemnet.tables.column_reader.prepared import Folder, Prepared, SpanSource
from mcmemnet.tables.column_reader.windows.words import Is, has, words_of
from mcmemnet.values import names

DIMENSIONS = 96
"""How many directions of meaning a query has weights for: those in which the folder varies most."""

_OPENING_WORDS = 150
_DOCUMENTS = 60
"""The directions are found from the openings of this many documents."""
_UNRELATED, _SYNONYMS = 0.15, 0.5
"""The cosines at which two words count as wholly unlike, and as the same."""
_STRENGTH = 2.0


def axes_of(folder: Folder) -> np.ndarray:
    """`[1 + DIMENSIONS, H]`: the average word's vector, and then the principal directions."""
    words = sorted(lexicon.COMMON_WORDS)  # So that a tiny folder has enough.
    for document in folder.sample[:_DOCUMENTS]:
        distinct, which = _content_words(document)
        words += [distinct[one] for one in which[:_OPENING_WORDS] if one >= 0]
    centre = _vectors(folder.span_source, sorted(set(words))).mean(axis=0)
    vectors = _unit(_vectors(folder.span_source, words) - centre)
    directions = np.linalg.eigh(vectors.T @ vectors)[1].T[::-1][:DIMENSIONS]
    missing = DIMENSIONS - len(directions)
    return np.pad(np.vstack([centre, directions]), ((0, missing), (0, 0))).astype(np.float32)


def of_words(document: Prepared, asked: str, axes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns each word's meaning `[T, DIMENSIONS]`, and its likeness `[T]` to the question."""
    distinct, which = _content_words(document)
    question = [word for word in names.words_of(asked) if word not in lexicon.FUNCTION_WORDS]
    if not distinct:
        return np.zeros((len(which), DIMENSIONS), np.float32), np.zeros(len(which))
    vectors = _unit(_vectors(document.span_source, distinct + question) - axes[0])
    vectors, of_question = vectors[: len(distinct)], vectors[len(distinct) :]
    cosines = (vectors @ of_question.T).max(axis=1, initial=0)
    likeness = np.interp(cosines, (_UNRELATED, _SYNONYMS), (0, 1))
    is_content = which >= 0
    return (vectors @ axes[1:].T)[which] * is_content[:, None], likeness[which] * is_content


def of_mentions(meanings: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """`[M, DIMENSIONS]`: the bag of each mention's words."""
    running = np.cumsum(np.pad(meanings, ((1, 0), (0, 0))), axis=0)
    scale = (_STRENGTH / np.sqrt(last - first + 1)).astype(np.float32)
    return (running[last + 1] - running[first]) * scale[:, None]


def _content_words(document: Prepared) -> tuple[list[str], np.ndarray]:
    """The distinct words that mean something, and which of them each word is, or -1."""
    words = document.features(words_of)
    places = np.flatnonzero(~has(words["is"], Is.FUNCTION_WORD | Is.FIGURES))
    _, firsts, inverse = np.unique(words["whole"][places], return_index=True, return_inverse=True)
    which = np.full(len(words["is"]), -1)
    which[places] = inverse
    spans = zip(words["start"][places[firsts]], words["end"][places[firsts]], strict=True)
    return [document.text[start:end].lower() for start, end in spans], which


def _vectors(source: SpanSource | None, words: Sequence[str]) -> np.ndarray:
    if source is None:
        raise ValueError("This column was learned with a span reader, and needs it.")
    return np.array([_vector(source, word) for word in words])


@functools.lru_cache(maxsize=20_000)
def _vector(source: SpanSource, word: str) -> np.ndarray:
    return source.load().word_vectors([word])[0]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
