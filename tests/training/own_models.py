"""A researcher's own model, which inherits nothing of ours."""

import keras
import tensorflow as tf

from mcmemnet import models, ragged


@keras.saving.register_keras_serializable("tests")
class Plain(keras.Model):
    """Compares the word after each mention with the word after the blank, under dropout."""

    def __init__(self, vocabulary_size, **kwargs):
        super().__init__(**kwargs)
        self.embed = keras.layers.Embedding(vocabulary_size, 8, "random_normal")
        self.dropout = keras.layers.Dropout(0.2)

    def call(self, batch, training=False):
        def after(axis, row, place):
            ids = ragged.windows(batch[f"{axis}_id"], batch[f"{axis}_count"], row, place, 1)
            return self.dropout(5 * self.embed(ids[:, 2]), training=training)

        row = batch["memory_row"]
        memories = after("token", row, batch["memory_token"])
        queries = after("query", row, tf.gather(batch["blank"], row))
        return models.scores(batch, tf.reduce_sum(memories * queries, 1))
