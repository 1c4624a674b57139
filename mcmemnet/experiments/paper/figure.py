"""The paper's Figure 1: training error against updates, with and without the curriculum."""

import io
import json
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from mcmemnet.experiments.paper import rows
from mcmemnet.experiments.paper.results import Results
from mcmemnet.run_files.run_folder import METRICS

_STYLES = {
    rows.PLAIN: ("#0072b2", "o"),
    rows.CIT: ("#d55e00", "s"),
    rows.REVERSED: ("#009e73", "v"),
    rows.SHUFFLED: ("#777777", "x"),
}


def curves(results: Results) -> list[dict[str, Any]]:
    """Returns a point for each epoch of each run on the smallest target."""
    return [
        {
            "row": name,
            "run": folder.name,
            "updates": epoch["questions_seen"],
            "training_error": 100 - epoch["train_accuracy"],
        }
        for name in _STYLES
        for folder in results.folders(name, results.sizes[0])
        for epoch in map(json.loads, (folder / METRICS).read_text("utf-8").splitlines())
    ]


def draw(points: list[dict[str, Any]], title: str) -> bytes:
    """Returns a PNG image."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    legend = {}
    for name, run in dict.fromkeys((point["row"], point["run"]) for point in points):
        line = [(p["updates"], p["training_error"]) for p in points if p["run"] == run]
        colour, marker = _STYLES[name]
        style: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 3.5}
        (legend[name],) = axes.plot(*zip(*line, strict=True), linewidth=1.1, alpha=0.8, **style)
    axes.legend(legend.values(), legend.keys(), frameon=False)
    axes.set(xlabel="Updates (questions trained on)", ylabel="Training error (%)")
    axes.set_title(title, parse_math=False)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=150)
    return image.getvalue()
