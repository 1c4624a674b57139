"""Takes the callers' questions, and has those that wait together answered together."""

import collections
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from mcmemnet.core.question import Question
from mcmemnet.teaching.errors import Busy

Reply = dict[str, Any]
_Waiting = tuple[Question, Future[Reply]]

WORKERS = 2
"""While one batch is in Python, the other keeps the cores busy. `Reader.answer_all` does so too."""
_BATCH = 8


class Desk:
    """A batch is whatever waits when a worker comes free, so a lone question is never held back.

    Args:
        answer: Returns a reply to each of some questions.
        most_waiting: How many may wait, besides those that are being read.
    """

    def __init__(
        self, answer: Callable[[Sequence[Question]], list[Reply]], most_waiting: int
    ) -> None:
        self._answer, self._most_waiting = answer, most_waiting
        self._waiting: collections.deque[_Waiting] = collections.deque()
        self._changed = threading.Condition()
        self._reading, self._closed = 0, False
        self._seconds = 0.1  # For one question, lately.
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(WORKERS)]
        for worker in self._workers:
            worker.start()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def submit(self, question: Question) -> Future[Reply]:
        """Raises `Busy`, with the time that those ahead should take, if there is no room."""
        future: Future[Reply] = Future()
        with self._changed:
            if self.waiting >= self._most_waiting:
                raise Busy(min(math.ceil(self.waiting * self._seconds / WORKERS), 60))
            self._waiting.append((question, future))
            self._changed.notify_all()
        return future

    def give_way(self) -> None:
        """Holds up work in the background while callers are being answered, but not for ever."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._waiting or self._reading), timeout=1)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                taken = [self._waiting.popleft() for _ in range(min(self.waiting, _BATCH))]
                self._reading += 1
            start = time.monotonic()
            self._settle([each for each in taken if each[1].set_running_or_notify_cancel()])
            with self._changed:
                self._seconds += 0.2 * ((time.monotonic() - start) / len(taken) - self._seconds)
                self._reading -= 1
                self._changed.notify_all()

    def _settle(self, batch: Sequence[_Waiting]) -> None:
        try:
            replies = self._answer([question for question, _ in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
            else:  # One caller's question mustn't fail the others'.
                for each in batch:
                    self._settle([each])
        else:
            for (_, future), reply in zip(batch, replies, strict=True):
                future.set_result(reply)
