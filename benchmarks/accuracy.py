"""Measures the accuracy of the paper's networks and of the match reader, over seeds.

python -m benchmarks.accuracy --target=cnn.tgz --source=dailymail.tgz --workdir=runs/accuracy

paper: the paper's networks. match: the match reader. parts: what each of its parts is worth, on
validation. curve: accuracy against the number of labelled questions, of one seed, with a plot.
"""

import dataclasses
import functools
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from benchmarks._seeds import Rows, trained
from launch import _command, _flags
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.workers import Workers
from mcmemnet.evaluation.paired import compare, mean_accuracy
from mcmemnet.experiments.jobs import runner
from mcmemnet.models.match.spec import MATCH_PARTS
from mcmemnet.runs.config import Config

_PARTS = ("paper", "match", "parts", "curve")
_SIZE, _SIZES = 11_000, (100, 1_000, 11_000, 22_000)
_PARTS_SIZE = 3_000


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions, Workers):
    target: str = option("", "At least 22,000 training questions.", required=True)
    source: str = option("", "Related questions.", required=True)
    workdir: str = option("", "For the runs and the plot. Finished runs are reused.", required=True)
    part: tuple[str, ...] = option(_PARTS, "What to run. May be repeated.", choices=_PARTS)
    outside: tuple[str, ...] = option((), "Other DATA, all of which paper and match then answer.")
    made: tuple[str, ...] = option((), "What benchmarks.own_text made, for match's last row.")
    word_vectors: str | None = option(None, "Adds the soft match to parts.")
    seeds: int = option(3, "Runs in a row.", least=1)


def configured(options: Options, flagfile: str, sourced: bool = False, **settings: Any) -> Config:
    flags = [f"--flagfile={_flags.SHIPPED / flagfile}.flags", f"--target={options.target}"]
    fields = {"target_size": _SIZE, "source": (options.source,), "transfer": "weighted"}
    fields |= {} if sourced else {"source": (), "transfer": "none"}
    fields |= dataclasses.asdict(runner.data_options(options)) | settings
    return dataclasses.replace(_flags.parse(Config, flags), **fields)  # type: ignore[arg-type]


def report(options: Options, rows: Rows, asked_outside: str) -> None:
    from mcmemnet.runs.evaluate import evaluate
    from mcmemnet.runs.trained import Trained

    for name, folders in trained(rows, options.seeds, options.workdir, options).items():
        means = {split: mean_accuracy(folders, split) for split in ("validation", "test")}
        for data in options.outside if name == asked_outside else ():
            outcomes = [evaluate(Trained.load(at), data, "all", options)[1] for at in folders]
            means[data] = mean_accuracy(outcomes)
        figures = {
            data: np.round([mean.accuracy, *mean.interval], 2).tolist()
            for data, mean in means.items()
        }
        _command.print_json({"row": name, **figures, "first": str(folders[0])})


def paper(options: Options) -> None:
    rows = {
        "self_supervised": configured(options, "paper"),
        "end_to_end": configured(options, "paper", model="end_to_end", objective=None),
        "cnn11k.flags": configured(options, "cnn11k", True),
    }
    report(options, rows, "cnn11k.flags")


def match(options: Options) -> None:
    everything: dict[str, Any] = {"target_size": None, "transfer": "joint", "embedding_size": 32}
    everything |= {"source": (options.source, *options.made, "self"), "self_questions": 1}
    rows = {
        "1,000": configured(options, "match", target_size=1_000),
        "11,000": configured(options, "match"),
        "11,000 and the source": configured(options, "match", True),
        "all": configured(options, "match", True, **everything),
    }
    report(options, rows, "11,000 and the source")


def parts(options: Options) -> None:
    small = functools.partial(configured, options, "match", target_size=_PARTS_SIZE)
    rows = {"whole": small()}
    rows |= {f"without {name}": small(without=name) for name in MATCH_PARTS}
    rows["without the three least"] = small(without=("coverage", "salience", "second_hop"))
    rows["with --source=self"] = small(sourced=True, source="self", self_questions=2)
    if options.word_vectors:
        rows["with word vectors"] = small(word_vectors=options.word_vectors)
    runs = trained(rows, options.seeds, options.workdir, options)
    for name, folders in runs.items():
        line = {"row": name, "validation": round(mean_accuracy(folders, "validation").accuracy, 2)}
        if name != "whole":
            change = compare(folders, runs["whole"], "validation")
            line["change"] = np.round([change.difference, *change.interval], 2).tolist()
        _command.print_json(line)


def curve(options: Options) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    models = [("match", "Match reader", "#0072b2"), ("paper", "Paper's network", "#d55e00")]
    for flagfile, model, colour in models:
        for sourced in (True, False):
            rows = {str(n): configured(options, flagfile, sourced, target_size=n) for n in _SIZES}
            runs = trained(rows, 1, options.workdir, options)
            points = [mean_accuracy(folders).accuracy for folders in runs.values()]
            label = f"{model}, {'with' if sourced else 'no'} source"
            axes.plot(_SIZES, points, "o-" if sourced else "o--", color=colour, label=label)
            _command.print_json(
                {"row": label, "sizes": _SIZES, "test": np.round(points, 2).tolist()}
            )
    axes.set(xscale="log", xlabel="Labelled questions of the target", ylabel="Test accuracy (%)")
    axes.set_xticks(_SIZES, [f"{size:,}" for size in _SIZES])
    axes.set_title("/".join(Path(options.target).parts[-2:]), parse_math=False)
    axes.minorticks_off()
    axes.legend(frameon=False)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(Path(options.workdir, "curve.png"), dpi=120)


def main(options: Options) -> None:
    for name in options.part:
        {"paper": paper, "match": match, "parts": parts, "curve": curve}[name](options)


if __name__ == "__main__":
    _command.run(main, Options)
