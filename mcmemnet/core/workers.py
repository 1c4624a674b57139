"""Where work is done: in this process, in local ones, or on a Dask cluster."""

import contextlib
import dataclasses
import os
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import Options, option

# Otherwise the first process takes nearly all of a GPU's memory.
_SHARED_GPU = {"TF_FORCE_GPU_ALLOW_GROWTH": "true"}
_PASSED_ON = (
    *("KERAS_BACKEND", "NO_GCE_CHECK", "TF_CPP_MIN_LOG_LEVEL", "TF_ENABLE_ONEDNN_OPTS"),
    *_SHARED_GPU,
)
# Jobs side by side waste less time than the threads of one job do.
_ONE_THREAD = dict.fromkeys(
    ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS"), "1"
)
# Keras's seed and the directory belong to the process, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()


class Surroundings(NamedTuple):
    """What another process needs in order to do a job as this one would."""

    directory: Path
    environment: dict[str, str]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Workers(Options):
    """Where jobs are done."""

    jobs: int | None = option(
        None, "Local processes of one thread each; 1 stays in this one. Default: cores.", least=1
    )
    dask: str | None = option(
        None, "Address of the scheduler of a Dask cluster that shares these folders.", text=True
    )

    @property
    def processes(self) -> int:
        import joblib

        return self.jobs or joblib.cpu_count()

    def surroundings(self) -> Surroundings | None:
        """Returns what a job must pass to `as_worker`."""
        if not self.dask and self.processes == 1:
            return None
        passed_on = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        return Surroundings(Path.cwd(), _SHARED_GPU | passed_on | _ONE_THREAD)


@contextlib.contextmanager
def as_worker(surroundings: Surroundings | None) -> Iterator[None]:
    """Surrounds one job, in the process that does it."""
    with _ONE_AT_A_TIME, contextlib.ExitStack() as stack:
        if surroundings:
            os.environ.update(surroundings.environment)
            stack.enter_context(contextlib.chdir(surroundings.directory))
        yield


@contextlib.contextmanager
def joblib_backend(workers: Workers) -> Iterator[type[Exception]]:
    """Configures joblib, and yields the exception that it raises when a process dies."""
    import joblib

    if not workers.dask:
        local = joblib.parallel_config("loky", n_jobs=workers.processes, inner_max_num_threads=1)
        with local, warnings.catch_warnings():
            # joblib replaces a process whose memory has grown, which is as it should be.
            warnings.filterwarnings("ignore", "A worker stopped")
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
