"""`--model=match`."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.models.flags import WordFlags
from mcmemnet.models.spec import EpochBudget, Spec

MATCH_PARTS = (
    "alignment",  # Each nearby match's position relative to the mention.
    "importance",  # The weighting of those by their word's rarity, kind and place.
    "coverage",  # The share of the question that is found around a candidate's mentions.
    "context",  # Three common words a side of the mention and of the blank.
    "salience",  # How often and how early the candidate comes.
    "second_hop",  # Rescoring each mention, given its candidate's others and its rivals.
    "practice",  # Small questions made of the training passages, which help with ordinary ones.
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
