"""Trains the points of a grid, and picks the best on validation."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mcmemnet.core import files
from mcmemnet.core.errors import UserError
from mcmemnet.experiments.jobs import dry_run, page
from mcmemnet.experiments.jobs.runner import run_all
from mcmemnet.experiments.jobs.workers import Workers
from mcmemnet.experiments.sweep.grid import Point
from mcmemnet.runs import run_folder
from mcmemnet.stats.paired import compare, mean_accuracy


def describe(points: Sequence[Point]) -> str:
    """Lists the runs, and which have finished. Trains nothing and downloads nothing."""
    dry_run.check_paths([run for point in points for run in point.runs])
    planned = []
    for point in points:
        label = " ".join(f"--{name}={value}" for name, value in point.settings.items())
        planned += [dry_run.planned(run, label) for run in point.runs]
    return dry_run.describe(planned)


def sweep(points: Sequence[Point], workdir: Path, workers: Workers) -> dict[str, Any]:
    """Trains the points and writes `sweep.csv`, `best.flags` and a page. Returns a summary.

    A point with a failed seed can't win. Only the winner's test accuracy is looked at.
    """
    failures = run_all([run for point in points for run in point.runs], workers)
    reasons = [next((failures[at] for at in p.folders if at in failures), "") for p in points]
    complete = [point for point, reason in zip(points, reasons, strict=True) if not reason]
    ranked = sorted(
        ((mean_accuracy(point.folders, "validation"), point) for point in complete),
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
