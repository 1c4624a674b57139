"""`--model=end_to_end`."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.readers.window.spec import window_spec


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    hops: int = option(1, "Hops of attention.", least=1)
    tied: bool = option(False, "Use matrix A as U.")


SPEC = window_spec(
    "end_to_end", "mcmemnet.readers.end_to_end.model:EndToEnd", "binary", Flags, ("hops", "tied")
)
