"""`--model=match`."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.models.flags import WordFlags
from mcmemnet.models.spec import EpochBudget, Spec

MATCH_PARTS = (
    "alignment",
    "importance",
    "coverage",
    "context",
    "salience",
    "second_hop",
    "practice",
)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    without: tuple[str, ...] = option((), "Parts to leave out.", choices=MATCH_PARTS)


SPEC = Spec(
    name="match",
    model_class="mcmemnet.models.match.model:MatchReader",
    flags=(WordFlags, Flags),
    defaults={"embedding_size": 16, "learning_rate": 4e-3, "weight_decay": 0.05},
    shape=("embedding_size", "without"),
    epoch_budget=EpochBudget(steps=200, fewest=3, most=12),
    shares_batches=True,
)
