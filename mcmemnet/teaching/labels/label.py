"""One line of the labels file. It is read by the code that reads it for `launch.train`."""

import dataclasses
import datetime
import functools
import hashlib
import itertools
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_key
from mcmemnet.core.question import Question
from mcmemnet.files.lines import NOT_UNICODE
from mcmemnet.questions import own
from mcmemnet.questions.division import own_split
from mcmemnet.records import json_files
from mcmemnet.records.cells import JSON
from mcmemnet.records.columns import ANSWER_LIST, Columns, is_question
from mcmemnet.records.entry import split_named
from mcmemnet.records.record import Record, one_line
from mcmemnet.teaching.labels.words import find_words, snapped

_COLUMNS = Columns()
_ANSWER_COLUMNS = ("answer", ANSWER_LIST, "answer_start", "no_answer")


def key_of(text: str, question: str) -> str:
    """Names a question about a passage or a document, however the question is spaced."""
    return _digest(whole_characters(f"{one_line(question)}\0{text}").encode())


def key_within(document: str, passage: str, question: str) -> str:
    """Tells apart the labels of a passage that several documents share."""
    return key_of(f"{document}\0{passage}", question)


def usual_split(passage: str) -> str:
    """The split that `launch.train` gives a passage where the file names none."""
    return own_split(passage_key(passage), ("validation", "test"))


def whole_characters(text: str) -> str:
    """Replaces half of a surrogate pair, which UTF-8 can't hold. No offset moves."""
    return NOT_UNICODE.sub("\ufffd", text)


@dataclasses.dataclass(frozen=True, eq=False)
class Label:
    """A line that holds one question with its answer, whether we wrote it or the user did.

    Attributes:
        line: Its bytes, without the line end.
        question: The question, with its passage and its answers.
        names_split: Whether the line itself says what its split is.
        item: The id of the waiting question that it was given for.
    """

    line: bytes
    question: Question
    split: str
    names_split: bool
    document: str | None
    page: int | None
    passage_start: int | None
    labelled_at: str | None
    item: str | None

    @classmethod
    def read(cls, line: bytes) -> "Label":
        """Raises `UserError` with a sentence about "It" if the line is no label."""
        record = _record(line)
        question = own.parse(record, "")
        if not (question.labelled and question.question and question.passage.strip()):
            raise UserError("It needs a passage, a question, and an answer or no_answer.")
        named = record.optional("split")
        if named and not split_named([named]):
            raise UserError(f"Its split must be train, validation or test, not {named[:40]!r}.")
        group = record.optional("passage_id") or question.passage
        notes = {name: text for name, text in record.unused.items() if isinstance(text, str)}
        return cls(
            line=line,
            question=question,
            split=split_named([named]) or usual_split(group),
            names_split=bool(named),
            document=notes.get("document"),
            page=_number(notes.get("page", "")),
            passage_start=_number(notes.get("passage_start", "")),
            labelled_at=notes.get("labelled_at"),
            item=notes.get("item"),
        )

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Label":
        """Makes a label that is stamped with the time, and that is sure to read back as meant."""
        now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        text = json.dumps({**fields, "labelled_at": now}, ensure_ascii=False)
        line = whole_characters(text).encode()
        if len(line) + 2 > limits.LINE_BYTES:
            raise UserError(f"A label may have {limits.LINE_BYTES:,} bytes. Use a shorter passage.")
        try:
            label = cls.read(line)
        except UserError as error:
            raise UserError(f"That can't be a label. {error}") from error
        if len(label.question.question.encode()) > limits.QUESTION_BYTES:
            raise UserError(f"A question may have {limits.QUESTION_BYTES:,} bytes. Shorten it.")
        return label

    @functools.cached_property
    def key(self) -> str:
        """Is the same for all labels of one question about one passage."""
        return key_of(self.question.passage, self.question.question)

    @functools.cached_property
    def id(self) -> str:
        """Its key, unless another document's label had that when this one was made."""
        asked = self.question
        own = self.document and key_within(self.document, asked.passage, asked.question)
        return asked.id if asked.id == own else self.key

    @functools.cached_property
    def settles(self) -> set[str]:
        """The ids of the waiting questions that it answers.

        An answer also serves for its document and for the whole folder. That one passage has
        none says nothing of the others.
        """
        settled = {self.key, self.item or self.key}
        if self.document and not self.question.no_answer:
            settled |= {key_of(scope, self.question.question) for scope in (self.document, "")}
        return settled

    @functools.cached_property
    def passage_key(self) -> str:
        return passage_key(self.question.passage)

    @functools.cached_property
    def version(self) -> str:
        return _digest(self.line)

    @functools.cached_property
    def spans(self) -> list[tuple[int, int] | None]:
        return spans_of(self.question)

    def to_dict(self) -> dict[str, Any]:
        """As the API shows it. `start` and `end` are 0 if the passage holds no answer."""
        asked = self.question
        spans = [span and {"start": span[0], "end": span[1]} for span in self.spans]
        return {
            "version": self.version,
            "question": asked.question,
            "passage": asked.passage,
            "answer": asked.answer,
            **((spans and spans[0]) or {"start": 0, "end": 0}),
            "also": list(filter(None, spans[1:])),
            "no_answer": asked.no_answer,
            "split": self.split,
            "document": self.document,
            "page": self.page,
            "passage_start": self.passage_start,
            "labelled_at": self.labelled_at,
        }

    def changed(self, answer: Mapping[str, Any] | None, question: str | None = None) -> "Label":
        """Returns it with other `answer_fields` or another question. All else stays."""
        row = json.loads(self.line.decode("utf-8-sig").strip().removesuffix(","), strict=False)
        fields = {}
        for ours, (name, value) in zip(_COLUMNS.translate(row), row.items(), strict=True):
            if not (answer and ours in _ANSWER_COLUMNS):
                fields[name] = question if ours == "question" and question is not None else value
        if question is not None and fields.get("id") == self.id:  # We gave it that id.
            passage, shared = self.question.passage, self.id != self.key and self.document
            new_id = key_within(shared, passage, question) if shared else key_of(passage, question)
            fields["id"] = new_id
        return Label.of({**fields, **(answer or {})})


def spans_of(question: Question) -> list[tuple[int, int] | None]:
    """The start and end of each acceptable answer, or None if the passage lacks it."""
    spans: list[tuple[int, int] | None] = []
    for answer, start in itertools.zip_longest(question.answers, question.answer_starts):
        if start is not None:
            spans.append((start, start + len(answer)))
            continue
        inside_a_word = re.search(re.escape(answer), question.passage)
        whole = find_words(question.passage, answer)
        spans.append(whole or (inside_a_word.span() if inside_a_word else None))
    return spans


def answer_fields(
    passage: str,
    start: int | None = None,
    end: int | None = None,
    no_answer: bool = False,
    text: str | None = None,
    also: Sequence[tuple[int, int]] = (),
) -> dict[str, Any]:
    """Checks a selection, and returns the fields that store it.

    Args:
        text: What the caller takes `passage[start:end]` to be, if it says.
        also: The start and end of further answers that are right.
    """
    if no_answer:
        if start or end or text or also:
            raise UserError("Give either no_answer or the answer's start and end, not both.")
        return {"no_answer": True}
    if start is None or end is None:
        raise UserError("Give the answer's start and end in the passage, or no_answer.")
    first, last = snapped(passage, start, end)
    if text is not None and text != passage[start:end]:
        raise UserError(
            f"From {start} to {end} the passage has {passage[start:end][:60]!r}, not "
            f"{text[:60]!r}. Offsets count code points, not UTF-16 units or bytes."
        )
    spans = list(dict.fromkeys([(first, last), *(snapped(passage, *span) for span in also)]))
    if len(spans) == 1:
        return {"answer": passage[first:last], "answer_start": first}
    return {
        "answer": [passage[slice(*span)] for span in spans],
        "answer_start": [span[0] for span in spans],
    }


def _record(line: bytes) -> Record:
    try:
        text = line.decode("utf-8-sig").strip().removesuffix(",")
        row = JSON.decode(text)
    except UnicodeDecodeError as error:
        raise UserError("It is not UTF-8 text.") from error
    except (ValueError, RecursionError) as error:
        raise UserError("It is not valid JSON, or was cut off.") from error
    if isinstance(row, dict) and is_question(_COLUMNS.translate(row)):
        records = list(json_files.records(iter([text]), "It", _COLUMNS))
        if len(records) == 1:
            return dataclasses.replace(records[0], origin="It")
    raise UserError("It is not one object with a passage and a question.")


def _number(text: str) -> int | None:
    digits = text.removesuffix(".0")  # As pandas writes a column that has gaps.
    return int(digits) if digits.isdecimal() and len(digits) < 16 else None


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()
