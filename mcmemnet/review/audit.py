"""How right a column's unchecked cells are, judged on checks that were drawn at random.

Those checks aren't learned from, so they can be held against the column as it is now, however
much it has learned since they were made.
"""

import bisect
import dataclasses
import functools
import math
import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import scipy

from mcmemnet.review.contents import Check, Reason
from mcmemnet.tables.cells import Cell, Value
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets.notices import counted

COVERAGE = 0.95
GOALS = (0.9, 0.95, 0.99)
_FEWEST = 5
"""Fewer random checks give an interval so wide that it is better left unsaid."""


@dataclasses.dataclass(frozen=True)
class Audit:
    """Shares are from 0 to 1.

    Attributes:
        drawn: The random checks that count.
        right: Those of them that the column now fills rightly.
        interval: Holds the share of the `unchecked` cells that are right, 19 times in 20.
        goal: The next round figure that the interval doesn't yet show.
        more: The random checks that would show it, if all were right. None if the checks so far
            speak against it.
        behind_gap: Random checks that will count again, once a cell before them has been checked.
    """

    unchecked: int
    drawn: int
    right: int
    interval: tuple[float, float]
    goal: float | None
    more: int | None
    behind_gap: int = 0

    @property
    def can_tell(self) -> bool:
        return self.drawn >= _FEWEST and self.unchecked > 0

    @property
    def finding(self) -> str:
        """Such as "About 95% right (83 to 99), from 40 random checks."."""
        if not self.unchecked:
            return "Every cell is checked."
        checks = f"{self.right:,} right of {counted(self.drawn, 'random check')}"
        if not self.drawn and not self.behind_gap:
            return "No random check yet says how right it is."
        if not self.can_tell:
            return f"Too few to tell: {checks}.{self._on_gap}"
        low, high = math.floor(round(100 * self.interval[0], 6)), math.ceil(100 * self.interval[1])
        return f"{low}% to {high}% right, going by {checks}.{self._on_gap}"

    @property
    def _on_gap(self) -> str:
        if not self.behind_gap:
            return ""
        return (
            " A new or changed cell has been drawn: check it at random, and "
            f"{self.behind_gap:,} more can count again."
        )

    @property
    def advice(self) -> str:
        """Such as "Check 40 more to show 90%."."""
        if not self.unchecked or self.goal is None:
            return ""
        if self.more is None:
            return f"To reach {self.goal:.0%}, correct its least sure cells."
        if self.more >= self.unchecked:
            return f"With so few left, check all {self.unchecked:,}."
        return f"Check {self.more:,}{' more' * bool(self.drawn)} to show {self.goal:.0%}."


def is_right(column: Column, guessed: Sequence[Value], checked: Sequence[Value]) -> bool:
    """Whether a guess needs no correction. Texts must have the same words, not just most."""
    given, right = [one.text for one in guessed], [one.text for one in checked]
    if column.kind in ("text", "clause"):
        return sorted(map(_words, given)) == sorted(map(_words, right))
    return len(given) == len(right) and all(column.hits(given, right))


def drawn_so_far(
    order: Sequence[str], checks: Mapping[str, Check]
) -> tuple[list[Check], str | None]:
    """Returns the random checks that count, and the content to check next, if any is left.

    They count as far as `order` has been checked without a gap. So a hard cell can't be skipped,
    and the sample stands for documents that came later only once their share has been checked.
    """
    drawn: list[Check] = []
    for content in order:
        if content not in checks:
            return drawn, content
        if checks[content].reason == Reason.RANDOM:
            drawn.append(checks[content])
    return drawn, None


def judge(
    column: Column,
    order: Sequence[str],
    checks: Mapping[str, Check],
    guessed: Callable[[str], Cell | None],
) -> Audit | None:
    """Audits a column. Returns None if a cell that was drawn has no guess yet.

    Args:
        order: The content of every text, as they are drawn.
        checks: Those of these texts, by content.
        guessed: Returns the column's present guess for a content.
    """
    drawn, verdicts = drawn_so_far(order, checks)[0], []
    for check in drawn:
        if not (guess := guessed(check.content)):
            return None
        verdicts.append(is_right(column, guess.values, check.values or ()))
    began = min((check.began for check in drawn), default=math.inf)
    picked = [
        check.guess_was_right
        for check in checks.values()
        if check.reason == Reason.CHOSEN and check.began > began
    ]
    behind_gap = sum(check.reason == Reason.RANDOM for check in checks.values()) - len(drawn)
    audit = audit_of(verdicts, len(order) - len(checks), picked)
    return dataclasses.replace(audit, behind_gap=behind_gap)


def audit_of(verdicts: Sequence[bool], unchecked: int, picked: Sequence[bool | None] = ()) -> Audit:
    """Works out the interval, and what it would take to show more.

    Args:
        verdicts: For each random check, whether the column is right.
        picked: For each cell that a person has picked since the first of those, whether its guess
            was right, if that is known. Taking the easy or the hard ones away leaves the rest
            worse or better than the sample, so the interval allows for both.
    """
    drawn, right = len(verdicts), sum(verdicts)
    if not unchecked:
        return Audit(0, drawn, right, (1.0, 1.0), None, None)
    surely_right, surely_wrong = picked.count(True), picked.count(False)

    def interval(more: int) -> tuple[float, float]:
        left, sample = unchecked - more, (right + more, drawn - right)
        fewest, most = _bounds(*sample, left)
        fewest_of_both, most_of_both = _bounds(*sample, left + len(picked))
        fewest = min(fewest, fewest_of_both - (len(picked) - surely_wrong))
        most = max(most, most_of_both - surely_right)
        return max(fewest, 0) / left, min(most, left) / left

    goal = next((one for one in GOALS if interval(0)[0] < one), None)
    more = None
    if goal and (right >= goal * drawn or drawn - right <= 1):  # One error may be bad luck.
        more = _first(lambda checks: interval(checks)[0] >= goal, unchecked)
    return Audit(unchecked, drawn, right, interval(0), goal, more)


def _first(is_enough: Callable[[int], bool], limit: int) -> int:
    """A number that is enough while the one before it is not, or else `limit`."""
    enough = 1
    while enough < limit and not is_enough(enough):
        enough += max(enough // 4, 1)
    return bisect.bisect_left(range(min(enough, limit)), True, lo=enough * 3 // 4, key=is_enough)


@functools.lru_cache(4096)
def _bounds(right: int, wrong: int, others: int) -> tuple[int, int]:
    """The fewest and the most of `others` cells that may be right, given a sample of their kind.

    It is Clopper and Pearson's interval for drawing without replacement, whose ends are
    quantiles of beta-binomial distributions.
    """
    tail = (1 - COVERAGE) / 2
    fewest = _quantile(tail, others, right, wrong + 1) if right else 0
    most = others - _quantile(tail, others, wrong, right + 1) if wrong else others
    return fewest, most


def _quantile(tail: float, trials: int, first: int, second: int) -> int:
    chances = scipy.stats.betabinom.pmf(np.arange(trials + 1), trials, first, second)
    return int(np.searchsorted(np.cumsum(chances), tail))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
