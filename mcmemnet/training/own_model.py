"""Checks a model that the user wrote, before any time is spent on training it."""

import inspect
import logging
from collections.abc import Callable
from typing import TypeAlias

import keras

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import TaskName
from mcmemnet.models.base import MemoryModel, task_of
from mcmemnet.text.vocabulary import Vocabulary

OwnModel: TypeAlias = keras.Model | Callable[[Vocabulary], keras.Model]
_log = logging.getLogger("mcmemnet")


def own_model(own: OwnModel, vocabulary: Vocabulary, task: TaskName) -> keras.Model:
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
