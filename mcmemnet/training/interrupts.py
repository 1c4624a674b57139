"""Defers Ctrl-C and SIGTERM until the loop can save."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import Any


@contextlib.contextmanager
def deferred() -> Iterator[threading.Event]:
    """Yields an event that the first signal sets. A second signal acts as it usually does."""
    asked = threading.Event()
    main = threading.current_thread() is threading.main_thread()
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if main}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler or signal.SIG_DFL)

    def remember(*_: Any) -> None:
        asked.set()
        restore()

    for number in usual:
        signal.signal(number, remember)
    try:
        yield asked
    finally:
        restore()
    if asked.is_set():  # It came after the last look at the event.
        raise KeyboardInterrupt


@contextlib.contextmanager
def immediate() -> Iterator[None]:
    """Lets Ctrl-C end the process during a wait inside TensorFlow, where no handler would run."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual or signal.SIG_DFL)
