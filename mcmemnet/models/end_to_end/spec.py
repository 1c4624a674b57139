"""`--model=end_to_end`."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.models.window.spec import window_spec


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    hops: int = option(1, "Hops of attention.", least=1)
    tied: bool = option(False, "Use matrix A as U.")
    self_supervision: bool = option(False, "Add the hard rule's loss on the last hop's attention.")


SPEC = dataclasses.replace(
    window_spec(
        "end_to_end",
        "mcmemnet.models.end_to_end.model:EndToEnd",
        "binary",
        Flags,
        ("hops", "tied"),
    ),
    objective_with={"self_supervision": "binary_and_hard"},
)
