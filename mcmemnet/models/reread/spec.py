"""`--model=reread`."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.models.flags import EncoderFlags, PrecisionFlags
from mcmemnet.models.match.spec import SPEC as FIRST_HOP
from mcmemnet.models.spec import LARGE_OPS, BaseModel, EpochBudget, Spec


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    reread_below: float | None = option(
        None,
        "Reread a question when the first hop's confidence is under this. Default for a trained "
        "run: as it was trained.",
        least=0,
        most=1,
    )


_OF_THE_SECOND_HOP = (
    "epochs",
    "patience",
    "batch_size",
    "learning_rate",
    "weight_decay",
    "max_norm",
)

SPEC = Spec(
    name="reread",
    model_class="mcmemnet.models.reread.model:Rereader",
    flags=(*FIRST_HOP.flags, EncoderFlags, PrecisionFlags, Flags),
    answering_flags=(PrecisionFlags, Flags),
    defaults={
        "encoder": "cross-encoder/ms-marco-MiniLM-L6-v2",
        "embedding_size": 16,
        "batch_size": 16,
        "learning_rate": 6e-5,
        "weight_decay": 0.01,
        "max_norm": 1.0,
        "reread_below": 0.7,
    },
    kept=(*FIRST_HOP.shape, "encoder"),
    inherited=("reread_below",),
    epoch_budget=EpochBudget(steps=120, fewest=1, most=3),
    optimizer="mcmemnet.models.updates:slow_adamw",
    start="mcmemnet.models.reread.start:RereadStart",
    base_model=BaseModel(FIRST_HOP.name, "first_hop", _OF_THE_SECOND_HOP),
    environment=LARGE_OPS,
)
