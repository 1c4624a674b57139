"""The documents' names and text."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from mcmemnet.server.replies import Json
from mcmemnet.server.routes.shared import Search, Served, Shape, gives

router = APIRouter(tags=["documents"])


class DocumentsSummary(Shape):
    name: str
    count: int
    unread: int
    error: str | None = Field(description="Why changes aren't being picked up.")


class UnreadFile(Shape):
    name: str
    reason: str


class DocumentList(Shape):
    total: int
    documents: list[str]
    unread: list[UnreadFile]


class Block(Shape):
    text: str
    headings: list[str]
    page: int | None


class Document(Shape):
    name: str
    blocks: list[Block] = Field(description="Offsets count their texts, joined by two line ends.")


@router.get("/documents", **gives(DocumentList))
def list_documents(search: Search, service: Served) -> dict[str, Any]:
    """The documents' names, and the files that gave no text."""
    documents = service.documents
    names = [name for name in documents.index.snapshot.names if search.matches(name)]
    unread = [file._asdict() for file in documents.unread if search.matches(file.name)]
    return {"total": len(names), "documents": search.page(names), "unread": unread}


@router.get("/document", **gives(Document))
def get_document(name: str, service: Served) -> Json:
    """A document's text, as it was read."""
    document = service.documents.get(name)
    return Json({"name": document.name, "blocks": [block._asdict() for block in document.blocks]})
