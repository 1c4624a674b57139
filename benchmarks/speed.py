"""Times the training of the paper's bag model beside stock Keras and PyTorch, in turns.

python -m benchmarks.speed --archive=cnn.tgz --torch_python=/path/of/a/python/with/torch
"""

import dataclasses
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from launch import _command
from mcmemnet.core.options import Options, option

_PEERS = Path(__file__).parent / "peers"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    archive: str = option("", "Questions in the layout of the official cnn.tgz.", required=True)
    torch_python: str | None = option(None, "An interpreter that has PyTorch and NumPy.")
    peer: tuple[str, ...] = option(
        (), "Another script that takes ARCHIVE WIDTH and prints questions a second."
    )
    rounds: int = option(3, "The median of this many is reported.", least=1)


def ours(archive: str, width: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        flags = [f"--target={archive}", "--target_size=11000", f"--embedding_size={width}"]
        flags += ["--flagfile=paper.flags", "--nodownload", f"--workdir={folder}"]
        printed = _output(sys.executable, "-m", "launch.train", *flags)
    return json.loads(printed)["questions_per_second"]


def _output(*command: str) -> str:
    """Runs a command without the settings that `launch` gave this process: each has its own."""
    plain = {name: value for name, value in os.environ.items() if name not in _command.ENVIRONMENT}
    return subprocess.run(command, env=plain, capture_output=True, text=True, check=True).stdout


def main(flags: Flags) -> None:
    peers = {str(script): sys.executable for script in (_PEERS / "stock_keras.py", *flags.peer)}
    if flags.torch_python:
        peers[str(_PEERS / "sparse_torch.py")] = flags.torch_python
    for width in (100, 300):
        rounds = [
            [ours(flags.archive, width)]
            + [
                float(_output(python, at, flags.archive, str(width)))
                for at, python in peers.items()
            ]
            for _ in range(flags.rounds)
        ]
        own, *others = map(statistics.median, zip(*rounds, strict=True))
        _command.print_json(
            {"p": width, "mcmemnet": round(own)}
            | {
                Path(script).stem: {"speed": round(speed), "ratio": round(own / speed, 2)}
                for script, speed in zip(peers, others, strict=True)
            }
        )


if __name__ == "__main__":
    _command.run(main, Flags)
