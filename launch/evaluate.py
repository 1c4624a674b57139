"""Prints a reader's accuracy or F1 on a split, as JSON.

python -m launch.evaluate --model_dir=runs/demo --data=demo_news/target --split=test
python -m launch.evaluate --documents=manuals --data=questions.csv
python -m launch.evaluate --documents=contracts --each --examples=begun.xlsx --data=checked.xlsx
"""

import dataclasses
from typing import Any

from launch import _command
from launch._each import EachFlags, score_table
from launch._imports import import_tensorflow
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import option
from mcmemnet.core.question import SPLITS
from mcmemnet.runs.evaluate_reader import evaluate_reader


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(EachFlags):
    data: str = option(
        "", "A TFDS name or a path. With --each: a sheet of right values.", required=True
    )
    split: str | None = option(
        None, "Default: test, or all if there is no test split.", choices=(*SPLITS, "all")
    )
    documents: str | None = option(
        None, "Search this folder for each answer, and ignore the questions' own passages."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.each and self.documents is None:
            raise UserError("--each needs --documents, the folder that the sheet is about.")

    def without_effect(self) -> dict[str, str]:
        return super().without_effect() | ({"split": "with --each"} if self.each else {})


def main(flags: Flags) -> None:
    if flags.documents is None:
        _command.print_json(_on_passages(flags))
    elif flags.each:
        flags.check_reads_spans()
        _command.print_json(score_table(flags, flags.documents, flags.data))
    else:
        _command.print_json(_on_documents(flags))


def _on_passages(flags: Flags) -> dict[str, Any]:
    if not flags.needs_tensorflow:
        reader = flags.span_reader(flags)
        return evaluate_reader(reader, flags.history(), flags.data, flags.split, flags)[0]
    import_tensorflow()
    from mcmemnet.runs.evaluate import evaluate

    return evaluate(flags.load(flags.download), flags.data, flags.split, flags)[0]


def _on_documents(flags: Flags) -> dict[str, Any]:
    from mcmemnet.data.asked import open_questions
    from mcmemnet.library.library import Library, check_not_empty, open_index
    from mcmemnet.library.scores import evaluate_library

    flags.check_reads_spans()
    dataset = open_questions(flags.data, flags)
    check_not_empty(index := open_index(flags.documents or "", flags))
    library, history = Library(index, flags.span_reader(flags)), flags.history()
    dataset = history.adopt(dataset, flags)
    split = flags.split or history.usual_split(dataset)
    return evaluate_library(library, dataset, split, history.passages.trained_on)


if __name__ == "__main__":
    _command.run(main, Flags)
