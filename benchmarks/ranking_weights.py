"""Fits the weights of `library/ranking.py`, or with --search those of `search/scoring.py`.

python -m benchmarks.ranking_weights --domains=real-questions --contracts=real-tables/contracts \\
  --workdir=runs/ranking

It asks validation and training questions, some with their own document left out. What is rescored
and read depends on the weights in use, so paste the new ones in, and run it again until they
settle. Keep a new `RANK` only if the credit rises: it is fitted on what it let be read, so it grows
sharper each time. The first run takes about six minutes of CPU. The models' outputs are kept in
--workdir.
"""

import collections
import dataclasses
import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from benchmarks import _asked_folders
from benchmarks._folders import document_of, folder_of, holds_answer
from benchmarks._kept_reader import KeptReader
from launch import _command
from mcmemnet.answers.span_answer import RIGHT_F1
from mcmemnet.core.options import DataOptions, Options, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data
from mcmemnet.evaluation import overlap
from mcmemnet.evaluation.calibration import calibration_error
from mcmemnet.evaluation.outcomes import percent
from mcmemnet.library import ranking
from mcmemnet.library.answer import Found, LibraryAnswer, Source
from mcmemnet.library.inquiry import Inquiry, inquire
from mcmemnet.library.pooling import Pooled, pooled
from mcmemnet.search import scoring
from mcmemnet.search.index import Index
from mcmemnet.search.snapshot import Snapshot

_HOME_ANSWERED = 0.81
"""The bias of `SUPPORT` lets so many of covid's questions get an answer at home."""
_SEARCHED = {
    "covid": ("validation", "train"),
    "sleep": ("validation", "train"),
    "wiki/source.json": ("all",),
}
_NEVER = 100.0
"""Minus the logit of a question that gets no answer under any weights."""
_PULL = 0.05
"""Times the squared weights, to keep them finite."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    domains: str = option("", "The folder with sleep, covid and wiki.", required=True)
    contracts: str = option("", "The folder of contracts, with their sheets.", required=True)
    workdir: str = option("", "For the folders, their indexes and the outputs.", required=True)
    search: bool = option(False, "Fit only the search's weights, on which the others depend.")


class Asked(NamedTuple):
    """A question of a `group`, and the `credit` from 0 to 1 that an answer would get."""

    group: str
    inquiry: Inquiry
    has_answer: bool
    credit: Callable[[Source], float]


class Outcome(NamedTuple):
    """What the weights in use made of a question, with the credit of its best guess."""

    asked: Asked
    read: Pooled | None
    credit: float

    @classmethod
    def of(cls, asked: Asked) -> "Outcome":
        read = pooled(asked.inquiry)
        earns = read and asked.has_answer
        return cls(asked, read, asked.credit(read.found[0].sources[0]) if read and earns else 0.0)

    @property
    def is_given(self) -> bool:
        return bool(self.read and self.read.is_supported)

    @property
    def is_right(self) -> bool:
        return self.credit >= RIGHT_F1


def first(flags: Flags, data: str, split: str, count: int | None = None) -> list[Question]:
    questions = open_data(str(Path(flags.domains, data)), DataOptions()).questions(split)
    answerable = (question for question in questions if question.answers)
    return sorted(answerable, key=lambda question: question.id)[:count]


def snapshot_of(flags: Flags, data: str) -> Snapshot:
    folder = folder_of(Path(flags.domains, data), Path(flags.workdir, "folders"))
    return Index(folder, Path(flags.workdir)).snapshot


def domain_questions(flags: Flags, reader: KeptReader) -> Iterator[Asked]:
    covid = first(flags, "covid", "validation"), first(flags, "covid", "train")
    wiki = first(flags, "wiki/source.json", "all", 90)
    for data, at_home, left_out in (
        ("covid", covid[0] + covid[1], covid[0] + covid[1][:160]),
        ("sleep", first(flags, "sleep", "validation") + first(flags, "sleep", "train"), []),
        ("wiki/source.json", wiki, wiki[:50]),
    ):
        snapshot = snapshot_of(flags, data)
        for has_answer, questions in ((True, at_home), (False, left_out)):
            for question in questions:
                others = tuple(set(snapshot.names) - {document_of(question.passage)})
                within = None if has_answer else others
                (inquiry,) = inquire(snapshot, reader, [question.question], within)

                def credit(source: Source, accepted: Sequence[str] = question.answers) -> float:
                    return overlap.f1(source.text, accepted)

                yield Asked(data.partition("/")[0], inquiry, has_answer, credit)


def contract_questions(flags: Flags, reader: KeptReader) -> Iterator[Asked]:
    data, workdir = Path(flags.contracts), Path(flags.workdir)
    cases = list(itertools.islice(_asked_folders.training_contracts(data, workdir), 210))
    snapshot = Index(cases[0].path, workdir).snapshot
    for case in cases:
        (inquiry,) = inquire(snapshot, reader, [case.question], None)

        def credit(source: Source, case: _asked_folders.Case = case) -> float:
            asked, found = Question(passage="", question=case.question), Found("", 1, (source,))
            return case.is_right(LibraryAnswer(question=asked, status="ok", found=(found,)))

        yield Asked("contracts", inquiry, bool(case.expected), credit)


def best_of(loss: Callable[[np.ndarray], float], start: Any) -> Any:
    """Returns the weights with the least loss, as a named tuple like `start`."""
    found = minimize(lambda weights: loss(weights) + _PULL * weights @ weights, np.array(start))
    return type(start)(*found.x.round(2).tolist())


def fit_choice(choices: Sequence[Sequence[tuple[Any, bool]]], start: Any) -> Any:
    """The loss is minus the log of the attention on the right ones among each choice's traits."""
    useful = [choice for choice in choices if any(is_right for _, is_right in choice)]
    traits = np.zeros((len(useful), max(map(len, useful)), len(start)))
    real, right = np.zeros((2, *traits.shape[:2]))
    for row, choice in enumerate(useful):
        for column, (own, is_right) in enumerate(choice):
            traits[row, column], real[row, column], right[row, column] = own, 1, is_right

    def loss(weights: np.ndarray) -> float:
        logits = traits @ weights
        return float((logsumexp(logits, 1, real) - logsumexp(logits, 1, right)).sum())

    return best_of(loss, start)


def fit_chance(traits: Sequence[Any], truths: Sequence[bool], start: Any, most: Any = 1) -> Any:
    """A logistic regression, whose probabilities go up to `most`."""
    matrix = np.array(traits)

    def loss(weights: np.ndarray) -> float:
        chances = (most * expit(matrix @ weights)).clip(1e-6, 1 - 1e-6)
        return float(-np.log(np.where(truths, chances, 1 - chances)).sum())

    return best_of(loss, start)


def fit_rank(asked: Sequence[Asked]) -> ranking.Rank:
    choices = [
        [
            (
                ranking.Rank(hit.score, ranking.relevance_of(hit), *read.traits),
                bool(read.guesses) and one.credit(read.guesses[0][0]) >= RIGHT_F1,
            )
            for read in one.inquiry.readings
            for hit in read.hits[:1]
        ]
        for one in asked
        if one.has_answer
    ]
    return fit_choice(choices, ranking.RANK)


def fit_estimate(asked: Sequence[Asked]) -> ranking.Estimate:
    """Least squares, on the passages that were both rescored and read."""
    hits = [reading.hits[0] for one in asked for reading in one.inquiry.readings]
    traits = [ranking.Estimate(hit.likeness, hit.score) for hit in hits]
    weights = np.linalg.lstsq(traits, np.array([hit.relevance for hit in hits]), rcond=None)[0]
    return ranking.Estimate(*weights.round(2).tolist())


def fit_support(outcomes: Sequence[Outcome]) -> ranking.Support:
    """Tells right answers from those to questions that have none. Other wrong ones don't count."""
    clear = [one for one in outcomes if one.read and (one.is_right or not one.asked.has_answer)]
    traits = [one.read.support for one in clear if one.read]
    weights = fit_chance(traits, [one.is_right for one in clear], ranking.SUPPORT)
    logits = [
        ranking.weighed(one.read.support, weights)
        if one.read and not one.read.support.is_hopeless
        else -_NEVER
        for one in outcomes
        if one.asked.group == "covid" and one.asked.has_answer
    ]
    shift = float(np.quantile(logits, 1 - _HOME_ANSWERED))
    return weights._replace(bias=round(weights.bias - shift, 2))


def fit_trust(outcomes: Sequence[Outcome]) -> ranking.Trust:
    given = [one for one in outcomes if one.is_given and one.asked.has_answer]
    traits = [one.read.trust for one in given if one.read]
    shares = np.array([one.read.share for one in given if one.read])
    return fit_chance(traits, [one.is_right for one in given], ranking.TRUST, shares)


def fit_match(flags: Flags) -> scoring.Match:
    """Search needs no model, so its weights are fitted on many more questions."""
    choices = []
    for data, splits in _SEARCHED.items():
        snapshot = snapshot_of(flags, data)
        for question in (each for split in splits for each in first(flags, data, split, 600)):
            hits = scoring.search(snapshot, question.question)
            choices.append([(hit.match, holds_answer(hit.passage, question)) for hit in hits])
    return fit_choice(choices, scoring.WEIGHTS)


def report(outcomes: Sequence[Outcome]) -> None:
    """Prints how the weights in use do on these same questions."""
    groups = collections.defaultdict(list)
    for one in outcomes:
        groups[one.asked.group, one.asked.has_answer].append(one)
    for (name, has_answer), group in groups.items():
        given = [one for one in group if one.is_given]
        row = {"set": name, "has_answer": has_answer, "questions": len(group)}
        row["answered"] = percent(len(given) / len(group))
        row["read"] = round(np.mean([len(one.asked.inquiry.readings) for one in group]), 1)
        if has_answer:
            confidence = np.array([one.read.found[0].confidence for one in given if one.read])
            right = np.array([one.is_right for one in given])
            row["credit"] = percent(sum(one.credit for one in group) / len(group))
            row |= {"right": percent(right.mean()), "confidence": percent(confidence.mean())}
            row["calibration_error"] = percent(calibration_error(confidence, right))
        _command.print_json(row)


def main(flags: Flags) -> None:
    if flags.search:
        print(f"WEIGHTS = {fit_match(flags)}")
        return
    reader = KeptReader(Path(flags.workdir, "readings.jsonl"))
    asked = [*domain_questions(flags, reader), *contract_questions(flags, reader)]
    outcomes = [Outcome.of(one) for one in asked]
    report(outcomes)
    print(f"ESTIMATE = {fit_estimate(asked)}")
    print(f"RANK = {fit_rank(asked)}")
    print(f"SUPPORT = {fit_support(outcomes)}")
    print(f"TRUST = {fit_trust(outcomes)}")


if __name__ == "__main__":
    _command.run(main, Flags)
