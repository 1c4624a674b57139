"""Gives a model rows for words that it wasn't trained on."""

from collections.abc import Container

import keras
import numpy as np

from mcmemnet.layers.window_embedding import tables_of
from mcmemnet.text.vocabulary import FIRST_WORD, Vocabulary


def draw_new_words(
    model: keras.Model, vocabulary: Vocabulary, known: Container[str], seed: int
) -> None:
    """Starts each word that isn't `known` uniformly within the range of the known words' rows."""
    new = np.array([word not in known for word in vocabulary.words], bool)
    if new.all():
        return
    random = np.random.default_rng(seed)
    for table in tables_of(model):
        values = table.by_slot()
        for words in values[:, FIRST_WORD : len(vocabulary)]:
            low, high = words[~new].min(), words[~new].max()
            words[new] = random.uniform(low, high, (new.sum(), words.shape[1]))
        table.table.assign(values.reshape(table.table.shape))


def grown_model(earlier: keras.Model, vocabulary: Vocabulary) -> keras.Model:
    """Returns a copy of `earlier` with fresh rows for the words that its vocabulary has gained."""
    settings = earlier.get_config()
    if "vocabulary_size" not in settings:
        return earlier
    model = type(earlier).from_config(settings | {"vocabulary_size": len(vocabulary)})
    for old, new in zip(earlier.weights, model.weights, strict=True):
        if old.shape == new.shape:
            new.assign(old)
            continue
        # A table by word, or one for each slot.
        values = new.numpy().reshape(-1, len(vocabulary), *new.shape[1:])
        values[:, : settings["vocabulary_size"]] = old.numpy().reshape(
            len(values), -1, *old.shape[1:]
        )
        new.assign(values.reshape(new.shape))
    return model
