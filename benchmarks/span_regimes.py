"""Asks whether the paper's curriculum, joint training and weighting help the span reader.

python -m benchmarks.span_regimes --domains=real-questions --source=wiki/source.json --workdir=runs

Each regime trains on the same labels, and the claims get the paired test of the paper's report,
with Holm's correction. A run that has finished in --workdir isn't repeated.
"""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import span
from benchmarks._seeds import trained
from launch import _command
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.workers import Workers
from mcmemnet.evaluation.paired import Comparison, compare, mean_accuracy
from mcmemnet.experiments.jobs import runner
from mcmemnet.experiments.jobs.variations import with_equal_updates
from mcmemnet.experiments.paper.claims import holm
from mcmemnet.models.registry import UNTRAINED
from mcmemnet.runs.config import Config

_CLAIMS = (("curriculum", "plain"), ("joint", "plain"), ("weighted", "joint"))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions, Workers):
    domains: str = option("", "The folder of domains, as for benchmarks.span.", required=True)
    domain: tuple[str, ...] = option(("sleep", "covid", "policy", "reviews"), "May be repeated.")
    source: str = option("", "Questions of another domain.", required=True)
    workdir: str = option("", "For the runs.", required=True)
    size: int = option(64, "Labels of the target.", least=1)
    source_size: int = option(192, "Labels of the source.", least=1)
    test_size: int | None = option(None, "Ask only the test questions with the smallest ids.")
    epochs: int = option(3, "Passes over the target, in every regime.", least=2)
    chapters: int = option(3, "Of the curriculum.", least=2)
    gamma: float = option(0.5, "Of weighted training.", least=0, most=1)
    seeds: int = option(3, "Runs of a regime.", least=1)
    bfloat16: bool = option(False, "Train and answer with that flag.")

    @property
    def spec(self) -> Any:
        return UNTRAINED


def regimes(options: Options, domain: str) -> dict[str, Config]:
    stem = Path(options.workdir, domain)
    data, always = span.sample(options, Path(options.domains, domain), options.test_size, stem)
    settings: dict[str, Any] = dataclasses.asdict(runner.data_options(options))
    settings |= {"always_answer": always, "bfloat16": options.bfloat16, "epochs": options.epochs}
    plain = Config(model="span", target=str(data), target_size=options.size, **settings)
    source: dict[str, Any] = {"source": (options.source,), "source_size": options.source_size}
    return {
        "plain": plain,
        "curriculum": with_equal_updates(plain, options.chapters),
        "joint": dataclasses.replace(plain, transfer="joint", **source),
        "weighted": dataclasses.replace(plain, transfer="weighted", gamma=options.gamma, **source),
    }


def main(options: Options) -> None:
    tests: dict[str, Comparison] = {}
    for domain in options.domain:
        runs = trained(regimes(options, domain), options.seeds, options.workdir, options)
        f1 = {name: round(mean_accuracy(folders).accuracy, 2) for name, folders in runs.items()}
        _command.print_json({"domain": domain, **f1})
        tests |= {f"{domain}: {a} less {b}": compare(runs[a], runs[b]) for a, b in _CLAIMS}
    corrected = holm([test.p_value for test in tests.values()])
    for (claim, test), p in zip(tests.items(), corrected, strict=True):
        change = np.round([test.difference, *test.interval], 2).tolist()
        _command.print_json({"claim": claim, "change": change, "p": test.p_value, "holm": p})


if __name__ == "__main__":
    _command.run(main, Options)
