"""Scores a store of features with a model, and turns the logits into outcomes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
from scipy import special

from mcmemnet.core.progress import progress
from mcmemnet.core.ragged import MASKED
from mcmemnet.data.corpus import Corpus
from mcmemnet.encoding.batch import Batch
from mcmemnet.encoding.store import Store
from mcmemnet.readers.base import Scores
from mcmemnet.stats.outcomes import Outcomes

_BATCH = 64


class Scorer:
    """A model's second half, traced once for stores laid out like `store`."""

    def __init__(self, score: Callable[..., Scores], store: Store) -> None:
        def logits(batch: Batch) -> tf.Tensor:
            shown = {name: values for name, values in batch.items() if name != "answer"}
            return score(shown, training=False)["candidate_logits"]

        self._logits = tf.function(logits, [store.specs])

    def __call__(self, store: Store, rows: np.ndarray | None = None) -> np.ndarray:
        """Returns the candidate logits of those rows (default: all), padded to `[N, C]`."""
        rows = np.arange(len(store.column("answer"))) if rows is None else rows
        firsts = progress(range(0, len(rows), _BATCH), "Scoring", unit=" batches")
        parts = [self._logits(store.read(rows[at : at + _BATCH])).numpy() for at in firsts]
        logits = np.full((len(rows), max(part.shape[1] for part in parts)), MASKED, np.float32)
        for number, part in enumerate(parts):
            logits[number * _BATCH : (number + 1) * _BATCH, : part.shape[1]] = part
        return logits


def accuracy(logits: np.ndarray, answers: np.ndarray) -> float:
    """Returns a percentage. An answer of -1 counts as wrong. NaN if the model has diverged."""
    if np.isnan(logits).any():
        return float("nan")
    return 100 * float(np.mean(logits.argmax(1) == answers))


def outcomes_of(corpus: Corpus, logits: np.ndarray, temperature: float) -> Outcomes:
    """A question that can't be scored counts as wrong; one that got no answer has confidence 0."""
    blocks = np.array_split(logits, len(logits) // 4096 + 1)  # A softmax makes several copies.
    confidence = np.concatenate(
        [special.softmax(block / np.float32(temperature), axis=1).max(1) for block in blocks]
    )
    return Outcomes(
        ids=np.array(corpus.ids, object),
        passages=corpus.passages,
        correct=logits.argmax(1) == corpus.answers,
        confidence=np.where(corpus.store.column("status") == 0, confidence, 0),
        categories=np.array(corpus.categories, object),
    )


def summary_of(corpus: Corpus, outcomes: Outcomes) -> dict[str, Any]:
    """Returns what `evaluate` prints: the figures, and what data they are from."""
    summary = outcomes.summary() | corpus.selection.dataset.describe(corpus.selection.split)
    return summary | ({"unanswerable": len(corpus.problems)} if corpus.problems else {})
