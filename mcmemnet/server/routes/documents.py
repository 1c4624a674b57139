"""The documents' names and text."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from mcmemnet.server.routes.shared import Json, Search, Served, Shape, gives

router = APIRouter(tags=["documents"])


class DocumentsSummary(Shape):
    name: str
    version: str = Field(description="Changes whenever any document does.")
    count: int
    unread: int
    partly_read: int
    absent: list[str] = Field(description="Of each folder that is suddenly empty, a sentence.")
    error: str | None = Field(description="Why changes aren't being picked up.")


class UnreadFile(Shape):
    name: str
    reason: str


class DocumentList(Shape):
    total: int
    documents: list[str]
    unread: list[UnreadFile]
    partly_read: list[UnreadFile]


class Block(Shape):
    text: str
    headings: list[str]
    page: int | None


class Document(Shape):
    name: str
    blocks: list[Block] = Field(description="Offsets count their texts, joined by two line ends.")


@router.get("/documents", **gives(DocumentList))
def list_documents(search: Search, service: Served) -> dict[str, Any]:
    """The documents' names, and the files that gave no text or only some."""
    documents = service.documents
    names = [name for name in documents.index.snapshot.names if search.matches(name)]
    unread, partly_read = (
        [{"name": file.name, "reason": file.reason} for file in files if search.matches(file.name)]
        for files in documents.unread_and_partly_read()
    )
    listed = {"total": len(names), "documents": search.page(names)}
    return listed | {"unread": unread, "partly_read": partly_read}


@router.get("/document", **gives(Document))
def get_document(name: str, service: Served) -> Json:
    """A document's text, as it was read."""
    document = service.documents.get(name)
    blocks = [
        {"text": block.text, "headings": block.headings, "page": block.page}
        for block in document.blocks
    ]
    return Json({"name": document.name, "blocks": blocks})
