"""Searches a grid of settings, and picks the best on validation."""

import itertools
import json
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.core import files
from mcmemnet.core.errors import UserError
from mcmemnet.experiments.jobs import estimate, page
from mcmemnet.experiments.jobs.runner import placed_under, run_all
from mcmemnet.experiments.jobs.variations import varied, with_equal_updates
from mcmemnet.experiments.jobs.workers import Workers
from mcmemnet.runs import run_folder
from mcmemnet.runs.config import Config
from mcmemnet.stats.paired import compare, mean_accuracy

# Validation accuracies compare only on the same questions.
_FIXED = ("target", "split_seed", "columns", "seed", "workdir", "overwrite")


class Point(NamedTuple):
    """One value of each axis, and a run for each seed."""

    settings: dict[str, Any]
    runs: list[Config]

    @property
    def folders(self) -> list[Path]:
        return [run.folder for run in self.runs]


def grid_points(
    base: Config,
    grid: Mapping[str, Sequence[Any]],
    workdir: Path,
    *,
    seeds: int = 1,
    sample: int | None = None,
    equal_updates: bool = False,
) -> list[Point]:
    """Returns the distinct points of a grid.

    Args:
        base: The settings that the grid leaves alone. Seeds count up from its own.
        grid: The values to try, by the name of a field of `Config`.
        workdir: The runs go under it.
        seeds: Runs for each point.
        sample: Keep only this many points, drawn at random. A larger sample holds a smaller.
        equal_updates: Take `epochs` as a plain run's, and give a curriculum as many updates.
    """
    if fixed := [name for name in grid if name in _FIXED]:
        raise UserError(f"--grid can't vary {fixed[0]}. For several seeds, use --seeds.")
    points: dict[str, Point] = {}
    used: set[str] = set()
    for values in itertools.product(*grid.values()):
        settings = dict(zip(grid, values, strict=True))
        if equal_updates:
            plain = varied(base, **settings | {"chapters": 1})
            config = with_equal_updates(plain, settings.get("chapters", base.chapters))
        else:
            config = varied(base, **settings)
        flags = config.flags
        settings = {name: value for name, value in settings.items() if name in flags}
        used |= set(settings)
        runs = [
            placed_under(workdir / "runs", f"{config.model} seed {seed}", varied(config, seed=seed))
            for seed in range(base.seed, base.seed + seeds)
        ]
        points.setdefault(repr(flags), Point(settings, runs))
    if unused := [name for name in grid if name not in used]:
        raise UserError(f"{unused[0]} has no effect with these flags. Take it out of --grid.")
    listed = list(points.values())
    if sample:
        random.Random(base.seed).shuffle(listed)
    return listed[:sample]


def describe(points: Sequence[Point], workers: Workers) -> str:
    """Lists the runs and estimates their time. Trains nothing and downloads nothing."""
    labels = {
        folder: " ".join(f"--{name}={value}" for name, value in point.settings.items())
        for point in points
        for folder in point.folders
    }
    planned = estimate.planned_runs(run for point in points for run in point.runs)
    return estimate.describe([job._replace(label=labels[job.folder]) for job in planned], workers)


def sweep(points: Sequence[Point], workdir: Path, workers: Workers) -> dict[str, Any]:
    """Trains the points and writes `sweep.csv`, `best.flags` and a page. Returns a summary.

    A point with a failed seed can't win. Only the winner's test accuracy is looked at.
    """
    failures = run_all([run for point in points for run in point.runs], workers)
    reasons = [next((failures[at] for at in p.folders if at in failures), "") for p in points]
    whole = [point for point, reason in zip(points, reasons, strict=True) if not reason]
    ranked = sorted(
        ((mean_accuracy(point.folders, "validation"), point) for point in whole),
        key=lambda pair: -pair[0].accuracy,
    )
    rows = [
        point.settings
        | {"validation": mean.accuracy, "low": mean.interval[0], "high": mean.interval[1]}
        | {"run": point.folders[0].name}
        for mean, point in ranked
    ]
    rows += [
        point.settings | {"run": point.folders[0].name, "failure": reason}
        for point, reason in zip(points, reasons, strict=True)
        if reason
    ]
    page.write_csv(workdir / "sweep.csv", rows)
    summary: dict[str, Any] = {"points": len(points), "best": None}
    files.remove(workdir / "best.flags")
    if ranked:
        best = ranked[0][1]
        summary |= {"best": best.settings, "runs": list(map(str, best.folders))}
        for split in ("validation", "test"):
            if (best.folders[0] / run_folder.OUTCOMES / f"{split}.json").is_file():
                summary[split] = round(mean_accuracy(best.folders, split).accuracy, 2)
        results = json.loads((best.folders[0] / run_folder.RESULTS).read_bytes())
        summary |= {"synthetic": results["target"]["synthetic"], "warnings": results["warnings"]}
        flags = (best.folders[0] / run_folder.FLAGS).read_text("utf-8")
        files.write_text(workdir / "best.flags", flags)
    if len(ranked) > 1:
        summary["best_against_second"] = _against(ranked[0][1], ranked[1][1])
    summary["failed"] = {str(folder): reason for folder, reason in failures.items()}
    axes = list(dict.fromkeys(name for point in points for name in point.settings))
    first = points[0].runs
    about = {"target": first[0].target, "seeds": len(first), "axes": axes}
    report = page.write_page(workdir, "sweep/sweep.html", rows=rows, summary=summary, **about)
    return summary | {"report": str(report)}


def _against(best: Point, second: Point) -> str:
    try:
        return compare(best.folders, second.folders, "validation").verdict
    except UserError as error:
        return str(error)
