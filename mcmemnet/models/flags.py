"""Flags that several models share."""

import dataclasses

from mcmemnet.core.options import Options, option


@dataclasses.dataclass(frozen=True, kw_only=True)
class WordFlags(Options):
    """For a model that has a vocabulary of its own."""

    embedding_size: int | None = option(None, "Width of a word's embedding: p.", least=1)
    word_vectors: str | None = option(None, "A word2vec or GloVe file.")
    min_count: int = option(5, "A word seen less often in training is unknown.", least=1)


@dataclasses.dataclass(frozen=True, kw_only=True)
class EncoderFlags(Options):
    """For a model that has a pretrained encoder."""

    encoder: str | None = option(
        None,
        "The pretrained encoder: a folder, or a Hugging Face NAME or NAME@REVISION. Default: the "
        "model's own.",
    )


@dataclasses.dataclass(frozen=True, kw_only=True)
class PrecisionFlags(Options):
    """Likewise, and also for the commands that answer."""

    bfloat16: bool | None = option(
        None,
        "Let TensorFlow read in bfloat16 where that is faster, which needs Linux and AVX-512 BF16 "
        "or AMX. A few answers change. Training steps always use it where they can.",
    )
