"""The questions that wait for a label, and the order in which they are offered.

A question is offered until it has an answer, or all its passages are ruled out, so the work goes on
after a restart. Each tab gets different ones.
"""

import dataclasses
import itertools
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mcmemnet.core.errors import Conflict
from mcmemnet.core.question import Question
from mcmemnet.records.record import one_line
from mcmemnet.search.index import Index
from mcmemnet.search.snapshot import Snapshot
from mcmemnet.tables.sheets.document_names import DocumentNames
from mcmemnet.teaching import offers
from mcmemnet.teaching.given import DocumentQuestion
from mcmemnet.teaching.labels.label import key_of
from mcmemnet.teaching.labels.store import Contents
from mcmemnet.teaching.offers import Item, Offer, Reading
from mcmemnet.teaching.readers import Loaded
from mcmemnet.teaching.teacher import Teacher

RANDOM, LEAST_SURE = ORDERS = ("random", "least_sure")
POOL = 1000
"""The least sure are chosen among this many, which are read in the background."""
HOLD_SECONDS = 600
"""For so long, what one labeller has been offered is kept from the others."""
_FIRST_POOL = 16
_BATCH = 8


class _Round(NamedTuple):
    """The queue, as long as the reader, the documents and the list of questions stay the same.

    Attributes:
        items: In the order of their ids, which are hashes.
        unmatched: Names in the user's sheet that fit no document, or several.
        repeated: How many rows were left out for asking what another does, with another answer.
        readings: Of those items that have been read so far, by id.
    """

    reader: Loaded
    snapshot: Snapshot | None
    questions: list[str]
    items: list[Item]
    unmatched: list[str]
    repeated: int
    readings: dict[str, Reading]


class _Hand(NamedTuple):
    ids: set[str]
    until: float


class Queue:
    """Holds no record of its own of what is done: that follows from the labels.

    Args:
        given: Questions with their passages. One without is asked of its document, or of all.
        give_way: Called between batches that are read in the background.
    """

    def __init__(
        self,
        teacher: Teacher,
        index: Index | None,
        given: Iterable[Question],
        order: str,
        give_way: Callable[[], None],
    ) -> None:
        self._given = [
            each if each.passage.strip() else dataclasses.replace(each, passage="")
            for each in given
        ]
        self._teacher, self._index, self._order, self._give_way = teacher, index, order, give_way
        self._lock, self._dealing = threading.Lock(), threading.Lock()
        self._hands: dict[str, _Hand] = {}
        self._round: _Round | None = None
        self._reading_ahead: threading.Thread | None = None
        self._closed = False

    @property
    def questions(self) -> list[str]:
        """Those that are put to every document."""
        return self._teacher.workdir.state().get("questions", [])

    def set_questions(self, questions: Iterable[str], version: str | None = None) -> list[str]:
        """Replaces the list, unless it is no longer the one that had that `version_of`."""
        new = list(dict.fromkeys(filter(None, map(one_line, questions))))
        with self._teacher.workdir.changing() as state:
            if version not in (None, version_of(state.get("questions", []))):
                raise Conflict("The list of questions has been changed since. Look at it again.")
            state["questions"] = new
        return new

    def summary(self) -> dict[str, Any]:
        now = self._current()
        waiting = self._waiting(now)
        about_input = {
            "answered": sum(item.asked.labelled for item in waiting),
            "unmatched": now.unmatched,
            "repeated": now.repeated,
        }
        counts = {"total": len(now.items), "remaining": len(waiting), "order": self._order}
        return counts | {name: value for name, value in about_input.items() if value}

    def next(
        self,
        count: int,
        skip: Collection[str] = (),
        labeller: str | None = None,
        in_hand: Collection[str] = (),
    ) -> list[Offer]:
        """Those that another `labeller` has in hand come only when nothing else is left."""
        with self._dealing:
            time_now = time.monotonic()
            self._hands = {
                name: hand
                for name, hand in self._hands.items()
                if hand.until > time_now and name != labeller
            }
            taken = [id for hand in self._hands.values() for id in hand.ids]
            offered = self._next(count, [*skip, *in_hand, *taken])
            if taken and not offered and not in_hand:
                offered = self._next(1, skip)
            if labeller:
                ids = {*in_hand, *(offer["id"] for offer in offered)}
                self._hands[labeller] = _Hand(ids, time_now + HOLD_SECONDS)
            return offered

    def accept_given(self) -> dict[str, int]:
        """Makes labels of the answers that came with the questions, where their words are found."""
        now = self._current()
        answered = [item for item in self._waiting(now) if item.asked.labelled]
        drafts = [offers.given_label(item, now.snapshot) for item in answered]
        added = self._teacher.labels.put_new(filter(None, drafts))
        return {"added": added, "left": sum(item.asked.labelled for item in self._waiting(now))}

    def close(self) -> None:
        self._closed = True
        if self._reading_ahead:
            self._reading_ahead.join()

    def _waiting(self, now: _Round) -> list[Item]:
        settled = self._teacher.labels.contents().settled
        return [item for item in now.items if item.id not in settled]

    def _next(self, count: int, skip: Collection[str]) -> list[Offer]:
        now, contents = self._current(), self._teacher.labels.contents()
        passed = dict.fromkeys(skip, "") | contents.settled
        waiting = (item for item in now.items if item.id not in passed)
        if self._order == RANDOM:
            chosen = self._read(now, list(itertools.islice(waiting, count)))
        else:
            pool = list(itertools.islice(waiting, POOL))
            self._read(now, pool[: max(count, _FIRST_POOL)])
            self._read_ahead(now, pool)
            ready = {item.id for item in pool if item.id in now.readings}
            chosen = list(itertools.islice(_least_sure_first(now, ready, passed, contents), count))
        return [reading.offer(contents, now.snapshot) for reading in chosen]

    def _current(self) -> _Round:
        with self._lock:
            reader, last = self._teacher.readers.current, self._round
            snapshot = self._index.snapshot if self._index else None
            questions = self.questions if snapshot else []
            if last and last[:3] == (reader, snapshot, questions):
                return last
            listed = _items(self._given, questions, snapshot.names if snapshot else [])
            earlier = last.readings.copy() if last and last.reader is reader else {}
            kept = {id: each for id, each in earlier.items() if each.item.asked.passage}
            self._round = _Round(reader, snapshot, questions, *listed, kept)
            return self._round

    def _read(self, now: _Round, items: Sequence[Item]) -> list[Reading]:
        new = [item for item in items if item.id not in now.readings]
        for reading in offers.read(new, now.reader.reader, now.snapshot):
            now.readings[reading.item.id] = reading
        return [now.readings[item.id] for item in items]

    def _read_ahead(self, now: _Round, pool: Sequence[Item]) -> None:
        unread = [item for item in pool if item.id not in now.readings]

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


def version_of(questions: Sequence[str]) -> str:
    return key_of("\n".join(questions), "")


def _items(
    given: Sequence[Question], for_each: Sequence[str], names: Sequence[str]
) -> tuple[list[Item], list[str], int]:
    """Returns a round's `items`, `unmatched` and `repeated`."""
    asked = [Question(passage="", question=question) for question in for_each]
    items = [Item.of(question, name) for name in names for question in asked]
    known, unmatched = None, []
    for question in given:
        if not (isinstance(question, DocumentQuestion) and question.document):
            items.append(Item.of(question))
            continue
        known = known or DocumentNames(names)
        if len(meant := known.meant_by(question.document)) == 1:
            items.append(Item.of(question, meant[0]))
        else:
            unmatched.append(question.document)
    # Of two that are the same, one that came with its answer counts.
    by_id = {item.id: item for item in sorted(items, key=lambda item: item.asked.labelled)}
    repeated = sum(
        item.asked.labelled and item.asked.answer != by_id[item.id].asked.answer for item in items
    )
    return [by_id[id] for id in sorted(by_id)], list(dict.fromkeys(unmatched)), repeated


def _least_sure_first(
    now: _Round, ready: Collection[str], passed: dict[str, str], contents: Contents
) -> Iterator[Reading]:
    """Held-out items keep their turns in the random order. The least sure take the other turns.

    Args:
        ready: The ids of the items that wait and have been read.
        passed: The split of each item that has a label, and "" for each that was skipped.
    """

    def is_held_out(id: str) -> bool:
        split = passed.get(id)
        if not split and id in now.readings:
            shown = now.readings[id].passages[0]
            place = shown.get("document"), shown.get("passage_start")
            split = contents.split_of(shown["passage"], *place)
        return split in ("validation", "test")

    turns = [(id, is_held_out(id)) for id, *_ in now.items if id in ready or id in passed]
    for_training = [id for id, held_out in turns if not held_out]
    by_doubt = sorted(
        (now.readings[id] for id in for_training if id in ready),
        key=lambda reading: reading.passages[0]["proposal"]["confidence"],
    )
    # The first of the other turns have been used up, by the items that are done or skipped.
    takers = iter([None] * (len(for_training) - len(by_doubt)) + by_doubt)
    for id, held_out in turns:
        if held_out and id in ready:
            yield now.readings[id]
        elif not held_out and (taker := next(takers)):
            yield taker
