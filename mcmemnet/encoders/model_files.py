"""Reads a checkpoint's settings and weights. What we can't reproduce raises a ValueError."""

from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401  It lets NumPy, and so safetensors, read bfloat16.
import numpy as np
import safetensors

from mcmemnet.encoders import settings

_ACTIVATIONS = {
    **dict.fromkeys(("gelu", "gelu_python"), "gelu"),
    **dict.fromkeys(("gelu_new", "gelu_fast", "gelu_pytorch_tanh"), "gelu_tanh"),
    **dict.fromkeys(("silu", "swish"), "silu"),
    "relu": "relu",
}
_DISTILBERT_SETTINGS = {
    "num_hidden_layers": "n_layers",
    "num_attention_heads": "n_heads",
    "hidden_size": "dim",
    "intermediate_size": "hidden_dim",
    "hidden_act": "activation",
}
_BLOCK = {
    "query": ("attention.self.query", "attention.q_lin"),
    "key": ("attention.self.key", "attention.k_lin"),
    "value": ("attention.self.value", "attention.v_lin"),
    "mix": ("attention.output.dense", "attention.out_lin"),
    "attention_norm": ("attention.output.LayerNorm", "sa_layer_norm"),
    "widen": ("intermediate.dense", "ffn.lin1"),
    "narrow": ("output.dense", "ffn.lin2"),
    "output_norm": ("output.LayerNorm", "output_layer_norm"),
}
"""Each part of a block, with its name in BERT and RoBERTa, and its name in DistilBERT."""
NORMS = ("attention_norm", "output_norm")
PARTS = tuple(_BLOCK)


class Architecture(NamedTuple):
    """The arguments of `layers.pretrained.transformer.Transformer`, which explains them."""

    vocabulary_size: int
    num_layers: int
    num_heads: int
    hidden_dim: int
    intermediate_dim: int
    max_sequence_length: int
    num_segments: int
    activation: str
    epsilon: float


class Part(NamedTuple):
    """A dense layer's kernel `[inputs, outputs]`, or a normalisation's scale, and its bias."""

    kernel: np.ndarray
    bias: np.ndarray


def _config(folder: Path) -> dict[str, Any]:
    """Returns `config.json`, under BERT's names."""
    config = {"model_type": "missing"} | settings.read(folder / "config.json")
    settings.require(config, "config.json", model_type=("bert", "distilbert", "roberta"))
    if config["model_type"] == "distilbert":
        config |= {bert: config[own] for bert, own in _DISTILBERT_SETTINGS.items() if own in config}
        config |= {"type_vocab_size": 0, "layer_norm_eps": 1e-12}
    settings.require(
        config,
        "config.json",
        hidden_act=tuple(_ACTIVATIONS),
        position_embedding_type=("absolute",),
        is_decoder=(False,),
        pruned_heads=({},),
    )
    return config


class Weights:
    """A safetensors file, under our names. Each weight is read when it is asked for."""

    def __init__(self, folder: Path) -> None:
        config = _config(folder)
        family = config["model_type"]
        self._path, self._distilled = folder / "model.safetensors", family == "distilbert"
        # RoBERTa counts positions from one past the id of its padding.
        self._unused_positions = config.get("pad_token_id", 1) + 1 if family == "roberta" else 0
        self.architecture = Architecture(
            vocabulary_size=config["vocab_size"],
            num_layers=config["num_hidden_layers"],
            num_heads=config["num_attention_heads"],
            hidden_dim=config["hidden_size"],
            intermediate_dim=config["intermediate_size"],
            max_sequence_length=config["max_position_embeddings"] - self._unused_positions,
            num_segments=config.get("type_vocab_size", 2),
            activation=_ACTIVATIONS[config.get("hidden_act", "gelu")],
            epsilon=float(config.get("layer_norm_eps", 1e-12)),
        )
        self._width, heads = self.architecture.hidden_dim, self.architecture.num_heads
        if heads < 1 or self._width % heads:
            raise ValueError(f"a width of {self._width} can't be shared among {heads} heads")
        self._names = {}  # Without their prefix and their older spellings.
        with safetensors.safe_open(self._path, "np") as file:
            stored_names = file.keys()
        for stored in stored_names:
            name = stored.removeprefix(f"{family}.")
            self._names[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = stored

    def table(self, name: str) -> np.ndarray:
        """Returns the embeddings of "words", "positions" or "segments"."""
        sizes = self.architecture
        if name == "segments" and self._distilled:
            return np.zeros((1, self._width), np.float32)
        stored, rows, skipped = {
            "words": ("word", sizes.vocabulary_size, 0),
            "positions": ("position", sizes.max_sequence_length, self._unused_positions),
            "segments": ("token_type", max(sizes.num_segments, 1), 0),
        }[name]
        table = self._get(f"embeddings.{stored}_embeddings.weight", rows + skipped, self._width)
        return table[skipped:]

    def embedding_norm(self) -> Part:
        return self._part("embeddings.LayerNorm", self._width)

    def block(self, number: int) -> dict[str, Part]:
        """Returns each of a block's `PARTS`."""
        stack = "transformer.layer" if self._distilled else "encoder.layer"
        width, wide = self._width, self.architecture.intermediate_dim
        shapes: dict[str, tuple[int, ...]] = {"widen": (wide, width), "narrow": (width, wide)}
        shapes |= dict.fromkeys(NORMS, (width,))
        return {
            part: self._part(
                f"{stack}.{number}.{names[self._distilled]}", *shapes.get(part, (width, width))
            )
            for part, names in _BLOCK.items()
        }

    def answer_head(self) -> Part | None:
        """Maps a piece's state to start and end logits. Most encoders weren't trained to."""
        trained = "qa_outputs.weight" in self._names
        return self._part("qa_outputs", 2, self._width) if trained else None

    def relevance_head(self) -> tuple[Part, Part]:
        """A BERT cross-encoder's two layers, from its first piece's state to one logit."""
        width = self._width
        return self._part("pooler.dense", width, width), self._part("classifier", 1, width)

    def _part(self, name: str, *shape: int) -> Part:
        """PyTorch stores a kernel as `[outputs, inputs]`."""
        return Part(self._get(f"{name}.weight", *shape).T, self._get(f"{name}.bias", shape[0]))

    def _get(self, name: str, *shape: int) -> np.ndarray:
        if name not in self._names:
            raise ValueError(f"model.safetensors lacks {name}")
        # What is read stays in memory for as long as the file is open.
        with safetensors.safe_open(self._path, "np") as file:
            found = file.get_slice(self._names[name])
            if found.get_dtype() not in ("F64", "F32", "F16", "BF16"):
                raise ValueError(f"{name} is quantised, as {found.get_dtype()}")
            if tuple(found.get_shape()) != shape:
                raise ValueError(
                    f"{name} is {found.get_shape()}, but config.json says {list(shape)}"
                )
            values = file.get_tensor(self._names[name]).astype(np.float32, copy=False)
        if not np.isfinite(values).all():
            raise ValueError(f"{name} holds values that aren't finite")
        return values
