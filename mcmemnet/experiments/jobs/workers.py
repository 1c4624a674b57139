"""Spreads jobs over local processes or a Dask cluster, so that one's failure spares the rest."""

import contextlib
import logging
import time
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

import joblib

from mcmemnet.core.errors import UserError
from mcmemnet.core.workers import Surroundings, Workers, as_worker, joblib_backend
from mcmemnet.files import writing

LOG = "log.txt"
_SECONDS = "seconds.txt"
Job = Callable[[], None]
_log = logging.getLogger("mcmemnet")


def run_jobs(jobs: Mapping[Path, Job], workers: Workers) -> dict[Path, str]:
    """Does each job, given by the folder that it writes. Returns each failure's reason."""
    waiting, failures = dict(jobs), {}
    setup = workers.surroundings()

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
    with joblib_backend(workers) as process_died:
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


def _attempt(folder: Path, job: Job, setup: Surroundings | None) -> tuple[Path, str]:
    """Returns the folder, and "" or the reason for failing."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(as_worker(setup))
            fresh, start = not folder.exists(), time.monotonic()
            folder.mkdir(parents=True, exist_ok=True)
            handler = logging.FileHandler(folder / LOG, encoding="utf-8", delay=True)
            _log.addHandler(handler)
            stack.callback(handler.close)
            stack.callback(_log.removeHandler, handler)
            job()
            if fresh:  # The time of a resumed job would mislead estimates.
                writing.write_text(folder / _SECONDS, f"{time.monotonic() - start:.1f}\n")
        except (UserError, OSError) as error:
            return folder, str(error) or type(error).__name__
        except Exception as error:
            _log.warning(traceback.format_exc())
            return folder, f"{type(error).__name__}: {str(error)[:300]} (see its {LOG})"
    return folder, ""
