import functools
import itertools
import json
import lzma

import numpy as np
import pytest
import tensorflow as tf
from huggingface_hub import hf_hub_download
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from mcmemnet import Config
from mcmemnet.layers.pretrained.word_pieces import WordPieces
from tests import tiny_encoder

AWKWARD = [
    "",
    " \t\n",
    "Café crème in São Paulo, Ærøskøbing, İstanbul and Straße.",
    "Cafe\u0301 de\u0301ja\u0300",
    "ΟΔΥΣΣΕΥΣ Ђорђе Пётр",
    "東京タワーが見える。한국어 문장, ภาษาไทย, हिन्दी भाषा, தமிழ் கொடி, مَرْحَبًا, שָׁלוֹם",
    "£5.20 + $3 = 8%… “don’t” — ½ ﬁn ™ 😀x",
    "zero\u200bwidth\u00adsoft\x00nul\x7f\ufffd\u00a0no\u2028break\x0b\x0c\x85end",
    "x" * 100 + " " + "x" * 101,
    "##ing antidisestablishmentarianism",
]


def splitter(pieces, lower_case=True):
    layer = WordPieces(len(pieces), lower_case)
    layer.adapt(pieces)
    traced = tf.function(layer.call, [tf.TensorSpec([None], tf.string)])

    def split(texts):
        ids, row = map(np.array, traced(tf.constant(texts, tf.string)))
        return [ids[row == number].tolist() for number in range(len(texts))]

    return split


@functools.cache
def both(name):
    """Our tokeniser and the model's own."""
    path = hf_hub_download(name, "tokenizer.json")
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        stored = json.load(file)
    vocabulary = stored["model"]["vocab"]
    stored |= {"truncation": None, "padding": None}
    own = Tokenizer.from_str(json.dumps(stored)).compile()
    ours = splitter(sorted(vocabulary, key=vocabulary.get), stored["normalizer"]["lowercase"])
    return ours, lambda texts: [own.encode(text, add_special_tokens=False).ids for text in texts]


def test_a_word_takes_its_longest_pieces_or_is_unknown_as_a_whole():
    [ids] = splitter(tiny_encoder.PIECES)(["Ánna met, annπ [MASK]"])
    spelt = " ".join(tiny_encoder.PIECES[id] for id in ids)
    assert spelt == "ann ##a met , [UNK] [ m ##a ##s ##k ]"


@pytest.mark.parametrize("name", [Config.encoder, "google-bert/bert-base-multilingual-cased"])
def test_accents_and_other_scripts_are_split_as_the_model_splits_them(model_hub, name):
    ours, own = both(name)
    assert ours(AWKWARD) == own(AWKWARD)
    assert ours([]) == []


@given(st.lists(st.text(sorted(set("".join(AWKWARD))), max_size=30), max_size=4))
def test_any_text_is_split_as_the_model_splits_it(model_hub, texts):
    ours, own = both(Config.encoder)
    assert ours(texts) == own(texts)


@pytest.mark.slow
def test_real_passages_are_split_as_the_model_splits_them(model_hub, corpora):
    with lzma.open(corpora / "stories" / "dailymail.jsonl.xz", "rt", encoding="utf-8") as lines:
        articles = [json.loads(line)["article"] for line in itertools.islice(lines, 200)]
    assert not all(map(str.isascii, articles))
    ours, own = both(Config.encoder)
    assert ours(articles) == own(articles)
