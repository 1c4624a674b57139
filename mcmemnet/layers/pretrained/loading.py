"""Fetches and runs the rereader's encoder. Nothing else imports what `mcmemnet[reread]` brings."""

import contextlib
import dataclasses
import importlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from mcmemnet.core.errors import UserError
from mcmemnet.layers.pretrained.word_pieces import SPECIAL

SHAPE = (
    *("vocabulary_size", "num_layers", "num_heads"),
    *("hidden_dim", "intermediate_dim", "max_sequence_length"),
)
"""The arguments of KerasHub's `BertBackbone` that a run folder stores."""
_FILES = ("config.json", "model.safetensors", "vocab.txt", "tokenizer_config.json")


@dataclasses.dataclass(frozen=True)
class Pretrained:
    """A BERT encoder, with the word pieces that it reads."""

    backbone: keras.Model
    pieces: list[str]
    lower_case: bool


def load(encoder: str, download: bool) -> Pretrained:
    """Opens a folder, or a Hugging Face name from its cache or the hub."""
    kind, folder = backbone_class(), Path(encoder).expanduser()
    if not folder.is_dir():
        folder = _fetch(encoder, download)
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise UserError(
            f"--encoder={encoder} lacks {', '.join(missing)}. It takes a BERT model in Hugging "
            "Face's layout, with its weights as safetensors: pickled weights are never loaded."
        )
    try:
        if (family := _json(folder / "config.json").get("model_type")) != "bert":
            raise ValueError(f"its model_type is {family!r}, and only 'bert' can be read")
        pieces = (folder / "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n")
        if absent := sorted(set(SPECIAL) - set(pieces)):
            raise ValueError(f"vocab.txt lacks {', '.join(absent)}")
        lower_case = _json(folder / "tokenizer_config.json").get("do_lower_case", True)
        backbone = kind.from_preset(str(folder.resolve()), dropout=0.0)
        if len(pieces) > backbone.vocabulary_size:
            raise ValueError("vocab.txt has more pieces than the model")
    except (ValueError, KeyError, _extra("safetensors").SafetensorError) as error:
        raise UserError(f"--encoder={encoder} can't be loaded: {error}.") from error
    return Pretrained(backbone, pieces, lower_case)


def backbone_class() -> Any:
    return _extra("keras_hub").models.BertBackbone


def read(
    backbone: keras.Model, ids: tf.Tensor, segments: tf.Tensor, blank: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Runs the backbone's layers in turn, since calling it would hide their attention.

    Args:
        ids: `[B, L]` word pieces, padded with -1.
        segments: `[B, L]`, padded likewise.
        blank: `[B]`, the place of a piece.

    Returns:
        Each piece's last state, `[B L, H]`, and each head's attention from the blank to it and
        from it to the blank, `[B L, 2 × layers × heads]`.
    """
    states = backbone.token_embedding(tf.maximum(ids, 0))
    states += backbone.position_embedding(states)
    states += backbone.segment_embedding(tf.maximum(segments, 0))
    states, between = backbone.embeddings_layer_norm(states), []
    at_blank = tf.one_hot(blank, tf.shape(ids)[1], dtype=states.dtype)[:, None, :, None]
    for layer in backbone.transformer_layers:
        states, attention = layer(states, padding_mask=ids >= 0, return_attention_scores=True)
        between += [tf.matmul(attention, at_blank, transpose_a=way) for way in (True, False)]
    attention = tf.transpose(tf.concat(between, 1)[..., 0], [0, 2, 1])
    heads = len(between) * backbone.num_heads
    return (
        tf.cast(tf.reshape(states, [-1, backbone.hidden_dim]), tf.float32),
        tf.cast(tf.reshape(attention, [-1, heads]), tf.float32),
    )


@contextlib.contextmanager
def fastest_precision(backbone: keras.Model) -> Iterator[None]:
    """What is traced within it computes in bfloat16, if oneDNN is on and the CPU has it."""
    cpu = Path("/proc/cpuinfo")
    native = cpu.exists() and {"avx512_bf16", "amx_bf16"} & set(cpu.read_text().split())
    # TensorFlow turns oneDNN on by itself for such a CPU.
    one_dnn = os.environ.get("TF_ENABLE_ONEDNN_OPTS", "1").lower() not in ("0", "false")
    layers = backbone._flatten_layers() if native and one_dnn else []
    for layer in layers:
        layer.dtype_policy = "mixed_bfloat16"
    try:
        yield
    finally:
        for layer in layers:
            layer.dtype_policy = "float32"


def _fetch(name: str, download: bool) -> Path:
    hub = _extra("huggingface_hub")
    reason = "--nodownload is set"
    for offline in (True, False)[: 1 + download]:
        try:
            folder = hub.snapshot_download(name, allow_patterns=_FILES, local_files_only=offline)
        except (OSError, ValueError, hub.errors.HfHubHTTPError) as error:
            reason = reason if offline else str(error).strip().splitlines()[0][:200]
            continue
        if not offline or all(Path(folder, file).exists() for file in _FILES):
            return Path(folder)
    raise UserError(
        f"--encoder={name} is not a folder, has no copy here and wasn't downloaded ({reason}). "
        f"Save {', '.join(_FILES)} from https://huggingface.co/{name}/tree/main in one folder, "
        "and pass that folder as --encoder."
    )


def _extra(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UserError(
            f"The rereader needs {module}, which can't be imported ({error}). Install it with: "
            "pip install 'mcmemnet[reread]', or in a checkout: pip install -e '.[reread]'"
        ) from error


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())
