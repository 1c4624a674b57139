"""Memory networks that answer questions about a passage from few labelled examples."""

import pkgutil
from typing import TYPE_CHECKING, Any

from mcmemnet import _earlier_paths

if TYPE_CHECKING:
    from mcmemnet.answering.library import Library
    from mcmemnet.answering.reader import Reader
    from mcmemnet.core.errors import UserError
    from mcmemnet.core.question import Question
    from mcmemnet.data.for_keras import as_dataset
    from mcmemnet.runs.config import Config
    from mcmemnet.stats.paired import compare
    from mcmemnet.tasks.answer import Answer
    from mcmemnet.training.run import train

__all__ = [
    "Answer",
    "Config",
    "Library",
    "Question",
    "Reader",
    "UserError",
    "as_dataset",
    "compare",
    "train",
]

# Imported on first use, so that help and flag errors don't wait for TensorFlow.
_HOMES = {
    "Answer": "tasks.answer",
    "Config": "runs.config",
    "Library": "answering.library",
    "Question": "core.question",
    "Reader": "answering.reader",
    "UserError": "core.errors",
    "as_dataset": "data.for_keras",
    "compare": "stats.paired",
    "train": "training.run",
}

_earlier_paths.install()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mcmemnet' has no attribute {name!r}")
    return pkgutil.resolve_name(f"mcmemnet.{_HOMES[name]}:{name}")
