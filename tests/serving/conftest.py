import dataclasses

import keras
import pytest
import tensorflow as tf

from mcmemnet import Reader, ragged
from mcmemnet.models import ChoiceReader, base
from mcmemnet.run_files.manifest import Manifest
from mcmemnet.runs.graph_reader import GraphReader
from mcmemnet.runs.trained import Trained
from mcmemnet.text.vocabulary import Vocabulary


@keras.saving.register_keras_serializable("tests")
class LongestMention(base.MemoryModel):
    """A mention's logit is its length in bytes, so answers can be worked out by hand.

    Like a model that rereads, it has text, a setting, a lookup table and a branch.
    """

    needs_text = True

    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.reread_below = 0.5
        self.parts = tf.Module()
        self.parts.table = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(["scale"], [2.0]), 0.0
        )
        self.built = True

    def score(self, batch, training=False):
        before = tf.gather(ragged.starts(batch["token_count"]), batch["memory_row"])
        lengths = tf.gather(
            batch["token_end"] - batch["token_start"], before + batch["memory_token"]
        )
        scale = tf.cond(
            tf.size(lengths) > 0, lambda: self.parts.table.lookup(tf.constant("scale")), lambda: 0.0
        )
        logits = tf.cast(lengths, tf.float32) * scale * self.reread_below
        candidates = base.memory_candidates(batch), tf.size(batch["candidate_row"])
        return base.scores(batch, logits, ragged.logsumexp(logits, *candidates))


class SharedWords(base.MemoryModel):
    """Multiple choice. A memory is a two-token window and a candidate; it counts if they meet."""

    task = "choice"

    def score(self, batch, training=False):
        row, options = batch["token_row"], batch["candidate_count"]
        token, number = ragged.ranges(tf.zeros_like(row), tf.gather(options, row))
        memory_row = tf.gather(row, token)
        memories = batch | {
            "memory_row": memory_row,
            "memory_count": ragged.counts(memory_row, tf.size(options)),
            "memory_token": tf.gather(ragged.positions(row, batch["token_count"]), token),
            "memory_length": 2 * tf.ones_like(token),
            "memory_candidate": number,
        }
        meet = (
            (tf.gather(batch["token_stem"], token)[:, None] == batch["option_stem"])
            & (memory_row[:, None] == batch["option_row"])
            & (number[:, None] == batch["option_candidate"])
        )
        logits = 5 * tf.cast(tf.reduce_any(meet, 1), tf.float32)
        candidates = base.memory_candidates(memories), tf.size(batch["candidate_row"])
        return base.scores(memories, logits, ragged.logsumexp(logits, *candidates))


def run_of(model, **manifest):
    described = Manifest(
        task=model.task, flags={"split_seed": 7}, data=[""], terms=[], environment={}
    )
    return Trained(dataclasses.replace(described, **manifest), Vocabulary(), model)


def save(run, folder):
    run.manifest.write(folder)
    run.vocabulary.save(folder / "vocabulary.json")
    run.model.save(folder / "model.keras")
    return folder


@pytest.fixture(scope="session")
def plain_folder(tmp_path_factory):
    """A run folder of `LongestMention`, with temperature 2 and one stored term."""
    run = run_of(LongestMention(), calibration={"temperature": 2.0}, terms=["zetamol"])
    return save(run, tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="session")
def plain(plain_folder):
    return Reader.load(plain_folder, terms=["x-200"])


@pytest.fixture(scope="session")
def choice():
    return GraphReader(run_of(SharedWords()))


@pytest.fixture(scope="session")
def folder_of(trained_run, plain_folder, tmp_path_factory):
    """As `trained_run`, but also has "plain", and an untrained "choice"."""
    keras.utils.set_random_seed(0)
    model = ChoiceReader(len(Vocabulary()), vector_size=2)
    own = {"plain": plain_folder, "choice": save(run_of(model), tmp_path_factory.mktemp("choice"))}
    return lambda name: own.get(name) or trained_run(name)
