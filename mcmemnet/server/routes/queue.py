"""The questions that wait for a label."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from mcmemnet.core import limits
from mcmemnet.core.errors import Conflict, UserError
from mcmemnet.records.record import one_line
from mcmemnet.server.routes.shared import Place, Served, Shape, Span, Text, gives
from mcmemnet.teaching.queue import version_of

router = APIRouter(prefix="/queue", tags=["labelling quickly"])


class Wanted(Shape):
    count: int = Field(1, ge=1, le=32)
    skip: list[str] = Field([], description="Ids of items that are not to be offered.")
    labeller: str | None = Field(
        None, max_length=64, description="Any name. Others aren't offered what this one holds."
    )
    in_hand: list[str] = Field([], description="Ids of items that the labeller still holds.")


class Given(Shape):
    """The answer that a question came with. Both offsets are 0 unless its words were found."""

    answer: str = Field(description="Empty if it says that there is none.")
    start: int
    end: int


class Proposal(Span):
    evidence: str
    status: str
    guess: Span | None = Field(description="If there is no answer: the best span all the same.")


class Item(Place):
    id: str
    question: str
    proposal: Proposal
    given: Given | None = None
    scope: Literal["document", "folder"] | None = Field(
        None,
        description="What is asked, if more than the passage. A label of no_answer speaks for all "
        "of it only with `item`. Without, another passage is offered next.",
    )
    others: int = Field(0, description="Further passages in the scope that may hold the answer.")


class QueueSummary(Shape):
    total: int
    remaining: int
    order: Literal["random", "least_sure"]
    answered: int = Field(0, description="Of those that remain, how many came with an answer.")
    unmatched: list[str] = Field([], description="Names in the input that fit no one document.")
    repeated: int = Field(0, description="Rows of it that ask what another does, and differ.")


class Accepted(Shape):
    added: int
    left: int = Field(description="Their words weren't found, so they still wait.")


class Items(QueueSummary):
    items: list[Item]


class Questions(Shape):
    questions: list[Text] = Field(max_length=100)
    version: str | None = Field(
        None,
        description="The list's, as you last saw it. If it has changed since, the reply is 409. "
        "Without it, questions can only be added.",
    )


@router.post("/next", **gives(Items))
def next_items(service: Served, wanted: Wanted | None = None) -> dict[str, Any]:
    """The next questions without a label, each with a passage and the reader's proposal."""
    queue, wanted = service.queue, wanted or Wanted.model_validate({})
    items = queue.next(wanted.count, wanted.skip, wanted.labeller, wanted.in_hand)
    return {"items": items, **queue.summary()}


@router.post("/accept_given", **gives(Accepted))
def accept_given(service: Served) -> dict[str, int]:
    """Makes labels of the answers that came with the questions. It replaces no label."""
    return service.queue.accept_given()


@router.get("/questions", **gives(Questions))
def get_questions(service: Served) -> dict[str, Any]:
    """The questions that are put to every document."""
    return _listed(service.queue.questions)


@router.put("/questions", **gives(Questions))
def set_questions(body: Questions, service: Served) -> dict[str, Any]:
    """Replaces them. Labels stay."""
    service.documents  # noqa: B018  It refuses if there are none.
    if any(len(question.encode()) > limits.QUESTION_BYTES for question in body.questions):
        raise UserError(f"A question may have {limits.QUESTION_BYTES:,} bytes. Shorten it.")
    version = body.version
    if version is None:
        present = service.queue.questions
        if not set(present) <= set(map(one_line, body.questions)):
            raise Conflict('That would drop questions. Get the list, and send its "version".')
        version = version_of(present)
    return _listed(service.queue.set_questions(body.questions, version))


def _listed(questions: list[str]) -> dict[str, Any]:
    return {"questions": questions, "version": version_of(questions)}
