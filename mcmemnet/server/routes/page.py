"""The page, and how a browser comes to hold the token.

The page is the plain JavaScript in `server/static`, which has no build step.
"""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from mcmemnet.server.routes.shared import Json, Shape, Text

STATIC = Path(__file__).parents[1] / "static"
router = APIRouter(tags=["access"])


class Token(Shape):
    token: Text


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
async def page(request: Request, token: str | None = None) -> Response:
    """A token in the address moves into a cookie, so that addresses can be shared without it."""
    if token is not None:
        rest = request.url.remove_query_params("token").query
        response = RedirectResponse(f"/?{rest}" if rest else "/", 303)
        return _with_cookie(response, request, token.replace(" ", "+"))
    if request.app.state.access.accepts(token_of(request)):
        return FileResponse(STATIC / "index.html")
    return FileResponse(STATIC / "index.html", 401, {"WWW-Authenticate": "Bearer"})


@router.post("/api/token")
async def sign_in(body: Token, request: Request) -> Response:
    """Sets a cookie that stands for the header `Authorization` until the browser is closed."""
    request.app.state.access.check_token(body.token.strip())
    return _with_cookie(Json({}), request, body.token.strip())


def token_of(request: Request) -> str:
    scheme, _, sent = request.headers.get("authorization", "").partition(" ")
    return sent.strip() if scheme.lower() == "bearer" else request.cookies.get(_cookie(request), "")


def _with_cookie(response: Response, request: Request, token: str) -> Response:
    access, secure = request.app.state.access, request.url.scheme == "https"
    if access.accepts(token):
        response.set_cookie(_cookie(request), token, httponly=True, samesite="lax", secure=secure)
    return response


def _cookie(request: Request) -> str:
    """A browser keeps one cookie of a name for all the ports of a host."""
    return f"mcmemnet-{request.headers['host'].rpartition(']')[2].partition(':')[2]}"
