"""Trains the match reader on one worker and on two, with the same global batch.

python -m benchmarks.workers --folder=/tmp/workers --flag=--target=DATA --flag=--target_size=2000

A worker is a process on loopback with one thread, so two need two free cores.

Every worker computes all the features, and each step adds a round of messages, so two can be slower
than one.
"""

import dataclasses
import json
import statistics
from pathlib import Path
from typing import Any

from benchmarks import _jobs
from launch import _command
from mcmemnet.core.options import Options, option


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "For the runs. Those that have finished are kept.", required=True)
    seeds: int = option(3, "Runs of each kind.", least=2)
    flag: tuple[str, ...] = option((), "A flag for launch.train. May be repeated.", required=True)


def results_of(flags: Flags, workers: int, seed: int) -> dict[str, Any]:
    run = Path(flags.folder, f"{workers}-workers-seed-{seed}")
    command = ["--flagfile=match.flags", *flags.flag, f"--seed={seed}", f"--workdir={run}"]
    if not (run / "results.json").exists():
        logs = [run.with_suffix(f".{index}.log") for index in range(workers)]
        processes = [
            _jobs.start(command, log, TF_CONFIG=cluster)
            for log, cluster in zip(logs, _jobs.loopback_cluster(workers), strict=True)
        ]
        for process, log in zip(processes, logs, strict=True):
            _jobs.finish(process, log)
    return json.loads((run / "results.json").read_text())


def main(flags: Flags) -> None:
    Path(flags.folder).mkdir(parents=True, exist_ok=True)
    for workers in (1, 2):
        runs = [results_of(flags, workers, seed) for seed in range(flags.seeds)]
        accuracies = [run["validation"]["accuracy"] for run in runs]
        _command.print_json(
            {
                "workers": workers,
                "data": runs[0]["target"]["name"],
                "validation": accuracies,
                "mean": round(statistics.mean(accuracies), 2),
                "deviation": round(statistics.stdev(accuracies), 2),
                "questions_per_second": [run["questions_per_second"] for run in runs],
            }
        )


if __name__ == "__main__":
    _command.run(main, Flags)
