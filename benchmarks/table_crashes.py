"""Kills `launch.ask --each` at random moments, and compares its table with an unbroken run's.

python -m benchmarks.table_crashes --documents=policies --workdir=runs/table_crashes

With --flag=--examples=SHEET, the sheet's columns are filled too.
"""

import dataclasses
import random
import subprocess
import sys
import time
from pathlib import Path

from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.tables import journal

_QUESTIONS = ("What data is collected?", "How long is it kept?", "Who is it shared with?")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    documents: str = option("", "A folder with a few documents for each kill.", required=True)
    workdir: str = option("", "A new folder for the tables.", required=True)
    kills: int = option(10, "How many times to kill.", least=1)
    seed: int = option(0, "Seeds the moments.")
    flag: tuple[str, ...] = option((), "A flag for launch.ask. May be repeated.")


def start(flags: Flags, table: Path) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "launch.ask", "--each", f"--documents={flags.documents}"]
    command += [f"--output={table}", f"--data_dir={flags.workdir}", *flags.flag]
    command += [f"--question={question}" for question in _QUESTIONS]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def rows_in(table: Path) -> int:
    """How many documents have been filled. The table itself is written only now and then."""
    kept = journal.path_of(table.resolve(), table.parent)
    return kept.read_bytes().count(b"\n") if kept.exists() else 0


def main(flags: Flags) -> None:
    Path(flags.workdir).mkdir(parents=True)
    unbroken, broken = Path(flags.workdir, "unbroken.csv"), Path(flags.workdir, "broken.csv")
    if start(flags, unbroken).wait():
        raise SystemExit("The unbroken run failed.")
    draw, killed_at = random.Random(flags.seed), []
    for rows in sorted(draw.sample(range(rows_in(unbroken) - 1), flags.kills)):
        process = start(flags, broken)
        while rows_in(broken) < rows and process.poll() is None:
            time.sleep(0.002)
        time.sleep(draw.uniform(0, 0.3))
        if process.poll() is None:
            process.kill()
            killed_at.append(rows_in(broken))
        process.wait()
    same = not start(flags, broken).wait() and broken.read_bytes() == unbroken.read_bytes()
    _command.print_json({"rows": rows_in(unbroken), "killed_at_rows": killed_at, "same": same})
    if not same:
        raise SystemExit("The tables differ.")


if __name__ == "__main__":
    _command.run(main, Flags)
