"""Adds, changes and removes labels. The file holds only those that stand, and is the only copy."""

import codecs
import collections
import json
import logging
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.records.file_kinds import JSON_LINES
from mcmemnet.teaching.errors import Conflict, NotFound
from mcmemnet.teaching.labels.contents import Contents
from mcmemnet.teaching.labels.label import Label, key_of
from mcmemnet.teaching.labels.line_file import LineFile

_UNDO_STEPS = 1000
_CHANGED = "That label has been changed in another tab or in the file. Look at it again."
_log = logging.getLogger("mcmemnet")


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
    """The labels in a file, which threads and other servers may share. No other line is touched.

    Raises:
        UserError: If the file can't be written, or holds something else.
    """

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in JSON_LINES:
            raise UserError(f"--labels must end in .jsonl, not {path.name!r}.")
        self._file = LineFile(path)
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
                f"{path} holds no labels. Line {faults[0].line}: {faults[0].reason} Give --labels "
                "a new file, or JSON Lines with a passage, a question and an answer in each line."
            )
        for line, reason in contents.unreadable[:10]:
            _log.warning(f"{path}, line {line} is kept, but isn't used. {reason}")
        with self._file.locked():
            self._file.append(b"")
            lines = self.contents(afresh=True).lines
            if lines and _is_torn(lines[-1]):  # As it is, training would refuse the file.
                self._file.replace([*lines[:-1], _finished(lines[-1])])

    def contents(self, afresh: bool = False) -> Contents:
        """The file as it is now. Unless `afresh`, it is read only if it seems to have changed."""
        (seen, contents), stamp = self._seen, self._file.stamp()
        if afresh or stamp != seen:
            contents = Contents(self._file.read().splitlines(keepends=True), contents.by_line)
            self._seen = stamp, contents
        return contents

    def add(
        self, passage: str, question: str, answer: Mapping[str, Any], notes: Mapping[str, Any]
    ) -> Change:
        """Stores a label, in place of any for the same question and passage.

        Args:
            answer: From `answer_fields`.
            notes: Any of document, page, passage_start and item.
        """
        with self._file.locked():
            contents, key = self.contents(), key_of(passage, question)
            if earlier := contents.labels.get(key):
                return self._swap(earlier, earlier.changed({**answer, **notes}))
            fields = {"id": key, "question": question, **answer, "passage": passage}
            if contents.names_splits:
                place = notes.get("document"), notes.get("passage_start")
                fields["split"] = contents.split_of(passage, *place)
            return self._swap(None, Label.of({**fields, **notes}))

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
        lines = list(contents.lines)
        if lines and not lines[-1].endswith((b"\n", b"\r")):
            lines[-1], appending = _finished(lines[-1]), False
        old_id = contents.id_of(old) if old else None
        if old:
            if not old_id:
                raise Conflict(_CHANGED)
            place = contents.places[old_id]
            del lines[place]
        if new and new.key in contents.labels and not (old and old.key == new.key):
            raise Conflict("That question already has a label on this passage. Change that one.")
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


def _finished(last: bytes) -> bytes:
    """Ends the last line. One that was cut off is kept as a comment, which readers pass over."""
    if _is_torn(last):
        last = b"# Cut off: " + last.decode(errors="backslashreplace").encode()
    return last + b"\n"
