"""Python strings to the three tensors that the encoder and a SavedModel take."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
import tensorflow as tf

from mcmemnet.core import limits
from mcmemnet.core.question import Question, Task
from mcmemnet.encoding.batch import Batch
from mcmemnet.encoding.segmenter import segment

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


def utf8(text: str) -> bytes:
    """Encodes text, with "?" for half of a surrogate pair, which JSON lets through."""
    return text.encode("utf-8", "replace")


@functools.cache
def segmenter(task: Task) -> Callable[..., tuple[Batch, tf.Tensor]]:
    """Returns `segment` as a graph, traced once."""
    return tf.function(functools.partial(segment, task=task), SIGNATURE, autograph=False)


def characters(text: str, offsets: np.ndarray) -> np.ndarray:
    """Turns byte offsets into `text` into character offsets."""
    if text.isascii():
        return offsets
    leading = np.frombuffer(utf8(text), np.uint8) & 0xC0 != 0x80
    return np.concatenate([[0], np.cumsum(leading)])[offsets]
