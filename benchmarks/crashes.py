"""Kills training at random moments, starts it again, and compares it with an unbroken run.

python -m benchmarks.crashes --folder=/tmp/crashes
"""

import dataclasses
import json
import random
import signal
import sys
import time
from multiprocessing.process import BaseProcess
from pathlib import Path

import numpy as np

from benchmarks import _jobs
from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.files import writing

_KILLS_A_RUN = 4


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "A new folder for the runs.", required=True)
    kills: int = option(20, "How many times to kill.", least=1)
    seed: int = option(0, "Seeds the moments.")
    flag: tuple[str, ...] = option(
        (), "A flag for launch.train, after demo.flags. May be repeated."
    )


def ending(run: Path) -> list[bytes]:
    """The best weights, the last weights with the optimiser's state, and the metrics."""
    from mcmemnet.runs.trained import Trained

    with np.load(run / "checkpoint.npz") as arrays:
        last = [arrays[name] for name in arrays.files if name.isdecimal()]
    best = Trained.load(run).model.get_weights()
    return [*(array.tobytes() for array in (*best, *last)), (run / "metrics.jsonl").read_bytes()]


def wait_for(epochs: int, run: Path, process: BaseProcess) -> None:
    """Returns once the steps have begun and that many epochs are over, or the process has ended."""
    metrics = run / "metrics.jsonl"
    while process.is_alive() and not (
        metrics.exists() and metrics.read_text().count("\n") >= epochs
    ):
        time.sleep(0.005)


def main(flags: Flags) -> None:
    folder, draw = Path(flags.folder), random.Random(flags.seed)
    folder.mkdir(parents=True)
    run, log = folder / "run", folder / "log.txt"
    command = ["--flagfile=demo.flags", "--nodownload", *flags.flag, f"--workdir={run}"]
    wait_for(0, run, process := _jobs.start(command, log))
    start = time.monotonic()
    _jobs.finish(process, log)
    # Moments go by epochs: by the clock, most would fall in start-up, when nothing is at stake.
    periods = json.loads((run / "results.json").read_text())["epochs"] + 1
    seconds = (time.monotonic() - start) / periods
    unbroken = ending(run)

    kills, same = 0, list[bool]()
    while kills < flags.kills:
        writing.remove(run)
        count = min(_KILLS_A_RUN, periods, flags.kills - kills)
        for epochs in sorted(draw.sample(range(periods), count)):
            wait_for(epochs, run, process := _jobs.start(command, log))
            process.join(delay := draw.uniform(0, seconds))
            process.kill()
            process.join()
            if (run / "results.json").exists():
                break  # It had finished, so this was no test.
            if process.exitcode != -signal.SIGKILL:
                _jobs.finish(process, log)
            kills += 1
            mid_write = [path.name for path in run.rglob(f"{writing.PARTIAL}*")]
            _command.print_json(
                {"epochs": epochs, "seconds": round(delay, 3), "writing": mid_write}
            )
        else:
            _jobs.finish(_jobs.start(command, log), log)
        same.append(ending(run) == unbroken)
        _command.print_json({"kills": kills, "runs": len(same), "same_as_unbroken": sum(same)})
    sys.exit(not all(same))


if __name__ == "__main__":
    _command.run(main, Flags)
