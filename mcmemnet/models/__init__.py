"""The Keras models: a folder for each, with its layers, its features and its spec.

The names here are imported on first use, so that a spec can be read without TensorFlow.
"""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mcmemnet.models.base import MemoryModel, scores
    from mcmemnet.models.choice.model import ChoiceReader
    from mcmemnet.models.end_to_end.model import EndToEnd
    from mcmemnet.models.match.model import MatchReader
    from mcmemnet.models.reread.model import Rereader
    from mcmemnet.models.self_supervised.model import SelfSupervised
    from mcmemnet.models.span.model import SpanReader

__all__ = [
    "ChoiceReader",
    "EndToEnd",
    "MatchReader",
    "MemoryModel",
    "Rereader",
    "SelfSupervised",
    "SpanReader",
    "scores",
]

_HOMES = {
    "ChoiceReader": "choice.model:ChoiceReader",
    "EndToEnd": "end_to_end.model:EndToEnd",
    "MatchReader": "match.model:MatchReader",
    "Rereader": "reread.model:Rereader",
    "SelfSupervised": "self_supervised.model:SelfSupervised",
    "SpanReader": "span.model:SpanReader",
    "MemoryModel": "base:MemoryModel",
    "base": "base",
    "scores": "base:scores",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mcmemnet.models' has no attribute {name!r}")
    return pkgutil.resolve_name(f"mcmemnet.models.{_HOMES[name]}")
