"""Whatever stops a run, the same call goes on with it and ends on the same weights."""

import errno
import itertools
import json
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import mcmemnet
from mcmemnet import UserError
from mcmemnet.files import writing
from mcmemnet.run_files import manifest
from mcmemnet.training import checkpoint, loop
from mcmemnet.training.steps import Steps
from tests import invented
from tests.training.own_models import Plain

STEPS = 2 + 4 + 5
"""Of `config`: an epoch each on one, two and three chapters."""


def config(folder, **settings):
    usual = {"chapters": 3, "epochs": 3, "objective": "summed", "workdir": folder / "run"}
    return invented.config(folder, **usual | settings)


@pytest.fixture(scope="module", autouse=True)
def _a_step_a_call():
    """Lets a signal land inside an epoch of a few steps."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "_CHUNK_BYTES", 1)
        yield


def train(config, model=None, *, at=0, action=None):
    """Calls `action` before step number `at`, from 1. Returns the number of steps taken."""
    steps, run = itertools.count(1), Steps.run

    def counted(*arguments):
        if next(steps) == at:
            action()
        return run(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Steps, "run", counted)
        mcmemnet.train(config, model)
    return next(steps) - 1


def interrupt(config, model=None, *, at, number=signal.SIGINT):
    with pytest.raises(KeyboardInterrupt, match="is saved: the same command"):
        train(config, model, at=at, action=lambda: signal.raise_signal(number))


def ending(config):
    results = json.loads((config.folder / "results.json").read_text())
    del results["questions_per_second"]
    metrics = (config.folder / "metrics.jsonl").read_text()
    return invented.last_state(config.folder), metrics, results


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    whole = config(tmp_path_factory.mktemp("unbroken"))
    assert train(whole) == STEPS
    return whole


@pytest.fixture(scope="module")
def _stopped(unbroken, tmp_path_factory):
    stopped = invented.changed(unbroken, workdir=tmp_path_factory.mktemp("stopped"))
    interrupt(stopped, at=5)
    return stopped


@pytest.fixture
def stopped(_stopped, tmp_path):
    """A copy of a run that Ctrl-C stopped after three steps of its second epoch."""
    return invented.changed(_stopped, workdir=shutil.copytree(_stopped.folder, tmp_path / "run"))


def refused(config, message, model=None):
    """Asserts the message, and that the folder is left as it was."""
    before = invented.contents(config.folder)
    with pytest.raises(UserError, match=message):
        mcmemnet.train(config, model)
    assert invented.contents(config.folder) == before


def test_entities_are_renumbered_alike_after_a_stop(tmp_path):
    whole = config(
        tmp_path, model="end_to_end", objective=None, renumber=True, self_supervision=True
    )
    stopped = invented.changed(whole, workdir=tmp_path / "stopped")
    train(whole)
    interrupt(stopped, at=5)
    train(stopped)
    assert ending(stopped) == ending(whole)


def damage(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def test_ctrl_c_loses_no_step_and_a_second_run_in_the_folder_is_refused(stopped, unbroken):
    # A shell starts its background jobs with SIGINT ignored.
    assert signal.getsignal(signal.SIGINT) in (signal.default_int_handler, signal.SIG_IGN)
    (stopped.folder / f"{writing.PARTIAL}1-model.keras").write_bytes(b"Left by a killed process.")
    second = invented.changed(stopped, overwrite=True)
    steps = train(stopped, at=1, action=lambda: refused(second, "Another process is training"))
    assert steps == STEPS - 5
    assert ending(stopped) == ending(unbroken)
    assert not list(stopped.folder.glob(f"{writing.PARTIAL}*"))


def test_sigterm_in_each_stage_keeps_dropout_adam_and_its_schedule(tmp_path):
    def model(vocabulary):
        return Plain(len(vocabulary))

    source = invented.source(tmp_path / "source.jsonl", invented.questions(24, "source"))
    whole = invented.config(tmp_path, model="match", source=source, transfer="pretrain")
    broken = invented.changed(whole, workdir=tmp_path / "broken")
    assert train(whole, model) == 2 * 3 + 2 * 5
    interrupt(broken, model, at=4, number=signal.SIGTERM)
    interrupt(broken, model, at=4, number=signal.SIGTERM)
    assert checkpoint.latest(broken.folder)[0].stage == 1
    assert train(broken, model) == 8
    assert ending(broken) == ending(whole)


_KILLED_WHILE_SAVING = """
import os, pathlib, signal, sys
from mcmemnet.training import checkpoint, loop
from tests.training import test_resume

loop._CHUNK_BYTES = 1
checkpoint._write_array = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
test_resume.train(test_resume.config(pathlib.Path(sys.argv[1]), workdir=sys.argv[2]))
"""


@pytest.mark.slow
def test_sigkill_while_a_checkpoint_is_written(stopped, unbroken):
    command = [sys.executable, "-c", _KILLED_WHILE_SAVING, unbroken.folder.parent, stopped.folder]
    done = subprocess.run(command, capture_output=True, timeout=300, cwd=Path(__file__).parents[2])
    assert done.returncode == -signal.SIGKILL, done.stderr[-500:]
    assert list(stopped.folder.glob(f"{writing.PARTIAL}*"))
    assert train(stopped) == STEPS - 5
    assert ending(stopped) == ending(unbroken)


@pytest.mark.parametrize(("seconds_between", "steps_left"), [(3600, STEPS), (-1, 2)])
def test_a_large_checkpoint_waits_until_it_is_due_and_the_run_ends_alike(
    unbroken, tmp_path, monkeypatch, seconds_between, steps_left
):
    monkeypatch.setattr(loop, "_MOST_NUMBERS_SAVED_EACH_EPOCH", 0)
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", seconds_between)
    crashed = invented.changed(unbroken, workdir=tmp_path / "run")
    with pytest.raises(ZeroDivisionError):
        train(crashed, at=STEPS - 1, action=lambda: 1 / 0)
    assert (crashed.folder / "model.keras").exists()
    assert train(crashed) == steps_left
    assert ending(crashed) == ending(unbroken)


def test_changed_flags_data_or_model_are_refused(stopped, tmp_path):
    refused(invented.changed(stopped, seed=4), "--seed was 0 and is now 4.*--overwrite")
    with pytest.raises(UserError, match="a model with other weights"):
        mcmemnet.train(stopped, Plain(2000))
    earlier = manifest.read(stopped.folder)
    target = invented.write(tmp_path / "target.jsonl", test=invented.questions(9))
    invented.changed(earlier, flags=earlier.flags | {"target": str(target)}).write(stopped.folder)
    refused(invented.changed(stopped, target=target), "The data has changed")


def test_a_damaged_checkpoint_gives_way_to_the_one_before(stopped, unbroken, caplog):
    damage(stopped.folder / "checkpoint.npz")
    assert train(stopped) == STEPS - 2
    assert "checkpoint.npz is damaged" in caplog.text
    assert ending(stopped) == ending(unbroken)


def test_two_damaged_checkpoints_are_refused(stopped):
    damage(stopped.folder / "checkpoint.npz")
    (stopped.folder / "checkpoint-before.npz").write_bytes(b"")
    refused(stopped, "no sound earlier one. The best model so far is untouched")


def test_a_full_disk_keeps_the_last_checkpoint(stopped, unbroken):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    saved = (stopped.folder / "checkpoint.npz").read_bytes()

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(saved) // 4, usual[1]))

    with pytest.raises(UserError, match="disk is full.*same command again"):
        try:
            train(stopped, at=1, action=fill)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (stopped.folder / "checkpoint.npz").read_bytes() == saved
    assert train(stopped) == STEPS - 5
    assert ending(stopped) == ending(unbroken)


def test_a_newer_or_damaged_manifest_is_refused(stopped):
    path = stopped.folder / "run.json"
    path.write_text(json.dumps({"format": manifest.FORMAT + 1, "unheard_of": 1}))
    refused(stopped, "newer version of mcmemnet .*Upgrade")
    path.write_text("{")
    refused(stopped, "run.json is damaged")


def test_overwrite_replaces_a_run_only_once_the_new_one_has_finished(unbroken, tmp_path):
    copy = invented.changed(unbroken, workdir=shutil.copytree(unbroken.folder, tmp_path / "run"))
    (copy.folder / "notes.txt").write_text("Mine.")
    refused(copy, "already holds a finished run")

    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    other, before = invented.changed(copy, seed=1, overwrite=True), invented.contents(copy.folder)
    with pytest.raises(UserError, match="disk is full.*starts again"):
        train(other, at=5, action=full)
    assert invented.contents(copy.folder) == before
    train(other)
    assert manifest.read(copy.folder).flags["seed"] == 1
    assert (copy.folder / "notes.txt").exists() and not (copy.folder / ".replaced").exists()


def test_a_folder_that_is_not_a_run_is_never_overwritten(tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "model.keras").write_text("Mine.")
    refused(config(tmp_path, overwrite=True), "not a run folder.*model.keras")
