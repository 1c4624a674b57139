"""How well a column is filled, judged on its examples by cross-validation over documents."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Accuracy:
    """A column's F1 on examples that were held out in turn. Shares are from 0 to 1.

    Attributes:
        examples: How many documents it was judged on.
        values: How many values their cells hold.
        f1: None if there are too few to tell, and then so is `interval`.
        interval: Where the F1 on other documents like these is likely to be.
    """

    examples: int = 0
    values: int = 0
    f1: float | None = None
    interval: tuple[float, float] | None = None

    def __str__(self) -> str:
        if self.f1 is None or self.interval is None:
            return "too few examples to tell"
        low, high = self.interval
        return f"F1 {100 * self.f1:.0f} (likely {100 * low:.0f} to {100 * high:.0f})"
