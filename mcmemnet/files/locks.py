"""Keeps processes apart by a lock file, even if they belong to different accounts."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

from mcmemnet.core.errors import NotSaved

_POLL_SECONDS = 0.005
_READABLE_BY_ALL = 0o644
"""The file is empty, and another account must be able to open it to take its turn."""


class Held(NotSaved):
    """Another process didn't give the lock up in time."""


@contextlib.contextmanager
def locked(path: Path, wait_seconds: float = 30) -> Iterator[None]:
    """Holds the lock. The system gives it up when its process ends, however that happens.

    Raises:
        Held: If another process still has it after `wait_seconds`.
        NotSaved: If this account may not use the lock file.
    """
    with contextlib.ExitStack() as held:
        try:
            try:
                lock = filelock.FileLock(path, mode=_READABLE_BY_ALL, thread_local=False)
                held.enter_context(lock.acquire(wait_seconds, poll_interval=_POLL_SECONDS))
            except PermissionError:
                if os.name != "posix" or not path.exists():
                    raise
                held.enter_context(_locked_without_writing(path, wait_seconds))
        except TimeoutError as error:
            raise Held(
                f"Nothing was saved: another process holds {path}. Try again, or stop it."
            ) from error
        except PermissionError as error:
            remedy = "Delete it while no server runs" if path.exists() else "Allow writing there"
            raise NotSaved(
                f"Nothing was saved: this account may not use the lock file {path}. {remedy}, "
                "and try again."
            ) from error
        yield


@contextlib.contextmanager
def _locked_without_writing(path: Path, wait_seconds: float) -> Iterator[None]:
    """Takes the same lock as `filelock`, which can't do so on a file that another account made."""
    import fcntl

    deadline = time.monotonic() + wait_seconds
    with path.open("rb") as file:
        while True:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError as error:
                if time.monotonic() >= deadline:
                    raise TimeoutError from error
                time.sleep(_POLL_SECONDS)
        yield
