"""Training in processes that can be killed. They are forks of one that has imported TensorFlow."""

import contextlib
import json
import multiprocessing
import os
import socket
import threading
from collections.abc import Callable, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path

from tqdm import tqdm

from launch import _command, train
from mcmemnet.runs.config import Config

Main = Callable[[Config], None]


def start(
    flags: Sequence[str], log: Path, main: Main = train.main, **environment: str
) -> BaseProcess:
    """Starts `launch.train` on one thread, with its stdout and stderr in `log`."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["mcmemnet.training.run"])
    process = context.Process(target=_run, args=(main, flags, log, environment), daemon=True)
    process.start()
    return process


def finish(process: BaseProcess, log: Path) -> None:
    process.join()
    if process.exitcode:
        raise SystemExit(f"Training ended with status {process.exitcode}:\n{log.read_text()}")


def loopback_cluster(workers: int) -> list[str]:
    """Returns each worker's `TF_CONFIG`, with ports that are free now."""
    with contextlib.ExitStack() as opened:
        servers = [
            opened.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(workers)
        ]
        cluster = {"worker": [f"127.0.0.1:{server.getsockname()[1]}" for server in servers]}
    return [
        json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}})
        for index in range(workers)
    ]


def _run(main: Main, flags: Sequence[str], log: Path, environment: dict[str, str]) -> None:
    os.environ.update(environment, TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1")
    tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a killed process would leak.
    with log.open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    _command.run(main, Config, flags)
