import functools

import numpy as np
import tensorflow as tf

from mcmemnet import Question
from mcmemnet.layers.pretrained import loading
from mcmemnet.layers.pretrained.word_pieces import WordPieces
from mcmemnet.models.reread.excerpt import excerpt
from mcmemnet.models.reread.model import attention_with
from mcmemnet.models.reread.scorer import MentionScorer
from mcmemnet.text.vocabulary import Vocabulary
from tests import tiny_encoder
from tests.batching.tools import batcher
from tests.tiny_encoder import PIECES


@functools.cache
def word_pieces():
    layer = WordPieces(len(PIECES))
    layer.adapt(PIECES)
    return layer


def read(questions, priority, budget):
    """Returns each question's pieces, and the pieces of each mention."""
    batch = batcher(Vocabulary()).encode(questions)
    found = {
        name: values.numpy()
        for name, values in excerpt(batch, tf.constant(priority), word_pieces(), budget).items()
    }
    cuts = np.cumsum(found["piece_count"])[:-1]
    rows = [[PIECES[id] for id in ids] for ids in np.split(found["piece_id"], cuts)]
    for row, segments, mask in zip(
        rows, np.split(found["piece_segment"], cuts), found["mask"], strict=True
    ):
        assert row[mask] == "[MASK]"
        assert segments.tolist() == [at > row.index("[SEP]") for at in range(len(row))]
    spans = zip(batch["memory_row"].numpy(), found["memory_pieces"], strict=True)
    mentions = [" ".join(rows[row][first : last + 1]) for row, (first, last) in spans]
    return list(map(" ".join, rows)), mentions


def test_the_likeliest_sentences_are_read_in_order_and_the_last_is_cut_round_its_mention():
    question = Question(
        passage="a b c @entity1 d e f . g @entity2 h . i Ann j .",
        question="in @placeholder met",
        candidates=("@entity1", "@entity2", "Ann"),
        names={"@entity1": "Bo Ng"},
    )
    other = Question(passage="Ann met .", question="Who met ?", candidates=("Ann",))
    rows, mentions = read([question, other], [2.0, 1.0, 3.0, 0.0], budget=16)
    assert rows == [
        "[CLS] in [MASK] met [SEP] c b ##o n ##g d i ann j . [SEP]",
        "[CLS] [MASK] met [SEP] ann met . [SEP]",
    ]
    assert mentions == ["b ##o n ##g", "", "ann", "ann"]


def test_a_long_question_keeps_the_words_around_its_blank():
    question = Question(
        passage="Ann", question="a " * 99 + "in ___ by" + " z" * 99, candidates=("Ann",)
    )
    [row], _ = read([question], [0.0], budget=20)
    assert "a in [MASK] by z" in row and row.endswith("[SEP] ann [SEP]")
    assert len(row.split()) <= 20


def test_the_scorer_equals_its_numpy_version():
    random = np.random.default_rng(0)
    states, attention = random.normal(size=(3, 3, 4)), random.uniform(size=(3, 5))
    prior, candidate = np.log([0.7, 0.3, 1]), np.array([0, 0, 0, 1, 2])
    arguments = states, attention, np.array([0, 2, 4]), candidate, np.array([0, 0, 1]), prior
    layer = MentionScorer()
    np.testing.assert_allclose(layer(*arguments), -0.3 * prior[candidate], rtol=1e-5)

    kernel, heads = random.normal(size=(3, 4)), random.normal(size=5)
    layer.set_weights([kernel / 5, heads / 80, np.array([1, 2, 3]) / 80])
    first, last, blank = states.transpose(1, 0, 2)
    score = first @ kernel[0] + last @ kernel[1] + (first * blank) @ kernel[2]
    a, b, _ = score + np.log(attention + 0.003) @ heads
    lead = (a - b) / 2
    wanted = np.array([lead, abs(lead) + 2, -lead, 3, 0]) + 0.7 * prior[candidate]
    np.testing.assert_allclose(layer(*arguments), wanted, rtol=1e-4, atol=1e-5)


def test_byte_pieces_keep_the_space_before_a_word(tmp_path):
    pieces = loading.load(str(tiny_encoder.write(tmp_path, "roberta")), download=False).pieces
    question = Question(passage="Ann met\nAnn, in", question="the ___ met", candidates=("Ann",))
    batch = batcher(Vocabulary()).encode([question])
    found = excerpt(batch, tf.constant([1.0, 0.0]), pieces, budget=32)
    spelt = " ".join(tiny_encoder.BYTE_PIECES[id] for id in found["piece_id"])
    assert spelt == "<s> t he <mask> Ġmet </s> </s> Ann Ġmet ĠAnn , Ġin </s>"
    assert found["memory_pieces"].numpy().tolist() == [[7, 7], [9, 9]]


def test_attention_with_the_blank_is_its_row_and_its_column_in_each_block():
    attentions = np.random.default_rng(0).uniform(size=(2, 2, 3, 4, 4)).astype(np.float32)
    found = attention_with(tf.constant([1, 2]), tf.unstack(attentions)).numpy().reshape(2, 4, -1)
    for row, blank in enumerate([1, 2]):
        ways = [way for block in attentions[:, row] for way in (block[:, blank], block[..., blank])]
        np.testing.assert_allclose(found[row], np.concatenate(ways).T)
