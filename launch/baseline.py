"""Scores a reader that needs no training, and prints its accuracy as one JSON object.

python -m launch.baseline --method=sw_d --data=mctest/mc160 --word_vectors=vectors.txt
"""

import dataclasses
import logging

from launch import _command
from mcmemnet.baselines import Baseline, run_baseline, tune_baseline
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import SPLITS
from mcmemnet.data import open_data
from mcmemnet.questions.terms import read_terms


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions, Baseline):
    NEEDS = {**Baseline.NEEDS, "tune": ("method", ("sw", "sw_d"))}

    data: str = option("", "A TFDS name, an archive, a file or a folder.", required=True)
    split: str = option("test", "The questions to score.", choices=(*SPLITS, "all"))
    tune: bool = option(False, "First choose the weights that aren't given, never on test data.")


def main(options: Options) -> None:
    terms = read_terms(options.terms, options.text_encoding)
    dataset = open_data(options.data, options)
    for warning in dataset.warnings:
        logging.getLogger("mcmemnet").warning(warning)
    settings = tune_baseline(options, dataset, terms=terms) if options.tune else options
    result = run_baseline(settings, dataset, options.split, terms).summary()
    result |= dataset.describe(options.split)
    if options.tune:
        result["tuned"] = {name: getattr(settings, name) for name in options.open_weights}
    _command.print_json(result)


if __name__ == "__main__":
    _command.run(main, Options)
