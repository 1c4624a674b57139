"""Runs a model over stored features, and sums up how it did."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.batching.store import Arrays, Store
from mcmemnet.core.progress import progress
from mcmemnet.data.corpus import Corpus
from mcmemnet.data.features import FEATURE_BATCH, Featurizer
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.models.base import features_and_score, questions_at_once, task_of
from mcmemnet.ragged import MASKED
from mcmemnet.tasks import task_named
from mcmemnet.text.vocabulary import Vocabulary

_BATCH = 64


class Predictor:
    """A model's `score` and its task's `predict`, traced once for stores laid out like `store`."""

    def __init__(self, model: keras.Model, store: Store) -> None:
        score, task = features_and_score(model)[1], task_named(task_of(model))
        self._size = questions_at_once(model, _BATCH)

        def predict(batch: Batch) -> Batch:
            shown = {name: values for name, values in batch.items() if name != "answer"}
            return task.graph.predict(score(shown, training=False), shown)

        self._predict = tf.function(predict, [store.specs])

    def __call__(self, store: Store, rows: np.ndarray | None = None) -> Arrays:
        """Returns the predictions for those rows, by default all."""
        batches = progress(list(store.parts(self._size, rows)), "Scoring", unit=" batches")
        parts = [self._predict(store.read(part)) for part in batches]
        return concatenated(
            [{name: values.numpy() for name, values in part.items()} for part in parts]
        )


def featurizer_of(
    model: keras.Model, vocabulary: Vocabulary, folder: Path, training: bool = False
) -> Featurizer:
    """Returns what computes the model's features, and keeps them in files under `folder`."""
    batcher = task_named(task_of(model)).graph.batcher(vocabulary)
    size = questions_at_once(model, FEATURE_BATCH)
    return Featurizer(features_and_score(model, training)[0], batcher, folder, size)


def concatenated(parts: Sequence[Arrays]) -> Arrays:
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
    summary = task_named(selection.task).summary(outcomes, len(corpus.problems))
    return summary | selection.dataset.describe(selection.split)
