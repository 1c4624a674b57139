"""Trains the points of a grid, and picks the best on validation."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.workers import Workers
from mcmemnet.evaluation.paired import compare, mean_accuracy
from mcmemnet.experiments.jobs import dry_run, outputs, page
from mcmemnet.experiments.jobs.runner import check_same_questions, run_all
from mcmemnet.experiments.sweep import BEST_FLAGS
from mcmemnet.experiments.sweep.grid import Point
from mcmemnet.run_files import run_folder
from mcmemnet.tasks import task_named

_TABLE = "sweep.csv"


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
    runs = [run for point in points for run in point.runs]
    data = {name for run in runs for name in (run.target, *run.source, run.terms)}
    outputs.check(workdir, (_TABLE, BEST_FLAGS, page.PAGE), data)
    metric, *others = sorted({task_named(run.spec.task).metric for run in runs})
    if others:
        raise UserError(f"{metric} can't be ranked against {others[0]}. Sweep each model apart.")
    failures = run_all(runs, workers)
    check_same_questions([run.folder for run in runs if run.folder not in failures])
    ranked, rows = _ranking(points, failures)
    summary: dict[str, Any] = {"points": len(points), "best": None}
    flags = ""
    if ranked:
        summary |= _about_winner(ranked[0])
        flags = (ranked[0].folders[0] / run_folder.FLAGS).read_text("utf-8")
    if len(ranked) > 1:
        summary["best_against_second"] = _against(ranked[0], ranked[1])
    summary["failed"] = {str(folder): reason for folder, reason in failures.items()}
    html = page.as_page(
        "sweep/sweep.html",
        metric=metric,
        rows=rows,
        summary=summary,
        target=runs[0].target,
        seeds=len(points[0].runs),
        axes=list(dict.fromkeys(name for point in points for name in point.settings)),
    )
    outputs.write(workdir, {_TABLE: page.as_csv(rows), BEST_FLAGS: flags, page.PAGE: html})
    return summary | {"report": str(workdir / page.PAGE)}


def _ranking(
    points: Sequence[Point], failures: Mapping[Path, str]
) -> tuple[list[Point], list[dict[str, Any]]]:
    """Returns the points without a failed run, best first, and every point's table row."""
    scored, failed_rows = [], []
    for point in points:
        if reasons := [failures[folder] for folder in point.folders if folder in failures]:
            failed_rows.append(
                point.settings | {"run": point.folders[0].name, "failure": reasons[0]}
            )
        else:
            scored.append((mean_accuracy(point.folders, "validation"), point))
    scored.sort(key=lambda pair: -pair[0].accuracy)
    rows = [
        point.settings
        | {"validation": mean.accuracy, "low": mean.interval[0], "high": mean.interval[1]}
        | {"run": point.folders[0].name}
        for mean, point in scored
    ]
    return [point for _, point in scored], rows + failed_rows


def _about_winner(best: Point) -> dict[str, Any]:
    summary: dict[str, Any] = {"best": best.settings, "runs": list(map(str, best.folders))}
    for split in ("validation", "test"):
        if (best.folders[0] / run_folder.OUTCOMES / f"{split}.json").is_file():
            summary[split] = round(mean_accuracy(best.folders, split).accuracy, 2)
    results = json.loads((best.folders[0] / run_folder.RESULTS).read_bytes())
    return summary | {"synthetic": results["target"]["synthetic"], "warnings": results["warnings"]}


def _against(best: Point, second: Point) -> str:
    try:
        return compare(best.folders, second.folders, "validation").verdict
    except UserError as error:
        return str(error)
