"""Trains the rows of a table, each with several seeds."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

from mcmemnet.core.workers import Workers
from mcmemnet.experiments.jobs import runner
from mcmemnet.runs.config import Config

Rows = Mapping[str, Config]


def trained(rows: Rows, seeds: int, workdir: str, workers: Workers) -> dict[str, list[Path]]:
    """Returns each row's run folders. A run that has finished in `workdir` isn't repeated."""
    runs = {
        name: [
            runner.placed_under(Path(workdir), row.model, dataclasses.replace(row, seed=seed))
            for seed in range(seeds)
        ]
        for name, row in rows.items()
    }
    if failures := runner.run_all([run for row in runs.values() for run in row], workers):
        raise SystemExit(f"Runs failed: {failures}")
    return {name: [run.folder for run in row] for name, row in runs.items()}
