"""A sweep or report must find the runs that the first release began, so their names can't change.

`released_folders.json` was recorded with that release, and is never edited.
"""

import json
from pathlib import Path

import pytest

from launch import _flags, sweep
from mcmemnet.experiments.paper import rows
from mcmemnet.experiments.sweep.grid import grid_points
from tests.experiments import studies

RELEASED = json.loads(Path(__file__).with_name("released_folders.json").read_text())


@pytest.fixture(autouse=True)
def _named_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("vectors.txt").write_bytes(b"1 2\nbell 1 0\n")
    Path("terms.txt").write_bytes(b"mill\n")


@pytest.mark.parametrize("flags", RELEASED["sweep"])
def test_a_sweep(flags):
    options = _flags.parse(sweep.Options, flags.split())
    points = grid_points(
        options,
        sweep.parse_grid(options.grid),
        Path(options.workdir),
        seeds=options.seeds,
        sample=options.sample,
        equal_updates=options.equal_updates,
    )
    folders = [folder.as_posix() for point in points for folder in point.folders]
    assert folders == RELEASED["sweep"][flags]


@pytest.mark.parametrize("flags", RELEASED["reproduce"])
def test_a_report(flags):
    planned = rows.plan_rows(*studies.parse(*flags.split()))
    paths = {run.folder for row in planned for run in row.runs}
    paths |= {run.tuning for run in rows.baseline_runs(planned)}
    assert {path.as_posix() for path in paths} >= set(RELEASED["reproduce"][flags])
