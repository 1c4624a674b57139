"""The page and the API, as an ASGI application."""

import mimetypes
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from mcmemnet.core.errors import UserError
from mcmemnet.server.access import Access
from mcmemnet.server.errors import in_plain_words, reply_to
from mcmemnet.server.guard import Guard
from mcmemnet.server.routes import (
    asking,
    documents,
    labels,
    originals,
    page,
    queue,
    table,
    teaching,
)
from mcmemnet.server.routes.shared import Json, Problem
from mcmemnet.server.service import Service


def app_of(service: Service, access: Access) -> ASGIApp:
    # FastAPI's own pages about the API would fetch scripts from outside.
    app = FastAPI(
        title="mcmemnet",
        version="1",
        description="Offsets count code points. A token goes in `Authorization: Bearer TOKEN`.",
        docs_url=None,
        redoc_url=None,
        default_response_class=Json,
        responses={kind: {"model": Problem} for kind in ("4XX", "5XX")},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service, app.state.access = service, access
    for part in (asking, documents, originals, table, labels, queue, teaching):
        app.include_router(part.router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it text, which won't run.
    app.mount("/static", StaticFiles(directory=page.STATIC))
    app.include_router(page.router)
    for kind in (UserError, RequestValidationError, HTTPException, OSError, Exception):
        app.add_exception_handler(kind, _explained)
    return Guard(app, access)


async def _explained(request: Request, error: Exception) -> Json:
    if isinstance(error, RequestValidationError):
        error = UserError(" ".join(map(in_plain_words, error.errors()[:3])))
    if isinstance(error, UserError):
        return Json(*reply_to(error))
    if isinstance(error, HTTPException):
        message = f"{error.detail}. /openapi.json describes the API."
        code = HTTPStatus(error.status_code).name.lower()
        return Json({"error": message, "code": code}, error.status_code, error.headers)
    known = isinstance(error, OSError)
    message = str(error) if known else "The server failed at that. Its log says why."
    return Json({"error": message, "code": "failed"}, 500)
