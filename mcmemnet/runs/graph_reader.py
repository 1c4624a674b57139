"""Answers with a run's Keras model, through the graph that its SavedModel holds too."""

import dataclasses
import hashlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import tensorflow as tf

from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.reader import BaseReader, checked_texts
from mcmemnet.batching import raw
from mcmemnet.batching.batch import Batch
from mcmemnet.batching.names import with_real_names
from mcmemnet.core import limits
from mcmemnet.core.hashes import code_version
from mcmemnet.core.question import Question, distinct_candidates
from mcmemnet.core.threads import in_threads
from mcmemnet.files import storage
from mcmemnet.models.base import questions_at_once
from mcmemnet.runs.answer_graph import AnswerGraph, Outputs
from mcmemnet.runs.trained import Trained
from mcmemnet.tasks.span.task import SpanTask

BATCH_QUESTIONS = 64
BATCH_CHARACTERS = 300_000


class GraphReader(BaseReader[Any]):
    """The reader of every model but our span reader. `mcmemnet.Reader` explains the arguments.

    Args:
        trace: Whether to make a graph first. That takes seconds, and pays after a few batches.
    """

    def __init__(
        self,
        run: Trained,
        *,
        terms: Iterable[str] = (),
        min_confidence: float = 0.0,
        trace: bool = True,
    ) -> None:
        self.task, self._task = run.manifest.task, run.task
        self._terms = tuple(dict.fromkeys([*run.manifest.terms, *checked_texts(terms, "terms")]))
        self._size = questions_at_once(run.model, BATCH_QUESTIONS)
        self._needs_text = getattr(run.model, "needs_text", False)
        self._graph = AnswerGraph(run, min_confidence)
        self._encode: Callable[..., Batch] = self._graph.encode
        self._decide: Callable[..., Outputs] = self._graph.decide
        if trace:
            self._encode, self._decide = _traced(self._graph)
        if isinstance(run.task, SpanTask):  # A user's own model then meets `ReadsSpans`.
            self.fitted = Fitted(**run.manifest.calibration).overruled(None, min_confidence)
            weights = [
                hashlib.sha256(values.tobytes()).hexdigest() for values in run.model.get_weights()
            ]
            self.identity = storage.fingerprint(*weights, repr(self.fitted), code_version())

    def _answer_one(self, question: Question) -> Any:
        return self._answer_batch([self._complete(question)])[0]

    def _answer_many(self, questions: Iterable[Question]) -> Iterator[Any]:
        batches = raw.in_batches(map(self._complete, questions), self._size, BATCH_CHARACTERS)
        return itertools.chain.from_iterable(in_threads(self._answer_batch, batches))

    def _complete(self, question: Question) -> Question:
        return self._task.complete(question, self._terms)

    def _answer_batch(self, questions: Sequence[Question]) -> list[Any]:
        asked = [_within_the_limit(question) for question in questions]
        inputs = raw.raw_inputs(asked)
        batch = self._encode(*inputs)
        shown = with_real_names(batch, asked) if self._needs_text else batch
        outputs = self._decide(batch, shown, tf.constant(inputs[2].shape[1]))
        arrays = {name: values.numpy() for name, values in outputs.items()}
        return [
            self._task.answer(
                question, asked[row].candidates, {name: arrays[name][row, ...] for name in arrays}
            )
            for row, question in enumerate(questions)
        ]


def _traced(graph: AnswerGraph) -> tuple[Callable[..., Batch], Callable[..., Outputs]]:
    encode = tf.function(graph.encode).get_concrete_function(*raw.SIGNATURE)
    batch = {
        name: tf.TensorSpec(values.shape, values.dtype)
        for name, values in encode.structured_outputs.items()
    }
    columns = tf.TensorSpec([], tf.int32)
    return encode, tf.function(graph.decide).get_concrete_function(batch, batch, columns)


def _within_the_limit(question: Question) -> Question:
    """The graph ignores repeated candidates, but a list over the limit is cut before it sees it."""
    if len(question.candidates) <= limits.CANDIDATES:
        return question
    return dataclasses.replace(question, candidates=distinct_candidates(question.candidates))
