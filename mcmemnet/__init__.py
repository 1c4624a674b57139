"""Memory networks that answer questions about a passage from few labelled examples."""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mcmemnet.config import Config
    from mcmemnet.encoding.for_keras import as_dataset
    from mcmemnet.errors import UserError
    from mcmemnet.evaluation.paired import compare
    from mcmemnet.question import Question
    from mcmemnet.serving.answer import Answer
    from mcmemnet.serving.reader import Reader
    from mcmemnet.training.run import train

__all__ = ["Answer", "Config", "Question", "Reader", "UserError", "as_dataset", "compare", "train"]

# Imported on first use, so that help and flag errors don't wait for TensorFlow.
_HOMES = {
    "Answer": "serving.answer",
    "Config": "config",
    "Question": "question",
    "Reader": "serving.reader",
    "UserError": "errors",
    "as_dataset": "encoding.for_keras",
    "compare": "evaluation.paired",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mcmemnet' has no attribute {name!r}")
    return pkgutil.resolve_name(f"mcmemnet.{_HOMES[name]}:{name}")
