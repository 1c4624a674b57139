"""Reads files in a second process, so that a library's crash or hang costs only that file.

A request is a line of JSON and then the file's bytes. The reply is a line of JSON, which may
come after lines that tell of progress.
"""

import atexit
import contextlib
import faulthandler
import functools
import importlib
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from mcmemnet.core import limits
from mcmemnet.documents import job
from mcmemnet.documents.outline import Text, Unreadable, UnreadableForNow

_OBJECTS_A_COLLECTION = 100_000
"""Importing and reading make many small objects and few cycles, so the usual 700 costs time."""
_START = (
    f"import gc, json, sys; gc.set_threshold({_OBJECTS_A_COLLECTION}); "
    "sys.path[:] = json.loads(sys.argv[1]); "
    "from mcmemnet.documents import worker; worker.serve()"
)
_HEARING_SECONDS = 5
"""We may hear of a step this much later than its clock starts."""
_MEMORY_BYTES = 4_000_000_000
_READY = b"ready\n"
_STEP = b"step "

_lock = threading.Lock()
_workers: dict[int, subprocess.Popen[bytes]] = {}
"""By the id of the process that started it, since a fork must not share its parent's pipes."""


def read(module: str, content: bytes, encoding: str | None = None) -> Text:
    """Returns what `read` in one of this package's modules makes of a file's content."""
    cache = job.cache_folder()
    request = [module, len(content), encoding, limits.DOCUMENT_SECONDS, cache and str(cache)]
    with _lock:
        process: Any = _worker()
        line, began = b"", time.monotonic()
        try:
            with contextlib.suppress(BrokenPipeError):
                process.stdin.writelines([json.dumps(request).encode(), b"\n", content])
                process.stdin.flush()
            while (sent := process.stdout.readline()).startswith(_STEP):
                began = time.monotonic()
                job.step(sent.removeprefix(_STEP).decode(errors="replace").strip())
            line = sent
        finally:
            if not line.endswith(b"\n"):  # Also after Ctrl-C, or the next file gets this reply.
                stop()
    if not line.endswith(b"\n"):
        # Its status doesn't tell, as `faulthandler` may itself crash while it ends the process.
        if time.monotonic() - began >= limits.DOCUMENT_SECONDS - _HEARING_SECONDS:
            raise UnreadableForNow(
                f"reading it took over the limit of {limits.DOCUMENT_SECONDS} seconds"
            )
        raise UnreadableForNow("it crashed the library that reads it, or took all its memory")
    reply = json.loads(line)
    if isinstance(reply, str):
        raise Unreadable(reply)
    return Text.from_json(reply)


@atexit.register
def stop() -> None:
    """Ends the second process, if there is one."""
    if process := _workers.pop(os.getpid(), None):
        with contextlib.suppress(BrokenPipeError), process:
            process.kill()
        process.wait()


def _worker() -> subprocess.Popen[bytes]:
    process: Any = _workers.get(os.getpid())
    if process and process.poll() is None:
        return process
    stop()
    process = _workers[os.getpid()] = subprocess.Popen(
        [sys.executable, "-P", "-c", _START, json.dumps(list(map(str, sys.path)))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # Each thread would count as memory.
        start_new_session=True,  # Ctrl-C is for the first process to handle.
    )
    if _READY not in process.stdout:
        stop()
        raise RuntimeError(f"{sys.executable} could not start the process that reads documents.")
    return process


def serve() -> None:
    """Answers requests until the first process closes the pipe, or dies."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is set already.
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not pass for a reply.
    replies.write(_READY)
    replies.flush()

    def step(seconds: float, doing: str) -> None:
        faulthandler.dump_traceback_later(seconds, exit=True)
        replies.write(_STEP + " ".join(doing.split()).encode() + b"\n")
        replies.flush()

    for line in sys.stdin.buffer:
        module, size, encoding, seconds, cache = json.loads(line)
        content = sys.stdin.buffer.read(size)
        faulthandler.dump_traceback_later(seconds, exit=True)  # Works even inside C code.
        with job.running(Path(cache) if cache else None, functools.partial(step, seconds)):
            reply = json.dumps(_reply(module, content, encoding))
        faulthandler.cancel_dump_traceback_later()
        replies.write(f"{reply}\n".encode())
        replies.flush()


def _reply(module: str, content: bytes, encoding: str | None) -> tuple[Any, ...] | str:
    try:
        return importlib.import_module(f"{__package__}.{module}").read(content, encoding).to_json()
    except Unreadable as error:
        return str(error)
    except MemoryError:
        return f"reading it took over the limit of {_MEMORY_BYTES:,} bytes of memory"
    except Exception as error:  # Libraries fail on odd files with almost any kind of error.
        return f"it is damaged, or of a sort that can't be read ({type(error).__name__})"
