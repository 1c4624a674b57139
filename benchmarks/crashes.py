"""Kills training at random moments, starts it again, and compares it with an unbroken run.

python -m benchmarks.crashes --folder=/tmp/crashes
"""

import dataclasses
import random
import signal
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks import _jobs
from launch import _command
from mcmemnet import files
from mcmemnet.options import Options, option


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "A new folder for the runs.", required=True)
    kills: int = option(20, "Runs to kill, once each.", least=1)
    seed: int = option(0, "Seeds the moments.")
    flag: tuple[str, ...] = option(
        (), "A flag for launch.train, after demo.flags. May be repeated."
    )


def ending(run: Path) -> list[bytes]:
    """The best weights, the last weights with the optimiser's state, and the metrics."""
    from mcmemnet.training.trained import Trained

    with np.load(run / "checkpoint.npz") as arrays:
        last = [arrays[name] for name in arrays.files if name.isdecimal()]
    best = Trained.load(run).model.get_weights()
    return [*(array.tobytes() for array in (*best, *last)), (run / "metrics.jsonl").read_bytes()]


def main(flags: Flags) -> None:
    folder, draw = Path(flags.folder), random.Random(flags.seed)
    folder.mkdir(parents=True)
    run, log = folder / "run", folder / "log.txt"
    command = ["--flagfile=demo.flags", "--nodownload", *flags.flag, f"--workdir={run}"]

    def started() -> tuple[_jobs.BaseProcess, float]:
        """Returns a new run once it has read its data and begun to write."""
        files.remove(run)
        process = _jobs.start(command, log)
        while process.is_alive() and not (run / "run.json").exists():
            time.sleep(0.005)
        return process, time.monotonic()

    process, start = started()
    _jobs.finish(process, log)
    seconds = time.monotonic() - start
    unbroken = ending(run)
    same: list[bool] = []
    while len(same) < flags.kills:
        (process, _), moment = started(), draw.uniform(0, seconds)
        process.join(moment)
        process.kill()
        process.join()
        if process.exitcode != -signal.SIGKILL:
            _jobs.finish(process, log)
            continue  # It ended first, so this was no test.
        left = sorted(path.name for path in run.iterdir())
        epochs = (run / "metrics.jsonl").read_text().count("\n") if "metrics.jsonl" in left else 0
        if "results.json" in left:
            continue
        _jobs.finish(_jobs.start(command, log), log)
        same.append(ending(run) == unbroken)
        writing = [name for name in left if name.startswith(files.PARTIAL)]
        _command.print_json(
            {"seconds": round(moment, 2), "epochs": epochs, "writing": writing, "same": same[-1]}
        )
    _command.print_json({"kills": len(same), "same_as_unbroken": sum(same)})
    sys.exit(not all(same))


if __name__ == "__main__":
    _command.run(main, Flags)
