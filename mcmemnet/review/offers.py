"""Chooses the cell that a person should check next."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from mcmemnet.review.contents import Check, Reason
from mcmemnet.tables.cells import Cell


class Offer(NamedTuple):
    """A cell to check.

    Attributes:
        doubt: How much it needs checking, next to other cells.
        outranked_by: The audited cells that would have been offered first, had they not been
            checked already. They leave the audit when this one is checked, and are learned from.
            Otherwise the sample would keep its hardest cells while the unchecked ones lost theirs.
    """

    column: str
    content: str
    reason: Reason
    doubt: float = 0.0
    outranked_by: tuple[str, ...] = ()


def least_sure(
    column: str,
    guesses: Mapping[str, Cell],
    checks: Mapping[str, Check],
    skipped: Collection[str] = (),
) -> Offer | None:
    """The unchecked cell that is likeliest to be wrong, which also has most to teach.

    Args:
        guesses: By content, as are `checks` and `skipped`.
    """

    def rank(content: str) -> tuple[float, str]:
        return 1 - guesses[content].confidence, content

    open_cells = (one for one in guesses if one not in checks and one not in skipped)
    if (content := max(open_cells, key=rank, default=None)) is None:
        return None
    audited = (one for one, check in checks.items() if check.reason == Reason.RANDOM)
    ahead = tuple(one for one in audited if one in guesses and rank(one) > rank(content))
    return Offer(column, content, Reason.NEXT, rank(content)[0], ahead)
