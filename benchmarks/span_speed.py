"""Times the pretrained span reader and its peer on the same questions, one after the other.

python -m benchmarks.span_speed --data=sleep/test.json --torch_python=torch/bin/python

Each has every core, and neither's loading or first call is counted.
"""

import dataclasses
import json
import subprocess
import time
from pathlib import Path
from typing import Any

from launch import _command
from mcmemnet.core.options import DataOptions, option
from mcmemnet.data import open_data
from mcmemnet.models.registry import UNTRAINED

_PEER = Path(__file__).parent / "peers" / "span_peer.py"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions):
    data: str = option("", "A file in SQuAD's layout.", required=True)
    torch_python: str = option("", "An interpreter with PyTorch and Transformers.", required=True)
    questions: int = option(100, "How many to ask: those with the smallest ids.", least=1)
    peer_questions: int | None = option(None, "Ask the peer only so many of them.", least=1)
    bfloat16: bool = option(False, "Let the peer read in bfloat16. Ours reads in 8 bits.")

    @property
    def spec(self) -> Any:
        return UNTRAINED


def main(options: Options) -> None:
    from mcmemnet.reader import Reader

    questions = list(open_data(options.data, options).questions("all", options.questions))
    reader = Reader.pretrained(always_answer=True)
    reader.answer("Ann met Bo.", "Who met Bo?")
    start = time.perf_counter()
    ours = len(list(reader.answer_all(questions))) / (time.perf_counter() - start)

    size = f"--count={options.peer_questions or options.questions}"
    flags = [options.data, size, *["--bfloat16"] * options.bfloat16]
    printed = subprocess.check_output([options.torch_python, _PEER, *flags])
    peer = json.loads(printed)["answers_per_second"]
    _command.print_json(
        {"ours": round(ours, 2), "peer": round(peer, 3), "ratio": round(ours / peer, 1)}
    )


if __name__ == "__main__":
    _command.run(main, Options)
