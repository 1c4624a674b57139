"""The model that a run starts from: new, from word vectors, an earlier run's, or the user's."""

import inspect
import logging
from collections.abc import Callable, Container
from typing import Any, TypeAlias

import keras
import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Task
from mcmemnet.formats.word_vectors import WordVectors
from mcmemnet.models import MemoryModel, model_class
from mcmemnet.readers.base import task_of
from mcmemnet.readers.window.model import WindowModel
from mcmemnet.runs.config import ARCHITECTURE, Config
from mcmemnet.text.vocabulary import FIRST_WORD, Vocabulary
from mcmemnet.training.optimizers import tables_of

OwnModel: TypeAlias = keras.Model | Callable[[Vocabulary], keras.Model]
_log = logging.getLogger("mcmemnet")


def own_model(own: OwnModel, vocabulary: Vocabulary, task: Task) -> keras.Model:
    """Returns the user's model, or says why it can't be trained."""
    model = own if isinstance(own, keras.Model) else own(vocabulary)
    name = type(model).__name__
    if task_of(model) != task:
        raise UserError(
            f"{name} answers {task_of(model)} questions, but the questions were read as {task}. "
            "Name a model of the same task in the configuration."
        )
    if getattr(model, "vocabulary_size", len(vocabulary)) < len(vocabulary):
        raise UserError(
            f"{name} has {model.vocabulary_size} ids, but the vocabulary has {len(vocabulary)}. "
            f"Pass a function, as in `model=lambda vocabulary: {name}(len(vocabulary))`."
        )
    try:
        keras.saving.serialize_keras_object(model)
    except (NotImplementedError, TypeError) as error:
        raise UserError(
            f"{name} can't be saved. Write its get_config, or derive it from MemoryModel and give "
            "it only numbers and strings as arguments, such as len(vocabulary)."
        ) from error
    arguments = set(inspect.signature(model.__init__).parameters) - {"args", "kwargs", "name"}
    forgetful = type(model).get_config is keras.Model.get_config
    if arguments and forgetful and not isinstance(model, MemoryModel):
        _log.warning(
            f"{name} has no get_config, so its file will hold the defaults of "
            f"{', '.join(sorted(arguments))}, whatever you gave."
        )
    return model


def new_model(config: Config, vocabulary: Vocabulary, vectors: WordVectors | None) -> keras.Model:
    kind = model_class(config.model)
    arguments: dict[str, Any] = {
        name: value for name, value in config.flags.items() if name in ARCHITECTURE
    }
    if vectors is None:
        return kind(len(vocabulary), **arguments)
    rows, found = vectors.lookup(vocabulary.words)
    if not found.any():
        raise UserError(f"{config.word_vectors} has none of the training questions' words.")
    width = rows.shape[1]
    if not issubclass(kind, WindowModel):
        model = kind(len(vocabulary), vector_size=width, **arguments)
        model.set_word_vectors(rows)
        return model
    if config.embedding_size not in (None, width):
        raise UserError(
            f"{config.word_vectors} has vectors of {width} numbers, but --embedding_size is "
            f"{config.embedding_size}. Leave that flag out, or set it to {width}."
        )
    model = kind(len(vocabulary), **arguments | {"embedding_size": width})
    for table in tables_of(model):
        values = table.by_slot()
        values[:, FIRST_WORD:] = rows
        table.table.assign(values.reshape(table.table.shape))
    known = {word for word, there in zip(vocabulary.words, found, strict=True) if there}
    draw_new_words(model, vocabulary, known, config.seed)
    return model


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
