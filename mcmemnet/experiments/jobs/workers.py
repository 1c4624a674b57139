"""Spreads jobs over local processes or a Dask cluster, so that one's failure spares the rest."""

import contextlib
import dataclasses
import logging
import os
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any, NamedTuple

import joblib

from mcmemnet.core import files
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import Options, option

LOG = "log.txt"
_SECONDS = "seconds.txt"
Job = Callable[[], None]

# Otherwise the first process takes nearly all of a GPU's memory.
_SHARED_GPU = {"TF_FORCE_GPU_ALLOW_GROWTH": "true"}
_PASSED_ON = (
    *("KERAS_BACKEND", "NO_GCE_CHECK", "TF_CPP_MIN_LOG_LEVEL", "TF_ENABLE_ONEDNN_OPTS"),
    *_SHARED_GPU,
)
# Runs side by side waste less time than the threads of one run do.
_ONE_THREAD = {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1"}
# Keras's seed belongs to the process, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()
_log = logging.getLogger("mcmemnet")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Workers(Options):
    """Where runs are done."""

    jobs: int | None = option(
        None, "Local processes of one thread each; 1 stays in this one. Default: cores.", least=1
    )
    dask: str | None = option(
        None, "Address of the scheduler of a Dask cluster that shares these folders.", text=True
    )

    @property
    def processes(self) -> int:
        return self.jobs or joblib.cpu_count()


class _Setup(NamedTuple):
    """What another process needs in order to do a job as this one would."""

    directory: Path
    environment: dict[str, str]


def run_jobs(jobs: Mapping[Path, Job], workers: Workers) -> dict[Path, str]:
    """Does each job, given by the folder that it writes. Returns each failure's reason."""
    waiting, failures = dict(jobs), {}
    remote = bool(workers.dask) or workers.processes > 1
    passed_on = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    setup = _Setup(Path.cwd(), _SHARED_GPU | passed_on | _ONE_THREAD) if remote else None

    def finish(folder: Path, failure: str) -> None:
        del waiting[folder]
        count = f"[{len(jobs) - len(waiting)}/{len(jobs)}]"
        if failure:
            failures[folder] = failure
            _log.warning(f"{count} {folder} failed: {failure}")
        else:
            _log.info(f"{count} Finished {folder}")

    def send(folders: list[Path]) -> None:
        parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1)
        for result in parallel(joblib.delayed(_attempt)(at, jobs[at], setup) for at in folders):
            finish(*result)

    if not jobs:
        return failures
    with _backend(workers) as process_died, warnings.catch_warnings():
        # joblib replaces a process whose memory has grown, which is as it should be.
        warnings.filterwarnings("ignore", "A worker stopped")
        while waiting:
            try:
                send(list(waiting))
            except process_died:
                # Nothing says which job killed its process, so try those in flight alone.
                for folder in list(waiting)[: workers.processes]:
                    try:
                        send([folder])
                    except process_died:
                        finish(folder, "Its process died, perhaps for lack of memory.")
    return failures


def seconds_taken(folder: Path) -> float | None:
    """Returns how long the folder's job took, if it was done in one go."""
    path = folder / _SECONDS
    return float(path.read_text()) if path.is_file() else None


@contextlib.contextmanager
def _backend(workers: Workers) -> Iterator[type[Exception]]:
    """Configures joblib, and yields the exception that it raises when a process dies."""
    if not workers.dask:
        with joblib.parallel_config("loky", n_jobs=workers.processes, inner_max_num_threads=1):
            yield BrokenExecutor
        return
    try:
        import distributed
    except ImportError as error:
        raise UserError("--dask needs Dask: pip install 'mcmemnet[dask]'.") from error
    try:
        client = distributed.Client(workers.dask)
    except (OSError, ValueError) as error:
        raise UserError(f"Can't reach a Dask scheduler at {workers.dask}: {error}") from error
    with client, joblib.parallel_config("dask", n_jobs=-1) as settings:
        backend: Any = settings["backend"]
        # With room for one job, joblib would do the work here instead of on the cluster.
        backend.effective_n_jobs = lambda _: max(2, sum(client.nthreads().values()))
        yield distributed.KilledWorker


def _attempt(folder: Path, job: Job, setup: _Setup | None) -> tuple[Path, str]:
    """Returns the folder, and "" or the reason for failing."""
    with _ONE_AT_A_TIME, contextlib.ExitStack() as stack:
        try:
            if setup:
                os.environ.update(setup.environment)
                stack.enter_context(contextlib.chdir(setup.directory))
            fresh, start = not folder.exists(), time.monotonic()
            folder.mkdir(parents=True, exist_ok=True)
            handler = logging.FileHandler(folder / LOG, encoding="utf-8", delay=True)
            _log.addHandler(handler)
            stack.callback(handler.close)
            stack.callback(_log.removeHandler, handler)
            job()
            if fresh:  # The time of a resumed job would mislead estimates.
                files.write_text(folder / _SECONDS, f"{time.monotonic() - start:.1f}\n")
        except (UserError, OSError) as error:
            return folder, str(error) or type(error).__name__
        except Exception as error:
            _log.warning(traceback.format_exc())
            return folder, f"{type(error).__name__}: {str(error)[:300]} (see its {LOG})"
    return folder, ""
