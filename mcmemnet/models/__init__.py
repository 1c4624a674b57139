"""Readers: `keras.Model`s that map a batch to `Scores`."""

from mcmemnet.models.base import MemoryModel, Scores, scores
from mcmemnet.models.choice import ChoiceReader
from mcmemnet.models.end_to_end import EndToEnd
from mcmemnet.models.match import MatchReader
from mcmemnet.models.reread import Rereader
from mcmemnet.models.self_supervised import SelfSupervised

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
