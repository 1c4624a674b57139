"""Opens a pretrained encoder: the one loader that the rereader and the span reader share."""

import dataclasses

import safetensors

from mcmemnet.core.errors import UserError
from mcmemnet.layers.pretrained import hub, model_files, tokenizer_files
from mcmemnet.layers.pretrained.model_files import AnswerHead
from mcmemnet.layers.pretrained.pieces import Pieces
from mcmemnet.layers.pretrained.transformer import Transformer

_DAMAGE = (ValueError, TypeError, AttributeError, KeyError, OSError, safetensors.SafetensorError)
"""What reading a damaged or foreign file may raise."""


@dataclasses.dataclass(frozen=True)
class Pretrained:
    """An encoder, with the tokeniser whose pieces it reads.

    Attributes:
        answer_head: None unless it was trained to point at answers.
        revision: The commit that it came from on Hugging Face's hub, or None for a folder.
    """

    transformer: Transformer
    pieces: Pieces
    answer_head: AnswerHead | None
    revision: str | None


def load(encoder: str, download: bool, dropout: float = 0.0) -> Pretrained:
    """Opens a BERT, DistilBERT or RoBERTa checkpoint, or raises a `UserError` that says why not.

    Args:
        encoder: A folder, or a Hugging Face name with an optional `@revision`.
        download: Whether the hub may be asked for a name that isn't in the cache.
        dropout: The transformer's rate while training.
    """
    folder, revision = hub.find(encoder, download)
    try:
        transformer, answer_head = model_files.read(folder, dropout)
        pieces = tokenizer_files.read(folder, transformer.embeddings.words.input_dim)
    except _DAMAGE as error:
        cause = f"the setting {error} is missing" if isinstance(error, KeyError) else error
        if isinstance(error, safetensors.SafetensorError):
            cause = f"model.safetensors is damaged or cut short ({error})"
        copy = f" To download it afresh, delete {folder.parent.parent}." if revision else ""
        raise UserError(f"--encoder={encoder} can't be loaded: {cause}.{copy}") from error
    return Pretrained(transformer, pieces, answer_head, revision)
