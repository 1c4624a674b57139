"""`launch.train` as `mcmemnet.teaching.training` runs it, with the same flags.

Each line of stdout is JSON: `{"progress": {...}}` as it goes, or `{"error": "..."}` if it fails.
It ends at once when stdin closes, which happens however the process that started it ends.
"""

import contextlib
import json
import os
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any, TextIO

from launch import _command, _flags, train
from mcmemnet.core import progress
from mcmemnet.core.errors import UserError
from mcmemnet.runs.config import Config


class Reports:
    """Takes stdout for itself. Whatever else is printed goes to stderr."""

    def __init__(self) -> None:
        self._pipe: TextIO = os.fdopen(os.dup(sys.stdout.fileno()), "w")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Reports the progress of the work inside, and its failure."""
        try:
            with progress.reported_to(lambda step: self._send(progress=step._asdict())):
                yield
        except Exception as error:
            self._send(error=str(error) if isinstance(error, UserError | OSError) else repr(error))
            raise

    def _send(self, **report: Any) -> None:
        self._pipe.write(json.dumps(report, default=float) + "\n")
        self._pipe.flush()


def end_when_stdin_closes() -> None:
    def wait() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        if os.name == "posix" and os.getpgrp() == os.getpid():  # With any workers of its own.
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


if __name__ == "__main__":
    end_when_stdin_closes()
    reports = Reports()
    with reports.watching():  # `run` would only print a mistake in the flags.
        _flags.parse(Config, sys.argv[1:])
    _command.run(reports.watching()(train.main), Config)
