"""What a slow reader, such as OCR, is given by whoever asked for a file to be read.

The same two functions work in the first process and in the worker.
"""

import contextlib
import contextvars
from collections.abc import Callable, Iterator
from pathlib import Path

_cache: contextvars.ContextVar[Path | None] = contextvars.ContextVar("cache", default=None)
_listener: contextvars.ContextVar[Callable[[str], object] | None] = contextvars.ContextVar(
    "listener", default=None
)


@contextlib.contextmanager
def running(cache: Path | None, listener: Callable[[str], object] | None = None) -> Iterator[None]:
    """Files that are read inside it may keep work in `cache`, and tell `listener` of each step."""
    cache_token, listener_token = _cache.set(cache), _listener.set(listener)
    try:
        yield
    finally:
        _cache.reset(cache_token)
        _listener.reset(listener_token)


def cache_folder() -> Path | None:
    """A folder that outlasts the index, if there is one. It may not have been made yet."""
    return _cache.get()


def step(doing: str) -> None:
    """Shows progress, such as "OCR, page 3 of 12". The file's time limit starts afresh."""
    if listener := _listener.get():
        listener(doing)
