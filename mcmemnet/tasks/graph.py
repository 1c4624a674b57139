"""The half of a task that is made of TensorFlow ops."""

import abc
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.batching.batcher import Batcher
from mcmemnet.batching.segmenter import Segmenter
from mcmemnet.tasks.task import Calibration
from mcmemnet.text.vocabulary import Vocabulary

Scores = dict[str, tf.Tensor]
"""What a model returns. Its task says which keys; docs/extending.md lists them."""

Objective = Callable[[Scores, tf.Tensor], tf.Tensor]
"""Maps scores and a batch's `answer` to a loss for each question, `[B]`."""


class Policy(NamedTuple):
    """When to give an answer.

    Attributes:
        calibration: The run's.
        min_confidence: An answer less probable than this is withheld.
    """

    calibration: Calibration
    min_confidence: float = 0.0


class TaskGraph(abc.ABC):
    """Lays out batches, and turns a model's scores into losses or answers.

    Attributes:
        segmenter: Makes its batches.
        objectives: Its losses, by the name that `--objective` gives them.
        signature: The inputs of the SavedModel.
        served: The outputs of `decide` that the SavedModel returns.
        example: A small request, which warms a server up.
    """

    segmenter: Segmenter
    objectives: ClassVar[Mapping[str, Objective]]
    signature: ClassVar[tuple[tf.TensorSpec, ...]]
    served: ClassVar[tuple[str, ...]]
    example: ClassVar[Mapping[str, Any]]

    def batcher(self, vocabulary: Vocabulary) -> Batcher:
        return Batcher(vocabulary, self.segmenter)

    def inputs(self, *request: tf.Tensor) -> tuple[tf.Tensor, ...]:
        """Returns the passages, questions and candidates of a request to the SavedModel."""
        return request

    @abc.abstractmethod
    def keras_labels(self, answer: tf.Tensor) -> tuple[Batch, dict[str, tf.Tensor]]:
        """Returns what to add to a batch for `model.fit`, and a target for each key of scores."""

    @abc.abstractmethod
    def predict(self, scores: Scores, features: Batch) -> dict[str, tf.Tensor]:
        """Returns what the task needs of the scores to judge them, with a row for each question."""

    @abc.abstractmethod
    def decide(
        self, scores: Scores, batch: Batch, columns: tf.Tensor, policy: Policy
    ) -> dict[str, tf.Tensor]:
        """Answers a batch whose caller gave a `[B, columns]` tensor of candidates."""
