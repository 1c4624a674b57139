"""The socket, and uvicorn on it."""

import asyncio
import socket

import h11
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from mcmemnet.core.errors import UserError

STALL_SECONDS = 20.0
_PROGRESS_BYTES = 10_000
"""A request must end, or grow by this much, within each `STALL_SECONDS`."""


class _ClosingStalled(H11Protocol):
    """Closes a connection whose request never ends. Uvicorn times only the wait between two."""

    _deadline: asyncio.TimerHandle | None = None
    _received = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._received += len(data)
        self._watch()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.conn.their_state is h11.SEND_BODY:  # The next request has begun, or this goes on.
            self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_the_clock()
        super().connection_lost(exc)

    def _watch(self) -> None:
        is_unfinished = self.conn.their_state in (h11.IDLE, h11.SEND_BODY)
        if not is_unfinished or self._received >= _PROGRESS_BYTES:
            self._stop_the_clock()
        if is_unfinished and not self._deadline:
            self._deadline = self.loop.call_later(STALL_SECONDS, self.transport.close)

    def _stop_the_clock(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline, self._received = None, 0


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UserError(
            f"Can't listen on {host}, port {port}: {error.strerror}. Check --host, and give "
            "another --port, or 0 for any that is free."
        ) from error
    # Connections inherit it. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_of(app: ASGIApp) -> uvicorn.Server:
    """Its `run([listener])` serves until a signal. It logs no requests: they hold questions."""
    config = uvicorn.Config(
        app,
        http=_ClosingStalled,
        lifespan="off",
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
    return uvicorn.Server(config)
