"""The questions that wait for a label."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from mcmemnet.core import limits
from mcmemnet.server.routes.shared import Place, Served, Shape, Text, gives
from mcmemnet.teaching.errors import Invalid

router = APIRouter(prefix="/queue", tags=["labelling quickly"])


class Wanted(Shape):
    count: int = Field(1, ge=1, le=32)
    skip: list[str] = Field([], description="Ids of items that were skipped, or are in hand.")


class Span(Shape):
    answer: str
    start: int
    end: int
    confidence: float


class Proposal(Span):
    evidence: str
    status: str
    guess: Span | None = Field(description="If there is no answer: the best span all the same.")


class Item(Place):
    id: str
    question: str
    proposal: Proposal


class QueueSummary(Shape):
    total: int
    remaining: int
    order: Literal["random", "least_sure"]


class Items(QueueSummary):
    items: list[Item]


class Questions(Shape):
    questions: list[Text] = Field(max_length=100)


@router.post("/next", **gives(Items))
def next_items(service: Served, wanted: Wanted | None = None) -> dict[str, Any]:
    """The next questions without a label, each with a passage and the reader's proposal."""
    queue, wanted = service.loop.queue, wanted or Wanted(count=1, skip=[])
    return {"items": queue.next(wanted.count, wanted.skip), **queue.summary()}


@router.get("/questions", **gives(Questions))
def get_questions(service: Served) -> dict[str, Any]:
    """The questions that are put to every document."""
    return {"questions": service.loop.queue.questions}


@router.put("/questions", **gives(Questions))
def set_questions(body: Questions, service: Served) -> dict[str, Any]:
    """Replaces them. Labels stay."""
    service.documents  # noqa: B018  It refuses if there are none.
    if any(len(question.encode()) > limits.QUESTION_BYTES for question in body.questions):
        raise Invalid(f"A question may have {limits.QUESTION_BYTES:,} bytes. Shorten it.")
    service.loop.queue.set_questions(body.questions)
    return get_questions(service)
