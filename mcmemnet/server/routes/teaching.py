"""Teaching, and switching between readers."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from mcmemnet.server.routes.shared import ReaderName, Served, Shape, gives

router = APIRouter(tags=["teaching"])


class Job(Shape):
    state: Literal["running", "done", "stopped", "failed", "interrupted"]
    stage: str
    fraction: float | None = Field(description="How much of this stage is done.")
    seconds: float
    labels: int
    error: str | None


class FalseAnswers(Shape):
    """How many questions had no answer, and how many of them each reader answered."""

    questions: int
    old: int
    new: int


class Comparison(Shape):
    """On the labels of the test split. Figures are in percent, and intervals are of 95%."""

    verdict: Literal["better", "worse", "unclear", "too_few"]
    statement: str
    questions: int
    old_reader: ReaderName
    old_f1: float | None
    old_interval: list[float] | None
    new_f1: float | None
    new_interval: list[float] | None
    difference: float | None
    interval: list[float] | None
    changed: int
    false_answers: FalseAnswers | None = Field(None, description="Older runs lack it.")
    near_copies: int = Field(0, description="Labels left out for being like a training passage.")


class Run(ReaderName):
    folder: str
    labels: int
    comparison: Comparison


class Teaching(Shape):
    can_start: bool
    why_not: str | None
    job: Job | None = Field(description="The latest since the server started.")
    interrupted: int | None = Field(
        description="If the server last ended during a teaching: the number of its labels."
    )
    runs: list[Run] = Field(description="The oldest first.")
    reader: ReaderName
    previous: ReaderName | None
    base: ReaderName


class Point(Shape):
    reader: str
    labels: int
    f1: float
    interval: list[float]
    questions: int


class History(Shape):
    points: list[Point]


class Scored(Shape):
    answer: str
    f1: float


class ChangedAnswer(Shape):
    question: str
    expected: str
    old: Scored
    new: Scored


class Changes(Shape):
    changes: list[ChangedAnswer]


class Choice(Shape):
    id: str = Field(description="A run's, or `base` for the starting reader.")


@router.get("/teach", **gives(Teaching))
def get_teaching(service: Served) -> dict[str, Any]:
    """How teaching is going, and the runs so far."""
    return service.teacher.summary()


@router.post("/teach", **gives(Teaching))
def teach(service: Served) -> dict[str, Any]:
    """Starts to train on the labels as they are now, and returns at once."""
    service.teacher.start(service.scheduler.give_way)
    return get_teaching(service)


@router.post("/teach/stop", **gives(Teaching))
def stop_teaching(service: Served) -> dict[str, Any]:
    """Ends the training and discards it, or forgets one that was interrupted."""
    service.teacher.stop()
    return get_teaching(service)


@router.get("/teach/history", **gives(History))
def get_history(service: Served) -> dict[str, Any]:
    """Each reader's F1, by the number of labels that it was taught on."""
    return {"points": service.teacher.history()}


@router.get("/teach/runs/{id}/changes", **gives(Changes))
def get_changes(id: str, service: Served) -> dict[str, Any]:
    """The held-out questions that the old and the new reader answered differently."""
    return {"changes": service.teacher.workdir.run(id)["changes"]}


@router.post("/reader", **gives(Teaching))
def switch_reader(choice: Choice, service: Served) -> dict[str, Any]:
    """Returns once that reader is answering. The choice outlasts a restart."""
    service.teacher.switch(choice.id)
    return get_teaching(service)
