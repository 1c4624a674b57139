"""The call contract that the loop, evaluation, evidence and export rely on."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.batching.raw import raw_inputs
from mcmemnet.core.question import Question, TaskName
from mcmemnet.tasks import task_named
from mcmemnet.tasks.graph import Scores
from mcmemnet.text.vocabulary import FIRST_CANDIDATE, Vocabulary


class MemoryModel(keras.Model):
    """A reader in two steps: `features`, which training computes only once, and `score`.

    Any `keras.Model` that maps a batch to `Scores` can be trained; this class is a convenience.

    Attributes:
        task: The kind of question that it answers.
        needs_text: Whether `features` reads the batch's text and byte spans.
        questions_at_once: The most that it should be given outside training, if it is large.
    """

    task: ClassVar[TaskName] = "cloze"
    needs_text: ClassVar[bool] = False
    questions_at_once: ClassVar[int | None] = None

    def __new__(cls, *args: Any, **kwargs: Any) -> "MemoryModel":
        # A layer remembers plain arguments for `get_config`. `keras.Model` drops them on the way.
        return keras.Layer.__new__(cls, *args, **kwargs)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Where it sees a GPU, `fit` would otherwise use XLA, which takes no strings.
        self.supports_jit = False

    def features(self, batch: Batch) -> Batch:
        """Returns what needs no gradient, laid out in axes like a batch."""
        return batch

    def training_features(self, batch: Batch) -> Batch:
        """Returns `features`, with anything more that `score` needs for an `extra_loss [B]`."""
        return self.features(batch)

    def score(self, features: Batch, training: bool = False) -> Scores:
        raise NotImplementedError

    def call(self, batch: Batch, training: bool = False) -> Scores:
        return self.score(self.features(batch), training)

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> "MemoryModel":
        model = super().from_config(config, custom_objects)
        make_weights(model)
        return model

    def get_build_config(self) -> None:
        """Keras would rebuild from shapes, with float inputs; `from_config` has seen to it."""


def make_weights(model: keras.Model) -> None:
    """Scores one question, if the model has layers that make their weights when first called."""
    waiting = [layer for layer in model._flatten_layers() if not layer.built]
    if model.built and all(type(layer).build is keras.Layer.build for layer in waiting):
        return
    features, score = features_and_score(model)
    score(features(tf.nest.map_structure(tf.constant, _example(task_of(model)))))
    model.built = True


@functools.cache
def _example(task: TaskName) -> dict[str, np.ndarray]:
    question = Question(passage="Ann met Bo.", question="Who met Bo?", candidates=("Ann", "Bo"))
    batch = task_named(task).graph.batcher(Vocabulary())(*raw_inputs([question]))
    return {name: values.numpy() for name, values in batch.items()}


def features_and_score(
    model: keras.Model, training: bool = False
) -> tuple[Callable[[Batch], Batch], Callable[..., Scores]]:
    """Returns any model's `features` and `score`. One with its own `call` only scores."""
    if type(model).call is MemoryModel.call:
        return model.training_features if training else model.features, model.score
    return dict, model


def task_of(model: Any) -> TaskName:
    return getattr(model, "task", "cloze")


def questions_at_once(model: Any, usual: int) -> int:
    return getattr(model, "questions_at_once", None) or usual


def kept_for_scores(batch: Batch) -> Batch:
    """Returns the entries of a cloze batch that `scores` needs, for `features` to pass on."""
    names = "memory_count memory_row memory_token memory_candidate candidate_count candidate_row"
    return {name: batch[name] for name in names.split()}


def memory_candidates(batch: Batch) -> tf.Tensor:
    """Returns each memory's candidate among all those of the batch, `[M]`."""
    first = ragged.starts(batch["candidate_count"])
    return batch["memory_candidate"] + tf.gather(first, batch["memory_row"])


def named_in_question(batch: Batch) -> tf.Tensor:
    """Returns whether the question mentions each candidate, `[K]`."""
    number, row = batch["query_id"] - FIRST_CANDIDATE, batch["query_row"]
    mention = (number >= 0) & (number < tf.gather(batch["candidate_count"], row))
    candidate = number + tf.gather(ragged.starts(batch["candidate_count"]), row)
    return ragged.any_of(mention, tf.where(mention, candidate, -1), tf.size(batch["candidate_row"]))


def scores(
    batch: Batch, memory_logits: tf.Tensor, candidate_logits: tf.Tensor | None = None
) -> Scores:
    """Pads flat logits into `Scores`. A memory spans `memory_length` tokens, by default one.

    Without `candidate_logits`, a candidate gets the summed attention of its memories.
    """
    if candidate_logits is None:
        total = tf.size(batch["candidate_row"])
        candidate_logits = ragged.logsumexp(memory_logits, memory_candidates(batch), total)
    memories = batch["memory_row"], batch["memory_count"]
    candidates = batch["candidate_row"], batch["candidate_count"]
    first = batch["memory_token"]
    span = tf.stack([first, first + batch.get("memory_length", 1)], 1)
    return {
        "candidate_logits": ragged.pad(candidate_logits, *candidates, ragged.MASKED),
        "memory_logits": ragged.pad(memory_logits, *memories, ragged.MASKED),
        "memory_candidate": ragged.pad(batch["memory_candidate"], *memories, -1),
        "memory_span": ragged.pad(span, *memories, 0),
    }
