"""Replacing a run removes only what training wrote. No model is trained here."""

import dataclasses
import shutil
from pathlib import Path

import filelock
import pytest

from mcmemnet import UserError
from mcmemnet.run_files import manifest, run_folder
from tests import invented

STORED = Path(__file__).parents[1] / "stored/format_1/match"
EVENTS = "tensorboard/events.out.tfevents.1.host.2.0.v2"
MINE = (
    *("notes.txt", ".partial-notes", ".partial-1-notes.txt", "outcomes/errors.json"),
    *("outcomes/plots/test.json", "tensorboard/notes.txt", "tensorboard/fit/events.out.tfevents.3"),
    *(".replaced/notes.txt", ".replaced/outcomes/errors.json", "first_hop/results.json"),
)


def write(folder, *names, text="Mine."):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def run(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    write(folder, EVENTS, ".partial-7-model.keras", "outcomes/.partial-7-test.json", text="Ours.")
    return folder


def overwrite(folder, fails=False):
    """Does to the folder what `train` does."""
    new = dataclasses.replace(manifest.read(STORED), terms=["new"])
    with run_folder.locked(folder):
        run_folder.check(folder, new.flags, overwrite=True)
        with run_folder.started(folder, new):
            write(folder, "outcomes/validation.json", text="New.")
            if fails:
                raise ZeroDivisionError
            run_folder.finish(folder, {})


def test_only_the_users_files_outlive_a_run(run):
    write(run, *MINE)
    for _ in range(2):
        overwrite(run)
        left = invented.contents(run)
        assert left.keys() == {*MINE, "run.json", "results.json", "outcomes/validation.json"}
        assert {left[name] for name in MINE} == {b"Mine."}


def test_a_failure_puts_everything_back(run):
    write(run, *MINE)
    before = {name: data for name, data in invented.contents(run).items() if "-7-" not in name}
    with pytest.raises(ZeroDivisionError):
        overwrite(run, fails=True)
    assert invented.contents(run) == before


def test_events_behind_a_link_may_be_other_runs(run, tmp_path):
    (run / "tensorboard").rename(tmp_path / "shared")
    (run / "tensorboard").symlink_to(tmp_path / "shared")
    overwrite(run)
    assert (run / EVENTS).exists()


@pytest.mark.parametrize("text", ['{"mine": 1}', '{"format": "csv"}', '{"format": 1}', "[]", "no"])
def test_another_programs_run_json_makes_no_run(tmp_path, text):
    write(tmp_path, "run.json", "results.json", text=text)
    with pytest.raises(UserError, match="another program's"):
        overwrite(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "run.json": text,
        "results.json": text,
    }


@pytest.mark.parametrize("name", [".replaced", ".replaced/results.json", ".replaced/run.json"])
def test_a_users_file_in_the_way_of_the_replaced_run_is_refused(run, name):
    write(run, name, text="{}")
    with pytest.raises(UserError, match="replaced is not a run folder"):
        overwrite(run)
    assert (run / name).read_text() == "{}" and (run / "model.keras").exists()


def test_a_new_run_may_share_a_users_folder(tmp_path):
    write(tmp_path, "outcomes/errors.json")
    overwrite(tmp_path)
    assert (tmp_path / "outcomes/errors.json").exists()


def test_an_unused_folder_is_removed_only_after_its_lock_is_released(tmp_path, monkeypatch):
    folder, there_at_release, release = tmp_path / "new", [], filelock.FileLock.release

    def noted(lock, *arguments, **settings):
        if lock.is_locked:
            there_at_release.append((folder / ".lock").exists())
        release(lock, *arguments, **settings)

    monkeypatch.setattr(filelock.FileLock, "release", noted)
    with run_folder.locked(folder):
        pass
    assert there_at_release == [True] and not folder.exists()
