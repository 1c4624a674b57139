"""Lists what is still to run, and estimates how long it will take."""

import collections
import dataclasses
import functools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.data.opening import is_tfds_name
from mcmemnet.experiments.jobs.runner import data_options
from mcmemnet.experiments.jobs.workers import SECONDS, Workers
from mcmemnet.runs.config import Config
from mcmemnet.runs.run_folder import finished


class _Speed(NamedTuple):
    """Questions a second, when their features are computed and in training; seconds an epoch."""

    features: float
    steps: float
    epoch: float


# Rough figures for one core and news articles. A window network's are for a width of 300.
_SPEEDS = {
    "bag": _Speed(8_000, 10_000, 0.7),
    "positional": _Speed(8_000, 5_000, 2.5),
    "choice": _Speed(500, 5_000, 0.3),
}
_OTHER_SPEED = _Speed(1_000, 3_000, 1.0)
BASELINE_RATES = {"cloze": 700, "choice": 1_500}
_WIDTH = 300
_START_SECONDS = 3
_UNKNOWN_EPOCHS = 4
UNKNOWN_SIZE = 10_000


class Planned(NamedTuple):
    """A job. Those of one `kind` take time in proportion to their `guess`, in seconds."""

    folder: Path
    kind: str
    guess: float
    unknown: tuple[str, ...] = ()
    label: str = ""


def planned_runs(configs: Iterable[Config]) -> list[Planned]:
    """Guesses from the questions that each run steps through if it doesn't stop early."""
    counted = functools.cache(count)
    planned = []
    for config in configs:
        options = data_options(config)
        target = config.target_size or counted(config.target, options, "train")
        sources = {
            name: config.source_size
            or (
                (target or 0) * config.self_questions
                if name == "self"
                else counted(name, options, None)
            )
            for name in config.source
        }
        questions = sum(size or UNKNOWN_SIZE for size in sources.values())
        questions += (target or UNKNOWN_SIZE) * (config.transfer != "source_only")
        kind, seconds = _guess(config, questions)
        unknown = [name for name, size in [(config.target, target), *sources.items()] if not size]
        planned.append(Planned(config.folder, kind, seconds, tuple(unknown)))
    return planned


def _guess(config: Config, questions: int) -> tuple[str, float]:
    flags = config.flags
    encoding, epochs = flags.get("encoding"), flags["epochs"] or _UNKNOWN_EPOCHS
    speed = _SPEEDS.get(encoding or config.model, _OTHER_SPEED)
    width = (flags.get("embedding_size", _WIDTH) / _WIDTH) ** 0.5 if encoding else 1
    in_play = questions * (config.chapters + 1) / (2 * config.chapters)
    training = epochs * width * (in_play / speed.steps + speed.epoch * min(1, questions / 10_000))
    kind = f"{config.model} ({encoding})" if encoding else config.model
    return kind, _START_SECONDS + questions / speed.features + training


def describe(planned: Sequence[Planned], workers: Workers) -> str:
    """Returns a line for each job, then the total and what it rests on."""
    timed = collections.defaultdict(list)
    for job in planned:
        if finished(job.folder) and (job.folder / SECONDS).is_file():
            timed[job.kind].append((float((job.folder / SECONDS).read_text()), job.guess))
    scale = {
        kind: sum(took for took, _ in pairs) / sum(guess for _, guess in pairs)
        for kind, pairs in timed.items()
    }
    waiting = [job for job in planned if not finished(job.folder)]
    seconds = {job.folder: job.guess * scale.get(job.kind, 1) for job in waiting}
    shown = {folder: _duration(guess) for folder, guess in seconds.items()}
    lines = [
        f"{shown.get(job.folder, 'finished'):>9}  {job.folder}  {job.label}".rstrip()
        for job in planned
    ]
    total = sum(seconds.values())
    side_by_side = max([total / workers.processes, *seconds.values()])
    lines.append(
        f"{len(waiting)} of {len(planned)} runs to do: about {_duration(total)} of one core"
        + (
            "."
            if workers.dask
            else f", or {_duration(side_by_side)} with --jobs={workers.processes}."
        )
    )
    kinds = sorted({job.kind for job in waiting})
    lines += [
        f"Times for {kind} rest on the {len(timed[kind])} finished here."
        for kind in kinds
        if kind in scale
    ]
    if guessed := [kind for kind in kinds if kind not in scale]:
        lines.append(
            f"Times for {', '.join(guessed)} rest on assumed speeds, and may be out severalfold. "
            "They leave out downloading, encoding and early stopping. Once a run of a kind has "
            "finished, its time is used instead."
        )
    for name in sorted({name for job in waiting for name in job.unknown}):
        lines.append(f"{name} isn't on this machine yet, so its size is a guess.")
    return "\n".join(lines)


def count(name: str, options: DataOptions, split: str | None) -> int | None:
    """Counts a split's questions, or those that a source gives, but downloads nothing."""
    named = re.fullmatch(r"(?:cnn|dailymail)_qa/(\d+)k", name)
    if named and split in ("train", None):
        return 1000 * int(named[1])
    try:
        dataset = open_data(name, dataclasses.replace(options, download=False))
    except UserError:
        if is_tfds_name(name):
            return None
        raise
    return sum(1 for _ in dataset.questions(split or dataset.source_split))


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
