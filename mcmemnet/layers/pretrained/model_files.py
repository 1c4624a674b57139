"""Makes a transformer from a checkpoint's files. What we can't reproduce raises a ValueError."""

from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import safetensors

from mcmemnet.layers.pretrained import settings
from mcmemnet.layers.pretrained.transformer import Transformer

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


class AnswerHead(NamedTuple):
    """Maps a piece's state to the logits that an answer starts and ends there: `[H, 2]`, `[2]`."""

    kernel: np.ndarray
    bias: np.ndarray


def read(folder: Path, dropout: float) -> tuple[Transformer, AnswerHead | None]:
    """Returns the encoder, and its answer head if it was trained to answer questions."""
    config = _config(folder)
    family = config["model_type"]
    # RoBERTa counts positions from one past the id of its padding.
    unused = config.get("pad_token_id", 1) + 1 if family == "roberta" else 0
    transformer = Transformer(
        vocabulary_size=config["vocab_size"],
        num_layers=config["num_hidden_layers"],
        num_heads=config["num_attention_heads"],
        hidden_dim=config["hidden_size"],
        intermediate_dim=config["intermediate_size"],
        max_sequence_length=config["max_position_embeddings"] - unused,
        num_segments=config.get("type_vocab_size", 2),
        activation=_ACTIVATIONS[config.get("hidden_act", "gelu")],
        epsilon=float(config.get("layer_norm_eps", 1e-12)),
        dropout=dropout,
    )
    with safetensors.safe_open(folder / "model.safetensors", "np") as file:
        weights = _Weights(file, family)
        _fill(transformer, weights, family == "distilbert", unused)
        if "qa_outputs.weight" not in weights.names:
            return transformer, None
        kernel = weights.get("qa_outputs.weight", 2, transformer.hidden_dim).T
        return transformer, AnswerHead(kernel, weights.get("qa_outputs.bias", 2))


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


class _Weights:
    """An open safetensors file, whose names have lost their prefix and their older spellings."""

    def __init__(self, file: Any, family: str) -> None:
        self._file, self.names = file, {}
        for stored in file.keys():  # noqa: SIM118
            name = stored.removeprefix(f"{family}.")
            self.names[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = stored

    def get(self, name: str, *shape: int) -> np.ndarray:
        if name not in self.names:
            raise ValueError(f"model.safetensors lacks {name}")
        found = self._file.get_slice(self.names[name])
        if found.get_dtype() not in ("F64", "F32", "F16", "BF16"):
            raise ValueError(f"{name} is quantised, as {found.get_dtype()}")
        if tuple(found.get_shape()) != shape:
            raise ValueError(f"{name} is {found.get_shape()}, but config.json says {list(shape)}")
        values = self._file.get_tensor(self.names[name]).astype(np.float32, copy=False)
        if not np.isfinite(values).all():
            raise ValueError(f"{name} holds values that aren't finite")
        return values


def _fill(transformer: Transformer, weights: _Weights, distilled: bool, unused: int) -> None:
    """Copies the weights in one at a time, so that the file is never in memory as a whole."""
    embeddings = transformer.embeddings
    tables = [("word", embeddings.words, 0), ("position", embeddings.positions, unused)]
    tables += [] if distilled else [("token_type", embeddings.segments, 0)]
    for name, table, skipped in tables:
        shape = table.input_dim + skipped, table.output_dim
        values = weights.get(f"embeddings.{name}_embeddings.weight", *shape)
        table.embeddings.assign(values[skipped:])
    _fill_part(embeddings.norm, weights, "embeddings.LayerNorm")
    stack = "transformer.layer" if distilled else "encoder.layer"
    for number, block in enumerate(transformer.blocks):
        for part, names in _BLOCK.items():
            _fill_part(getattr(block, part), weights, f"{stack}.{number}.{names[distilled]}")


def _fill_part(part: keras.Layer, weights: _Weights, name: str) -> None:
    """Fills a projection or a normalisation. PyTorch stores a kernel as `[outputs, inputs]`."""
    scale, bias = part.weights
    shape = part.widths[::-1] if hasattr(part, "widths") else scale.shape
    values = keras.ops.transpose(weights.get(f"{name}.weight", *shape))
    scale.assign(keras.ops.reshape(values, scale.shape))
    bias.assign(weights.get(f"{name}.bias", shape[0]).reshape(bias.shape))
