"""`--model=span`."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.encoders.hub import DEFAULT_READER
from mcmemnet.models.flags import EncoderFlags, PrecisionFlags
from mcmemnet.models.spec import LARGE_OPS, EpochBudget, Spec


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    trained_blocks: int = option(
        5, "How many of the encoder's top blocks to train. The others are run only once.", least=0
    )
    always_answer: bool = option(False, "Make a run that never says no_answer.")
    keep_untrained: bool = option(True, "Let validation keep the first weights, or read with both.")
    min_precision: float | None = option(
        None,
        "Withhold enough answers for this share of the rest to be right.",
        least=0.01,
        most=0.999,
    )


SPEC = Spec(
    name="span",
    task="span",
    model_class="mcmemnet.models.span.model:SpanReader",
    flags=(EncoderFlags, PrecisionFlags, Flags),
    answering_flags=(PrecisionFlags,),
    defaults={
        "encoder": DEFAULT_READER,
        "batch_size": 8,
        "learning_rate": 7e-5,
        "weight_decay": 0.01,
        "max_norm": 1.0,
    },
    kept=("encoder", "trained_blocks"),
    inherited=("always_answer", "min_precision"),
    epoch_budget=EpochBudget(steps=64, fewest=2, most=4),
    optimizer="mcmemnet.models.updates:slow_adamw",
    start="mcmemnet.models.span.start:SpanStart",
    works_untrained=True,
    train_sample=16,
    shares_batches=True,
    environment=LARGE_OPS,
)
