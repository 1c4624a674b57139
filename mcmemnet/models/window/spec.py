"""The flags, defaults, optimiser and start that the paper's two networks share."""

import dataclasses

from mcmemnet.core.options import Options, option
from mcmemnet.models.flags import WordFlags
from mcmemnet.models.spec import Spec


@dataclasses.dataclass(frozen=True, kw_only=True)
class WindowFlags(Options):
    encoding: str = option("bag", "How a window is embedded.", choices=("bag", "positional"))
    row_norm: float | None = option(None, "Length of an embedding at the start.", least=1e-6)
    exclude_named: bool = option(False, "Rule out the candidates that the question names.")
    renumber: bool = option(
        False, "Number a question's entities at random each time it is trained."
    )
    momentum: float = option(0.9, "Momentum of SGD.", least=0, most=0.9999)


def window_spec(
    name: str, model_class: str, objective: str, flags: type[Options], shape: tuple[str, ...] = ()
) -> Spec:
    """Returns the spec of a network that adds these flags to the shared ones."""
    return Spec(
        name=name,
        model_class=model_class,
        flags=(WordFlags, WindowFlags, flags),
        defaults={
            "embedding_size": 300,
            "row_norm": 2.0,
            "epochs": 6,
            "learning_rate": 1e-3,
            "weight_decay": 1e-4,
            "max_norm": 40.0,
            "objective": objective,
        },
        shape=("encoding", "embedding_size", "row_norm", "exclude_named", "renumber", *shape),
        from_files={"embedding_size": "word_vectors"},
        optimizer="mcmemnet.models.window.optimizer:sgd",
        start="mcmemnet.models.window.start:WindowStart",
        large_weights=True,
    )
