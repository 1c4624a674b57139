"""All that a server has, put together. Nothing here knows of HTTP."""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mcmemnet.core.question import Question
from mcmemnet.library.library import Library
from mcmemnet.search.index import Index
from mcmemnet.server.desk import Desk, Reply
from mcmemnet.server.documents import Documents
from mcmemnet.teaching.errors import Unavailable
from mcmemnet.teaching.labels.queue import RANDOM, Queue
from mcmemnet.teaching.labels.store import Labels
from mcmemnet.teaching.readers import Base, Readers
from mcmemnet.teaching.teacher import Teacher
from mcmemnet.teaching.workdir import Workdir

if TYPE_CHECKING:
    from mcmemnet.reader import Reader

MOST_WAITING = 64


@dataclasses.dataclass(frozen=True, kw_only=True)
class Labelling:
    """What a server needs to keep labels and teach.

    Attributes:
        train: `launch.train` with all its flags but `--target` and `--workdir`.
        questions: Those to offer for labelling.
    """

    labels: Labels
    workdir: Workdir
    train: Sequence[str]
    questions: Sequence[Question] = ()
    order: str = RANDOM


class _Loop(NamedTuple):
    labels: Labels
    queue: Queue
    teacher: Teacher


class Service:
    """Close it when done. See `Readers` for `load`."""

    def __init__(
        self,
        base: Base,
        load: Callable[[Path | None], "Reader"],
        index: Index | None = None,
        labelling: Labelling | None = None,
        most_waiting: int = MOST_WAITING,
    ) -> None:
        self.readers = readers = Readers(base, load, labelling.workdir if labelling else None)
        self.desk = Desk(self._answer, most_waiting)
        ours = (*labelling.labels.files, labelling.workdir.path) if labelling else ()
        self._documents = documents = Documents(index, ours) if index else None
        self._loop: _Loop | None = None
        if labelling:
            labels, workdir, give_way = labelling.labels, labelling.workdir, self.desk.give_way
            self._loop = _Loop(
                labels,
                Queue(
                    labelling.questions,
                    labelling.order,
                    labels,
                    readers,
                    documents,
                    workdir,
                    give_way,
                ),
                Teacher(labels, labelling.train, readers, workdir, give_way),
            )

    @property
    def documents(self) -> Documents:
        if not self._documents:
            raise Unavailable(
                "This server has no documents. Send a passage with each question, or start it "
                "with --documents=FOLDER."
            )
        return self._documents

    @property
    def loop(self) -> _Loop:
        if not self._loop:
            raise Unavailable(
                "This server keeps no labels. Start it with --labels=FILE.jsonl and a span reader."
            )
        return self._loop

    def status(self) -> dict[str, Any]:
        current, loop = self.readers.current, self._loop
        return {
            "task": current.reader.task,
            "reader": current.to_dict(),
            "documents": self._documents.summary() if self._documents else None,
            "labels": loop and {"file": loop.labels.path.name, **loop.labels.contents().summary()},
            "queue": loop and loop.queue.summary(),
            "teaching": bool(loop and loop.teacher.running),
        }

    def close(self) -> None:
        if self._loop:
            self._loop.teacher.stop()
            self._loop.queue.close()
        if self._documents:
            self._documents.close()
        self.desk.close()

    def _answer(self, questions: Sequence[Question]) -> list[Reply]:
        """A question without a passage is for the documents."""
        reader = self.readers.current.reader
        own = [question for question in questions if question.passage]
        rest = [question for question in questions if not question.passage]
        read = iter(list(reader.answer_all(own)) if own else ())
        found = Library(self.documents.index, reader).ask_all(rest) if rest else iter(())
        return [(next(read) if each.passage else next(found)).to_dict() for each in questions]
