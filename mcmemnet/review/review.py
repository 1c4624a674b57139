"""A table under review: what the page and the API do, for Python."""

import contextlib
import dataclasses
import logging
import secrets
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.errors import Conflict, NotSaved, UserError
from mcmemnet.review import location, offers
from mcmemnet.review.audit import Audit, drawn_so_far, is_right, judge
from mcmemnet.review.contents import Change, Check, Contents, Reason, StoredColumn
from mcmemnet.review.entries import Entries, Entry, Readings
from mcmemnet.review.guessing import Guesser, Progress
from mcmemnet.review.offers import Offer
from mcmemnet.review.rows import Moment, Row, Rows
from mcmemnet.review.store import Store
from mcmemnet.review.uploads import Upload, Uploaded
from mcmemnet.search.index import Index
from mcmemnet.tables import table
from mcmemnet.tables.cells import Cell, State
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.prepared import SpanSource
from mcmemnet.tables.columns import Column
from mcmemnet.tables.filling import FEATURES
from mcmemnet.tables.folder import FolderDocuments
from mcmemnet.tables.output.filled import FilledTable
from mcmemnet.tables.sheets import headers
from mcmemnet.tables.sheets.plan import refuse_our_headers

_log = logging.getLogger("mcmemnet")


class CellDetail(NamedTuple):
    """All that is known of a cell.

    Attributes:
        checked: The person's cell, whose state says whether the document has changed since.
        guess: Ours, with its alternatives. None until it has been filled.
        revision: That of its last check, or 0. A change to it must name this as `seen`.
    """

    row: Row
    has_text: bool
    checked: Cell | None
    guess: Cell | None
    revision: int


class Review:
    """Threads may share it, and several may share a file. Close it when done.

    A column is named by its id, and a document by its name. A method that changes something
    returns when that is on the disk, and raises `Conflict` if `seen` is no longer its revision.

    Args:
        index: The documents. Whoever refreshes it, the review follows.
        ours: Other files that aren't documents, even if they are in the folder.
    """

    _rows: Rows

    def __init__(
        self,
        store: Store,
        index: Index,
        cache: FeatureCache,
        span_source: SpanSource | None = None,
        ours: Iterable[Path] = (),
    ) -> None:
        self.store, self._index, self._ours = store, index, (*store.files, *ours)
        self._lock = threading.RLock()
        self._rows_made_for: tuple[object, ...] = ()
        self._snapshot_seen: object = None
        self._contents_by_stamp: dict[tuple[str, int], str] = {}
        self._offered: dict[tuple[str, str], Offer] = {}
        self.now()
        self.guesser = Guesser(self.now, cache, span_source)

    @classmethod
    def of(
        cls,
        index: Index,
        data_dir: Path,
        reader: ReadsSpans | None,
        path: str | Path | None = None,
        ours: Iterable[Path] = (),
    ) -> Self:
        """Opens the review in the file `path`, or else the folder's own. Either may be new."""
        source = SpanSource(reader.identity, lambda: reader) if reader else None
        store = Store(location.path_of(path, index.root))
        return cls(store, index, FeatureCache(data_dir / FEATURES), source, ours)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.guesser.close()

    def now(self) -> Moment:
        """The rows and the stored review, as the index and the file now have them."""
        with self._lock:
            contents = self.store.contents()
            if self._rows_made_for != (self._index.snapshot, self.store.readings):
                contents = self._follow_folder(contents)
            return Moment(self._rows, contents)

    def add_column(self, column: Column) -> StoredColumn:
        stored = _new(column)
        return self._change(lambda now: _with_column(now, stored)).all_columns[stored.id]

    def change_column(self, id: str, column: Column, seen: int) -> StoredColumn:
        """Renames or rewords a column, or brings a removed one back. Its checks stay."""
        return self._rewrite_column(id, seen, column=column, removed=False)

    def remove_column(self, id: str, seen: int) -> StoredColumn:
        return self._rewrite_column(id, seen, removed=True)

    def upload(self, content: bytes, name: str, empty_means_none: bool = False) -> Uploaded:
        """Adds the columns and cells of a CSV file or a workbook. It replaces no checked cell."""
        moment = self.now()
        upload = Upload(content, name, empty_means_none, moment, self.guesser.reader(moment.rows))

        def decide(now: Moment) -> Change:
            now = Moment(moment.rows, now.contents)
            known = {headers.key(one.column.name): one for one in now.contents.columns}
            columns, checks = [], []
            for column in upload.cells:
                if not (stored := known.get(headers.key(column.name))):
                    columns.append(stored := _new(column))
                checks += upload.checks(column, stored.id, now)
            return dataclasses.replace(_with_checks(now, checks), columns=tuple(columns))

        self._change(decide)
        return upload.outcome()

    def cell(self, document: str, column: str) -> CellDetail:
        moment = rows, contents = self.now()
        row, _ = rows.named(document), moment.column(column)
        check = rows.check_in(row, column, contents)
        checked = rows.checked_cell(row, column, contents)
        ours: Cell | None = _unread(row)
        if not row.missing:
            ours = self.guesser.in_full(rows, column, row.content, is_checked=bool(checked))
        has_text = not row.missing or row.content in contents.texts
        return CellDetail(row, has_text, checked, ours, check.revision if check else 0)

    def readings(self, document: str, column: str, entry: Entry) -> list[Readings]:
        """What each value in an entry may mean. Nothing is stored."""
        moment = self.now()
        entries = self._entries(moment, moment.rows.named(document), column)
        return [entries.readings(part) for part in entries.parts(entry)]

    def check(
        self,
        document: str,
        column: str,
        values: Sequence[Entry | str] | None,
        seen: int = 0,
        content: str | None = None,
        as_offered: bool = False,
    ) -> int:
        """Says what a cell holds, and returns its new revision.

        Args:
            values: Empty if the document doesn't say. None takes the check back.
            content: The row's, when the person saw it. If it is another now, nothing is stored.
            as_offered: Whether they came to it by `offer`, and didn't pick it. A cell that was
                drawn at random counts so either way, or a wrong one could be kept from the audit.
        """
        moment = self.now()
        row, stored = moment.rows.named(document), moment.column(column)
        if content not in (None, row.content):
            raise Conflict("The document has changed since you saw it. Look at it again.")
        entries = [Entry(one) if isinstance(one, str) else one for one in values or ()]
        read = self._entries(moment, row, column).values(entries)
        guess = self.guesser.guess(column, row.content)
        offer = self._offered.get((column, row.content))
        if offer and not as_offered and offer.reason != Reason.RANDOM:
            offer = None
        check = Check(
            column,
            row.content,
            None if values is None else read,
            offer.reason if offer else Reason.CHOSEN,
            pointed=all(entry.start is not None for entry in entries),
            guess_was_right=guess and is_right(stored.column, guess.cell.values, read),
        )

        def decide(now: Moment) -> Change:
            if now.column(column).column.kind != stored.column.kind:
                raise Conflict("The column has been changed meanwhile. Look at it again.")
            before = moment.rows.check_in(row, column, now.contents)
            if (before.revision if before else 0) != seen:
                raise Conflict("That cell has been changed meanwhile, perhaps in another tab.")
            change = _with_checks(Moment(moment.rows, now.contents), [(row, _after(before, check))])
            ahead = offer.outranked_by if offer and values is not None else ()
            return dataclasses.replace(change, released=tuple((column, one) for one in ahead))

        revision = self._change(decide).revision
        self._offered.pop((column, row.content), None)
        return revision

    def offer(
        self,
        column: str | None = None,
        at_random: bool = False,
        skipped: Collection[tuple[str, str]] = (),
    ) -> tuple[str, str] | None:
        """The document and column of the cell to check next, if there is one.

        Args:
            column: By default, any.
            at_random: Draws for the column's audit. Otherwise it is a cell whose document has
                changed, or else the least sure.
            skipped: The document and column of cells to pass over. A random one can't be.
        """
        moment = rows, contents = self.now()
        columns = [moment.column(column)] if column else contents.columns
        found = []
        if at_random:
            if not column:
                raise UserError("Random checks are drawn for one column. Name it.")
            order = rows.drawing_order(columns[0].seed)
            if content := drawn_so_far(order, contents.standing(column))[1]:
                found.append(Offer(column, content, Reason.RANDOM))
        for stored in () if at_random else columns:
            names = {name for name, its_column in skipped if its_column == stored.id}
            passed = {row.content for row in rows.all if row.name in names} if names else set()
            for row in rows.flagged(stored.id, contents):
                if row.content not in passed:
                    return row.name, stored.id
            guesses = self.guesser.guesses(stored.id).items()
            cells = {content: guess.cell for content, guess in guesses if content in rows.readable}
            if offer := offers.least_sure(stored.id, cells, contents.standing(stored.id), passed):
                found.append(offer)
        if not (best := max(found, key=lambda one: one.doubt, default=None)):
            return None
        self._offered[best.column, best.content] = best
        return rows.readable[best.content], best.column

    def audit(self, column: str) -> Audit | None:
        """How right a column's unchecked cells are. None until its random checks are filled."""
        moment = self.now()
        return self.audit_at(moment, moment.column(column))

    def audit_at(self, moment: Moment, stored: StoredColumn) -> Audit | None:
        def guessed(content: str) -> Cell | None:
            guess = self.guesser.guess(stored.id, content)
            return guess.cell if guess else None

        checks = moment.contents.standing(stored.id)
        present = {one: check for one, check in checks.items() if one in moment.rows.readable}
        return judge(stored.column, moment.rows.drawing_order(stored.seed), present, guessed)

    def look_at(self, documents: Iterable[str], columns: Sequence[str]) -> None:
        """Has these cells filled before any other."""
        rows, contents = self.now().rows, []
        for name in documents:
            with contextlib.suppress(UserError):  # It has gone since.
                contents.append(rows.named(name).content)
        self.guesser.look_at(contents, columns)

    def progress(self, column: str) -> Progress:
        moment = self.now()
        return self.guesser.progress(moment, moment.column(column).id)

    def wait(self, column: str | None = None, seconds: float | None = None) -> bool:
        """Waits until a column, or every one, is up to date. Returns False if time ran out."""

        def is_done() -> bool:
            moment = self.now()
            ids = [one.id for one in moment.contents.columns if column in (None, one.id)]
            return all(self.guesser.progress(moment, id).is_done for id in ids)

        return self.guesser.wait(is_done, seconds)

    def table(self) -> FilledTable:
        """The table as it stands. A cell that hasn't been filled yet is missing."""
        rows, contents = self.now()
        cells: list[dict[str, Cell]] = [{} for _ in rows.all]
        remarks = {}
        for stored in contents.columns:
            guesses = self.guesser.guesses(stored.id)
            for row, its in zip(rows.all, cells, strict=True):
                ours = (
                    _unread(row)
                    if row.missing
                    else (guess := guesses.get(row.content)) and guess.cell
                )
                if cell := rows.checked_cell(row, stored.id, contents) or ours:
                    its[stored.column.name] = cell
            if found := self.audit_at(Moment(rows, contents), stored):
                remarks[stored.column.name] = (
                    f"{len(contents.standing(stored.id)):,} checked. {found.finding}"
                )
        filled = [table.Row(row.name, its) for row, its in zip(rows.all, cells, strict=True)]
        return FilledTable([stored.column for stored in contents.columns], filled, remarks=remarks)

    def _follow_folder(self, contents: Contents) -> Contents:
        """Makes the rows anew, and stores the new names of checked documents."""
        snapshot = self._index.snapshot
        documents, stamps = FolderDocuments(self._index, self._ours), snapshot.stamp_of
        is_same = self._index.snapshot is snapshot  # It may have been refreshed just now.
        known = {
            name: content
            for (name, stamp), content in self._contents_by_stamp.items()
            if is_same and stamps.get(name) == stamp
        }
        rows = Rows(documents, contents, known)
        if not self._rows_made_for or not rows.are_as(self._rows):  # Or all would be filled anew.
            self._rows = rows
        self._rows_made_for = snapshot, self.store.readings
        readable = (row for row in rows.all if is_same and not row.missing)
        self._contents_by_stamp = {(row.name, stamps[row.name]): row.content for row in readable}
        is_first_look = self._snapshot_seen is not snapshot
        self._snapshot_seen = snapshot
        if is_first_look and rows.moves(contents):
            try:
                return self.store.change(lambda now: Change(whereabouts=rows.moves(now)))
            except NotSaved as error:
                _log.warning(f"The new names of checked documents weren't noted. {error}")
        return contents

    def _change(self, decide: Callable[[Moment], Change]) -> Contents:
        rows = self.now().rows
        contents = self.store.change(lambda now: decide(Moment(rows, now)))
        self.guesser.wake()
        return contents

    def _rewrite_column(self, id: str, seen: int, **fields: Any) -> StoredColumn:
        def decide(now: Moment) -> Change:
            before = now.column(id, even_removed=True)
            if before.revision != seen:
                raise Conflict("That column has been changed meanwhile, perhaps in another tab.")
            return _with_column(now, dataclasses.replace(before, **fields))

        return self._change(decide).all_columns[id]

    def _entries(self, moment: Moment, row: Row, column: str) -> Entries:
        rows, contents = moment
        reader = None if row.missing else self.guesser.reader(rows)
        return Entries(moment.column(column).column, rows.document(row, contents), reader)


def _new(column: Column) -> StoredColumn:
    return StoredColumn(id=secrets.token_hex(4), column=column, seed=secrets.token_hex(8))


def _unread(row: Row) -> Cell:
    return Cell(State.UNREAD, confidence=0.0, note=row.missing)


def _after(before: Check | None, check: Check) -> Check:
    """A cell that is checked again stays in the audit, or out of it, as it was."""
    if not before or before.content != check.content:
        return check
    if before.values is None and before.reason != Reason.RANDOM:
        return check
    return dataclasses.replace(before, values=check.values, pointed=check.pointed)


def _with_column(now: Moment, stored: StoredColumn) -> Change:
    others = [one.column.name for one in now.contents.columns if one.id != stored.id]
    if not stored.removed:
        if headers.key(stored.column.name) in map(headers.key, others):
            raise UserError(f"There is a column {stored.column.name!r} already.")
        refuse_our_headers([*others, stored.column.name])
    return Change(columns=(stored,))


def _with_checks(now: Moment, checks: Sequence[tuple[Row, Check]]) -> Change:
    """With the text of each document that is checked for the first time, to learn from later."""
    rows, contents = now
    new = {row.content: row for row, _ in checks if row.content not in contents.whereabouts}
    return Change(
        checks=tuple(check for _, check in checks),
        texts={one: rows.documents[row.name] for one, row in new.items() if not row.missing},
        whereabouts={content: rows.whereabouts(row) for content, row in new.items()},
    )
