"""What every reader offers, whichever wing it runs in."""

import abc
import dataclasses
import itertools
from collections.abc import Iterable, Iterator
from typing import Generic, Protocol, TypeVar, runtime_checkable

from mcmemnet.answers.answer import Answer
from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question, TaskName

AnswerT = TypeVar("AnswerT", bound=Answer, covariant=True)


class BaseReader(abc.ABC, Generic[AnswerT]):
    """Answers questions about passages. Threads may share it.

    Attributes:
        task: "span" if the answer is any words of the passage, "cloze" if it is a candidate that
            the passage mentions, and "choice" if it is a candidate in free text.
    """

    task: TaskName

    def answer(
        self, passage: str, question: str, candidates: Iterable[str] | None = None
    ) -> AnswerT:
        """Answers one question. Without candidates, a cloze reader finds some in the passage."""
        if not isinstance(passage, str) or not isinstance(question, str):
            raise UserError("passage and question must each be one str. For many, use answer_all.")
        listed = () if candidates is None else checked_texts(candidates, "candidates")
        return self._answer_one(Question(passage=passage, question=question, candidates=listed))

    def answer_all(self, questions: Iterable[Question]) -> Iterator[AnswerT]:
        """Answers any number of questions, in order, holding only a few at a time.

        Raises:
            UserError: On reaching an item that is not a `Question` made of strings.
        """
        return self._answer_many(itertools.starmap(_checked, enumerate(questions)))

    @abc.abstractmethod
    def _answer_one(self, question: Question) -> AnswerT: ...

    @abc.abstractmethod
    def _answer_many(self, questions: Iterable[Question]) -> Iterator[AnswerT]: ...


@runtime_checkable
class ReadsSpans(Protocol):
    """A reader that quotes any words of a passage, and can say that it has no answer.

    Asking documents and teaching need one. `reading.reader.SpanReader` is the usual one.

    Attributes:
        fitted: When it gives no answer, with the caller's `always_answer` and `min_confidence`.
        identity: Differs whenever the answers might: with the weights, the settings or our code.
    """

    fitted: Fitted
    identity: str

    def answer_all(self, questions: Iterable[Question]) -> Iterator[SpanAnswer]: ...


def cannot_read_documents(task: TaskName) -> UserError:
    return UserError(
        f"A {task} reader can't answer from documents: it chooses among candidates for one "
        "passage, and can't say that a passage has no answer. Use the pretrained reader, or a "
        "run that was trained with --flagfile=span.flags."
    )


def check_min_confidence(min_confidence: float) -> None:
    if not 0 <= min_confidence <= 1:
        raise UserError(f"min_confidence is a probability, from 0 to 1, not {min_confidence}.")


def checked_texts(values: Iterable[str], name: str) -> tuple[str, ...]:
    """Refuses an argument that isn't a list of strings."""
    is_list = isinstance(values, Iterable) and not isinstance(values, str)
    listed = tuple(values) if is_list else ()
    if not is_list or not all(isinstance(value, str) for value in listed):
        raise UserError(f"{name} must be a list of str, such as ['Oslo'], not {values!r:.60}.")
    return listed


def _checked(position: int, item: object) -> Question:
    name = f"questions[{position}]"
    if not isinstance(item, Question):
        raise UserError(f"{name} must be a Question(passage=..., question=...), not {item!r:.60}.")
    texts = {"passage": item.passage, "question": item.question, "answer": item.answer or ""}
    for field, value in texts.items():
        if not isinstance(value, str):
            raise UserError(f"{name}.{field} must be a str, not {value!r:.60}.")
    given: Iterable[str] | None = item.candidates
    listed = () if given is None else checked_texts(given, f"{name}.candidates")
    return dataclasses.replace(item, candidates=listed)
