"""Opens a pretrained encoder as Keras layers, for the rereader and the span reader."""

import dataclasses

import keras

from mcmemnet.encoders import checkpoint, hub
from mcmemnet.encoders.model_files import Part, Weights
from mcmemnet.encoders.vocabularies import ByteVocabulary, WordVocabulary
from mcmemnet.layers.pretrained.byte_pieces import BytePieces
from mcmemnet.layers.pretrained.pieces import Pieces
from mcmemnet.layers.pretrained.transformer import Transformer
from mcmemnet.layers.pretrained.word_pieces import WordPieces


@dataclasses.dataclass(frozen=True)
class Pretrained:
    """An encoder, with the tokeniser whose pieces it reads.

    Attributes:
        answer_head: None unless it was trained to point at answers.
        revision: The commit that it came from on Hugging Face's hub, or None for a folder.
    """

    transformer: Transformer
    pieces: Pieces
    answer_head: Part | None
    revision: str | None


def load(encoder: str, download: bool, dropout: float = 0.0) -> Pretrained:
    """Opens a BERT, DistilBERT or RoBERTa checkpoint, or raises a `UserError` that says why not.

    Args:
        encoder: A folder, or a Hugging Face name with an optional `@revision`.
        download: Whether the hub may be asked for a name that isn't in the cache.
        dropout: The transformer's rate while training.
    """
    found = hub.find(encoder, download)
    with checkpoint.opened(found) as (weights, vocabulary):
        transformer = _transformer_of(weights, dropout)
        return Pretrained(transformer, pieces_of(vocabulary), weights.answer_head(), found.revision)


def pieces_of(vocabulary: WordVocabulary | ByteVocabulary) -> Pieces:
    if isinstance(vocabulary, ByteVocabulary):
        byte_pieces = BytePieces(len(vocabulary.merges), vocabulary.prefix_space)
        byte_pieces.adapt(vocabulary.ids, vocabulary.merges)
        return byte_pieces
    word_pieces = WordPieces(
        len(vocabulary.pieces),
        vocabulary.lower_case,
        vocabulary.strip_accents,
        vocabulary.split_chinese,
    )
    word_pieces.adapt(vocabulary.pieces)
    return word_pieces


def _transformer_of(weights: Weights, dropout: float) -> Transformer:
    transformer = Transformer(**weights.architecture._asdict(), dropout=dropout)
    for name in ("words", "positions", "segments"):
        getattr(transformer.embeddings, name).embeddings.assign(weights.table(name))
    _fill(transformer.embeddings.norm, weights.embedding_norm())
    for number, block in enumerate(transformer.blocks):
        for name, part in weights.block(number).items():
            _fill(getattr(block, name), part)
    return transformer


def _fill(layer: keras.Layer, part: Part) -> None:
    for variable, values in zip(layer.weights, part, strict=True):
        variable.assign(values.reshape(variable.shape))
