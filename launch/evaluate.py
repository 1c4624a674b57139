"""Prints a reader's accuracy or F1 on a split, as JSON.

python -m launch.evaluate --model_dir=runs/demo --data=demo_news/target --split=test
"""

import dataclasses

from launch import _command
from launch._model import RunFlags
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import SPLITS


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions, RunFlags):
    data: str = option("", "A TFDS name or a path.", required=True)
    split: str | None = option(
        None, "Default: test, or all if there is no test split.", choices=(*SPLITS, "all")
    )


def main(flags: Flags) -> None:
    from mcmemnet.answering.evaluate import evaluate

    run = flags.load(flags.download)
    _command.print_json(evaluate(run, flags.data, flags.split, flags)[0])


if __name__ == "__main__":
    _command.run(main, Flags)
