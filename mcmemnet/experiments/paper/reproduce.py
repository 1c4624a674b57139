"""Reruns the paper: trains what is missing, and writes the report."""

import base64
import dataclasses
from pathlib import Path
from typing import Any

from mcmemnet.experiments.jobs import dry_run, outputs, page
from mcmemnet.experiments.jobs.runner import check_same_questions, pending_runs, run_all
from mcmemnet.experiments.jobs.workers import run_jobs
from mcmemnet.experiments.paper import figure, provenance, tables
from mcmemnet.experiments.paper.baseline_runs import pending_baselines
from mcmemnet.experiments.paper.claims import judge_claims
from mcmemnet.experiments.paper.corpora import Corpora
from mcmemnet.experiments.paper.markdown import as_markdown
from mcmemnet.experiments.paper.results import Results
from mcmemnet.experiments.paper.rows import (
    baseline_runs,
    check_skipped,
    plan_rows,
    spare_models,
    training_runs,
)
from mcmemnet.experiments.paper.study import Models, Study, short_name

_FIGURE = "figure1.png"
_OUTPUTS = (
    *(page.PAGE, "report.md", _FIGURE, "figure1.csv", "claims.csv"),
    *(f"table{number}.csv" for number in (1, 2, 3, 4)),
)


def describe(study: Study, models: Models) -> str:
    """Lists the runs, and which have finished. Trains nothing and downloads nothing."""
    check_skipped(study, models)
    rows = plan_rows(study, models)
    configs = training_runs(study, models, rows)
    dry_run.check_paths(configs)
    baselines = [
        dry_run.PlannedRun(run.folder, repr((run.data, run.tuned_as)))
        for run in baseline_runs(rows)
    ]
    return dry_run.describe([*map(dry_run.planned, configs), *baselines])


def reproduce(study: Study, models: Models, run: bool = True) -> dict[str, Any]:
    """Writes `report.html`, `report.md`, the CSV files and `figure1.png` in the study's folder.

    Args:
        run: False reports only on what has finished.

    Returns:
        The path of the `report`, the `claims` with their verdicts, and why any runs `failed`.
    """
    check_skipped(study, models)
    inputs = (study.target, study.source, study.categories, study.terms, *study.mctest)
    outputs.check(study.folder, _OUTPUTS, inputs)
    corpora = Corpora(study, models.paper.min_count)
    left_out = list(provenance.absent_inputs(study, models, corpora))
    available = tuple(name for name in study.mctest if name not in corpora.missing)
    study = dataclasses.replace(study, mctest=available)
    rows = plan_rows(study, models)
    configs, baselines = training_runs(study, models, rows), baseline_runs(rows)
    unfinished: set[Path] = set()
    if run:
        failed = run_all(configs, study, () if study.keep_models else spare_models(rows))
        jobs, blocked = pending_baselines(baselines, failed)
        failed |= blocked | run_jobs(jobs, study)
    else:
        waiting, failed = pending_runs(configs)
        jobs, blocked = pending_baselines(baselines, {*waiting, *failed})
        unfinished = {*waiting, *jobs, *blocked}
        left_out += [f"{len(unfinished)} runs that have not finished."] * bool(unfinished)
    left_out += [f"{folder.name} failed. {reason}" for folder, reason in failed.items()]
    results = Results(rows, corpora, {*failed, *unfinished})
    on_target = [row for row in rows if row.column in results.sizes]
    check_same_questions([at for row in on_target for at in results.folders(row.name, row.column)])
    summary = write_report(study, models, results, left_out)
    return summary | {"failed": {str(folder): reason for folder, reason in failed.items()}}


def write_report(
    study: Study, models: Models, results: Results, left_out: list[str]
) -> dict[str, Any]:
    folder, corpora = study.folder, results.corpora
    all_tables = [
        tables.table_1(corpora, models.paper.min_count),
        tables.table_2(results),
        tables.table_3(results),
        tables.table_4(results, study.ties),
    ]
    claims, untested = judge_claims(results)
    points = figure.curves(results)
    image = figure.draw(points, corpora.columns[results.sizes[0]].label) if points else b""
    warnings, left_out = list(provenance.warnings(corpora)), left_out + untested
    remarks = warnings + [f"Left out: {line}" for line in left_out]
    text = as_markdown(remarks, claims, all_tables, _FIGURE if image else "")
    html = page.as_page(
        "paper/report.html",
        target=short_name(study.target),
        seeds=study.seeds,
        warnings=warnings,
        left_out=left_out,
        claims=claims,
        tables=all_tables,
        figure=base64.b64encode(image).decode(),
        sections=provenance.sections(study, results),
    )
    contents = {f"{table.name}.csv": page.as_csv(map(vars, table.cells)) for table in all_tables}
    contents |= {"claims.csv": page.as_csv(map(vars, claims)), "figure1.csv": page.as_csv(points)}
    outputs.write(folder, {**contents, _FIGURE: image, "report.md": text, page.PAGE: html})
    verdicts = [
        {"claim": c.claim, "compares": c.compares, "data": c.data}
        | {"difference": round(c.difference, 2), "verdict": c.verdict}
        for c in claims
    ]
    return {"report": str(folder / page.PAGE), "claims": verdicts}
