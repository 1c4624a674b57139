"""Plots F1 against the number of labels, from the runs that `benchmarks.span` has measured.

python -m benchmarks.span_plot --workdir=runs/span --peer=policy=0=30.1 --output=labels.png
"""

import collections
import dataclasses
import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.span import without_withholding
from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.stats.outcomes import Outcomes, percent

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
_SIZES = (0, 16, 64, 256, 1024)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    workdir: str = option("", "That of benchmarks.span.", required=True)
    output: str = option("", "The image to write.", required=True)
    questions: int = option(200, "Count the test questions with the smallest ids.", least=1)
    peer: tuple[str, ...] = option((), "DOMAIN=LABELS=F1 of the peer on those. May be repeated.")


def measured(flags: Flags) -> dict[str, dict[int, float]]:
    """Returns the mean F1 over seeds, by domain and number of labels."""
    seeds: dict[str, dict[int, list[float]]] = collections.defaultdict(dict)
    for path in sorted(Path(flags.workdir).glob("*/measured.json")):
        row, outcomes = (
            json.loads(path.read_text()),
            Outcomes.load(path.parent / "outcomes/test.json"),
        )
        sample = outcomes.select(np.argsort(outcomes.ids)[: flags.questions])
        seeds[row["domain"]].setdefault(row["labels"], []).append(
            without_withholding(sample).mean()
        )
    return {
        domain: {size: percent(float(np.mean(sizes[size]))) for size in sorted(sizes)}
        for domain, sizes in seeds.items()
    }


def main(flags: Flags) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes, curves = figure.subplots(), measured(flags)
    colours = dict(zip(curves, _COLOURS, strict=False))
    for domain, curve in curves.items():
        axes.plot(
            [_SIZES.index(size) for size in curve],
            list(curve.values()),
            "o-",
            color=colours[domain],
            label=domain,
        )
    for domain, size, f1 in (point.split("=") for point in flags.peer):
        axes.plot(
            _SIZES.index(int(size)) + 0.07, float(f1), "x", color=colours[domain], markersize=8
        )
    axes.plot([], [], "x", color="black", label="the peer")
    axes.set_xticks(range(len(_SIZES)), [f"{size:,}" for size in _SIZES])
    axes.set(xlabel="Labelled questions", ylabel=f"F1 on {flags.questions} test questions")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(flags.output, dpi=120)
    _command.print_json(curves)


if __name__ == "__main__":
    _command.run(main, Flags)
