"""Decides which of the callers' questions are read next, and which are read together."""

import heapq
import itertools
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from mcmemnet.core.question import Question
from mcmemnet.server.errors import Busy

Reply = dict[str, Any]
Answer = Callable[[Sequence[Question]], list[Reply]]

WORKERS = 2
"""For each lane. While one batch is in Python, the other keeps the cores busy."""
BATCH_WORK = 8_000
"""The characters that are read as one batch. A passage of more is a long one."""
_LEAST_WORK = 1_000
"""What a short passage counts as, and a question for the documents."""
_LONGEST_RETRY_SECONDS = 60


class _Waiting(NamedTuple):
    """`due` is the work that its lane will have started if it takes its fair turn."""

    due: int
    arrival: int
    work: int
    question: Question
    future: Future[Reply]


class Scheduler:
    """Long passages have a lane of their own, so a short question never waits for one.

    Args:
        answer: Returns a reply to each of some questions.
        most_waiting: How many may wait in a lane, besides those that are being read.
    """

    def __init__(self, answer: Answer, most_waiting: int) -> None:
        self._short, self._long = _Lane(answer, most_waiting), _Lane(answer, most_waiting)

    @property
    def waiting(self) -> int:
        return len(self._short.waiting) + len(self._long.waiting)

    def submit(self, question: Question) -> Future[Reply]:
        """Raises `Busy`, with the time that those ahead should take, if there is no room."""
        work = max(_LEAST_WORK, len(question.passage) + sum(map(len, question.candidates)))
        return (self._long if work > BATCH_WORK else self._short).submit(question, work)

    def give_way(self) -> None:
        """Holds up work in the background while callers are being answered, but not for ever."""
        self._short.wait_until_idle(seconds=1)

    def close(self) -> None:
        self._short.close()
        self._long.close()


class _Lane:
    """Less work overtakes more, but only until the larger has waited for as much as it needs.

    A batch is whatever waits when a worker comes free, so a lone question is never held back.
    """

    def __init__(self, answer: Answer, most_waiting: int) -> None:
        self._answer, self._most_waiting = answer, most_waiting
        self.waiting: list[_Waiting] = []  # A heap.
        self._arrivals, self._work_started = itertools.count(), 0
        self._changed = threading.Condition()
        self._reading, self._closed = 0, False
        self._seconds_per_work = 0.1 / _LEAST_WORK  # Lately.
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(WORKERS)]
        for worker in self._workers:
            worker.start()

    def submit(self, question: Question, work: int) -> Future[Reply]:
        future: Future[Reply] = Future()
        with self._changed:
            if len(self.waiting) >= self._most_waiting:
                seconds = sum(each.work for each in self.waiting) * self._seconds_per_work / WORKERS
                raise Busy(min(math.ceil(seconds), _LONGEST_RETRY_SECONDS))
            due = self._work_started + work
            heapq.heappush(
                self.waiting, _Waiting(due, next(self._arrivals), work, question, future)
            )
            self._changed.notify_all()
        return future

    def wait_until_idle(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not (self.waiting or self._reading), seconds)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.waiting or self._closed)
                if self._closed:
                    return
                batch, work = self._take_batch()
                self._reading += 1
            start = time.monotonic()
            self._settle([each for each in batch if each.future.set_running_or_notify_cancel()])
            with self._changed:
                pace = (time.monotonic() - start) / work
                self._seconds_per_work += 0.2 * (pace - self._seconds_per_work)
                self._reading -= 1
                self._changed.notify_all()

    def _take_batch(self) -> tuple[list[_Waiting], int]:
        batch = [heapq.heappop(self.waiting)]
        work = batch[0].work
        while self.waiting and work + self.waiting[0].work <= BATCH_WORK:
            batch.append(heapq.heappop(self.waiting))
            work += batch[-1].work
        self._work_started += work
        return batch, work

    def _settle(self, batch: Sequence[_Waiting]) -> None:
        try:
            replies = self._answer([each.question for each in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0].future.set_exception(error)
            else:  # One caller's question mustn't fail the others'.
                for each in batch:
                    self._settle([each])
        else:
            for each, reply in zip(batch, replies, strict=True):
                each.future.set_result(reply)
