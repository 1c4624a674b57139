"""The questions that wait for a label, and the order in which they are offered."""

import itertools
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mcmemnet.core.question import Question
from mcmemnet.records.record import one_line
from mcmemnet.search.snapshot import Snapshot
from mcmemnet.server.documents import Documents
from mcmemnet.teaching.labels.contents import Contents
from mcmemnet.teaching.labels.proposals import Item, Offer, offers
from mcmemnet.teaching.labels.store import Labels
from mcmemnet.teaching.readers import Loaded, Readers
from mcmemnet.teaching.workdir import Workdir

RANDOM, LEAST_SURE = ORDERS = ("random", "least_sure")
POOL = 1000
"""The least sure are chosen among this many, which are read in the background."""
_FIRST_POOL = 16
_BATCH = 8


class _Round(NamedTuple):
    """The items in the order of their ids, which are hashes, and the offers made for them."""

    reader: Loaded
    snapshot: Snapshot | None
    questions: list[str]
    items: list[Item]
    offers: dict[str, Offer]


class Queue:
    """Holds no record of its own of what is done: that follows from the labels.

    Args:
        given: Questions with their passages. One without is asked of all the documents.
        give_way: Called between batches that are read in the background.
    """

    def __init__(
        self,
        given: Iterable[Question],
        order: str,
        labels: Labels,
        readers: Readers,
        documents: Documents | None,
        workdir: Workdir,
        give_way: Callable[[], None],
    ) -> None:
        self._given = [
            Item.of(each.question, each.passage if each.passage.strip() else "") for each in given
        ]
        self._order, self._labels, self._readers = order, labels, readers
        self._documents, self._workdir, self._give_way = documents, workdir, give_way
        self._lock = threading.Lock()
        self._round: _Round | None = None
        self._reading_ahead: threading.Thread | None = None
        self._closed = False

    @property
    def questions(self) -> list[str]:
        """Those that are put to every document."""
        return self._workdir.state().get("questions", [])

    def set_questions(self, questions: Iterable[str]) -> None:
        self._workdir.remember(
            questions=list(dict.fromkeys(filter(None, map(one_line, questions))))
        )

    def summary(self) -> dict[str, Any]:
        items, done = self._current().items, _done(self._labels.contents())
        remaining = sum(item.id not in done for item in items)
        return {"total": len(items), "remaining": remaining, "order": self._order}

    def next(self, count: int, skip: Collection[str]) -> list[Offer]:
        now, contents = self._current(), self._labels.contents()
        passed = dict.fromkeys(skip, "") | _done(contents)
        waiting = (item for item in now.items if item.id not in passed)
        if self._order == RANDOM:
            return self._read(now, list(itertools.islice(waiting, count)))
        pool = list(itertools.islice(waiting, POOL))
        self._read(now, pool[: max(count, _FIRST_POOL)])
        self._read_ahead(now, pool)
        ready = [now.offers[item.id] for item in pool if item.id in now.offers]
        return list(itertools.islice(_least_sure_first(now, ready, passed, contents), count))

    def close(self) -> None:
        self._closed = True
        if self._reading_ahead:
            self._reading_ahead.join()

    def _current(self) -> _Round:
        with self._lock:
            reader, last = self._readers.current, self._round
            snapshot = self._documents.index.snapshot if self._documents else None
            questions = self.questions if snapshot else []
            if last and last[:3] == (reader, snapshot, questions):
                return last
            names = snapshot.names if snapshot and questions else []
            each = (Item.of(question, document=name) for name in names for question in questions)
            items = {item.id: item for item in (*self._given, *each)}
            earlier = last.offers.copy() if last and last.reader is reader else {}
            kept = {id: earlier[id] for id in earlier if id in items and items[id].passage}
            self._round = _Round(reader, snapshot, questions, sorted(items.values()), kept)
            return self._round

    def _read(self, now: _Round, items: Sequence[Item]) -> list[Offer]:
        new = [item for item in items if item.id not in now.offers]
        now.offers.update(offers(new, now.reader.reader, now.snapshot))
        return [now.offers[item.id] for item in items]

    def _read_ahead(self, now: _Round, pool: Sequence[Item]) -> None:
        unread = [item for item in pool if item.id not in now.offers]

        def read() -> None:
            for first in range(0, len(unread), _BATCH):
                self._give_way()
                if self._closed or self._round is not now:
                    return
                self._read(now, unread[first : first + _BATCH])

        with self._lock:
            if unread and not (self._reading_ahead and self._reading_ahead.is_alive()):
                self._reading_ahead = threading.Thread(target=read, daemon=True)
                self._reading_ahead.start()


def _least_sure_first(
    now: _Round, ready: Sequence[Offer], passed: dict[str, str], contents: Contents
) -> Iterator[Offer]:
    """Held-out items keep their turns in the random order. The least sure take the other turns.

    Args:
        ready: The offers for items that wait.
        passed: The split of each item that has a label, and "" for each that was skipped.
    """

    def held_out(id: str) -> bool:
        split, offer = passed.get(id), now.offers.get(id)
        if not split and offer:
            place = offer.get("document"), offer.get("passage_start")
            split = contents.split_of(offer["passage"], *place)
        return split in ("validation", "test")

    waiting = {offer["id"] for offer in ready}
    turns = [
        (item.id, held_out(item.id))
        for item in now.items
        if item.id in waiting or item.id in passed
    ]
    taken = [None for id, held in turns if id in passed and not held]
    training = [now.offers[id] for id, held in turns if id in waiting and not held]
    takers = iter([*taken, *sorted(training, key=lambda offer: offer["proposal"]["confidence"])])
    for id, held in turns:
        if offer := (now.offers[id] if id in waiting else None) if held else next(takers):
            yield offer


def _done(contents: Contents) -> dict[str, str]:
    """The id of each item that a label settles, with that label's split."""
    return {id: label.split for label in contents.labels.values() for id in label.settles}
