"""A BERT model with random weights, in Hugging Face's layout."""

import json
import string
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from mcmemnet import models
from mcmemnet.layers.pretrained import loading
from mcmemnet.text.vocabulary import FIRST_WORD

LETTERS = string.ascii_lowercase + string.digits
PIECES = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "entity", "today", "in", "by", "ann", "met"),
    *string.punctuation,
    *LETTERS,
    *(f"##{letter}" for letter in LETTERS),
]
WIDTH = 8


def write(folder):
    folder.mkdir(parents=True, exist_ok=True)
    config = {
        "model_type": "bert",
        "architectures": ["BertModel"],
        "vocab_size": len(PIECES),
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "max_position_embeddings": 128,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": True}))
    (folder / "vocab.txt").write_text("\n".join(PIECES) + "\n")

    layer = "encoder.layer.0"
    tables = {"word": len(PIECES), "position": 128, "token_type": 2}
    dense = [f"{layer}.attention.self.{name}" for name in ("query", "key", "value")]
    dense += [f"{layer}.{name}.dense" for name in ("attention.output", "intermediate", "output")]
    dense += ["pooler.dense"]
    norms = [
        f"{n}.LayerNorm" for n in ("embeddings", f"{layer}.attention.output", f"{layer}.output")
    ]
    shapes = {
        **{f"embeddings.{name}_embeddings.weight": (size, WIDTH) for name, size in tables.items()},
        **{f"{name}.weight": (WIDTH, WIDTH) for name in dense},
        **{f"{name}.weight": (WIDTH,) for name in norms},
        **{f"{name}.bias": (WIDTH,) for name in (*dense, *norms)},
    }
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.5, s).astype(np.float32) for name, s in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    return folder


def rereader(vocabulary_size, **settings):
    """An untrained rereader, whose first hop has the soft match."""
    first_hop = models.MatchReader(vocabulary_size, vector_size=2)
    first_hop.set_word_vectors(
        np.random.default_rng(0).normal(size=(vocabulary_size - FIRST_WORD, 2))
    )
    with tempfile.TemporaryDirectory() as folder:
        encoder = loading.load(str(write(Path(folder))), download=False)
    return models.Rereader.of(first_hop, encoder, **settings)
