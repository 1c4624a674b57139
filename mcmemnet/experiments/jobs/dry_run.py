"""Says which runs there are, which have finished, and how long those took."""

import collections
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mcmemnet.data import open_data
from mcmemnet.data.opening import is_tfds_name
from mcmemnet.experiments.jobs.runner import data_options
from mcmemnet.experiments.jobs.workers import seconds_taken
from mcmemnet.run_files.run_folder import finished
from mcmemnet.runs.config import Config


class PlannedRun(NamedTuple):
    """A run to list. Those with the same `settings` differ only in their seed."""

    folder: Path
    settings: str
    label: str = ""


def planned(config: Config, label: str = "") -> PlannedRun:
    return PlannedRun(config.folder, repr(config.flags | {"seed": None}), label)


def check_paths(configs: Sequence[Config]) -> None:
    """Opens the data that is given as a path, so that a mistake in it shows. Downloads nothing."""
    named = dict.fromkeys(
        (name, data_options(config))
        for config in configs
        for name in (config.target, *config.source)
    )
    for name, options in named:
        if name != "self" and not is_tfds_name(name):
            open_data(name, options)


def describe(runs: Sequence[PlannedRun]) -> str:
    """Returns a line for each run, then a summary. A run has a time once another seed has one."""
    waiting = {run.folder: run for run in runs if not finished(run.folder)}
    took = collections.defaultdict(list)
    for run in runs:
        if run.folder not in waiting and (seconds := seconds_taken(run.folder)) is not None:
            took[run.settings].append(seconds)
    expected = {
        folder: statistics.mean(took[run.settings])
        for folder, run in waiting.items()
        if run.settings in took
    }
    state = dict.fromkeys(waiting, "to do")
    state |= {folder: _duration(seconds) for folder, seconds in expected.items()}
    lines = [
        f"{state.get(run.folder, 'finished'):>9}  {run.folder}  {run.label}".rstrip()
        for run in runs
    ]
    lines.append(f"{len(waiting)} of {len(runs)} runs to do.")
    if times := [seconds for seeds in took.values() for seconds in seeds]:
        lines.append(
            f"The {len(times)} timed here took {_duration(sum(times))} in all, and the longest "
            f"{_duration(max(times))}."
        )
    if expected:
        lines.append(
            f"Going by their other seeds, {len(expected)} of those to do will take "
            f"{_duration(sum(expected.values()))} in all, to be shared among the processes."
        )
    if len(expected) < len(waiting):
        lines.append("A run's time is known only once another of its seeds has finished here.")
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
