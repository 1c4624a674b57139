"""Fits `WEIGHTS` in `library/cells/matching.py` to the validation questions, and prints them.

python -m benchmarks.cell_weights --tables=real-tables/report-tables --workdir=runs/folders

The loss is minus the log of the attention on the right cells. Reports seldom have a blank cell, a
name or a date, so each weight is drawn towards a judged value, and stays there without evidence.
"""

import dataclasses
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks import _asked_folders
from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.library.cells.choice import Cells
from mcmemnet.library.cells.matching import Traits
from mcmemnet.questions.passage_file import read_passage
from mcmemnet.search.passages import passages_of

_JUDGED = Traits(
    label=4.0,
    headers=4.0,
    section=2.4,
    row=3.0,
    around=4.0,
    missed=-1.5,
    pairs=1.0,
    whole_label=1.0,
    unasked_label=-1.0,
    unasked_headers=-0.5,
    unasked_section=-0.2,
    kind=2.5,
    total=0.5,
    first=0.5,
    blank=-0.5,
)
_PULL = 2.0
"""Times the squared distance from the judged weights."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    tables: str = option("", "The folder of questions about reports' tables.", required=True)
    workdir: str = option("", "For the documents.", required=True)


def main(flags: Flags) -> None:
    examples = []
    for case in _asked_folders.report_tables(Path(flags.tables), "validation", Path(flags.workdir)):
        _, document = read_passage(str(case.path))
        ranked = Cells(case.question, [(document, each) for each in passages_of(document)]).ranked
        right = [_asked_folders.has_figures_of(match.value, case.expected) for match in ranked]
        if any(right):
            examples.append((np.array([match.traits for match in ranked], float), np.array(right)))

    def loss(weights: np.ndarray) -> float:
        scored = ((traits @ weights, right) for traits, right in examples)
        misfit = sum(logsumexp(scores) - logsumexp(scores[right]) for scores, right in scored)
        return float(misfit + _PULL * np.square(weights - _JUDGED).sum())

    fitted = minimize(loss, np.array(_JUDGED), method="L-BFGS-B", tol=1e-5).x
    print(f"WEIGHTS = {Traits(*fitted.round(1).tolist())}")


if __name__ == "__main__":
    _command.run(main, Flags)
