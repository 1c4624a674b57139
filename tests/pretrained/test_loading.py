import json
import re

import ml_dtypes
import numpy as np
import pytest
import tensorflow as tf
from safetensors.numpy import load_file, save_file

from mcmemnet import UserError
from mcmemnet.layers.pretrained import loading
from tests import tiny_encoder

TEXTS = ["Ánn met Bo's aunt in 東京."]
CASED = {"type": "BertNormalizer", "lowercase": False}


def states(folder):
    loaded = loading.load(str(folder), download=False)
    ids = loaded.pieces(tf.constant(TEXTS)).id[None]
    return loaded.transformer(ids, tf.zeros_like(ids)).numpy()


def rewrite(folder, change):
    path = folder / "model.safetensors"
    save_file(dict(change(name, values) for name, values in load_file(path).items()), path)


def as_one_file(folder, family):
    """Leaves `tokenizer.json` in place of the tokeniser's other files."""
    if family == "roberta":
        vocabulary = json.loads((folder / "vocab.json").read_bytes())
        model = {"type": "BPE", "vocab": vocabulary, "merges": tiny_encoder.MERGES}
        steps = {"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False}}
    else:
        vocabulary = {piece: id for id, piece in enumerate(tiny_encoder.PIECES)}
        model = {"type": "WordPiece", "vocab": vocabulary}
        steps = {"normalizer": {"type": "BertNormalizer", "lowercase": True}}
        steps |= {"pre_tokenizer": {"type": "BertPreTokenizer"}}
    for name in ("vocab.txt", "vocab.json", "merges.txt", "tokenizer_config.json"):
        (folder / name).unlink(missing_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(steps | {"model": model}))


def refuses(folder, message):
    with pytest.raises(UserError, match=re.escape(message)):
        loading.load(str(folder), download=False)


@pytest.mark.parametrize("family", tiny_encoder.FAMILIES)
def test_a_prefix_old_names_and_one_tokeniser_file_change_nothing(tmp_path, family):
    def older(name, values):
        name = name.replace("LayerNorm.weight", "LayerNorm.gamma")
        return f"{family}.{name.replace('LayerNorm.bias', 'LayerNorm.beta')}", values

    before = states(tiny_encoder.write(tmp_path, family))
    rewrite(tmp_path, older)
    as_one_file(tmp_path, family)
    assert np.array_equal(states(tmp_path), before)
    loaded = loading.load(str(tmp_path), download=False)
    assert (loaded.answer_head, loaded.revision) == (None, None)


@pytest.mark.parametrize("family, name", [("bert", "vocab.txt"), ("roberta", "merges.txt")])
def test_files_saved_on_windows_change_nothing(tmp_path, family, name):
    before = states(tiny_encoder.write(tmp_path, family))
    for path in (tmp_path / name, tmp_path / "config.json"):
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert np.array_equal(states(tmp_path), before)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_half_precision_weights_are_widened(tmp_path, dtype):
    rewrite(tiny_encoder.write(tmp_path), lambda name, values: (name, values.astype(dtype)))
    narrow = states(tmp_path)
    rewrite(tmp_path, lambda name, values: (name, values.astype(np.float32)))
    assert np.array_equal(narrow, states(tmp_path))


def test_the_tokenisers_config_overrides_its_one_file(tmp_path):
    as_one_file(tiny_encoder.write(tmp_path), "bert")
    tiny_encoder.edit(tmp_path / "tokenizer.json", normalizer=CASED)
    assert not loading.load(str(tmp_path), download=False).pieces.lower_case
    (tmp_path / "tokenizer_config.json").write_text('{"do_lower_case": true}')
    assert loading.load(str(tmp_path), download=False).pieces.lower_case


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("model.safetensors", None, "pickled weights are never loaded"),
        ("tokenizer_config.json", None, "lacks tokenizer.json"),
        ("model.safetensors", "<html>", "model.safetensors is damaged"),
        ("config.json", "{", "config.json is damaged"),
        ("config.json", "[]", "config.json doesn't hold a JSON object"),
        ("config.json", '{"model_type": "bert"}', "'vocab_size' is missing"),
        ("tokenizer.json", "{}", "'model' is missing"),
        ("vocab.txt", "[CLS]\n[SEP]\n[UNK]\n", "lacks [MASK]"),
        ("vocab.txt", "a\n" * 200 + "[CLS]\n[SEP]\n[UNK]\n[MASK]", "more pieces than the model"),
        ("added_tokens.json", '{"covid": 9}', "words such as 'covid' were added"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_missing_or_damaged_file_is_named(tmp_path, name, content, message):
    path = tiny_encoder.write(tmp_path) / name
    path.write_text(content) if content else path.rename(path.with_name("pytorch_model.bin"))
    refuses(tmp_path, message)


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda name, values: (name.replace("query", "q"), values), "lacks encoder.layer.0"),
        (lambda name, values: (name, values[1:]), "but config.json says"),
        (lambda name, values: (name, values.astype(np.int8)), "is quantised"),
        (lambda name, values: (name, values * np.nan), "aren't finite"),
    ],
)
def test_unusable_weights_are_refused(tmp_path, change, message):
    rewrite(tiny_encoder.write(tmp_path), change)
    refuses(tmp_path, message)


def test_weights_that_are_cut_short_are_refused(tmp_path):
    path = tiny_encoder.write(tmp_path) / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-10])
    refuses(tmp_path, "cut short")


@pytest.mark.parametrize(
    "name, setting, value",
    [
        ("config.json", "model_type", "xlm-roberta"),
        ("config.json", "hidden_act", "mish"),
        ("config.json", "position_embedding_type", "relative_key"),
        ("config.json", "is_decoder", True),
        ("tokenizer_config.json", "tokenizer_class", "BertJapaneseTokenizer"),
        ("tokenizer_config.json", "do_basic_tokenize", False),
        ("tokenizer_config.json", "never_split", ["e.g."]),
        ("tokenizer_config.json", "cls_token", "<s>"),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_named(tmp_path, name, setting, value):
    tiny_encoder.edit(tiny_encoder.write(tmp_path) / name, **{setting: value})
    refuses(tmp_path, f"{setting} is {value!r} in {name}")


@pytest.mark.parametrize(
    "family, change, message",
    [
        ("bert", {"normalizer": {"type": "NFKC"}}, "normalizer is NFKC"),
        ("roberta", {"pre_tokenizer": {"type": "Metaspace"}}, "pre_tokenizer is Metaspace"),
        ("roberta", {"model": {"type": "Unigram"}}, "type is 'Unigram'"),
        ("bert", {"post_processor": {"pair": [{}, {}]}}, "lays out a pair"),
        ("bert", {"added_tokens": [{"content": "covid", "id": 9}]}, "'covid' were added"),
    ],
)
def test_another_kind_of_tokeniser_is_refused(tmp_path, family, change, message):
    as_one_file(tiny_encoder.write(tmp_path, family), family)
    tiny_encoder.edit(tmp_path / "tokenizer.json", **change)
    refuses(tmp_path, message)
