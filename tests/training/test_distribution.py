"""`--distribute`, with each worker a process on loopback."""

import functools
import json
import signal

import numpy as np
import pytest

import mcmemnet
from benchmarks import _jobs
from launch import train
from mcmemnet import UserError
from mcmemnet.runs.trained import Trained
from mcmemnet.training import checkpoint
from mcmemnet.training.distributed.cluster import read_cluster
from mcmemnet.training.distributed.team import Team
from tests import invented
from tests.training import own_models

# An odd batch, so that the shares are unequal, and a cap that a step's gradient exceeds.
FLAGS = (
    "--model=match --epochs=5 --patience=0 --batch_size=7 --max_norm=0.5 --min_count=2 --nodownload"
)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """Runs a worker for each string of flags. Returns their exit statuses and their logs."""
    target = invented.write(tmp_path_factory.mktemp("job") / "q.jsonl")

    def run(folder, *flags, main=own_models.train_without_dropout):
        logs = [folder / f"{index}.log" for index in range(len(flags))]
        workers = []
        for own, log, cluster in zip(flags, logs, _jobs.loopback_cluster(len(flags)), strict=True):
            paths = [f"--target={target}", f"--workdir={log.with_suffix('')}"]
            given = [*FLAGS.split(), *paths, *own.split()]
            workers.append(_jobs.start(given, log, main, TF_CONFIG=cluster))
        for worker in workers:
            worker.join(180)
            worker.kill()
        return [worker.exitcode for worker in workers], [log.read_text() for log in logs]

    return run


@pytest.fixture(scope="module")
def finished(job, tmp_path_factory):
    folders = {}

    def run(*flags):
        if flags not in folders:
            folder = tmp_path_factory.mktemp("finished")
            statuses, logs = job(folder, *flags)
            assert statuses == [0] * len(flags), logs
            folders[flags] = folder / "0"
        return folders[flags]

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags", [("", ""), ("--distribute=mirrored",)], ids=["workers", "mirrored"]
)
def test_two_replicas_take_the_steps_of_one(finished, flags):
    one, two = Trained.load(finished("")), Trained.load(finished(*flags))
    assert [run.manifest.environment["replicas"] for run in (one, two)] == [1, 2]
    np.testing.assert_allclose(two.model.embed.embeddings, one.model.embed.embeddings, atol=1e-5)
    ours, theirs = (checkpoint.latest(finished(*each))[0].history for each in (flags, [""]))
    assert [line["loss"] for line in ours] == pytest.approx([line["loss"] for line in theirs], 1e-4)
    assert ours[-1]["loss"] < ours[0]["loss"]


@pytest.mark.slow
def test_a_job_that_is_stopped_in_each_way_ends_as_an_unbroken_one(job, finished, tmp_path):
    lost = "Contact with another worker is lost"
    for victim, number, statuses, message, epochs_done in [
        (1, signal.SIGKILL, [130, -signal.SIGKILL], lost, 1),
        (0, signal.SIGKILL, [-signal.SIGKILL, 130], lost, 2),
        (1, signal.SIGTERM, [130, 130], "is saved: the same command", 3),
    ]:
        main = functools.partial(own_models.signalled_in_its_second_epoch, victim, number)
        ended, logs = job(tmp_path, "", "", main=main)
        assert ended == statuses, logs
        assert message in logs[1 - victim] and "Traceback" not in logs[1 - victim]
        assert checkpoint.latest(tmp_path / "0")[0].epoch == epochs_done

    ended, logs = job(tmp_path, "", "")
    assert ended == [0, 0], logs
    assert "Going on with the run" in logs[0]
    assert invented.last_state(tmp_path / "0") == invented.last_state(finished("", ""))


@pytest.mark.slow
def test_the_match_reader_trains_on_two_workers_and_only_the_chief_writes(job, tmp_path):
    statuses, logs = job(tmp_path, "", "", main=train.main)
    assert statuses == [0, 0], logs
    assert "WARNING" not in "".join(logs)
    chief, other = (json.loads(log.splitlines()[-1]) for log in logs)
    assert chief["test"] == other["test"]
    history = checkpoint.latest(tmp_path / "0")[0].history
    assert history[-1]["loss"] < history[0]["loss"]
    assert not (tmp_path / "1").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "message"),
    [("--seed=5", "--seed is 5, not 0"), ("--target=missing.csv", "named 'missing.csv'")],
)
def test_one_workers_mistake_stops_them_all(job, tmp_path, flag, message):
    statuses, logs = job(tmp_path, "", flag)
    assert statuses == [2, 2], logs
    assert all(message in log for log in logs)
    assert not (tmp_path / "0").exists()


def test_a_chief_comes_first_in_the_cluster(monkeypatch):
    cluster = {"worker": ["127.0.0.1:2"], "chief": ["127.0.0.1:1"]}
    task = {"type": "worker", "index": 0}
    monkeypatch.setenv("TF_CONFIG", json.dumps({"cluster": cluster, "task": task}))
    assert read_cluster() == (("127.0.0.1:1", "127.0.0.1:2"), 1)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("{", "not JSON"),
        ('{"cluster": {"ps": []}}', 'the role "ps"'),
        ('{"cluster": {"worker": ["no port"]}}', "not host:port"),
        ('{"cluster": {"worker": ["127.0.0.1:1", "127.0.0.1:1"]}}', "twice"),
        ('{"cluster": {"worker": ["127.0.0.1:1"]}, "task": {"index": 1}}', "not one of its"),
    ],
)
def test_a_bad_tf_config_is_refused(monkeypatch, given, message):
    monkeypatch.setenv("TF_CONFIG", given)
    with pytest.raises(UserError, match=message):
        read_cluster()


def test_what_cannot_be_shared_is_refused(monkeypatch, tmp_path):
    monkeypatch.delenv("TF_CONFIG", raising=False)
    with pytest.raises(UserError, match="needs the environment variable TF_CONFIG"):
        mcmemnet.train(invented.config(tmp_path, model="match", distribute="multi_worker"))
    monkeypatch.setenv("TF_CONFIG", _jobs.loopback_cluster(2)[0])
    with pytest.raises(UserError, match="only --model=match or span can be shared"):
        mcmemnet.train(invented.config(tmp_path))
    monkeypatch.setattr(Team, "__init__", lambda *_: pytest.fail("One device needs no team."))
    assert mcmemnet.train(invented.config(tmp_path, distribute="none", epochs=1)).results
