"""Trains the choice reader on MC160 and MC500, and compares it with SW+D.

python -m benchmarks.mctest --mctest=MCTest.zip --workdir=runs/mctest --word_vectors=FILE
"""

import dataclasses

import numpy as np

from benchmarks._seeds import trained
from launch import _command, _flags
from mcmemnet.baselines import Baseline, run_baseline
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.workers import Workers
from mcmemnet.data import open_data
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.evaluation.paired import compare, mean_accuracy
from mcmemnet.experiments.jobs import runner
from mcmemnet.experiments.jobs.variations import varied
from mcmemnet.runs.config import Config


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions, Workers):
    mctest: str = option("mctest", "The TFDS name, or the path of MCTest.zip.")
    workdir: str = option("", "Folder for the runs. Finished ones are reused.", required=True)
    word_vectors: str | None = option(None, "Adds a row with these vectors.")
    seeds: int = option(3, "Runs in a row.", least=1)
    split: str = option("test", "The questions to report.", choices=("validation", "test"))


def main(options: Options) -> None:
    shipped = _flags.parse(Config, [f"--flagfile={_flags.SHIPPED / 'choice.flags'}"])
    shipped = dataclasses.replace(shipped, **dataclasses.asdict(runner.data_options(options)))
    for part, other in (("mc160", "mc500"), ("mc500", "mc160")):
        target, source = f"{options.mctest}/{part}", f"{options.mctest}/{other}"
        joint = dataclasses.replace(shipped, target=target, source=(source,))
        rows = {"joint": joint, "alone": dataclasses.replace(joint, source=(), transfer="none")}
        if options.word_vectors:
            rows["vectors"] = varied(joint, word_vectors=options.word_vectors)
        runs = {"sw_d": [run_baseline(Baseline(), open_data(target, options), options.split)]}
        runs |= {
            row: [Outcomes.load(run / "outcomes" / f"{options.split}.json") for run in folders]
            for row, folders in trained(rows, options.seeds, options.workdir, options).items()
        }
        for row, seeds in runs.items():
            mean = mean_accuracy(seeds)
            line = {
                "data": part,
                "row": row,
                "accuracy": round(mean.accuracy, 2),
                "interval": np.round(mean.interval, 1).tolist(),
                "seeds": [seed.summary()["accuracy"] for seed in seeds],
            }
            for kind in ("one", "multiple"):
                of_kind = [seed.select(seed.categories == kind) for seed in seeds]
                line[kind] = round(mean_accuracy(of_kind).accuracy, 2)
            if row != "joint":
                line["A is joint, B this row"] = compare(runs["joint"], seeds).verdict
            _command.print_json(line)


if __name__ == "__main__":
    _command.run(main, Options)
