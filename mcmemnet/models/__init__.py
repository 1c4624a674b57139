"""The public Keras models. Importing this registers them, so Keras can load their files.

Their code is in `mcmemnet.readers`, whose specs can be read without importing TensorFlow.
"""

from mcmemnet.readers import base as base
from mcmemnet.readers.base import MemoryModel, scores
from mcmemnet.readers.choice.model import ChoiceReader
from mcmemnet.readers.end_to_end.model import EndToEnd
from mcmemnet.readers.match.model import MatchReader
from mcmemnet.readers.reread.model import Rereader
from mcmemnet.readers.self_supervised.model import SelfSupervised
from mcmemnet.readers.span.model import SpanReader
from mcmemnet.tasks.graph import Scores

__all__ = [
    "ChoiceReader",
    "EndToEnd",
    "MatchReader",
    "MemoryModel",
    "Rereader",
    "Scores",
    "SelfSupervised",
    "SpanReader",
    "scores",
]
