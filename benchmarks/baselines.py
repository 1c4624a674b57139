"""Measures the baselines, or with --choose finds their default weights without test data.

python -m benchmarks.baselines --data=mctest/mc160 --data=mctest/mc500 --word_vectors=FILE
"""

import dataclasses
import time

import numpy as np

from launch import _command
from mcmemnet.baselines import Baseline, run_baseline
from mcmemnet.baselines.scoring import best_weights, grid_credit
from mcmemnet.baselines.settings import METHODS, Weights
from mcmemnet.core.options import DataOptions, option
from mcmemnet.data import Dataset, open_data
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.evaluation.paired import compare


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions):
    data: tuple[str, ...] = option((), "Corpora of one task. May be repeated.", required=True)
    word_vectors: str = option("", "A file of word vectors, or a run folder.", required=True)
    stop_words: str | None = option(None, "File of words that D ignores.")
    split: str = option("test", "The questions to score.")
    choose: bool = option(False, "Print the weights that do best on all the corpora together.")


def choose(datasets: list[Dataset], options: Options) -> None:
    settings = Baseline(word_vectors=(options.word_vectors,), stop_words=options.stop_words)
    # On MCTest w stays as published, so that SW+D is still its authors' baseline.
    names = Weights._fields[1:] if datasets[0].task == "choice" else Weights._fields
    totals = np.sum([grid_credit(settings, dataset, names) for dataset in datasets], axis=0)
    _command.print_json(best_weights(names, totals))


def measure(dataset: Dataset, options: Options) -> None:
    def row(method: str, *vectors: str) -> Outcomes:
        stop_words = options.stop_words if method == "sw_d" else None
        settings = Baseline(method=method, word_vectors=vectors, stop_words=stop_words)
        start = time.perf_counter()
        outcomes = run_baseline(settings, dataset, options.split)
        seconds = round(time.perf_counter() - start, 1)
        label = {"data": dataset.name, "method": method, "word_vectors": vectors}
        _command.print_json({**label, **outcomes.summary(), "seconds": seconds})
        return outcomes

    for method in METHODS if dataset.task == "cloze" else ("sw", "sw_d"):
        row(method)
    for method in ("sw", "sw_d") if dataset.task == "cloze" else ("sw_d",):
        real = row(method, options.word_vectors)
        controls = [row(method, f"random:{seed}") for seed in range(3)]
        verdict = compare(real, controls).verdict
        _command.print_json({"A": "given vectors", "B": "random vectors", "verdict": verdict})


def main(options: Options) -> None:
    datasets = [open_data(data, options) for data in options.data]
    if options.choose:
        choose(datasets, options)
    else:
        for dataset in datasets:
            measure(dataset, options)


if __name__ == "__main__":
    _command.run(main, Options)
