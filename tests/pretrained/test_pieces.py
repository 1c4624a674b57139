import functools
import itertools
import json
import lzma
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from huggingface_hub import hf_hub_download
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from mcmemnet.encoders import tokenizer_files
from mcmemnet.layers.pretrained import byte_pieces, loading
from tests import tiny_encoder
from tests.pretrained import record
from tests.pretrained.record import AWKWARD, CASED, ROBERTA, UNCASED


def splitter(layer):
    """Returns a function from texts to the id, start and end of each one's pieces."""
    traced = tf.function(layer.split, [tf.TensorSpec([None], tf.string)])

    def split(texts):
        ids, row, start, end = traced(tf.constant(texts, tf.string))
        found = np.stack([ids, start, end], 1)
        return [list(map(tuple, found[row == number].tolist())) for number in range(len(texts))]

    return split


@functools.cache
def with_offsets(name):
    path = Path(hf_hub_download(name, "tokenizer.json"))
    size = len(json.loads(path.read_bytes())["model"]["vocab"])
    return splitter(loading.pieces_of(tokenizer_files.read(path.parent, size)))


@functools.cache
def both(name):
    """Our tokeniser and the model's own, as functions from texts to ids."""
    stored = json.loads(Path(hf_hub_download(name, "tokenizer.json")).read_bytes())
    own = Tokenizer.from_str(json.dumps(stored | {"truncation": None, "padding": None})).compile()
    return (
        lambda texts: [[id for id, _, _ in pieces] for pieces in with_offsets(name)(texts)],
        lambda texts: [own.encode(text, add_special_tokens=False).ids for text in texts],
    )


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Returns a function from a family to its tiny tokeniser, and that as a `splitter`."""

    @functools.cache
    def of(family):
        folder = tiny_encoder.write(tmp_path_factory.mktemp(family), family)
        layer = loading.load(str(folder), download=False).pieces
        return layer, splitter(layer)

    return of


def test_a_word_takes_its_longest_pieces_or_is_unknown_as_a_whole(tiny):
    text = "Án\u00adna met, annπ [MASK]"
    [pieces] = tiny("bert")[1]([text])
    spelt = " ".join(tiny_encoder.PIECES[id] for id, _, _ in pieces)
    assert spelt == "ann ##a met , [UNK] [ m ##a ##s ##k ]"
    quoted = [text.encode()[start:end].decode() for _, start, end in pieces]
    assert quoted[:5] == ["Án\u00adn", "a", "met", ",", "annπ"]


def test_bytes_merge_in_order_and_their_offsets_cover_whole_characters(tiny):
    text = "aaaaaaa met Ann's π<s>"
    [pieces] = tiny("roberta")[1]([text])
    spelt = " ".join(tiny_encoder.BYTE_PIECES[id] for id, _, _ in pieces)
    assert spelt == "aaaa aa a Ġmet ĠAnn 's Ġ Ï Ģ < s >"
    quoted = "|".join(text.encode()[start:end].decode() for _, start, end in pieces)
    assert quoted == "aaaa|aa|a|met|Ann|'s||π|π|<|s|>"


def test_a_prefix_space_moves_no_offset(tmp_path):
    tiny_encoder.write(tmp_path, "roberta")
    tiny_encoder.edit(tmp_path / "tokenizer_config.json", add_prefix_space=True)
    layer = loading.load(str(tmp_path), download=False).pieces
    copy = keras.saving.deserialize_keras_object(keras.saving.serialize_keras_object(layer))
    copy.set_weights(layer.get_weights())
    ann, met = map(tiny_encoder.BYTE_PIECES.index, ("ĠAnn", "Ġmet"))
    wanted = [[(ann, 0, 3), (met, 4, 7)], [], [(ann, 1, 4)]]
    assert splitter(copy)(["Ann met", "", " Ann"]) == wanted


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_nothing_broken_bytes_and_a_huge_word_are_split(tiny, family):
    split = tiny(family)[1]
    assert split([]) == []
    assert split(["", ""]) == [[], []]
    huge, broken = split([b"a" * 2**20, b"\xff\x00 met \xe6\x9d"])
    assert (huge[0][1], huge[-1][2]) == (0, 2**20)
    assert len(huge) == (1 if family == "bert" else 2**18)
    assert (3, 6) in [(start, end) for _, start, end in broken]


def test_a_word_is_merged_whole_up_to_the_limit(model_hub):
    ours, own = both(ROBERTA)
    word = ("understandings" * 20)[: byte_pieces.LONGEST_WORD]
    assert ours([word]) == own([word])


@pytest.mark.parametrize(
    "family, ids, segments, places",
    [
        ("bert", [2, 7, 3, 8, 9, 3, 2, 3, 6, 3], [0, 0, 0, 1, 1, 1, 0, 0, 1, 1], [3, 4, 2]),
        ("roberta", [0, 7, 2, 2, 8, 9, 2, 0, 2, 2, 6, 2], [0] * 12, [4, 5, 3]),
    ],
)
def test_a_pair_is_laid_out_as_its_family_expects(tiny, family, ids, segments, places):
    layer = tiny(family)[0]
    pair = layer.pair(*map(tf.constant, ([7], [0], [8, 9, 6], [0, 0, 1], 2)))
    pair = type(pair)(*(values.numpy().tolist() for values in pair))
    assert (pair.id, pair.segment) == (ids, segments)
    assert (pair.first_place, pair.second_place) == ([1], places)
    assert pair.count == np.bincount(pair.row).tolist() == [3 + layer.added, 1 + layer.added]


@pytest.mark.parametrize("name", [ROBERTA, UNCASED, CASED])
def test_accents_emoji_and_other_scripts_are_split_as_the_model_splits_them(model_hub, name):
    ours, own = both(name)
    assert ours(AWKWARD) == own(AWKWARD)
    # Since version 1, `tokenizers` gives no offsets, so they were recorded.
    recorded = record.recorded()[f"offsets of {name}"]
    for text, pieces, offsets in zip(AWKWARD, with_offsets(name)(AWKWARD), recorded, strict=True):
        theirs = [tuple(len(text[:at].encode()) for at in span) for span in offsets]
        assert [(start, end) for _, start, end in pieces] == theirs, text


@pytest.mark.parametrize("name", [ROBERTA, UNCASED])
@pytest.mark.parametrize("alphabet", ["".join(AWKWARD), "' \nstrevlmd1!"], ids=["all", "spacing"])
@given(data=st.data())
def test_any_text_is_split_as_the_model_splits_it(model_hub, name, alphabet, data):
    texts = data.draw(st.lists(st.text(sorted(set(alphabet)), max_size=30), max_size=6))
    ours, own = both(name)
    assert ours(texts) == own(texts)


@pytest.mark.slow
@pytest.mark.parametrize("name", [ROBERTA, UNCASED])
def test_real_passages_are_split_as_the_model_splits_them(model_hub, corpora, name):
    with lzma.open(corpora / "stories" / "dailymail.jsonl.xz", "rt", encoding="utf-8") as lines:
        articles = [json.loads(line)["article"] for line in itertools.islice(lines, 200)]
    assert not all(map(str.isascii, articles))
    ours, own = both(name)
    assert ours(articles) == own(articles)
    for article, pieces in zip(articles, with_offsets(name)(articles), strict=True):
        text, spans = article.encode(), dict.fromkeys(piece[1:] for piece in pieces)
        if article.isascii():
            assert b"".join(text[a:b].strip() for a, b in spans) == b"".join(text.split())
