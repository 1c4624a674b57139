"""Opens a checkpoint in Hugging Face's layout, or says why it can't be used."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import safetensors

from mcmemnet.core.errors import UserError
from mcmemnet.encoders import tokenizer_files
from mcmemnet.encoders.hub import Found
from mcmemnet.encoders.model_files import Weights
from mcmemnet.encoders.vocabularies import ByteVocabulary, WordVocabulary

_DAMAGE = (ValueError, TypeError, AttributeError, KeyError, safetensors.SafetensorError)
"""What reading a damaged or foreign file may raise."""


class Checkpoint(NamedTuple):
    weights: Weights
    vocabulary: WordVocabulary | ByteVocabulary


@contextlib.contextmanager
def opened(found: Found) -> Iterator[Checkpoint]:
    """Weights are read one at a time, so damage may also be reported from inside the block."""
    try:
        weights = Weights(found.folder)
        size = weights.architecture.vocabulary_size
        yield Checkpoint(weights, tokenizer_files.read(found.folder, size))
    except _DAMAGE as error:
        cause = f"the setting {error} is missing" if isinstance(error, KeyError) else error
        if isinstance(error, safetensors.SafetensorError):
            cause = f"model.safetensors is damaged or cut short ({error})"
        advice = _how_to_fetch_again(found.folder) if found.revision else ""
        raise UserError(f"--encoder={found.name} can't be loaded: {cause}.{advice}") from error


def without_answer_head(name: str) -> UserError:
    return UserError(
        f"--encoder={name} has no answer head, so it can't answer without training. Name a model "
        "that was trained on SQuAD, or train this one with launch.train --flagfile=span.flags."
    )


def _how_to_fetch_again(snapshot: Path) -> str:
    return f" To download it afresh, delete {snapshot.parent.parent}."
