"""What the routes have in common."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query, Request
from fastapi.responses import JSONResponse
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from mcmemnet.files.lines import NOT_UNICODE
from mcmemnet.records.record import one_line
from mcmemnet.server.service import Service

Item = TypeVar("Item")


class Json(JSONResponse):
    """In ASCII, since a message may quote a path that UTF-8 can't hold."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, allow_nan=False).encode()


class Shape(BaseModel):
    """The fields of a request or a reply. A misspelt one is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Problem(Shape):
    error: str = Field(description="What went wrong and what to do, for a person.")
    code: str = Field(description="For a program, such as invalid, conflict, busy or not_saved.")


class Place(Shape):
    """A passage, and where it stands."""

    passage: str
    document: str | None = Field(None, description="Its path under the folder.")
    page: int | None = None
    headings: list[str] = []
    passage_start: int | None = Field(None, description="The passage's offset in its document.")


class Span(Shape):
    answer: str
    start: int
    end: int
    confidence: float


class ReaderName(Shape):
    id: str = Field(description="`base` for the starting reader, or a run's.")
    name: str


def gives(shape: Any) -> dict[str, Any]:
    """Describes a route's reply, and leaves it as it is: an answer is what `launch.ask` prints."""
    return {"response_model": None, "responses": {200: {"model": shape}}}


def _whole(text: str) -> str:
    if NOT_UNICODE.search(text):
        raise ValueError("holds half of a character, as when an emoji is cut in two")
    return text


def _filled(text: str) -> str:
    if not one_line(text):
        raise ValueError("is empty")
    return text


Text = Annotated[str, AfterValidator(_whole)]
Words = Annotated[Text, AfterValidator(_filled)]


async def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]


class _Search(BaseModel):
    contains: str = Field("", description="Only those with these words, in any letter case.")
    offset: int = Field(0, ge=0)
    limit: int = Field(100, ge=1, le=10_000)

    def matches(self, *texts: str) -> bool:
        wanted = one_line(self.contains).casefold()
        return not wanted or any(wanted in one_line(text).casefold() for text in texts)

    def page(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.offset : self.offset + self.limit]


Search = Annotated[_Search, Query()]
