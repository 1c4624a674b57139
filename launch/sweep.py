"""Trains every point of a grid, picks the best on validation, and prints it as JSON.

python -m launch.sweep --flagfile=paper_grid.flags --target=cnn_qa/11k --workdir=runs/sweep
"""

import dataclasses
import sys
from pathlib import Path
from typing import Any

from launch import _command, _flags
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import option
from mcmemnet.core.workers import Workers
from mcmemnet.experiments.sweep import BEST_FLAGS
from mcmemnet.runs.config import Config


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(Config, Workers):
    workdir: str = option("runs/sweep", "Folder for the runs and the report.", required=True)
    overwrite: bool = option(False, "Train finished runs again.")
    grid: tuple[str, ...] = option(
        (), "A flag and its values, such as max_norm=1,10,40. May be repeated.", required=True
    )
    seeds: int = option(1, "Runs for each point, counting up from --seed.", least=1)
    sample: int | None = option(None, "Try only this many points, drawn at random.", least=1)
    equal_updates: bool = option(False, "Lengthen a curriculum to the updates of --epochs.")
    dry_run: bool = option(False, "List the runs, and which have finished.")

    def flag_files_written(self) -> list[Path]:
        return [] if self.dry_run else [Path(self.workdir).expanduser() / BEST_FLAGS]


def parse_grid(axes: tuple[str, ...]) -> dict[str, list[Any]]:
    known, values_of = _flags.define(Config), {}
    for axis in axes:
        name, _, listed = (part.strip() for part in axis.lstrip("-").partition("="))
        values = [value.strip() for value in listed.split(",") if value.strip()]
        if name not in known or not values:
            raise UserError(
                f"--grid={axis} must be a flag of launch.train and its values, as in "
                "--grid=max_norm=1,10,40."
            )
        if name in values_of:
            raise UserError(f"--grid names {name} twice. List all its values once.")
        try:
            values_of[name] = [known[name].parser.parse(value) for value in values]
        except ValueError as error:
            raise UserError(
                f"--grid={axis} has a value that --{name} can't take: {error}"
            ) from error
    return values_of


def main(options: Options) -> None:
    from mcmemnet.experiments.sweep import grid, search

    workdir = Path(options.workdir).expanduser()
    points = grid.grid_points(
        options,
        parse_grid(options.grid),
        workdir,
        seeds=options.seeds,
        sample=options.sample,
        equal_updates=options.equal_updates,
    )
    if options.dry_run:
        print(search.describe(points))
        return
    summary = search.sweep(points, workdir, options)
    _command.print_json(summary)
    if summary["failed"]:
        sys.exit(1)


if __name__ == "__main__":
    _command.run(main, Options)
