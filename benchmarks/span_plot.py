"""Plots F1 against the number of labels.

python -m benchmarks.span_plot --figures=docs/images/labels.csv --output=docs/images/labels.png

The table's columns are `reader` (ours or peer), `domain`, `labels` and `f1`. Its figures are those
that `benchmarks.span` and `peers/span_peer.py` print. They take hours, so the table keeps them.

The kept figures are of one seed in bfloat16, from two kinds of CPU. Sleep and covid have fewer than
1,024 labels, and the peer is too slow for 200 of covid's papers.
"""

import csv
import dataclasses
from pathlib import Path

from matplotlib.figure import Figure

from launch import _command
from mcmemnet.core.options import Options, option

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
_SIZES = (0, 16, 64, 256, 1024)
_STYLES = {"ours": ("o-", 0.0), "peer": ("x", 0.08)}
"""Each reader's marks, and how far to the right they are moved so as not to be hidden."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    figures: str = option("", "The table to plot.", required=True)
    output: str = option("", "The image to write.", required=True)


def main(flags: Flags) -> None:
    with Path(flags.figures).open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: int(row["labels"]))
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for domain, colour in zip(dict.fromkeys(row["domain"] for row in rows), _COLOURS, strict=False):
        for reader, (style, shift) in _STYLES.items():
            points = [row for row in rows if (row["domain"], row["reader"]) == (domain, reader)]
            axes.plot(
                [_SIZES.index(int(row["labels"])) + shift for row in points],
                [float(row["f1"]) for row in points],
                style,
                color=colour,
                label=domain if reader == "ours" else None,
            )
    axes.plot([], [], "x", color="black", label="the peer")
    axes.set_xticks(range(len(_SIZES)), [f"{size:,}" for size in _SIZES])
    axes.set(xlabel="Labelled questions", ylabel="Test F1")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(flags.output, dpi=120)


if __name__ == "__main__":
    _command.run(main, Flags)
