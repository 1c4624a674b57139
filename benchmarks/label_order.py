"""Simulates labelling the least sure questions first, against labelling at random.

python -m benchmarks.label_order --domains=real-questions --workdir=runs/order

The pool is some of a domain's training questions, and their published answers stand in for the
user's. A reader is trained on the first so many of each order, and scored on validation questions.
No test question is used. Results are kept in --workdir, and what is there is not measured again.
"""

import dataclasses
import json
import random
from pathlib import Path
from typing import Any

import numpy as np

import mcmemnet
from launch import _command
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data
from mcmemnet.evaluation.outcomes import Outcomes, percent
from mcmemnet.files import writing
from mcmemnet.models.registry import UNTRAINED
from mcmemnet.questions.own import to_line

ORDERS = ("least_sure", "random")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions):
    domains: str = option("", "The folder of domains.", required=True)
    domain: tuple[str, ...] = option(("sleep", "covid", "policy", "reviews"), "May be repeated.")
    workdir: str = option("", "For the runs and their results.", required=True)
    size: tuple[int, ...] = option((32, 64, 128), "Labels to train on. May be repeated.", least=1)
    pool: int = option(384, "How many questions there are to choose from.", least=1)
    validation_size: int = option(120, "The most validation questions of a domain.", least=1)
    epochs: int | None = option(None, "Default: that of launch.train.", least=1)
    bfloat16: bool = option(False, "Train and answer with that flag.")

    @property
    def spec(self) -> Any:
        return UNTRAINED


def orders_of(options: Options, pool: list[Question], kept: Path) -> dict[str, list[Question]]:
    if not kept.exists():
        always = not any(question.no_answer for question in pool)
        reader = mcmemnet.Reader.pretrained(always_answer=always, bfloat16=options.bfloat16)
        writing.write_json(kept, [each.to_dict()["confidence"] for each in reader.answer_all(pool)])
    rising = np.argsort(json.loads(kept.read_text()), kind="stable")
    shuffled = random.Random(0).sample(pool, len(pool))
    return dict(zip(ORDERS, ([pool[at] for at in rising], shuffled), strict=True))


def scores(
    options: Options, labels: list[Question], validation: list[Question], run: Path
) -> np.ndarray:
    """Returns the F1 on each validation question of a reader trained on the labels."""
    outcomes, data = run / "outcomes" / "validation.json", run.with_suffix(".jsonl")
    if not outcomes.exists():
        splits = {"train": labels, "validation": validation}
        lines = (to_line(each, split=split) for split in splits for each in splits[split])
        writing.write_text(data, "".join(lines))
        always = not any(question.no_answer for question in labels + validation)
        config = mcmemnet.Config(
            model="span",
            target=str(data),
            workdir=str(run),
            overwrite=True,
            epochs=options.epochs,
            always_answer=always,
            bfloat16=options.bfloat16,
            keep_untrained=False,  # As in teaching.
        )
        mcmemnet.train(config)
    return Outcomes.load(outcomes).correct


def main(options: Options) -> None:
    workdir = Path(options.workdir)
    for size in options.size:
        differences = []
        for domain in options.domain:
            dataset = open_data(str(Path(options.domains, domain)), options)
            pool = list(dataset.questions("train", options.pool))
            validation = sorted(dataset.questions("validation"), key=lambda each: each.id)
            validation = validation[: options.validation_size]
            f1 = {
                name: scores(options, order[:size], validation, workdir / f"{domain}-{size}-{name}")
                for name, order in orders_of(options, pool, workdir / f"{domain}.json").items()
            }
            differences.append(f1["least_sure"] - f1["random"])
            means = {name: percent(each.mean()) for name, each in f1.items()}
            _command.print_json({"domain": domain, "labels": size, **means})
        gain = np.mean([each.mean() for each in differences])
        error = np.sqrt(sum(each.var(ddof=1) / len(each) for each in differences)) / len(
            differences
        )
        _command.print_json(
            {"labels": size, "gain": percent(gain), "standard_error": percent(error)}
        )


if __name__ == "__main__":
    _command.run(main, Options)
