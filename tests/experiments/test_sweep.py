import contextlib
import io
import json
import random
import shutil
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

from launch import _command, _flags
from launch import sweep as command
from mcmemnet import Config, UserError
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.experiments.jobs import outputs, runner
from mcmemnet.experiments.jobs.variations import varied
from mcmemnet.experiments.sweep.grid import grid_points
from tests import invented

SMALL = ["--embedding_size=8", "--epochs=2", "--batch_size=8", "--min_count=2", "--nodownload"]
DIVERGES = 1e30
GRID = [f"--grid=learning_rate=1e-9,{DIVERGES},0.01", "--max_norm=0"]


def run(folder, *flags):
    """Returns the exit status and what was printed."""
    places = [f"--target={folder / 'target.jsonl'}", f"--workdir={folder / 'sweep'}"]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            _command.run(command.main, command.Options, [*SMALL, *places, *flags])
        except SystemExit as stop:
            return stop.code, printed.getvalue()
    return 0, printed.getvalue()


@pytest.fixture
def fresh(tmp_path):
    invented.write(tmp_path / "target.jsonl")
    return tmp_path


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    invented.write(folder / "target.jsonl")
    status, printed = run(folder, *GRID, "--jobs=2")
    return folder, status, json.loads(printed)


def results_by_rate(folder):
    def rate(run):
        return json.loads((run / "run.json").read_text())["flags"]["learning_rate"]

    found = folder.glob("sweep/runs/*/results.json")
    return {rate(path.parent): json.loads(path.read_text()) for path in found}


@pytest.mark.slow
def test_a_failed_run_is_reported_and_the_best_of_the_rest_is_picked(swept):
    folder, status, summary = swept
    [reason] = summary["failed"].values()
    assert status == 1 and "diverged" in reason
    results, best = results_by_rate(folder), summary["best"]["learning_rate"]
    assert set(results) == {1e-9, 0.01}
    assert summary["validation"] == max(r["validation"]["accuracy"] for r in results.values())
    assert summary["test"] == results[best]["test"]["accuracy"]
    table = pd.read_csv(folder / "sweep" / "sweep.csv")
    assert table["learning_rate"].tolist()[::2] == [best, DIVERGES]
    assert "test" not in table and table["failure"].tolist()[-1] == reason
    page = (folder / "sweep" / "report.html").read_text("utf-8")
    assert "diverged" in page and "synthetic" not in page
    assert "has only 12" in page and "has only 12" in summary["warnings"][0]
    again = _flags.parse(Config, [f"--flagfile={folder / 'sweep' / 'best.flags'}"])
    assert (again.learning_rate, again.embedding_size) == (best, 8)


@pytest.mark.slow
def test_finished_runs_are_not_repeated_and_the_test_split_has_no_say(swept, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_train", lambda *_: pytest.fail("A run was repeated."))
    copy = shutil.copytree(swept[0] / "sweep", tmp_path / "sweep")
    runs = sorted(path.parent for path in copy.glob("runs/*/results.json"))
    for winner in runs:
        results = json.loads((winner / "results.json").read_text())
        results["target"]["synthetic"] = True
        (winner / "results.json").write_text(json.dumps(results))
        for path in copy.glob("runs/*/outcomes/*.json"):
            outcomes = json.loads(path.read_text())
            right = (path.parents[1] == winner) == (path.stem == "validation")
            path.write_text(json.dumps(outcomes | {"correct": [right] * len(outcomes["ids"])}))
        flags = ["--grid=learning_rate=1e-9,0.01", "--max_norm=0", "--jobs=1", f"--workdir={copy}"]
        status, printed = run(swept[0], *flags)
        summary = json.loads(printed)
        assert (status, summary["runs"]) == (0, [str(winner)])
        assert (summary["validation"], summary["test"]) == (100, 0)
        assert summary["synthetic"] and "is synthetic" in (copy / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_seed_repeats_on_a_dask_worker_while_another_thread_draws(swept, fresh, dask_cluster):
    def start_drawing():
        def draw():
            while True:
                random.random()
                time.sleep(0.0005)

        threading.Thread(target=draw, daemon=True).start()

    with dask_cluster.get_client() as client:
        client.run(start_drawing)
    flags = [
        "--grid=learning_rate=0.01",
        "--max_norm=0",
        f"--dask={dask_cluster.scheduler_address}",
    ]
    assert run(fresh, *flags)[0] == 0
    there, here = (results_by_rate(folder)[0.01]["test"] for folder in (fresh, swept[0]))
    for figure in ("accuracy", "calibration_error"):
        assert there[figure] == here[figure]
    [metrics] = fresh.glob("sweep/runs/*/metrics.jsonl")
    assert metrics.read_text() in map(Path.read_text, swept[0].glob("sweep/runs/*/metrics.jsonl"))


@pytest.mark.slow
def test_a_dry_run_knows_what_has_finished(swept):
    printed = run(swept[0], *GRID, "--dry_run")[1]
    assert printed.count("finished  ") == 2
    assert "1 of 3 runs to do" in printed and "The 2 timed here" in printed
    assert printed.count("to do  ") == 1 and "Going by" not in printed


def test_a_dry_run_takes_its_times_only_from_other_seeds(fresh):
    flags = ["--grid=max_norm=1,2", "--seeds=3", "--dry_run"]
    first = Path(run(fresh, *flags)[1].split()[2])
    first.mkdir(parents=True)
    (first / "results.json").write_text("{}")
    (first / "seconds.txt").write_text("240.0\n")
    lines = run(fresh, *flags)[1].splitlines()
    assert [line[:9].strip() for line in lines[:6]] == ["finished", *["4 min"] * 2, *["to do"] * 3]
    assert "2 of those to do will take 8 min" in lines[8]


@pytest.mark.slow
def test_a_run_on_data_that_has_changed_is_not_taken_for_finished(swept, monkeypatch):
    target = swept[0] / "target.jsonl"
    before = target.read_bytes()
    try:
        invented.write(target, test=invented.questions(9, "other"))
        config = _flags.parse(Config, [*SMALL, f"--target={target}", "--max_norm=0"])
        [point] = grid_points(config, {"learning_rate": [0.01]}, swept[0] / "sweep")
        jobs, failures = runner.pending_runs(point.runs)
    finally:
        target.write_bytes(before)
    assert not jobs and "the data changed" in failures[point.folders[0]]


def test_a_dry_run_of_the_papers_grid_trains_nothing(fresh):
    status, printed = run(fresh, "--flagfile=paper_grid.flags", "--seeds=2", "--dry_run")
    assert status == 0 and "600 of 600 runs to do" in printed
    assert len({line.split()[2] for line in printed.splitlines()[:600]}) == 600
    assert not (fresh / "sweep").exists()


@pytest.mark.parametrize("name", ["best.flags", "sweep.csv", "report.html"])
def test_a_users_file_stops_the_sweep_before_it_trains(fresh, name, capsys):
    (fresh / "sweep").mkdir()
    (fresh / "sweep" / name).write_text("Mine.")
    assert run(fresh, *GRID)[0] == 2 and f"{name} is not ours" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in (fresh / "sweep").iterdir()} == {name: "Mine."}


def test_a_sweep_does_not_replace_its_own_flag_file(fresh, capsys):
    outputs.write(fresh / "sweep", {"best.flags": "--epochs=3\n"})
    (fresh / "outer.flags").write_text(f"--flagfile={fresh / 'sweep/best.flags'}")
    assert run(fresh, f"--flagfile={fresh / 'outer.flags'}", *GRID)[0] == 2
    assert "which --flagfile reads" in capsys.readouterr().err
    assert (fresh / "sweep/best.flags").read_text() == "--epochs=3\n"


def test_runs_validated_on_different_questions_are_not_ranked(tmp_path):
    for name, ids in {"a": "12", "b": "21", "c": "13"}.items():
        outcomes = Outcomes(list(ids), [0, 1], [1, 0], [1, 1], ["", ""])
        outcomes.save(tmp_path / name / "outcomes/validation.json")
    runner.check_same_questions([tmp_path / "a", tmp_path / "b"])
    with pytest.raises(UserError, match="validated on different questions"):
        runner.check_same_questions([tmp_path / "a", tmp_path / "c"])


def test_a_variation_passes_on_only_what_was_asked_for():
    stored = Path(__file__).parents[1] / "stored/format_1/self_supervised"
    tuned = varied(Config(target="t", init_from=stored, patience=3), seed=1)
    assert tuned.encoding == "positional"
    assert "patience" in tuned.given and not {"order", "hops"} & tuned.given
    with pytest.raises(UserError, match="--encoding=bag contradicts"):
        varied(tuned, encoding="bag")


def test_points(tmp_path):
    def points(grid, **settings):
        base = Config(target="t", source="s", transfer="joint", epochs=6, seed=4)
        return grid_points(base, grid, tmp_path, **settings)

    # Without transfer gamma does nothing, so those two points are one.
    merged = points({"transfer": ["none", "joint"], "gamma": [0.2, 0.7]}, seeds=2)
    assert [point.settings.get("gamma") for point in merged] == [None, 0.2, 0.7]
    assert [run.seed for run in merged[0].runs] == [4, 5]
    equal = points({"chapters": [1, 3, 5]}, equal_updates=True)
    assert [point.runs[0].epochs for point in equal] == [6, 9, 10]
    few, more = (points({"max_norm": range(20)}, sample=size) for size in (3, 6))
    assert few == more[:3] != points({"max_norm": range(3)})


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--grid is required"),
        (["--grid=speed=1,2"], "must be a flag of launch.train"),
        (["--grid=epochs=1,two"], "--epochs can't take"),
        (["--grid=epochs=0,1"], "--epochs must be at least 1"),
        (["--grid=epochs=1", "--grid=epochs=2"], "twice"),
        (["--grid=seed=1,2"], "use --seeds"),
        (["--grid=hops=1,2"], "hops has no effect"),
        (["--grid=epochs=1", "--dry_run", "--target=nowhere.csv"], "no file, folder or dataset"),
    ],
)
def test_mistakes_exit_with_2(fresh, flags, message, capsys):
    assert run(fresh, *flags)[0] == 2
    assert message in capsys.readouterr().err
