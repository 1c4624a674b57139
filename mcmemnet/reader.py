"""`mcmemnet.Reader`: a trained run that answers questions in Python."""

import dataclasses
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import tensorflow as tf

from mcmemnet.answers.answer import Answer
from mcmemnet.batching import raw
from mcmemnet.batching.batch import Batch
from mcmemnet.batching.names import with_real_names
from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question, TaskName, distinct_candidates
from mcmemnet.core.threads import in_threads
from mcmemnet.models.base import questions_at_once
from mcmemnet.runs.answer_graph import AnswerGraph, Outputs
from mcmemnet.runs.trained import Trained
from mcmemnet.tasks.graph import Policy

BATCH_QUESTIONS = 64
BATCH_CHARACTERS = 300_000


class Reader:
    """Answers questions about passages. Make one with `load` or `pretrained`; threads may share it.

    Args:
        trace: Whether to make a graph first. That takes seconds, and pays after a few batches.

    Attributes:
        task: "span" if the answer is any words of the passage, "cloze" if it is a candidate that
            the passage mentions, and "choice" if it is a candidate in free text.
        policy: When it gives no answer.
    """

    def __init__(
        self,
        run: Trained,
        *,
        terms: Iterable[str] = (),
        min_confidence: float = 0.0,
        trace: bool = True,
    ) -> None:
        self.task: TaskName = run.manifest.task
        self.policy = Policy(run.manifest.calibration, min_confidence)
        self._task = run.task
        self._terms = tuple(dict.fromkeys([*run.manifest.terms, *_texts(terms, "terms")]))
        self._size = questions_at_once(run.model, BATCH_QUESTIONS)
        self._needs_text = getattr(run.model, "needs_text", False)
        self._graph = AnswerGraph(run, min_confidence)
        self._encode: Callable[..., Batch] = self._graph.encode
        self._decide: Callable[..., Outputs] = self._graph.decide
        if trace:
            self._encode, self._decide = _traced(self._graph)

    @classmethod
    def load(
        cls,
        folder: str | Path,
        *,
        terms: Iterable[str] = (),
        min_confidence: float = 0.0,
        reread_below: float | None = None,
        always_answer: bool | None = None,
        bfloat16: bool = False,
    ) -> "Reader":
        """Opens a run folder.

        Args:
            folder: The `--workdir` of a training run.
            terms: Candidates for the finder to look for, besides names and the run's own terms.
            min_confidence: An answer less probable than this is withheld.
            reread_below: Replaces that setting of a model that rereads.
            always_answer: Never say "no_answer". By default, as the run was trained.
            bfloat16: An encoder then uses that where it is faster, and a few answers change.

        Raises:
            UserError: If the folder holds no run, or a setting doesn't fit it.
        """
        run = Trained.load(folder, reread_below=reread_below, bfloat16=bfloat16 or None)
        return cls(run.always_answering(always_answer), terms=terms, min_confidence=min_confidence)

    @classmethod
    def pretrained(
        cls,
        name: str | Path | None = None,
        *,
        min_confidence: float = 0.0,
        always_answer: bool = False,
        bfloat16: bool = False,
        download: bool = True,
    ) -> "Reader":
        """Returns a reader that needs no training, and quotes any words of the passage.

        Args:
            name: An encoder with an answer head: a Hugging Face name, or a folder.
            download: Whether to fetch one that isn't in Hugging Face's cache.
        """
        run = Trained.pretrained(str(name) if name else None, download, bfloat16=bfloat16)
        return cls(run.always_answering(always_answer), min_confidence=min_confidence)

    def answer(
        self, passage: str, question: str, candidates: Iterable[str] | None = None
    ) -> Answer:
        """Answers one question. Without candidates, a cloze reader finds some in the passage."""
        if not isinstance(passage, str) or not isinstance(question, str):
            raise UserError("passage and question must each be one str. For many, use answer_all.")
        listed = () if candidates is None else _texts(candidates, "candidates")
        asked = Question(passage=passage, question=question, candidates=listed)
        return self._answer_batch([self._complete(asked)])[0]

    def answer_all(self, questions: Iterable[Question]) -> Iterator[Answer]:
        """Answers any number of questions, in order, holding only a few batches at a time.

        Raises:
            UserError: On reaching an item that is not a `Question` made of strings.
        """
        checked = itertools.starmap(_checked, enumerate(questions))
        batches = raw.in_batches(map(self._complete, checked), self._size, BATCH_CHARACTERS)
        return itertools.chain.from_iterable(in_threads(self._answer_batch, batches))

    def _complete(self, question: Question) -> Question:
        return self._task.complete(question, self._terms)

    def _answer_batch(self, questions: Sequence[Question]) -> list[Answer]:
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


def _checked(position: int, item: object) -> Question:
    name = f"questions[{position}]"
    if not isinstance(item, Question):
        raise UserError(f"{name} must be a Question(passage=..., question=...), not {item!r:.60}.")
    texts = {"passage": item.passage, "question": item.question, "answer": item.answer or ""}
    for field, value in texts.items():
        if not isinstance(value, str):
            raise UserError(f"{name}.{field} must be a str, not {value!r:.60}.")
    given: Iterable[str] | None = item.candidates
    listed = () if given is None else _texts(given, f"{name}.candidates")
    return dataclasses.replace(item, candidates=listed)


def _texts(values: Iterable[str], name: str) -> tuple[str, ...]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str)
    listed = tuple(values) if is_list else ()
    if not is_list or not all(isinstance(value, str) for value in listed):
        raise UserError(f"{name} must be a list of str, such as ['Oslo'], not {values!r:.60}.")
    return listed


def _within_the_limit(question: Question) -> Question:
    """The graph ignores repeated candidates, but a list over the limit is cut before it sees it."""
    if len(question.candidates) <= limits.CANDIDATES:
        return question
    return dataclasses.replace(question, candidates=distinct_candidates(question.candidates))
