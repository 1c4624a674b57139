"""How well a column is filled, judged on its examples by cross-validation over documents."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.learner import Learner, Lesson, Reading
from mcmemnet.tables.column_reader.near_copies import groups_of
from mcmemnet.tables.column_reader.prepared import Folder
from mcmemnet.tables.columns import Column

FOLDS = 4
_LEAVE_ONE_OUT_UP_TO = 6
"""So few examples each get a fold, as a quarter of them is too much to do without."""
_FEWEST = 4
"""With fewer documents that hold a value or were given one, there are too few to tell."""
_COVERAGE = 0.95
TOO_FEW = "too few examples to tell"


@dataclasses.dataclass(frozen=True)
class Accuracy:
    """A column's F1 on examples that were held out in turn. Shares are from 0 to 1.

    Attributes:
        examples: How many documents it was judged on.
        values: How many values their cells hold.
        f1: None if there are too few to tell, and then so is `interval`.
        interval: Where the F1 on other documents like these is likely to be.
        right: How many of the examples' cells came out wholly right.
    """

    examples: int = 0
    values: int = 0
    f1: float | None = None
    interval: tuple[float, float] | None = None
    right: int = 0

    def __str__(self) -> str:
        counted = f"{self.right} of {self.examples} right"
        if self.f1 is None or self.interval is None:
            return f"{TOO_FEW} ({counted})" if self.examples else TOO_FEW
        low, high = self.interval
        return f"F1 {100 * self.f1:.0f} (likely {100 * low:.0f} to {100 * high:.0f}), {counted}"


@dataclasses.dataclass(frozen=True)
class Trial:
    """What was read in an example's document by a learner that hadn't seen it, or a near copy.

    Attributes:
        hits: Whether each of the reading's values is right.
        wanted: How many values the example has.
        group: The same number for near copies.
    """

    reading: Reading
    hits: tuple[bool, ...]
    wanted: int
    group: int

    @property
    def is_right(self) -> bool:
        """Whether the whole cell is."""
        return sum(self.hits) == len(self.hits) == self.wanted


class HeldOut(NamedTuple):
    """A lesson, with what was learned from the folds that hold neither it nor a near copy."""

    lesson: Lesson
    weights: Arrays
    group: int


def hold_out(
    learner: Learner, column: Column, lessons: Sequence[Lesson], folder: Folder
) -> list[HeldOut]:
    """Learns once without each fold."""
    groups = groups_of([lesson.document for lesson in lessons])
    folds = _folds(groups, [bool(lesson.values) for lesson in lessons])
    weights = {}
    for fold in set(folds):
        others = [lesson for lesson, its in zip(lessons, folds, strict=True) if its != fold]
        weights[fold] = learner.fit(column, others, folder)
    return list(map(HeldOut, lessons, [weights[fold] for fold in folds], groups))


def trial_of(learner: Learner, column: Column, held_out: HeldOut) -> Trial:
    reading = learner.read(column, held_out.weights, held_out.lesson.document)
    wanted = [value.text for value in held_out.lesson.values]
    hits = column.hits([value.text for value in reading.values], wanted)
    return Trial(reading, tuple(hits), len(wanted), held_out.group)


def f1_of(trials: Sequence[Trial]) -> float:
    """It is 1 if nothing was wanted and nothing given."""
    both = sum(len(one.hits) + one.wanted for one in trials)
    return 2 * sum(sum(one.hits) for one in trials) / both if both else 1.0


def accuracy_of(trials: Sequence[Trial]) -> Accuracy:
    """Gives the F1 an interval, as if each document that bears on it were one toss of a coin.

    The values of one document, or of its near copies, tend to be right or wrong together. So it is
    Clopper and Pearson's interval, for as many tosses as there are such groups.
    """
    counted = Accuracy(
        len(trials), sum(one.wanted for one in trials), right=sum(one.is_right for one in trials)
    )
    tosses = len({one.group for one in trials if one.hits or one.wanted})
    if tosses < _FEWEST:
        return counted
    f1, tail = f1_of(trials), (1 - _COVERAGE) / 2
    right, wrong = f1 * tosses, (1 - f1) * tosses
    low = scipy.special.betaincinv(right, wrong + 1, tail) if right else 0.0
    high = scipy.special.betaincinv(right + 1, wrong, 1 - tail) if wrong else 1.0
    return dataclasses.replace(counted, f1=f1, interval=(float(low), float(high)))


def _folds(groups: Sequence[int], has_value: Sequence[bool]) -> list[int]:
    """Deals out the groups like cards, first those with a value, so that every fold gets some."""
    with_value = np.bincount(np.array(groups, int), np.array(has_value, float)) > 0
    order = np.argsort(~with_value, kind="stable")
    count = len(order) if len(order) <= _LEAVE_ONE_OUT_UP_TO else FOLDS
    fold_of = {group: place % count for place, group in enumerate(order.tolist())}
    return [fold_of[group] for group in groups]
