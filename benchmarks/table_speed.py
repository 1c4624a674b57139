"""Times `ask --each --examples` from a cold cache, on a folder and on one many times its size.

python -m benchmarks.table_speed --sets=real-tables --set=contracts --documents=10 --times=10

Each line has the command's seconds and its peak memory. The first folder holds the examples alone,
so its time is that of learning, and the others' `filling_seconds` are what they take beyond it.
Documents past the end of the split are copies with one more line, so that no cache knows them.
"""

import csv
import dataclasses
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks._tables import TableSet
from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.reading.reader import SpanReader


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    sets: str = option("", "The folder of sets.", required=True)
    set: str = option("contracts", "The set to fill.")
    size: int = option(32, "Example rows.", least=1)
    documents: int = option(10, "How many are filled in the smaller folder.", least=1)
    times: int = option(10, "How many times as many the larger has.", least=2)


def main(flags: Flags) -> None:
    table_set = TableSet(Path(flags.sets, flags.set))
    examples = table_set.draw(flags.size)
    with tempfile.TemporaryDirectory() as scratch:
        folder, others, sheet = (Path(scratch, name) for name in ("folder", "others", "sheet.csv"))
        table_set.unpack([row["document"] for row in examples], folder)
        table_set.unpack([row["document"] for row in table_set.rows("validation")], others)
        with sheet.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(examples[0]))
            writer.writeheader()
            writer.writerows(examples)
        learning_seconds = 0.0
        for count in (0, flags.documents, flags.documents * flags.times):
            originals = itertools.cycle(sorted(others.rglob("*.txt")))
            for number, original in zip(range(count), originals, strict=False):
                (folder / f"copy-{number}.txt").write_bytes(
                    original.read_bytes() + f"\n\nCopy {number}".encode()
                )
            data_dir = Path(scratch, f"data-{count}")
            SpanReader.pretrained(data_dir=data_dir)  # Converting it is done once ever.
            figures = timed(
                f"--documents={folder}",
                f"--examples={sheet}",
                f"--column_file={table_set.folder / 'columns.csv'}",
                f"--output={Path(scratch, f'{count}.csv')}",
                f"--data_dir={data_dir}",
            )
            learning_seconds = learning_seconds or figures["seconds"]
            filling = round(figures["seconds"] - learning_seconds, 1)
            _command.print_json({"documents": count, "filling_seconds": filling, **figures})


def timed(*arguments: str) -> dict[str, float]:
    started = time.monotonic()
    command = [sys.executable, "-m", "launch.ask", "--each", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return {
        "seconds": round(time.monotonic() - started, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_megabytes": usage.ru_maxrss // 1024,
    }


if __name__ == "__main__":
    _command.run(main, Flags)
