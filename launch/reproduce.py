"""Reruns the paper's Tables 1 to 4 and Figure 1, tests its claims, and writes a report.

python -m launch.reproduce --flagfile=reproduce_demo.flags
"""

import dataclasses
import sys

from launch import _command, _flags
from mcmemnet.core.options import option
from mcmemnet.experiments.paper.study import Models, Study
from mcmemnet.runs.config import Config

_EACH = "Each value is a flag of launch.train to add, or a flag file to use instead"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(Study):
    paper_model: tuple[str, ...] = option(
        ("paper.flags",), f"Settings of the MemNN rows. {_EACH}.", required=True
    )
    positional_model: tuple[str, ...] = option(("cnn11k.flags",), f"{_EACH}; empty for no row.")
    match_model: tuple[str, ...] = option(("match.flags",), f"{_EACH}; empty for no rows.")
    choice_model: tuple[str, ...] = option(("choice.flags",), f"{_EACH}; empty for no row.")
    dry_run: bool = option(False, "List the runs, and which have finished.")
    report_only: bool = option(False, "Run nothing, and report on what has finished.")


def settings(options: Options, name: str) -> Config:
    """The study gives each run its data, so these flags needn't name any."""
    values = getattr(options, name)
    if all(value.startswith("-") for value in values):
        values = getattr(Options, name) + values
    layers = [value if value.startswith("-") else f"--flagfile={value}" for value in values]
    return _flags.parse(
        Config, ["--target=unset", "--source=unset", "--transfer=weighted", *layers]
    )


def models_of(options: Options) -> Models:
    given = [name for name in Models._fields if getattr(options, f"{name}_model")]
    return Models(**{name: settings(options, f"{name}_model") for name in given})


def main(options: Options) -> None:
    from mcmemnet.experiments.paper.reproduce import describe, reproduce

    models = models_of(options)
    if options.dry_run:
        print(describe(options, models))
        return
    summary = reproduce(options, models, run=not options.report_only)
    _command.print_json(summary)
    if summary["failed"]:
        sys.exit(1)


if __name__ == "__main__":
    _command.run(main, Options)
