"""Runs a model's `features` over corpora once, and keeps the result on disk."""

import contextlib
import functools
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.batching.batcher import Batcher, look_up
from mcmemnet.batching.store import Store, write_batches
from mcmemnet.core.progress import progress
from mcmemnet.core.threads import in_threads
from mcmemnet.data.corpus import BOOKKEEPING, Corpus

FEATURE_BATCH = 128


class Featurizer:
    """Makes stores of features and answers, in nameless files that vanish with them.

    Attributes:
        seconds: The time spent so far, without tracing.
    """

    def __init__(
        self,
        features: Callable[[Batch], Batch],
        batcher: Batcher,
        folder: Path,
        size: int = FEATURE_BATCH,
    ) -> None:
        self._features, self._batcher, self._folder = features, batcher, folder
        self._size = size
        self._traced: Callable[..., Batch] | None = None
        self.seconds = 0.0

    def __call__(self, parts: Sequence[tuple[Corpus, np.ndarray]]) -> Store:
        """Returns the features of those rows of each corpus, one after another."""
        leading = parts[0][0].store
        with ThreadPoolExecutor(1) as pool:  # The words are described during tracing.
            pending = pool.map(self._tables, [corpus.words for corpus, _ in parts])
            traced = self._traced = self._traced or self._trace(leading)
            start = time.perf_counter()
            described = list(pending)
            self.seconds += time.perf_counter() - start
        traced(leading.read(np.arange(1)), described[0])  # The first call finishes the graph.
        start = time.perf_counter()
        total = sum(len(rows) for _, rows in parts)
        with contextlib.ExitStack() as opened, progress(None, "Features", total=total) as bar:

            def inputs() -> Iterator[tuple[Batch, Batch]]:
                for (corpus, rows), tables in zip(parts, described, strict=True):
                    for part in corpus.store.parts(self._size, rows):
                        batch = corpus.store.read(part)
                        bar.update(len(batch["answer"]))
                        yield batch, tables

            file_of = functools.cache(
                lambda _: opened.enter_context(tempfile.TemporaryFile(dir=self._folder))
            )
            layout = write_batches(in_threads(lambda both: traced(*both), inputs()), file_of)
            store = Store(layout, file_of)
        self.seconds += time.perf_counter() - start
        return store

    def _trace(self, store: Store) -> Callable[..., Batch]:
        def features(batch: Batch, tables: Batch) -> Batch:
            shown = {name: values for name, values in batch.items() if name not in BOOKKEEPING}
            return self._features(look_up(shown, tables)) | {"answer": batch["answer"]}

        tables = self._tables([])
        specs = {name: tf.TensorSpec([None], table.dtype) for name, table in tables.items()}
        traced = tf.function(features, [store.specs, specs])
        traced.get_concrete_function()
        return traced

    def _tables(self, words: list[str]) -> Batch:
        return self._batcher.describe(tf.constant(words, tf.string))
