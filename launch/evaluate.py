"""Prints a reader's accuracy or F1 on a split, as JSON.

python -m launch.evaluate --model_dir=runs/demo --data=demo_news/target --split=test
python -m launch.evaluate --documents=manuals --data=questions.csv
"""

import dataclasses
from typing import Any

from launch import _command
from launch._imports import import_tensorflow
from launch._model import RunFlags
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import SPLITS


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions, RunFlags):
    data: str = option("", "A TFDS name or a path.", required=True)
    split: str | None = option(
        None, "Default: test, or all if there is no test split.", choices=(*SPLITS, "all")
    )
    documents: str | None = option(
        None, "Search this folder for each answer, and ignore the questions' own passages."
    )


def main(flags: Flags) -> None:
    import_tensorflow()
    _command.print_json(_on_passages(flags) if flags.documents is None else _on_documents(flags))


def _on_passages(flags: Flags) -> dict[str, Any]:
    from mcmemnet.runs.evaluate import evaluate

    return evaluate(flags.load(flags.download), flags.data, flags.split, flags)[0]


def _on_documents(flags: Flags) -> dict[str, Any]:
    from mcmemnet.data.asked import open_questions
    from mcmemnet.library.library import Library, check_not_empty, check_task, open_index

    check_task(flags.spec.task)
    dataset = open_questions(flags.data, flags)
    check_not_empty(index := open_index(flags.documents or "", flags))

    from mcmemnet.library.scores import evaluate_library
    from mcmemnet.reader import Reader
    from mcmemnet.runs.evaluate import adopted, usual_split

    run = flags.load(flags.download)
    dataset = adopted(run, dataset, flags)
    split, trained_on = flags.split or usual_split(run, dataset), run.history.passages.trained_on
    return evaluate_library(Library(index, Reader(run)), dataset, split, trained_on)


if __name__ == "__main__":
    _command.run(main, Flags)
