"""Starts the paper's networks from word vectors."""

from typing import Any

import keras
import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.layers.window_embedding import tables_of
from mcmemnet.models.new_words import draw_new_words
from mcmemnet.models.start import Start
from mcmemnet.text.vocabulary import FIRST_WORD, Vocabulary


class WindowStart(Start):
    def with_vectors(
        self, vocabulary: Vocabulary, arguments: dict[str, Any], rows: np.ndarray, found: np.ndarray
    ) -> keras.Model:
        """Puts the vectors into every table, whose width they decide."""
        width = rows.shape[1]
        if (asked := self.flags.setdefault("embedding_size", width)) != width:
            raise UserError(
                f"{self.flags['word_vectors']} has vectors of {width} numbers, but "
                f"--embedding_size is {asked}. Leave that flag out, or set it to {width}."
            )
        model = self.model_class(len(vocabulary), **arguments | {"embedding_size": width})
        for table in tables_of(model):
            values = table.by_slot()
            values[:, FIRST_WORD:] = rows
            table.table.assign(values.reshape(table.table.shape))
        known = {word for word, there in zip(vocabulary.words, found, strict=True) if there}
        draw_new_words(model, vocabulary, known, self.flags["seed"])
        return model
