"""Keeps our guess for every cell up to date, in the background, the cells in view first."""

import collections
import dataclasses
import functools
import logging
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from mcmemnet.core.document import Document
from mcmemnet.review.contents import Reason, StoredColumn
from mcmemnet.review.examples import examples_of
from mcmemnet.review.rows import Moment, Rows
from mcmemnet.tables.cells import SURE, Cell, State
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.learner import Example
from mcmemnet.tables.column_reader.prepared import SpanSource
from mcmemnet.tables.column_reader.reader import ColumnReader, LearnedColumn
from mcmemnet.tables.columns import Column

_IDLE_SECONDS = 1.0
"""How often it looks whether the folder or the file has changed, when nobody says so."""
_CHARACTERS_KEPT = 50_000_000
"""The text of about a thousand contracts stays loaded, as each refit reads them all again."""
REFIT_BYTES = 1400 * 2**20
"""About the memories of a list of names in 400 contracts. Short documents need far less."""
_log = logging.getLogger("mcmemnet")


class _Closed(BaseException):
    """Ends the work in hand. It is no failure of a column or a document."""


class Guess(NamedTuple):
    """A filled cell, without its alternatives, which would take most of the memory.

    Attributes:
        tick: Counts the guesses that were made, up to this one.
    """

    cell: Cell
    learned: LearnedColumn
    tick: int


class Progress(NamedTuple):
    """How far a column is.

    Attributes:
        waiting: The cells that haven't been filled since it last learned.
        refits: Counts the times that it has learned something new.
        changed: The cells whose values the last of those has changed so far.
        error: Why it couldn't be learned.
    """

    is_learning: bool = True
    waiting: int = 0
    refits: int = 0
    changed: int = 0
    error: str = ""

    @property
    def is_done(self) -> bool:
        return not self.is_learning and not self.waiting


@dataclasses.dataclass
class _Work:
    """One column's state.

    Attributes:
        seen: The rows and the column's revision that it was last learned for.
        guesses: By content, the oldest first.
        waiting: The contents to fill, in order.
        changed: How many guesses the last refit has changed.
    """

    seen: tuple[Rows, int] | None = None
    lesson: tuple[Column, list[Example]] | None = None
    learned: LearnedColumn | None = None
    guesses: dict[str, Guess] = dataclasses.field(default_factory=dict)
    waiting: collections.OrderedDict[str, None] = dataclasses.field(
        default_factory=collections.OrderedDict
    )
    changed: int = 0
    refits: int = 0
    error: str = ""


class _Documents(Mapping[str, Document]):
    """The folder's documents, kept loaded. Those in `earlier` can be had too, but aren't listed."""

    def __init__(self, folder: Mapping[str, Document]) -> None:
        self._folder, self._room = folder, _CHARACTERS_KEPT
        self._kept: dict[str, Document] = {}
        self.earlier: dict[str, Document] = {}

    def __getitem__(self, name: str) -> Document:
        if known := self._kept.get(name) or self.earlier.get(name):
            return known
        document = self._folder[name]
        if self._room > 0:  # They are read in a circle, so replacing the oldest would keep none.
            self._kept[name] = document
            self._room -= len(document.text)
        return document

    def __iter__(self) -> Iterator[str]:
        return iter(self._folder)

    def __len__(self) -> int:
        return len(self._folder)


class Guesser:
    """Has one thread. Any other may call its methods. Close it when done.

    Args:
        now: Returns the folder and the review as they are.

    Attributes:
        give_way: Is called before each piece of work. Set it to hold that up for other work.
        tick: Counts the guesses that it has made.
    """

    def __init__(
        self,
        now: Callable[[], Moment],
        cache: FeatureCache,
        span_source: SpanSource | None,
    ) -> None:
        self._now, self._cache = now, cache
        self._span_source = span_source and span_source._replace(
            load=functools.partial(self._unless_closed, span_source.load)
        )
        self.give_way: Callable[[], object] = lambda: None
        self._work: dict[str, _Work] = collections.defaultdict(_Work)
        self._reading: tuple[Rows, _Documents, ColumnReader] | None = None
        self._in_view: tuple[Sequence[str], Sequence[str]] = ((), ())
        self._lock, self._progressed = threading.Lock(), threading.Condition()
        self._woken, self._closed = threading.Event(), False
        self.tick = 0
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def look_at(self, contents: Sequence[str], columns: Sequence[str]) -> None:
        """Has these cells filled before any other."""
        self._in_view = contents, columns
        self.wake()

    def wait(self, is_enough: Callable[[], bool], seconds: float | None = None) -> bool:
        """Waits for a condition, which is tried whenever a column is finished."""
        self.wake()
        with self._progressed:
            return self._progressed.wait_for(lambda: self._closed or is_enough(), seconds)

    def close(self) -> None:
        self._closed = True
        self.wake()
        self._thread.join()

    def reader(self, rows: Rows) -> ColumnReader:
        return self._reading_of(rows)[1]

    def guess(self, column: str, content: str) -> Guess | None:
        with self._lock:
            return self._work[column].guesses.get(content)

    def guesses(self, column: str, since: int = 0) -> dict[str, Guess]:
        """A column's guesses by content: all, or those that were made after a tick."""
        with self._lock:
            guesses, found = self._work[column].guesses, {}
            if not since:
                return dict(guesses)
            for content, guess in reversed(guesses.items()):
                if guess.tick <= since:
                    break
                found[content] = guess
            return found

    def in_full(self, rows: Rows, column: str, content: str, is_checked: bool) -> Cell | None:
        """A guess with its alternatives, if it has been made. A checked cell's is made now."""
        with self._lock:
            work = self._work[column]
            guess = work.guesses.get(content)
            learned = guess.learned if guess else work.learned if is_checked else None
        return self._fill(rows, content, learned) if learned else None

    def progress(self, moment: Moment, column: str) -> Progress:
        with self._lock:
            work = self._work[column]
            is_learning = work.seen != _version(moment, column)
            return Progress(is_learning, len(work.waiting), work.refits, work.changed, work.error)

    def _run(self) -> None:
        fault = ""
        while not self._closed:
            self._woken.clear()
            try:
                self.give_way()
                is_busy = self._step(self._now())
            except _Closed:
                break
            except Exception as error:  # It may pass, as when the review's file is put back.
                if str(error) != fault:
                    _log.warning(f"The table can't be filled just now: {error}")
                is_busy, fault = False, str(error)
            if not is_busy:
                self._announce()
                self._woken.wait(_IDLE_SECONDS)
        self._announce()

    def _unless_closed(self, load: Callable[[], Any]) -> Any:
        """Learning may call the span reader for a minute, which nobody should wait for to end."""
        if self._closed:
            raise _Closed
        return load()

    def _announce(self) -> None:
        with self._progressed:
            self._progressed.notify_all()

    def _step(self, moment: Moment) -> bool:
        """Does the most urgent piece of work, if there is any. The latest correction is first."""
        changed_at = moment.contents.changed_at
        columns = sorted(moment.contents.columns, key=lambda stored: -changed_at[stored.id])
        contents_in_view, columns_in_view = self._in_view
        in_view = [stored for stored in columns if stored.id in columns_in_view]
        for stored, only_in_view in [(one, True) for one in in_view] + [
            (one, False) for one in columns
        ]:
            with self._lock:
                work = self._work[stored.id]
            if work.seen != _version(moment, stored.id):
                self._learn(moment, stored, work)
            else:
                wanted = contents_in_view if only_in_view else work.waiting
                content = next((one for one in wanted if one in work.waiting), None)
                if content is None:
                    continue
                self._guess(moment.rows, content, work)
            if not work.waiting:
                self._announce()
            return True
        return False

    def _learn(self, moment: Moment, stored: StoredColumn, work: _Work) -> None:
        documents, reader = self._reading_of(moment.rows)
        examples, earlier = examples_of(moment, stored)
        documents.earlier |= earlier
        learned, error = work.learned, work.error
        is_new = work.lesson != (stored.column, examples)
        if is_new or not work.seen or work.seen[0] is not moment.rows:
            try:
                learned, error = reader.learn(stored.column, examples).learned, ""
            except Exception as failure:  # The other columns go on.
                _log.exception(f"The column {stored.column.name!r} couldn't be learned.")
                learned, error = None, str(failure) or type(failure).__name__
        checks = moment.contents.standing(stored.id)
        taught = {content for content, check in checks.items() if check.reason != Reason.RANDOM}
        readable = moment.rows.readable
        with self._lock:
            work.guesses = {
                content: guess
                for content, guess in work.guesses.items()
                if content in readable and content not in taught
            }
            unfilled = [content for content in reversed(readable) if content not in work.guesses]
            key = learned and learned.key
            outdated = [one for one, guess in work.guesses.items() if guess.learned.key != key]
            waiting = (content for content in (*unfilled, *outdated) if content not in taught)
            work.waiting = collections.OrderedDict.fromkeys(waiting if learned else ())
            if is_new and work.lesson:
                work.refits, work.changed = work.refits + 1, 0
            work.learned, work.error, work.lesson = learned, error, (stored.column, examples)
            work.seen = _version(moment, stored.id)

    def _guess(self, rows: Rows, content: str, work: _Work) -> None:
        assert work.learned  # Nothing waits otherwise.
        cell = dataclasses.replace(self._fill(rows, content, work.learned), alternatives=())
        with self._lock:
            before = work.guesses.pop(content, None)
            work.changed += before is not None and before.cell.text != cell.text
            work.guesses[content] = Guess(cell, work.learned, self.tick + 1)
            self.tick += 1
            del work.waiting[content]

    def _fill(self, rows: Rows, content: str, learned: LearnedColumn) -> Cell:
        documents, reader = self._reading_of(rows)
        try:
            return reader.fill([learned], documents[rows.readable[content]], SURE)[0]
        except Exception:  # One odd document mustn't stop its column.
            _log.exception(f"{rows.readable[content]!r} gave no {learned.column.name!r}.")
            return Cell(State.UNSURE, confidence=0.0, note="filling it failed, as the log tells")

    def _reading_of(self, rows: Rows) -> tuple[_Documents, ColumnReader]:
        with self._lock:
            if self._reading is None or self._reading[0] is not rows:
                documents = _Documents(rows.documents)
                reader = ColumnReader(documents, self._cache, self._span_source, REFIT_BYTES)
                self._reading = rows, documents, reader
            return self._reading[1:]


def _version(moment: Moment, column: str) -> tuple[Rows, int]:
    return moment.rows, moment.contents.changed_at[column]
