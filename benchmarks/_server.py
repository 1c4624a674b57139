"""`launch.serve` in another process, and a client of it."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import requests

from mcmemnet.server.access import TOKEN_VARIABLE

TOKEN = secrets.token_hex()


class Client:
    """One connection, for one thread. A reply that is no success raises."""

    def __init__(self, url: str) -> None:
        self.url, self._session = url, requests.Session()
        self._session.trust_env = False  # A proxy mustn't be asked for loopback.
        self._session.headers["Authorization"] = f"Bearer {TOKEN}"

    def send(self, method: str, path: str, body: Any = None) -> Any:
        reply = self._session.request(method, f"{self.url}api/{path}", json=body, timeout=600)
        if not reply.ok:
            raise requests.HTTPError(f"{reply.status_code} from {path}: {reply.text}")
        return reply.json()


@contextlib.contextmanager
def started(
    flags: Sequence[str], module: str = "launch.serve"
) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """Yields the process and its address, once it is ready."""
    command = [sys.executable, "-m", module, "--port=0", *flags]
    environment = os.environ | {TOKEN_VARIABLE: TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            assert process.stdout
            if not (line := process.stdout.readline()):
                raise SystemExit(f"This failed: {' '.join(command)}")
            yield process, json.loads(line)["url"]
        finally:
            process.terminate()
