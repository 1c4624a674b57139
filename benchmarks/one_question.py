"""Times `launch.predict` of one question from start to exit, here and in another checkout.

python -m benchmarks.one_question --checkout=../earlier

The other checkout trains a small match reader on invented news, and both answer with it in turns.
"""

import dataclasses
import statistics
import tempfile
from pathlib import Path

from benchmarks._checkouts import OWN, Checkout
from launch import _command
from mcmemnet.core.options import Options, option

_TRAINING = "--flagfile=match.flags", "--target=demo_news/target", "--target_size=200", "--epochs=1"
_QUESTION = (
    "--passage=Ivo Kask built the mill at Harwick. Mara Lind bought it, and moved to Oslo.",
    "--question=Who bought the mill?",
)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    checkout: str = option("", "The folder of an earlier commit.", required=True)
    repeats: int = option(5, "Runs of each, of which the median is given.", least=1)


def main(flags: Flags) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sides = {"other": Checkout(flags.checkout, scratch), "own": Checkout(OWN, scratch)}
        run = Path(scratch, "run")
        folders = f"--workdir={run}", f"--data_dir={scratch}/data"
        sides["other"].measure("launch.train", *_TRAINING, *folders, "--nodownload")
        predict = "launch.predict", f"--model_dir={run}", *_QUESTION
        _, *rounds = [  # The first only caches the rest of the bytecode.
            {name: side.measure(*predict) for name, side in sides.items()}
            for _ in range(1 + flags.repeats)
        ]
    for unit in ("seconds", "processor_seconds"):
        medians = {name: statistics.median(each[name][unit] for each in rounds) for name in sides}
        ratio = round(medians["other"] / medians["own"], 2)
        _command.print_json({"unit": unit, **medians, "times_as_fast": ratio})


if __name__ == "__main__":
    _command.run(main, Flags)
