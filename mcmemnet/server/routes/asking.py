"""Questions, and the state of the server."""

import asyncio
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question, TaskName, distinct_candidates
from mcmemnet.library.choosing import documents_meant
from mcmemnet.server.routes.documents import DocumentsSummary
from mcmemnet.server.routes.labels import LabelsSummary
from mcmemnet.server.routes.queue import QueueSummary
from mcmemnet.server.routes.shared import (
    Json,
    Place,
    ReaderName,
    Served,
    Shape,
    Span,
    Text,
    Words,
    gives,
)
from mcmemnet.server.service import LimitedQuestion

router = APIRouter(tags=["asking"])


class Asked(Shape):
    question: Words
    passage: Words | None = Field(None, description="Read this, and not the documents.")
    document: Words | None = Field(None, description="Ask only those of this name or pattern.")
    candidates: list[Text] | None = Field(None, description="With a passage: the possible answers.")
    id: Text = Field("1", description="Comes back in the answer.")


class Source(Place):
    start: int
    end: int
    evidence: str
    units: str | None = Field(None, description="Of a table's cell, such as `in thousands`.")


class OtherAnswer(Source):
    answer: str
    confidence: float


class PassageAnswer(Shape):
    """As `launch.predict` prints it. Only a span reader gives offsets and a confidence."""

    id: str
    answer: str = Field(description="Empty unless `status` is ok.")
    status: str = Field(
        description="ok, no_answer, low_confidence, too_long, no_candidate or no_blank."
    )
    evidence: str
    probabilities: dict[str, float]
    start: int | None = Field(None, description="`passage[start:end]` is the answer.")
    end: int | None = None
    confidence: float | None = None
    guess: Span | None = Field(None, description="If a passage gave no answer: its best span.")


class DocumentsAnswer(PassageAnswer, Place):
    """As `launch.ask` prints it."""

    question: str
    reason: str | None = Field(None, description="Why there is no answer.")
    units: str | None = None
    sources: list[Source] = Field(description="Each place where the answer was found.")
    others: list[OtherAnswer]
    nearest: list[Place] = Field(description="If there is no answer: the best passages.")


class Health(Shape):
    status: Literal["ok"]
    waiting: int = Field(description="Questions that wait to be read.")


class Abilities(Shape):
    teachable: bool = Field(
        description="Whether it quotes any words, and so can learn from labels."
    )
    candidates: Literal["unused", "optional", "needed"]
    blanks: bool = Field(description="Whether a question may be a sentence with ___ in it.")


class Status(Shape):
    task: TaskName
    abilities: Abilities
    reader: ReaderName
    documents: DocumentsSummary | None
    table: bool = Field(description="Whether it has a table to review.")
    labels: LabelsSummary | None
    queue: QueueSummary | None
    teaching: bool
    interrupted: int | None = Field(description="As in `GET teach`.")


@router.post("/ask", **gives(DocumentsAnswer | PassageAnswer))
async def ask(asked: Asked, service: Served) -> Json:
    """Answers from the passage, or else from the documents. 503 comes with `Retry-After`."""
    if asked.passage and asked.document:
        raise UserError("Send either a passage or a document to ask, not both.")
    if not asked.passage:
        service.documents  # noqa: B018  It refuses if there are none.
        if asked.candidates:
            raise UserError("Candidates need a passage. Send one, or leave them out.")
    question = Question(
        id=asked.id,
        passage=asked.passage or "",
        question=asked.question,
        candidates=distinct_candidates(asked.candidates or ()),
    )
    snapshot = asked.document and service.documents.index.snapshot
    if snapshot and (within := await asyncio.to_thread(documents_meant, snapshot, asked.document)):
        question = LimitedQuestion(**vars(question), documents=within)
    return Json(await asyncio.wrap_future(service.scheduler.submit(question)))


@router.get("/health", **gives(Health))
async def health(service: Served) -> dict[str, Any]:
    """Replies at once, however busy the reader is."""
    return {"status": "ok", "waiting": service.scheduler.waiting}


@router.get("/status", **gives(Status))
def status(service: Served) -> dict[str, Any]:
    """What the server has, and what it is doing."""
    return service.status()
