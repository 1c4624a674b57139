"""Fits the weights of `answers/span_shapes.py`, and the pretrained reader's confidence.

python -m benchmarks.shape_weights --domains=real-questions

It asks validation questions, and training questions that no run of 256 labels has seen. With
--runs, the folder in which `benchmarks.span` left such runs, it fits `TAUGHT`. Without, it fits
`PRETRAINED`, and then the default `span_weights` of `answers/fitted.py`.
"""

import dataclasses
from pathlib import Path
from typing import NamedTuple

import numpy as np

from launch import _command
from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_answer import RIGHT_F1
from mcmemnet.answers.span_rules import FARTHEST, SPANS
from mcmemnet.answers.span_shapes import Shape
from mcmemnet.core.options import DataOptions, Options, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data
from mcmemnet.evaluation import confidence, overlap
from mcmemnet.evaluation.outcomes import percent
from mcmemnet.reading import decoding
from mcmemnet.reading.reader import SpanReader
from mcmemnet.tasks.span.fitting import fit_shape_weights

_TAUGHT_ON = 256
_PLAIN = Shape(margin=1 / 1.5)
"""The margin alone, at about its best temperature."""
_FOR_TAUGHT = {"sleep": 300, "covid": 300, "policy": 300, "reviews": 300}
_FOR_PRETRAINED = {"sleep": 500, "covid": 500, "wiki/source.json": 1200}
"""Half are plain questions of fact, so that the weights don't pad a name or a figure."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    domains: str = option("", "The folder of domains.", required=True)
    runs: str = option("", "The folder with DOMAIN-256-0.")


class Read(NamedTuple):
    """The spans among which one question's answer is chosen."""

    spans: np.ndarray
    shapes: np.ndarray
    f1: np.ndarray

    def pick(self, weights: Shape) -> decoding.Pick:
        return decoding.choose(self.spans, self.shapes, list(weights))


def questions_of(flags: Flags, name: str, count: int) -> list[Question]:
    dataset = open_data(str(Path(flags.domains, name)), DataOptions())
    if "validation" in dataset.splits:
        training = sorted(dataset.questions("train"), key=lambda question: question.id)
        questions = [*dataset.questions("validation"), *training[_TAUGHT_ON * bool(flags.runs) :]]
    else:
        questions = sorted(dataset.questions("all"), key=lambda question: question.id)
    return [question for question in questions if question.answers][:count]


def read(reader: SpanReader, question: Question) -> Read:
    texts, spans, shapes = reader.best_spans(question.passage, question.question)
    return Read(spans, shapes, np.array([overlap.f1(text, question.answers) for text in texts]))


def fitted(reads: list[Read]) -> Shape:
    shapes = np.full((len(reads), SPANS, len(_PLAIN)), -2 * FARTHEST)
    f1 = np.zeros((len(reads), SPANS))
    for row, one in enumerate(reads):
        shapes[row, : len(one.f1)], f1[row, : len(one.f1)] = one.shapes, one.f1
    return Shape(*np.round(fit_shape_weights(shapes, f1, _PLAIN), 2).tolist())


def f1_of(reads: list[Read], weights: Shape) -> float:
    return percent(float(np.mean([one.f1[one.pick(weights).number] for one in reads])))


def main(flags: Flags) -> None:
    domains = {}
    for name, count in (_FOR_TAUGHT if flags.runs else _FOR_PRETRAINED).items():
        run = Path(flags.runs, f"{name}-{_TAUGHT_ON}-0")
        reader = SpanReader.load(run) if flags.runs else SpanReader.pretrained()
        domains[name] = [read(reader, question) for question in questions_of(flags, name, count)]
    every = [one for reads in domains.values() for one in reads]
    weights = fitted(every)
    for name, reads in domains.items():
        others = fitted([one for other in domains if other != name for one in domains[other]])
        tried = {"margin_alone": _PLAIN, "fitted": weights, "fitted_on_the_others": others}
        _command.print_json({"domain": name} | {how: f1_of(reads, tried[how]) for how in tried})
    print(f"{'TAUGHT' if flags.runs else 'PRETRAINED'} = {weights}")
    if not flags.runs:
        picks = [one.pick(weights) for one in every]
        right = [one.f1[pick.number] >= RIGHT_F1 for one, pick in zip(every, picks, strict=True)]
        traits = [pick.traits for pick in picks]
        print(confidence.fit_logistic(traits, right, Fitted().span_weights).round(2).tolist())


if __name__ == "__main__":
    _command.run(main, Flags)
