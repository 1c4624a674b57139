"""A researcher's own model, which inherits nothing of ours, and programs that train it."""

import itertools
import signal

import keras
import tensorflow as tf

import mcmemnet
from mcmemnet import models, ragged
from mcmemnet.training.distributed.team import Team


@keras.saving.register_keras_serializable("tests")
class Plain(keras.Model):
    """Compares the word after each mention with the word after the blank, under dropout."""

    def __init__(self, vocabulary_size, rate=0.2, **kwargs):
        super().__init__(**kwargs)
        self.vocabulary_size = vocabulary_size
        self.embed = keras.layers.Embedding(vocabulary_size, 8, "random_normal")
        self.dropout = keras.layers.Dropout(rate)

    def call(self, batch, training=False):
        def after(axis, row, place):
            ids = ragged.windows(batch[f"{axis}_id"], batch[f"{axis}_count"], row, place, 1)
            return self.dropout(5 * self.embed(ids[:, 2]), training=training)

        row = batch["memory_row"]
        memories = after("token", row, batch["memory_token"])
        queries = after("query", row, tf.gather(batch["blank"], row))
        return models.scores(batch, tf.reduce_sum(memories * queries, 1))

    def get_config(self):
        return super().get_config() | {
            "vocabulary_size": self.vocabulary_size,
            "rate": self.dropout.rate,
        }


def train_without_dropout(config):
    mcmemnet.train(config, lambda vocabulary: Plain(len(vocabulary), rate=0.0))


def signalled_in_its_second_epoch(victim, number, config):
    """Worker `victim` gets the signal when that epoch's steps are done, and not yet saved."""
    calls, spread = itertools.count(1), Team.spread

    def signalled(team, stop):
        if next(calls) == 2 and team.own_replicas[0] == victim:
            signal.raise_signal(number)
        spread(team, stop)

    Team.spread = signalled
    train_without_dropout(config)
