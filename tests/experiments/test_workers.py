import functools
import os
import socket

import dask
import pytest

from mcmemnet import UserError
from mcmemnet.core.workers import Workers
from mcmemnet.experiments.jobs.workers import run_jobs


def jobs_in(folder, *names):
    def job(name):  # Local, so that it travels to a worker by value.
        if name == "refused":
            raise UserError("Bad data.")
        if name == "crashed":
            raise ZeroDivisionError("A bug.")
        if name == "killed":
            os._exit(9)
        threads = os.environ.get("TF_NUM_INTRAOP_THREADS")
        (folder / name / "growth").write_text(os.environ.get("TF_FORCE_GPU_ALLOW_GROWTH", ""))
        (folder / name / "where").write_text(f"{os.getpid()} {threads} {os.getcwd()}")  # noqa: PTH109

    return {folder / name: functools.partial(job, name) for name in names}


def check_done_elsewhere(folder):
    pid, threads, directory = (folder / "where").read_text().split(" ", 2)
    assert (int(pid) != os.getpid(), threads, directory) == (True, "1", str(folder.parent))
    assert (folder / "growth").read_text() == "true"


def test_failures_are_explained_and_spare_the_rest(tmp_path):
    failures = run_jobs(jobs_in(tmp_path, "refused", "crashed", "good"), Workers(jobs=1))
    assert failures == {
        tmp_path / "refused": "Bad data.",
        tmp_path / "crashed": "ZeroDivisionError: A bug. (see its log.txt)",
    }
    assert "Traceback" in (tmp_path / "crashed" / "log.txt").read_text()
    assert (tmp_path / "good" / "where").read_text().startswith(f"{os.getpid()} ")
    assert [path.parent.name for path in tmp_path.glob("*/seconds.txt")] == ["good"]


@pytest.mark.slow
def test_only_the_job_that_kills_its_process_fails(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failures = run_jobs(jobs_in(tmp_path, "a", "killed", "b"), Workers(jobs=2))
    assert list(failures) == [tmp_path / "killed"]
    assert "died" in failures[tmp_path / "killed"]
    check_done_elsewhere(tmp_path / "a")
    check_done_elsewhere(tmp_path / "b")


@pytest.mark.slow
def test_a_cluster_of_one_worker_does_the_jobs_itself(tmp_path, dask_cluster, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workers = Workers(dask=dask_cluster.scheduler_address)
    failures = run_jobs(jobs_in(tmp_path, "refused", "good"), workers)
    assert failures == {tmp_path / "refused": "Bad data."}
    check_done_elsewhere(tmp_path / "good")


def test_a_scheduler_that_is_not_there_is_a_users_mistake(tmp_path):
    with socket.socket() as deaf, dask.config.set({"distributed.comm.timeouts.connect": "0.1s"}):
        deaf.bind(("127.0.0.1", 0))
        workers = Workers(dask=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(UserError, match="Can't reach a Dask scheduler"):
            run_jobs(jobs_in(tmp_path, "good"), workers)
