"""Adding, changing, listing and downloading labels. A reply means that the change is on disk."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from mcmemnet.core.errors import UserError
from mcmemnet.server.routes.shared import Search, Served, Shape, Text, Words, gives
from mcmemnet.teaching.labels import downloads
from mcmemnet.teaching.labels.label import answer_fields
from mcmemnet.teaching.labels.store import Change, Draft

router = APIRouter(prefix="/labels", tags=["labels"])
_KINDS = {
    "jsonl": ("jsonl", "application/jsonl"),
    "squad": ("json", "application/json"),
    "csv": ("csv", "text/csv"),
}
_VERSION = "The label's, as you last saw it. If it has changed since, the reply is 409."


class Offsets(Shape):
    start: int
    end: int


class _Selection(Shape):
    start: int | None = Field(None, description="With `end`. They are widened to whole words.")
    end: int | None = None
    answer: Text | None = Field(None, description="If given, it must be `passage[start:end]`.")
    no_answer: bool = False
    also: list[Offsets] = Field([], max_length=50, description="Further answers that are right.")

    def stored(self, passage: str) -> dict[str, Any]:
        also = [(each.start, each.end) for each in self.also]
        return answer_fields(passage, self.start, self.end, self.no_answer, self.answer, also)


class NewLabel(_Selection):
    question: Words
    passage: Words
    document: str | None = None
    page: int | None = Field(None, ge=0, le=10**9)
    passage_start: int | None = Field(None, ge=0, le=10**12)
    item: Text | None = Field(None, description="The id of the queue's item that this answers.")
    replaces: str = Field(
        "",
        description="The `version` of the label that you saw there, if you saw one. If another "
        "answer is there now, 409.",
    )


class Edit(_Selection):
    question: Words | None = None
    version: str = Field(min_length=1, description=_VERSION)


class Undo(Shape):
    undo: str


class Label(Shape):
    id: str
    version: str
    question: str
    passage: str
    answer: str
    start: int
    end: int
    also: list[Offsets]
    no_answer: bool
    split: Literal["train", "validation", "test"]
    document: str | None
    page: int | None
    passage_start: int | None
    labelled_at: str | None


class Changed(Shape):
    label: Label | None
    previous: Label | None
    undo: str = Field(description="Reverses this change, until the server stops.")


class LabelList(Shape):
    total: int
    labels: list[Label]


class UnreadableLine(Shape):
    line: int
    reason: str


class LabelsSummary(Shape):
    file: str
    count: int
    train: int
    validation: int
    test: int
    no_answer: int
    misplaced: int = Field(description="Labels with an answer that their passage lacks.")
    unreadable: list[UnreadableLine]


@router.get("", **gives(LabelList))
def list_labels(search: Search, service: Served) -> dict[str, Any]:
    """The newest first. `contains` looks at questions, answers and documents' names."""
    found = [
        (id, label)
        for id, label in reversed(service.labels.contents().labels.items())
        if search.matches(label.question.question, label.question.answer, label.document or "")
    ]
    shown = [{"id": id, **label.to_dict()} for id, label in search.page(found)]
    return {"total": len(found), "labels": shown}


@router.post("", **gives(Changed))
def add_label(new: NewLabel, service: Served) -> dict[str, Any]:
    """Stores a label. A question has one for each passage of a document."""
    notes = {name: getattr(new, name) for name in ("document", "page", "passage_start", "item")}
    given = {name: value for name, value in notes.items() if value not in (None, "")}
    draft = Draft(new.passage, new.question, new.stored(new.passage), given)
    return _shown(service.labels.put(draft, new.replaces))


@router.post("/undo", **gives(Changed))
def undo_change(body: Undo, service: Served) -> dict[str, Any]:
    """Reverses a change, unless the label has changed again. Undoing that in turn redoes it."""
    return _shown(service.labels.undo(body.undo))


@router.get("/download", response_class=Response)
def download_labels(
    service: Served, format: Literal["jsonl", "squad", "csv"] = "jsonl"
) -> Response:
    """All the labels, as a file that `launch.train` reads."""
    write = {"jsonl": downloads.as_jsonl, "squad": downloads.as_squad, "csv": downloads.as_csv}
    suffix, kind = _KINDS[format]
    headers = {"Content-Disposition": f'attachment; filename="labels.{suffix}"'}
    return Response(write[format](service.labels.contents().labels), 200, headers, kind)


@router.put("/{id}", **gives(Changed))
def change_label(id: str, edit: Edit, service: Served) -> dict[str, Any]:
    """Changes the answer, the question, or both."""
    old = service.labels.get(id, edit.version)
    selects = (
        edit.no_answer or edit.also or (edit.start, edit.end, edit.answer) != (None, None, None)
    )
    if not selects and not edit.question:
        raise UserError("Give a new question, or the answer's start and end, or no_answer.")
    new = old.changed(edit.stored(old.question.passage) if selects else None, edit.question)
    return _shown(service.labels.replace(old, new))


@router.delete("/{id}", **gives(Changed))
def remove_label(
    id: str, version: Annotated[str, Query(min_length=1, description=_VERSION)], service: Served
) -> dict[str, Any]:
    """Removes a label. The reply's `undo` brings it back."""
    labels = service.labels
    return _shown(labels.replace(labels.get(id, version), None))


def _shown(change: Change) -> dict[str, Any]:
    return {
        "label": change.label and {"id": change.id, **change.label.to_dict()},
        "previous": change.previous and {"id": change.previous_id, **change.previous.to_dict()},
        "undo": change.undo,
    }
