"""What every request must pass before any route sees it."""

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcmemnet.core.errors import UserError
from mcmemnet.server.access import Access
from mcmemnet.server.errors import TooLarge, reply_to
from mcmemnet.server.routes.page import token_of
from mcmemnet.server.routes.shared import Json

BODY_BYTES = 8_000_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Checks the host, the origin, the token and the body's size, in that order."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request, path = Request(scope, receive), scope["path"]
        respond: ASGIApp = self._app
        try:
            self._access.check(request.headers, is_page=path == "/")
            # The page's own files hold no data, and it needs them to ask for the token.
            if path not in ("/", "/api/token") and not path.startswith("/static/"):
                self._access.check_token(token_of(request))
            receive = _replaying(await _body(request), receive)
        except UserError as refusal:
            respond = Json(*reply_to(refusal))
        except ClientDisconnect:
            return
        await respond(scope, receive, with_headers)


async def _body(request: Request) -> bytes:
    too_large = TooLarge(f"A request may have {BODY_BYTES:,} bytes. Send a shorter passage.")
    if int(request.headers.get("content-length", 0)) > BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > BODY_BYTES:
            raise too_large
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    first: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return first.pop() if first else await receive()

    return replay
