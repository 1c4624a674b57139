"""`--model=self_supervised`."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.models.window.spec import window_spec


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    objective: str | None = option(None, "The loss.", choices=("hard", "summed", "binary"))
    top_window: bool = option(False, "Answer with the top window's candidate, not by summing.")


SPEC = window_spec(
    "self_supervised",
    "mcmemnet.models.self_supervised.model:SelfSupervised",
    "hard",
    Flags,
    ("top_window",),
)
