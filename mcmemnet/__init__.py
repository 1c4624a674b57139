"""Memory networks that answer questions about a passage from few labelled examples."""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mcmemnet.answers.answer import Answer
    from mcmemnet.core.errors import UserError
    from mcmemnet.core.question import Question
    from mcmemnet.data.for_keras import as_dataset
    from mcmemnet.evaluation.paired import compare
    from mcmemnet.library.library import Library
    from mcmemnet.reader import Reader
    from mcmemnet.runs.config import Config
    from mcmemnet.teaching.labels.store import Labels
    from mcmemnet.teaching.teacher import Teacher
    from mcmemnet.training.run import train

__all__ = [
    "Answer",
    "Config",
    "Labels",
    "Library",
    "Question",
    "Reader",
    "Teacher",
    "UserError",
    "as_dataset",
    "compare",
    "train",
]

# Imported on first use, so that help and flag errors don't wait for TensorFlow.
_HOMES = {
    "Answer": "answers.answer",
    "Config": "runs.config",
    "Labels": "teaching.labels.store",
    "Library": "library.library",
    "Question": "core.question",
    "Reader": "reader",
    "Teacher": "teaching.teacher",
    "UserError": "core.errors",
    "as_dataset": "data.for_keras",
    "compare": "evaluation.paired",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mcmemnet' has no attribute {name!r}")
    return pkgutil.resolve_name(f"mcmemnet.{_HOMES[name]}:{name}")
