"""The points of a grid of settings, and the runs of each."""

import itertools
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.experiments.jobs.runner import placed_under
from mcmemnet.experiments.jobs.variations import varied, with_equal_updates
from mcmemnet.runs.config import Config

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
