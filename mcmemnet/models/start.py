"""How a run comes by the model that it begins with."""

import pkgutil
from collections.abc import Callable, Mapping
from typing import Any

import keras
import numpy as np

from mcmemnet.batching.batch import Batch
from mcmemnet.batching.store import Store
from mcmemnet.core.errors import UserError
from mcmemnet.models import new_words
from mcmemnet.models.spec import Spec
from mcmemnet.tasks.task import Calibration
from mcmemnet.text.vocabulary import Vocabulary
from mcmemnet.text.word_vectors import WordVectors, read_word_vectors

StoreOfSplit = Callable[[Callable[[Batch], Batch], str], Store]
"""Stores a function's results, and `answer`, for the target's "train" or "validation" split."""

_MIN_COUNT = 5
"""For a model that has no `--min_count`."""


class Start:
    """Makes a model of its flags and any word vectors, or gives an earlier one the new words.

    Attributes:
        flags: The run's. A start adds those whose values it finds in a file.
        encoder_revision: The commit of a pretrained encoder that it fetched.
        resumed_format: That of a run that goes on, whose checkpoint the model must fit.
    """

    def __init__(self, spec: Spec, flags: Mapping[str, Any]) -> None:
        self.spec, self.flags = spec, dict(flags)
        self.model_class = pkgutil.resolve_name(spec.model_class)
        self.encoder_revision: str | None = None
        self.resumed_format: int | None = None
        self.vectors: WordVectors | None = None

    def read_files(self, earlier: keras.Model | None, download: bool) -> None:
        """Called before anything slow, so that a bad file is refused at once."""
        if path := self.flags.get("word_vectors"):
            self.vectors = read_word_vectors(path)

    def vocabulary(self, known: Vocabulary, counts: Mapping[str, int]) -> Vocabulary:
        """Returns the run's words, given an earlier run's and the counts of its own data."""
        return known.grown(counts, self.flags.get("min_count", _MIN_COUNT))

    def new(self, vocabulary: Vocabulary) -> keras.Model:
        arguments = {name: self.flags[name] for name in self.spec.shape if name in self.flags}
        if self.vectors is None:
            return self.model_class(len(vocabulary), **arguments)
        rows, found = self.vectors.lookup(vocabulary.words)
        if not found.any():
            path = self.flags["word_vectors"]
            raise UserError(f"{path} has none of the training questions' words.")
        return self.with_vectors(vocabulary, arguments, rows, found)

    def untrained(self) -> keras.Model:
        """Makes the model that answers without a run, if its spec `works_untrained`."""
        return self.new(Vocabulary())

    def adapt(self, model: keras.Model, store_of: StoreOfSplit) -> None:
        """May fit frozen weights that `features` depends on, before those are computed."""

    def adapt_to_features(
        self, model: keras.Model, training: Store, validation: Store, unseen: np.ndarray
    ) -> None:
        """May fit frozen weights of `score`. The `unseen` validation rows have new passages."""

    def settle(self, model: keras.Model, gain: float) -> bool:
        """May change a trained model, given its gain on validation. Returns whether it did."""
        return False

    def with_vectors(
        self, vocabulary: Vocabulary, arguments: dict[str, Any], rows: np.ndarray, found: np.ndarray
    ) -> keras.Model:
        """Makes a new model of a vector for each word; zeros where none was `found`."""
        model = self.model_class(len(vocabulary), vector_size=rows.shape[1], **arguments)
        model.set_word_vectors(rows)
        return model

    def continued(
        self, earlier: keras.Model, calibration: Calibration, vocabulary: Vocabulary
    ) -> keras.Model:
        """Makes the model of an earlier run's: that of `--init_from`, or of the base model."""
        return new_words.grown_model(earlier, vocabulary)
