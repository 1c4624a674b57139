"""BERT, DistilBERT and RoBERTa models with random weights, in Hugging Face's layout."""

import json
import string
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from mcmemnet import models
from mcmemnet.encoders.vocabularies import byte_letters
from mcmemnet.text.vocabulary import FIRST_WORD

LETTERS = string.ascii_lowercase + string.digits
PIECES = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "entity", "today", "in", "by", "ann", "met"),
    *string.punctuation,
    *LETTERS,
    *(f"##{letter}" for letter in LETTERS),
]
MERGES = [
    *(("Ġ", letter) for letter in string.ascii_letters),
    *(pair.split() for pair in ("e t", "Ġm et", "n n", "A nn", "ĠA nn", "Ġi n", "h e", "Ġt he")),
    *(pair.split() for pair in ("a a", "aa aa", "' s", "Ã ©")),
]
BYTE_PIECES = [
    *("<s>", "<pad>", "</s>", "<unk>"),
    *byte_letters(),
    *map("".join, MERGES),
    "<mask>",
]
FAMILIES = ("bert", "distilbert", "roberta")
WIDTH = 8


def write(folder, family="bert", answer_head=False, layers=1, length=128, **config):
    """Writes a checkpoint that reads `length` pieces. `config` goes into `config.json`."""
    folder.mkdir(parents=True, exist_ok=True)
    size = len(BYTE_PIECES if family == "roberta" else PIECES)
    positions = length + 2 * (family == "roberta")
    names = ("num_hidden_layers", "num_attention_heads", "hidden_size", "intermediate_size")
    if family == "distilbert":
        names = ("n_layers", "n_heads", "dim", "hidden_dim")
    usual = {"model_type": family, "vocab_size": size, "max_position_embeddings": positions}
    usual |= zip(names, (layers, 2, WIDTH, WIDTH), strict=True)
    if family == "roberta":
        usual |= {"type_vocab_size": 1, "layer_norm_eps": 1e-5, "pad_token_id": 1}
    (folder / "config.json").write_text(json.dumps(usual | config))
    _write_tokeniser(folder, family)

    shapes = _shapes(family, size, positions, layers)
    if answer_head:
        shapes = {f"{family}.{name}": s for name, s in shapes.items() if "pooler" not in name}
        shapes |= {"qa_outputs.weight": (2, WIDTH), "qa_outputs.bias": (2,)}
    random = np.random.RandomState(0)  # Its stream is frozen, and recorded logits depend on it.
    weights = {name: random.normal(0, 0.5, s).astype(np.float32) for name, s in shapes.items()}
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


def write_lively(folder, family="roberta", layers=2, **settings):
    """Writes one with an answer head, in which different pieces get different logits."""
    write(folder, family, answer_head=True, layers=layers, **settings)
    # With random norms and large kernels all pieces end up alike, and nothing can be learned.
    weights = load_file(folder / "model.safetensors")
    for name, values in weights.items():
        if "norm" in name.lower():
            weights[name] = np.full_like(values, name.endswith("weight"))
        elif "word_embeddings" not in name:
            weights[name] = values * 0.2
    save_file(weights, folder / "model.safetensors")
    return folder


def edit(path, **changes):
    """Changes some entries of a JSON file."""
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def _write_tokeniser(folder, family):
    if family == "roberta":
        ids = {piece: id for id, piece in enumerate(BYTE_PIECES)}
        (folder / "tokenizer_config.json").write_text(json.dumps({"add_prefix_space": False}))
        (folder / "vocab.json").write_text(json.dumps(ids))
        lines = ["#version: 0.2", *map(" ".join, MERGES)]
        (folder / "merges.txt").write_text("\n".join(lines) + "\n", "utf-8")
    else:
        (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": True}))
        (folder / "vocab.txt").write_text("\n".join(PIECES) + "\n")


def _shapes(family, size, positions, layers):
    tables = {"word": size, "position": positions}
    if family == "distilbert":
        stack, norms = "transformer", ["sa_layer_norm", "output_layer_norm"]
        dense = [*(f"attention.{n}_lin" for n in ("q", "k", "v", "out")), "ffn.lin1", "ffn.lin2"]
    else:
        tables["token_type"] = 2 if family == "bert" else 1
        stack, norms = "encoder", ["attention.output.LayerNorm", "output.LayerNorm"]
        dense = [f"attention.self.{name}" for name in ("query", "key", "value")]
        dense += [f"{name}.dense" for name in ("attention.output", "intermediate", "output")]
    dense, norms = (
        [f"{stack}.layer.{number}.{name}" for number in range(layers) for name in names]
        for names in (dense, norms)
    )
    dense += ["pooler.dense"] * (family != "distilbert")
    norms = ["embeddings.LayerNorm", *norms]
    return {
        **{f"embeddings.{name}_embeddings.weight": (rows, WIDTH) for name, rows in tables.items()},
        **{f"{name}.weight": (WIDTH, WIDTH) for name in dense},
        **{f"{name}.weight": (WIDTH,) for name in norms},
        **{f"{name}.bias": (WIDTH,) for name in (*dense, *norms)},
    }


def rereader(vocabulary_size, family="bert", **settings):
    """An untrained rereader, whose first hop has the soft match."""
    from mcmemnet.layers.pretrained import loading  # Only these two need TensorFlow.

    first_hop = models.MatchReader(vocabulary_size, vector_size=2)
    first_hop.set_word_vectors(
        np.random.default_rng(0).normal(size=(vocabulary_size - FIRST_WORD, 2))
    )
    with tempfile.TemporaryDirectory() as folder:
        encoder = loading.load(str(write(Path(folder), family)), download=False)
    return models.Rereader.of(first_hop, encoder, **settings)


def span_reader():
    from mcmemnet.layers.pretrained import loading

    with tempfile.TemporaryDirectory() as folder:
        encoder = loading.load(
            str(write(Path(folder), "distilbert", True, layers=2)), download=False
        )
    return models.SpanReader.of(encoder, trained_blocks=1, keeps_pretrained=True, read_on_below=1e6)
