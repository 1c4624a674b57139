"""The cross-encoder that judges a folder's passages."""

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

from mcmemnet.reading.reader import SpanReader
from mcmemnet.reading.rescorer import Rescorer
from tests import tiny_encoder
from tests.tiny_encoder import PIECES, WIDTH


@pytest.fixture(scope="module")
def cross_encoder(tmp_path_factory):
    folder = tiny_encoder.write(tmp_path_factory.mktemp("cross"), layers=2, length=512)
    weights = load_file(folder / "model.safetensors")
    for name, values in weights.items():
        if "Norm" in name:
            weights[name] = np.full_like(values, name.endswith("weight"))
    weights["classifier.weight"] = np.linspace(-2, 2, WIDTH, dtype=np.float32)[None]
    weights["classifier.bias"] = np.ones(1, np.float32)
    save_file(weights, folder / "model.safetensors")
    return folder


def relevance_in_numpy(weights, question, passage):
    def dense(name, values):
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(values):
        return (values - values.mean(-1, keepdims=True)) / values.std(-1, keepdims=True)

    first, second = ["[CLS]", *question.split(), "[SEP]"], [*passage.split(), "[SEP]"]
    rows = {
        "word": [PIECES.index(piece) for piece in first + second],
        "position": np.arange(len(first + second)),
        "token_type": [0] * len(first) + [1] * len(second),
    }
    states = norm(sum(weights[f"embeddings.{n}_embeddings.weight"][at] for n, at in rows.items()))
    for block in ("encoder.layer.0", "encoder.layer.1"):
        query, key, value = (
            np.stack(np.split(dense(f"{block}.attention.self.{name}", states), 2, -1))
            for name in ("query", "key", "value")
        )
        heads = softmax(query @ key.swapaxes(1, 2) / np.sqrt(WIDTH / 2), -1) @ value
        states = norm(states + dense(f"{block}.attention.output.dense", np.hstack(heads)))
        wide = dense(f"{block}.intermediate.dense", states)
        states = norm(states + dense(f"{block}.output.dense", wide * (1 + erf(wide / 2**0.5)) / 2))
    return dense("classifier", np.tanh(dense("pooler.dense", states[0]))).item()


def test_relevances_are_those_of_bert_with_its_pooler_and_classifier(cross_encoder):
    passages = ["ann met today", "b c d e f g in 7 .", "by", "z z z z z z z z z z z z"]
    weights = load_file(cross_encoder / "model.safetensors")
    expected = [relevance_in_numpy(weights, "ann ?", passage) for passage in passages]
    assert np.ptp(expected) > 2
    got = Rescorer(str(cross_encoder)).relevances("ann ?", passages)
    np.testing.assert_allclose(got, expected, atol=0.2)  # 8 bits are rough at a width of 8.


def test_long_and_odd_text_is_judged_too(cross_encoder):
    got = Rescorer(str(cross_encoder)).relevances("a " * 900, ["b " * 9000, "", "\ud800"])
    assert np.isfinite(got).tolist() == [True] * 3


def test_one_that_cannot_be_had_warns_once(caplog):
    rescorer = Rescorer("nobody/nothing", download=False)
    assert [rescorer.relevances("Who?", ["Ann."]) for _ in range(2)] == [None, None]
    (warning,) = caplog.messages
    assert "words alone" in warning
    assert "nobody/nothing" in warning


def test_a_reader_from_a_folder_fetches_none(tmp_path):
    assert SpanReader.pretrained(tiny_encoder.write_lively(tmp_path, layers=1)).rescorer is None
