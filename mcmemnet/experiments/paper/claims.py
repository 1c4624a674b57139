"""Tests each of the paper's claims, and says in words whether it holds."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.evaluation.paired import Comparison, compare, compare_gains
from mcmemnet.experiments.paper import rows
from mcmemnet.experiments.paper.results import Results
from mcmemnet.experiments.paper.rows import Column

_AT_EACH_SIZE = (
    ("The curriculum beats plain training", rows.CIT, rows.PLAIN),
    ("Joint training beats plain training", rows.JOINT, rows.PLAIN),
    ("Joint training beats pre-training", rows.JOINT, rows.PRETRAIN),
    ("Weighting beats plain joint training", rows.WEIGHTED, rows.JOINT),
    ("The full method beats plain training", rows.BEST, rows.PLAIN),
)
_ORDERS = (
    ("Easy first beats hard first", rows.CIT, rows.REVERSED),
    ("Easy first beats random chapters", rows.CIT, rows.SHUFFLED),
)
_LEVEL = 0.05


@dataclasses.dataclass(frozen=True)
class Claim:
    """A claim that one row beats another, and its test. Each is a line of `claims.csv`.

    Attributes:
        difference: In points of test accuracy; `low` and `high` bound its 95% interval.
        holm: `p_value`, corrected for all the claims tested.
        paper: The paper's own difference, if it gives one.
        same_corpus: Whether the paper measured it on the same corpus.
    """

    claim: str
    compares: str
    data: str
    difference: float
    low: float
    high: float
    p_value: float
    holm: float
    paper: float | None
    same_corpus: bool
    verdict: str
    remark: str


class _Contrast(NamedTuple):
    """What a claim measures: the gain of row `a` over row `b`.

    With two columns, it is the gain in the first less the gain in the second.
    """

    claim: str
    a: str
    b: str
    columns: tuple[Column, ...]


def judge_claims(results: Results) -> tuple[list[Claim], list[str]]:
    """Returns the claims that have runs on both sides, and why each other one is untested."""
    tested, untested = [], []
    for contrast in _contrasts(results):
        sides = [
            (results.outcomes(contrast.a, column), results.outcomes(contrast.b, column))
            for column in contrast.columns
        ]
        seed_counts = [
            len(results.folders(row.name, row.column))
            for row in results.rows
            if row.name in (contrast.a, contrast.b) and row.column in contrast.columns
            if row.depends_on_seed
        ]
        try:
            if (contrast.a, contrast.b) == (rows.WEIGHTED, rows.JOINT):
                _check_weighting_acts(results, contrast.columns[0])
            if not all(runs for pair in sides for runs in pair):
                raise UserError(f"It needs runs of both {contrast.a} and {contrast.b}.")
            comparison = (
                compare(*sides[0]) if len(sides) == 1 else compare_gains(sides[0], sides[1])
            )
        except UserError as error:
            untested.append(f"Not tested: “{contrast.claim}”. {error}")
        else:
            tested.append((contrast, comparison, 1 in seed_counts))
    if len(results.sizes) == 1:
        untested.append("Not tested: that transfer fades. It needs --target_size twice or more.")
    corrected = holm([comparison.p_value for _, comparison, _ in tested])
    claims = [_claim(results, *test, p) for test, p in zip(tested, corrected, strict=True)]
    return claims, list(dict.fromkeys(untested))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction for making all of these tests."""
    order = np.argsort(p_values)
    scaled = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(scaled, 1)[np.argsort(order)].tolist()


def _contrasts(results: Results) -> Iterator[_Contrast]:
    sizes, planned = results.sizes, {row.name for row in results.rows}
    orders = [claim for claim in _ORDERS if claim[2] in planned]
    for claim, a, b in (*_AT_EACH_SIZE, *orders):
        for size in sizes:
            yield _Contrast(claim, a, b, (size,))
    if len(sizes) > 1:
        ends = (sizes[0], sizes[-1])
        yield _Contrast("Transfer fades as the target grows", rows.BEST, rows.PLAIN, ends)
    for row in results.rows:
        if row.control:
            claim = "Transferred vectors beat random ones"
            yield _Contrast(claim, row.name, row.control, (row.column,))


def _check_weighting_acts(results: Results, column: Column) -> None:
    """Refuses to judge two rows that train alike, as when both domains have the same size."""
    corpora = results.corpora
    runs = [
        row.runs[0] for row in results.rows if (row.name, row.column) == (rows.WEIGHTED, column)
    ]
    if corpora.source and runs and getattr(runs[0], "gamma", None) == 0.5:
        ratio = corpora.columns[column].counts["train"] / corpora.source.counts["train"]
        if 0.9 < ratio < 1.1:
            raise UserError(
                f"On {corpora.columns[column].label} F is {ratio:.3f} and γ is 0.5, so weighted "
                "training is all but the same as joint training."
            )


def _claim(
    results: Results, contrast: _Contrast, comparison: Comparison, one_seed: bool, corrected: float
) -> Claim:
    data = [results.corpora.columns[column] for column in contrast.columns]
    paper = _paper_difference(results, contrast)
    low, high = comparison.interval
    if not comparison.significant:
        verdict, remarks = "Not shown", ["The difference is within chance."]
    elif comparison.difference > 0:
        verdict, remarks = "Supported", []
    else:
        verdict, remarks = "Contradicted", ["The difference goes the other way."]
    if comparison.significant and corrected >= _LEVEL:
        remarks.append("This does not survive Holm's correction.")
    if paper is not None and paper > max(high, 0):
        remarks.append("With these settings, the interval falls short of the paper's gain.")
    if one_seed:
        remarks.append("With one seed, the spread over seeds is not counted.")
    return Claim(
        claim=contrast.claim,
        compares=f"{contrast.a} less {contrast.b}",
        data=" less ".join(each.label for each in data),
        difference=comparison.difference,
        low=low,
        high=high,
        p_value=comparison.p_value,
        holm=corrected,
        paper=paper,
        same_corpus=paper is not None and all(each.same_corpus for each in data),
        verdict=verdict,
        remark=" ".join(remarks),
    )


def _paper_difference(results: Results, contrast: _Contrast) -> float | None:
    gains = {}
    for column in contrast.columns:
        a, b = (results.paper(name, column)[-1] for name in (contrast.a, contrast.b))
        if a is None or b is None:
            return None
        gains[results.corpora.columns[column].paper] = a - b
    if len(gains) < len(contrast.columns):  # Both sizes are nearest to one of the paper's.
        return None
    first, *second = gains.values()
    return first - sum(second)
