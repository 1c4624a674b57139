"""One line of the labels file. It is read by the code that reads it for `launch.train`."""

import dataclasses
import datetime
import functools
import hashlib
import json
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
from mcmemnet.teaching.errors import Invalid
from mcmemnet.teaching.labels.words import snapped

_COLUMNS = Columns()
_ANSWER_COLUMNS = ("answer", ANSWER_LIST, "answer_start", "no_answer")


def key_of(text: str, question: str) -> str:
    """Names a question about a passage or a document, however the question is spaced."""
    return _digest(whole_characters(f"{one_line(question)}\0{text}").encode())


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
        names_split: Whether the line itself says what its split is.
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
            raise Invalid(f"A label may have {limits.LINE_BYTES:,} bytes. Use a shorter passage.")
        try:
            label = cls.read(line)
        except UserError as error:
            raise Invalid(f"That can't be a label. {error}") from error
        if len(label.question.question.encode()) > limits.QUESTION_BYTES:
            raise Invalid(f"A question may have {limits.QUESTION_BYTES:,} bytes. Shorten it.")
        return label

    @functools.cached_property
    def key(self) -> str:
        return key_of(self.question.passage, self.question.question)

    @functools.cached_property
    def settles(self) -> set[str]:
        """The keys of the waiting questions that it answers: of its passage, document or folder."""
        wider = (self.document, "") if self.document else ()
        return {
            self.key,
            self.item or self.key,
            *(key_of(t, self.question.question) for t in wider),
        }

    @functools.cached_property
    def passage_key(self) -> str:
        return passage_key(self.question.passage)

    @functools.cached_property
    def version(self) -> str:
        return _digest(self.line)

    @property
    def starts(self) -> list[int]:
        """Where each acceptable answer starts, or -1 if the passage lacks it."""
        answers, passage = self.question.answers, self.question.passage
        given = self.question.answer_starts or (None,) * len(answers)
        pairs = zip(answers, given, strict=True)
        return [passage.find(answer) if start is None else start for answer, start in pairs]

    def to_dict(self) -> dict[str, Any]:
        """As the API shows it. `start` and `end` are 0 if the passage holds no answer."""
        asked = self.question
        spans = [
            {"start": start, "end": start + len(answer)} if start >= 0 else None
            for answer, start in zip(asked.answers, self.starts, strict=True)
        ]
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
        if question is not None and fields.get("id") == self.key:  # We gave it that id.
            fields["id"] = key_of(self.question.passage, question)
        return Label.of({**fields, **(answer or {})})


def answer_fields(
    passage: str,
    start: int | None,
    end: int | None,
    no_answer: bool,
    text: str | None,
    also: Sequence[tuple[int, int]],
) -> dict[str, Any]:
    """Checks a selection, and returns the fields that store it.

    Args:
        text: What the caller takes `passage[start:end]` to be, if it says.
        also: The start and end of further answers that are right.
    """
    if no_answer:
        if start or end or text or also:
            raise Invalid("Give either no_answer or the answer's start and end, not both.")
        return {"no_answer": True}
    if start is None or end is None:
        raise Invalid("Give the answer's start and end in the passage, or no_answer.")
    first, last = snapped(passage, start, end)
    if text is not None and text != passage[start:end]:
        raise Invalid(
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
