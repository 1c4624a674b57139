"""Readers: `keras.Model`s that map a batch to `Scores`."""

from mcmemnet.readers import base as base
from mcmemnet.readers.base import MemoryModel, Scores, scores
from mcmemnet.readers.choice.model import ChoiceReader
from mcmemnet.readers.end_to_end.model import EndToEnd
from mcmemnet.readers.match.model import MatchReader
from mcmemnet.readers.reread.model import Rereader
from mcmemnet.readers.self_supervised.model import SelfSupervised

__all__ = [
    "ChoiceReader",
    "EndToEnd",
    "MatchReader",
    "MemoryModel",
    "Rereader",
    "Scores",
    "SelfSupervised",
    "scores",
]

_BY_FLAG = {
    "self_supervised": SelfSupervised,
    "end_to_end": EndToEnd,
    "match": MatchReader,
    "reread": Rereader,
    "choice": ChoiceReader,
}


def model_class(name: str) -> type[MemoryModel]:
    """Returns the class that `--model` names."""
    return _BY_FLAG[name]
