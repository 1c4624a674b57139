"""Plots a table's F1 against the number of example rows.

python -m benchmarks.table_plot --figures=docs/images/examples.csv --output=docs/images/examples.png

The table's columns are `reader`, `set`, `examples` (a number, or "all"), `f1`, `cpu_seconds` (of
learning) and `data`, which says what each was scored on. The column reader's figures are those
that `benchmarks.tables` prints. Another reader's points are labelled with their time.
"""

import csv
import dataclasses
from pathlib import Path

from matplotlib.figure import Figure

from launch import _command
from mcmemnet.core.options import Options, option

_OURS = "column reader"
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555", "#e69f00")
_SIZES = ("0", "8", "16", "32", "64", "all")
_MARKS = "x+^"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    figures: str = option("", "The table to plot.", required=True)
    output: str = option("", "The image to write.", required=True)


def main(flags: Flags) -> None:
    with Path(flags.figures).open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: _SIZES.index(row["examples"]))
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    colours = dict(zip(dict.fromkeys(row["set"] for row in rows), _COLOURS, strict=False))
    others = [row for row in rows if row["reader"] != _OURS]
    marks = dict(zip(dict.fromkeys(row["reader"] for row in others), _MARKS, strict=False))
    for name, colour in colours.items():
        ours = [row for row in rows if (row["set"], row["reader"]) == (name, _OURS)]
        places = [_SIZES.index(row["examples"]) for row in ours]
        axes.plot(places, [float(row["f1"]) for row in ours], "o-", color=colour, label=name)
    for row in others:
        point = _SIZES.index(row["examples"]), float(row["f1"])
        axes.plot(*point, marks[row["reader"]], color=colours[row["set"]])
        if row["cpu_seconds"]:
            label = f"{row['cpu_seconds']} s"
            axes.annotate(label, point, xytext=(6, -3), textcoords="offset points", fontsize=8)
    for reader, mark in marks.items():
        axes.plot([], [], mark, color="black", label=reader)
    axes.set_xticks(range(len(_SIZES)), _SIZES)
    axes.set(xlabel="Example rows", ylabel="Test F1", ylim=(0, 100))
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(flags.output, dpi=120)


if __name__ == "__main__":
    _command.run(main, Flags)
