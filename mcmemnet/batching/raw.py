"""Python strings to the three tensors that a `Batcher` and a SavedModel take."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import tensorflow as tf

from mcmemnet.answers.offsets import utf8
from mcmemnet.core import limits
from mcmemnet.core.question import Question

SIGNATURE = (
    tf.TensorSpec([None], tf.string, name="passage"),
    tf.TensorSpec([None], tf.string, name="question"),
    tf.TensorSpec([None, None], tf.string, name="candidates"),
)


def raw_inputs(questions: Sequence[Question]) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Returns `passage [B]`, `question [B]` and `candidates [B, C]`, padded with ""."""
    # One candidate past the limit is enough to be refused, and keeps the padding small.
    listed = [question.candidates[: limits.CANDIDATES + 1] for question in questions]
    candidates = np.full((len(listed), max(map(len, listed), default=0)), b"", object)
    for row, texts in enumerate(listed):
        candidates[row, : len(texts)] = [utf8(text) for text in texts]
    return (
        tf.constant([utf8(question.passage) for question in questions], tf.string),
        tf.constant([utf8(question.question) for question in questions], tf.string),
        tf.constant(candidates, tf.string),
    )


def in_batches(
    questions: Iterable[Question], most: int, characters: float = math.inf
) -> Iterator[list[Question]]:
    """Ends a batch at `most` questions, or at so many characters, which its cost follows."""
    batch: list[Question] = []
    size = 0
    for question in questions:
        batch.append(question)
        size += sum(map(len, (question.passage, question.question, *question.candidates)))
        if len(batch) == most or size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
