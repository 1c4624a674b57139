"""Runs a model over stored features, and sums up how it did."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.batching.store import Arrays, Store
from mcmemnet.core.progress import progress
from mcmemnet.core.ragged import MASKED
from mcmemnet.data.corpus import Corpus
from mcmemnet.stats.outcomes import Outcomes
from mcmemnet.tasks import task_named
from mcmemnet.tasks.graph import Scores
from mcmemnet.tasks.task import Task

_BATCH = 64


class Predictor:
    """A model's `score` and its task's `predict`, traced once for stores laid out like `store`."""

    def __init__(self, score: Callable[..., Scores], task: Task, store: Store) -> None:
        def predict(batch: Batch) -> Batch:
            shown = {name: values for name, values in batch.items() if name != "answer"}
            return task.graph.predict(score(shown, training=False), shown)

        self._predict = tf.function(predict, [store.specs])

    def __call__(self, store: Store, rows: np.ndarray | None = None) -> Arrays:
        """Returns the predictions for those rows, by default all."""
        rows = np.arange(len(store.column("answer"))) if rows is None else rows
        firsts = progress(range(0, len(rows), _BATCH), "Scoring", unit=" batches")
        parts = [self._predict(store.read(rows[at : at + _BATCH])) for at in firsts]
        return joined([{name: values.numpy() for name, values in part.items()} for part in parts])


def joined(parts: Sequence[Arrays]) -> Arrays:
    """Puts predictions one after another. Where their widths differ, they are padded as logits."""
    return {name: _stacked([part[name] for part in parts]) for name in parts[0]}


def _stacked(arrays: Sequence[np.ndarray]) -> np.ndarray:
    if len({array.shape[1:] for array in arrays}) == 1:
        return np.concatenate(arrays)
    shape = sum(map(len, arrays)), max(array.shape[1] for array in arrays)
    whole, first = np.full(shape, MASKED, arrays[0].dtype), 0
    for array in arrays:
        whole[first : first + len(array), : array.shape[1]] = array
        first += len(array)
    return whole


def summary_of(corpus: Corpus, outcomes: Outcomes) -> dict[str, Any]:
    """Returns what `evaluate` prints: the figures, and what data they are from."""
    selection = corpus.selection
    summary = task_named(selection.task).summary(outcomes)
    summary |= selection.dataset.describe(selection.split)
    return summary | ({"unanswerable": len(corpus.problems)} if corpus.problems else {})
