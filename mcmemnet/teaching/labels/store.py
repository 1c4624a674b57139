"""Adds, changes and removes labels. The file holds only those that stand, and is the only copy."""

import codecs
import collections
import functools
import json
import logging
import secrets
import textwrap
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.core.errors import Conflict, NotFound, UserError
from mcmemnet.core.hashes import passage_key
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.core.question import SPLITS
from mcmemnet.files.line_file import LineFile
from mcmemnet.records.file_kinds import JSON_LINES
from mcmemnet.records.json_files import NOT_DATA
from mcmemnet.teaching.labels.label import Label, answer_fields, key_of, key_within, usual_split
from mcmemnet.teaching.labels.words import find_words

_UNDO_STEPS = 1000
_CHANGED = "That label has been changed in another tab or in the file. Look at it again."
_log = logging.getLogger("mcmemnet")


class Unreadable(NamedTuple):
    """A line that stays in the file, but is no label."""

    line: int
    reason: str


class Contents:
    """What the file holds at one moment. It never changes, so threads share it freely.

    Args:
        lines: The file's, each with its line end.
        known: Labels that needn't be read again, by their lines.

    Attributes:
        labels: By id, in the file's order. The id is the label's own, unless it repeats one.
        places: The index in `lines` of each id.
    """

    def __init__(self, lines: list[bytes], known: Mapping[bytes, Label]) -> None:
        self.lines = lines
        self.labels: dict[str, Label] = {}
        self.places: dict[str, int] = {}
        self.unreadable: list[Unreadable] = []
        self.by_line: dict[bytes, Label] = {}
        self._splits: dict[str, str] = {}
        for place, line in enumerate(lines):
            try:
                if not (label := self.by_line.get(line) or known.get(line)):
                    bare = line.removeprefix(codecs.BOM_UTF8).strip().strip(b"\0\x1a")
                    if not bare or bare.decode(errors="replace").startswith(NOT_DATA):
                        continue
                    label = Label.read(bare)
            except UserError as error:
                self.unreadable.append(Unreadable(place + 1, str(error)))
                continue
            id = f"{label.id}-{place + 1}" if label.id in self.labels else label.id
            self.labels[id], self.places[id], self.by_line[line] = label, place, label
            self._splits.setdefault(label.passage_key, label.split)

    def id_of(self, label: Label) -> str | None:
        """The id of that very line, if it is still there."""
        return next((id for id, each in self.labels.items() if each.line == label.line), None)

    def find(self, passage: str, question: str, document: str | None) -> Label | None:
        """The label of that question about that passage, unless it is another document's."""
        alike = self._by_key.get(key_of(passage, question), [])
        own = [label for label in alike if label.document == document]
        fitting = own or [label for label in alike if not (label.document and document)]
        return fitting[0] if fitting else None

    def without_answer(self, question: str, document: str | None) -> set[str]:
        """The passages of a document, or for None of any, that don't answer that question."""
        return {
            label.question.passage
            for label in self._unanswered.get(key_of("", question), ())
            if document in (None, label.document)
        }

    @functools.cached_property
    def _unanswered(self) -> dict[str, list[Label]]:
        by_question = collections.defaultdict(list)
        for label in self.labels.values():
            if label.document and label.question.no_answer:
                by_question[key_of("", label.question.question)].append(label)
        return by_question

    @functools.cached_property
    def settled(self) -> dict[str, str]:
        """The id of each waiting question that a label answers, with that label's split."""
        return {id: label.split for label in self.labels.values() for id in label.settles}

    @functools.cached_property
    def _by_key(self) -> dict[str, list[Label]]:
        by_key = collections.defaultdict(list)
        for label in self.labels.values():
            by_key[label.key].append(label)
        return by_key

    def split_of(self, passage: str, document: str | None, start: int | None) -> str:
        """The split for a new label: that of any label on the same text, or else by its hash."""
        if split := self._splits.get(passage_key(passage)):
            return split
        if document and start is not None and self.names_splits:
            for label in self.labels.values():
                if label.document == document and (other := label.passage_start) is not None:
                    end = min(start + len(passage), other + len(label.question.passage))
                    if max(start, other) < end:
                        return label.split
        return usual_split(passage)

    @functools.cached_property
    def names_splits(self) -> bool:
        """Training refuses a file in which only some lines name a split, so new ones follow."""
        return not self.labels or any(label.names_split for label in self.labels.values())

    def summary(self) -> dict[str, Any]:
        sizes = collections.Counter(label.split for label in self.labels.values())
        return {
            "count": len(self.labels),
            **{split: sizes[split] for split in SPLITS},
            "no_answer": sum(label.question.no_answer for label in self.labels.values()),
            "misplaced": sum(None in label.spans for label in self.labels.values()),
            "unreadable": [each._asdict() for each in self.unreadable],
        }


class Draft(NamedTuple):
    """A label that is still to be stored.

    Attributes:
        answer: From `answer_fields`.
        notes: Any of document, page, passage_start and item.
    """

    passage: str
    question: str
    answer: Mapping[str, Any]
    notes: Mapping[str, Any]


class Change(NamedTuple):
    """One label in place of another. Either may be None.

    Attributes:
        id, previous_id: Theirs.
        place: The index of their line.
        undo: What `Labels.undo` takes to reverse it.
    """

    id: str | None
    label: Label | None
    previous_id: str | None
    previous: Label | None
    place: int
    undo: str


class Labels:
    """The labels in a file, which threads and processes may share. No other line is touched.

    Iterate over it to read them, and pass one to `remove`. If the file is new, only its owner can
    read it.

    Attributes:
        named: The path that it was given, where `path` is that with its links followed.

    Raises:
        UserError: If the file can't be written, or holds something else.
    """

    def __init__(self, path: str | Path) -> None:
        refuse_url(path, "The labels file")
        path = Path(path)
        if path.suffix.lower() not in JSON_LINES:
            raise UserError(f"The labels file must end in .jsonl, not {path.name!r}.")
        self.named, self._file = path, LineFile(path)
        self.path, self.files = self._file.path, (self._file.path, self._file.lock_path)
        self._seen: tuple[object, Contents] = None, Contents([], {})
        self._changes: collections.OrderedDict[str, Change] = collections.OrderedDict()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        contents = self.contents()
        faults = [
            each for each in contents.unreadable if not _is_torn(contents.lines[each.line - 1])
        ]
        if faults and not contents.labels:
            raise UserError(
                f"{path} holds no labels. Line {faults[0].line}: {faults[0].reason} Give "
                "a new file, or JSON Lines with a passage, a question and an answer in each line."
            )
        for line, reason in contents.unreadable[:10]:
            _log.warning(f"{path}, line {line} is kept, but isn't used. {reason}")
        with self._file.locked():
            self._file.append(b"")
            lines = self.contents(afresh=True).lines
            if lines and _is_torn(lines[-1]):  # As it is, training would refuse the file.
                self._file.replace(_finished(lines))

    def contents(self, afresh: bool = False) -> Contents:
        """The file as it is now. Unless `afresh`, it is read only if it seems to have changed."""
        (seen, contents), stamp = self._seen, self._file.stamp()
        if afresh or stamp != seen:
            contents = Contents(self._file.read().splitlines(keepends=True), contents.by_line)
            self._seen = stamp, contents
        return contents

    def __iter__(self) -> Iterator[Label]:
        return iter(self.contents().labels.values())

    def __len__(self) -> int:
        return len(self.contents().labels)

    def add(
        self,
        passage: str,
        question: str,
        answer: str | None,
        *,
        start: int | None = None,
        document: str | None = None,
        replace: bool = False,
    ) -> Label:
        """Stores a label, and returns when it is on disk.

        Args:
            answer: Words of the passage, or None if it has no answer.
            start: Where they stand, if not at their first place.
            replace: Whether another answer to this question about this passage may be lost.

        Raises:
            UserError: If the passage lacks the words, or another answer is in the way.
        """
        if answer is None:
            fields = answer_fields(passage, no_answer=True)
        elif start is not None:
            fields = answer_fields(passage, start, start + len(answer), text=answer)
        elif span := find_words(passage, answer):
            fields = answer_fields(passage, *span)
        else:
            raise UserError(
                f"The passage doesn't have the words {answer[:60]!r}. An answer is whole words of "
                "its passage, or None if there is none."
            )
        notes = {"document": document} if document else {}
        label = self.put(Draft(passage, question, fields, notes), replace).label
        assert label
        return label

    def remove(self, label: Label) -> None:
        self.replace(label, None)

    def put(self, draft: Draft, replaces: bool | str) -> Change:
        """Stores a label. `replaces` is whether it may replace one, or that one's version."""
        with self._file.locked():
            contents = self.contents()
            earlier = contents.find(draft.passage, draft.question, draft.notes.get("document"))
            if not earlier:
                return self._swap(None, _new_label(draft, contents, contents.labels))
            new = earlier.changed({**draft.answer, **draft.notes})
            if replaces not in (True, earlier.version) and new.spans != earlier.spans:
                said = earlier.question.answer
                theirs = f"“{textwrap.shorten(said, 80)}”" if said else "no answer here"
                raise Conflict(f"That question already has another label here: {theirs}.")
            return self._swap(earlier, new)

    def put_new(self, drafts: Iterable[Draft]) -> int:
        """Stores many in one write, but none in place of another. Returns how many."""
        with self._file.locked():
            contents = self.contents(afresh=True)
            taken, new = set(contents.labels), []
            for draft in drafts:
                if not contents.find(draft.passage, draft.question, draft.notes.get("document")):
                    label = _new_label(draft, contents, taken)
                    if label.id not in taken:
                        taken.add(label.id)
                        new.append(label.line + b"\n")
            if new:
                self._file.replace([*_finished(contents.lines), *new])
            return len(new)

    def get(self, id: str, version: str | None = None) -> Label:
        label = self.contents().labels.get(id)
        if not label:
            raise NotFound("There is no such label. It may have been removed in another tab.")
        if version and version != label.version:
            raise Conflict(_CHANGED)
        return label

    def replace(self, old: Label, new: Label | None) -> Change:
        """Changes a label or, for None, removes it."""
        with self._file.locked():
            return self._swap(old, new)

    def undo(self, token: str) -> Change:
        with self._file.locked():
            if not (change := self._changes.get(token)):
                raise NotFound("That is too long ago to undo. Change it in the list of labels.")
            undone = self._swap(change.label, change.previous, change.place)
            self._changes.pop(token, None)
            return undone

    def _swap(self, old: Label | None, new: Label | None, place: int | None = None) -> Change:
        """Writes `new` over `old`'s line or, without one, at `place` or else at the end."""
        appending = not old and place is None
        contents = self.contents(afresh=not appending)
        lines = _finished(contents.lines)
        appending = appending and lines[-1:] == contents.lines[-1:]
        old_id = contents.id_of(old) if old else None
        if old:
            if not old_id:
                raise Conflict(_CHANGED)
            place = contents.places[old_id]
            del lines[place]
        is_same_question = old and new and old.key == new.key
        if new and not is_same_question:
            asked = new.question
            if contents.find(asked.passage, asked.question, new.document):
                raise Conflict("That question already has a label here. Change that one.")
        place = len(lines) if place is None else min(place, len(lines))
        if new:
            lines.insert(place, new.line + b"\n")
        if appending:
            self._file.append(lines[-1])
        else:
            self._file.replace(lines)
        now = Contents(lines, contents.by_line)
        stamp = self._file.stamp()
        if stamp and stamp[1] == sum(map(len, lines)):  # Or else a user has just added to it.
            self._seen = stamp, now
        new_id = now.id_of(new) if new else None
        change = Change(new_id, new, old_id, old, place, secrets.token_hex(8))
        self._changes[change.undo] = change
        if len(self._changes) > _UNDO_STEPS:
            self._changes.popitem(last=False)
        return change


def _new_label(draft: Draft, contents: Contents, taken_ids: Container[str]) -> Label:
    passage, question, answer, notes = draft
    id, document = key_of(passage, question), notes.get("document")
    if id in taken_ids and document:
        id = key_within(document, passage, question)
    fields = {"id": id, "question": question, **answer, "passage": passage}
    if contents.names_splits:
        fields["split"] = contents.split_of(passage, document, notes.get("passage_start"))
    return Label.of({**fields, **notes})


def _is_torn(line: bytes) -> bool:
    """Whether a line is the start of an object and no more, as a power cut may leave the last."""
    bare = line.removeprefix(codecs.BOM_UTF8).strip().strip(b"\0\x1a").removesuffix(b",")
    if line.endswith((b"\n", b"\r")) or not bare.startswith(b"{"):
        return False
    try:
        json.loads(bare.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return True
    return False


def _finished(lines: list[bytes]) -> list[bytes]:
    """Ends the last line. One that was cut off is kept as a comment, which readers pass over."""
    if not lines or lines[-1].endswith((b"\n", b"\r")):
        return list(lines)
    last = lines[-1]
    if _is_torn(last):
        last = b"# Cut off: " + last.decode(errors="backslashreplace").encode()
    return [*lines[:-1], last + b"\n"]
