import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from tests import tiny_encoder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A tiny random RoBERTa with an answer head. Its pieces are little more than single bytes."""
    folder = tmp_path_factory.mktemp("span_encoder")
    tiny_encoder.write(folder, "roberta", answer_head=True, layers=2, length=512)
    # With random norms and large kernels all pieces end up alike, and nothing can be learned.
    weights = load_file(folder / "model.safetensors")
    for name, values in weights.items():
        if "LayerNorm" in name:
            weights[name] = np.full_like(values, name.endswith("weight"))
        elif "word_embeddings" not in name:
            weights[name] = values * 0.2
    save_file(weights, folder / "model.safetensors")
    return folder
