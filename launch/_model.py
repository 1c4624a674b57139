"""The flags of the commands that open a trained run."""

import dataclasses

from mcmemnet.core.options import Options, option


@dataclasses.dataclass(frozen=True, kw_only=True)
class ModelFlags(Options):
    model_dir: str = option("", "A run folder.", required=True)
    reread_below: float | None = option(
        None,
        "Reread a question whose answer is less probable. Default: as trained.",
        least=0,
        most=1,
    )


@dataclasses.dataclass(frozen=True, kw_only=True)
class AnswerFlags(ModelFlags):
    min_confidence: float = option(
        0.0, "Withhold an answer that is less probable.", least=0, most=1
    )
