"""Memory networks that answer questions about a passage from few labelled examples."""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mcmemnet.config import Config
    from mcmemnet.errors import UserError
    from mcmemnet.evaluation.paired import compare
    from mcmemnet.question import Question
    from mcmemnet.training.run import train

__all__ = ["Config", "Question", "UserError", "compare", "train"]

# Imported on first use, so that help and flag errors don't wait for TensorFlow.
_HOMES = {
    "Config": "config",
    "Question": "question",
    "UserError": "errors",
    "compare": "evaluation.paired",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mcmemnet' has no attribute {name!r}")
    return pkgutil.resolve_name(f"mcmemnet.{_HOMES[name]}:{name}")
