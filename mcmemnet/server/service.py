"""All that a server has, put together. Nothing here knows of HTTP."""

import dataclasses
import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.answers.answer import Answer
from mcmemnet.answers.reader import BaseReader, ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core.question import Question
from mcmemnet.library.asking import answers_from
from mcmemnet.review.review import Review
from mcmemnet.search.index import Index
from mcmemnet.server.documents import Documents
from mcmemnet.server.errors import Unavailable
from mcmemnet.server.scheduler import Reply, Scheduler
from mcmemnet.teaching.labels.store import Labels
from mcmemnet.teaching.offers import best_guess
from mcmemnet.teaching.queue import RANDOM, Queue
from mcmemnet.teaching.readers import BASE
from mcmemnet.teaching.teacher import Teacher

MOST_WAITING = 64
_ASKING = {
    "span": {"candidates": "unused", "blanks": False},
    "cloze": {"candidates": "optional", "blanks": True},
    "choice": {"candidates": "needed", "blanks": False},
}
"""What a question for each kind of reader holds."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class LimitedQuestion(Question):
    """A question for only some of the documents."""

    documents: tuple[str, ...]


class FixedReader(NamedTuple):
    """The reader of a server that keeps no labels. It may be of any kind."""

    name: str
    reader: BaseReader[Answer] | ReadsSpans


class Service:
    """Close it when done.

    Args:
        source: Where the reader comes from.
        questions: Those to offer for labelling, in that `order`.
        review: The table of those documents.
    """

    def __init__(
        self,
        source: Teacher | FixedReader,
        index: Index | None = None,
        questions: Sequence[Question] = (),
        order: str = RANDOM,
        most_waiting: int = MOST_WAITING,
        review: Review | None = None,
    ) -> None:
        self._source, self.scheduler = source, Scheduler(self._answer, most_waiting)
        self._teacher = teacher = source if isinstance(source, Teacher) else None
        ours: tuple[Path, ...] = (*teacher.labels.files, teacher.workdir.path) if teacher else ()
        self._review = review
        if review:
            ours, review.guesser.give_way = (*ours, *review.store.files), self.scheduler.give_way
        self._documents = Documents(index, ours) if index else None
        self._queue = teacher and Queue(teacher, index, questions, order, self.scheduler.give_way)
        if not teacher:  # Its first answer is slow.
            warm_up = Question(passage="Ann met Bo.", question="___ met Bo.", candidates=("Ann",))
            list(source.reader.answer_all([warm_up]))

    @property
    def reader(self) -> BaseReader[Answer] | ReadsSpans:
        """Take it once for a piece of work, as it may be switched at any time."""
        return self._source.reader

    @property
    def documents(self) -> Documents:
        if not self._documents:
            raise Unavailable(
                "This server has no documents. Send a passage with each question, or start it "
                "with --documents=FOLDER."
            )
        return self._documents

    @property
    def has_review(self) -> bool:
        return self._review is not None

    @property
    def review(self) -> Review:
        if not self._review:
            raise Unavailable("This server has no table. Start it with --documents=FOLDER.")
        return self._review

    @property
    def teacher(self) -> Teacher:
        if not self._teacher:
            raise _no_labels()
        return self._teacher

    @property
    def labels(self) -> Labels:
        return self.teacher.labels

    @property
    def queue(self) -> Queue:
        if not self._queue:
            raise _no_labels()
        return self._queue

    def status(self) -> dict[str, Any]:
        source, reader, teacher = self._source, self.reader, self._teacher
        task = "span" if isinstance(reader, ReadsSpans) else reader.task
        return {
            "task": task,
            "abilities": {"teachable": isinstance(reader, ReadsSpans), **_ASKING[task]},
            "reader": (
                source.readers.current.to_dict()
                if isinstance(source, Teacher)
                else {"id": BASE, "name": source.name}
            ),
            "documents": self._documents and self._documents.summary(),
            "table": self.has_review,
            "labels": teacher
            and {"file": teacher.labels.path.name, **teacher.labels.contents().summary()},
            "queue": self._queue and self._queue.summary(),
            "teaching": bool(teacher and teacher.running),
            "interrupted": teacher and teacher.interrupted,
        }

    def close(self) -> None:
        for part in (self._teacher, self._queue, self._review, self._documents, self.scheduler):
            if part:
                part.close()

    def _answer(self, questions: Sequence[Question]) -> list[Reply]:
        """A question without a passage is for the documents."""
        reader = self.reader
        own = [question for question in questions if question.passage]
        rest = [question for question in questions if not question.passage]
        read = iter([_reply(answer) for answer in reader.answer_all(own)] if own else ())
        found = iter(self._search(reader, rest) if rest else ())
        return [next(read if question.passage else found) for question in questions]

    def _search(self, reader: object, questions: Sequence[Question]) -> list[Reply]:
        assert isinstance(reader, ReadsSpans)  # No other is given documents.
        snapshot = self.documents.index.snapshot
        return [
            answer.to_dict()
            for within, alike in itertools.groupby(questions, _documents_of)
            for answer in answers_from(snapshot, reader, list(alike), within)
        ]


def _documents_of(question: Question) -> tuple[str, ...] | None:
    return question.documents if isinstance(question, LimitedQuestion) else None


def _reply(answer: Answer) -> Reply:
    guess = isinstance(answer, SpanAnswer) and best_guess(answer)
    return answer.to_dict() | ({"guess": guess} if guess else {})


def _no_labels() -> Unavailable:
    return Unavailable(
        "This server keeps no labels. Start it with --labels=FILE.jsonl and a span reader."
    )
