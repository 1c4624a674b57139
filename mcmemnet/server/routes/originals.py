"""A document as its reader sees it: the pages of a PDF or a scan, and where its words are."""

import collections
import functools
import io
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from mcmemnet.core.document import Document
from mcmemnet.core.errors import Conflict, NotFound
from mcmemnet.documents.outline import Unreadable
from mcmemnet.review.contents import content_of
from mcmemnet.search.index import Index
from mcmemnet.server.routes.documents import Block
from mcmemnet.server.routes.shared import Json, Served, Shape, gives
from mcmemnet.server.service import Service

router = APIRouter(prefix="/original", tags=["documents"])

_FILES_KEPT = 2
_JPEG_QUALITY = 88


class Page(Shape):
    shape: float = Field(description="Its height over its width.")
    left: float = Field(description="Of its words, as a share of its width.")
    right: float
    start: int = Field(description="Where its words begin in the text. 0 and 0 if it has none.")
    end: int


class Original(Shape):
    name: str
    content: str = Field(description="Names the text.")
    by_ocr: bool
    blocks: list[Block]
    pages: list[Page] = Field(description="None unless it is a PDF or a picture.")


class PageWords(Shape):
    words: list[tuple[int, int, float, float, float, float]] = Field(
        description="Start and end in the text; left, top, right and bottom in shares of the page."
    )


@router.get("", **gives(Original))
def get_original(name: str, service: Served) -> Json:
    """A document's text and pages. Of one that was checked and has gone, the text that was kept."""
    document = _document(name, service)
    blocks = [
        {"text": block.text, "headings": block.headings, "page": block.page}
        for block in document.blocks
    ]
    described = {"name": name, "content": content_of(document.text), "by_ocr": document.by_ocr}
    return Json(described | {"blocks": blocks, "pages": _pages(document, service.documents.index)})


@router.get("/words", **gives(PageWords))
def get_words(name: str, page: int, start: int, end: int, service: Served) -> Json:
    """Where the words between two offsets are on a page, which is counted from 1."""
    places = service.documents.get(name).places(start, end)
    return Json({"words": [(one.start, one.end, *one.box) for one in places if one.page == page]})


@router.get("/page")
def get_page(
    name: str, page: int, service: Served, width: Annotated[int, Query(ge=100, le=3000)] = 1200
) -> Response:
    """A page as a JPEG picture."""
    document = service.documents.get(name)
    if not any(block.places for block in document.blocks):
        raise NotFound("Only a PDF or a picture has pages to show.")
    if not (content := _bytes_of(service.documents.index, name)):
        raise Conflict("The file has changed since it was read. It will be read again shortly.")
    from mcmemnet.documents.page_images import page_image  # It needs the extra `documents`.

    picture = io.BytesIO()
    try:
        page_image(content, page, width).save(picture, "JPEG", quality=_JPEG_QUALITY)
    except Unreadable as reason:
        raise NotFound(f"That page can't be shown: {reason}.") from None
    return Response(picture.getvalue(), media_type="image/jpeg")


def _document(name: str, service: Service) -> Document:
    try:
        return service.documents.get(name)
    except NotFound:
        if not service.has_review:
            raise
        rows, contents = service.review.now()
        if kept := rows.document(rows.named(name), contents):
            return kept
        raise


def _pages(document: Document, index: Index) -> list[dict[str, Any]]:
    places = document.places(0, len(document.text))
    if not places or not (content := _bytes_of(index, document.name)):
        return []
    from mcmemnet.documents.page_images import page_shapes

    try:
        shapes = page_shapes(content)
    except Unreadable:
        return []
    by_page = collections.defaultdict(list)
    for place in places:
        by_page[place.page].append(place)
    return [
        {
            "shape": shape,
            "left": min((place.box[0] for place in by_page[number]), default=0.0),
            "right": max((place.box[2] for place in by_page[number]), default=1.0),
            "start": min((place.start for place in by_page[number]), default=0),
            "end": max((place.end for place in by_page[number]), default=0),
        }
        for number, shape in enumerate(shapes, 1)
    ]


def _bytes_of(index: Index, name: str) -> bytes | None:
    return _read(index, name, index.snapshot.stamp_of.get(name))


@functools.lru_cache(_FILES_KEPT)
def _read(index: Index, name: str, stamp: int | None) -> bytes | None:
    """Each page is asked for alone, and finding a file in an archive may mean unpacking it all."""
    return index.original(name)
