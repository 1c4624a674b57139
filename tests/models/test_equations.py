"""Equations 1 to 3 and the self-supervised objectives, against NumPy."""

import numpy as np
import pytest
import tensorflow as tf
from scipy.special import logsumexp, softmax

from mcmemnet import Question
from mcmemnet.models import EndToEnd, SelfSupervised
from mcmemnet.ragged import MASKED
from mcmemnet.tasks.candidates import objectives
from mcmemnet.text.vocabulary import BLANK, FIRST_CANDIDATE, FIRST_WORD, Vocabulary
from tests.batching.tools import batcher

VOCABULARY = Vocabulary(("met", "and", "left"), (3, 2, 1), 6)
ANN, BO, MET, AND, LEFT = FIRST_CANDIDATE, FIRST_CANDIDATE + 1, *range(FIRST_WORD, FIRST_WORD + 3)
WINDOWS = np.array([[0, 0, ANN, MET, BO], [ANN, MET, BO, AND, ANN], [BO, AND, ANN, LEFT, 0]])
QUERY = np.array([BO, MET, BLANK, 0, 0])


@pytest.fixture(scope="module")
def batch():
    text = {"passage": "Ann met Bo and Ann left", "question": "and Bo met ___"}
    return batcher(VOCABULARY).encode([Question(**text, candidates=("Bo", "Ann"))])


def scrambled(model):
    random = np.random.default_rng(0)
    model.set_weights([random.normal(0, 0.3, weight.shape) for weight in model.weights])
    return model


def embed(layer, windows):
    table = layer.by_slot()
    return table[np.arange(5) % len(table), windows].sum(-2)


@pytest.mark.parametrize("encoding", ["bag", "positional"])
@pytest.mark.parametrize(("hops", "tied"), [(1, False), (3, True)])
def test_equations_1_and_2(batch, encoding, hops, tied):
    model = scrambled(EndToEnd(len(VOCABULARY), 4, encoding, hops=hops, tied=tied))
    state = embed(model.a, QUERY)
    for _ in range(hops):
        attention = softmax(embed(model.a, WINDOWS) @ state)
        state = state + attention @ embed(model.b, WINDOWS)
    u = model.a.by_slot()[model.slots // 2] if tied else model.u.by_slot()[0]
    scores = model(batch)
    np.testing.assert_allclose(softmax(scores["memory_logits"][0]), attention, rtol=1e-4)
    np.testing.assert_allclose(scores["candidate_logits"][0], u[[ANN, BO]] @ state, rtol=1e-4)


@pytest.mark.parametrize("encoding", ["bag", "positional"])
def test_self_supervised_sums_each_candidates_attention(batch, encoding):
    model = scrambled(SelfSupervised(len(VOCABULARY), 4, encoding))
    attention = softmax(embed(model.a, WINDOWS) @ embed(model.a, QUERY))
    scores = model(batch)
    expected = [attention[0] + attention[2], attention[1]]
    np.testing.assert_allclose(softmax(scores["candidate_logits"][0]), expected, rtol=1e-4)
    assert scores["memory_candidate"].numpy().tolist() == [[0, 1, 0]]
    assert scores["memory_span"].numpy().tolist() == [[[0, 1], [2, 3], [4, 5]]]
    loss = objectives.summed(scores, tf.constant([0]))
    np.testing.assert_allclose(loss, [-np.log(expected[0])], rtol=1e-4)


@pytest.mark.parametrize("kind", [SelfSupervised, EndToEnd])
def test_a_named_candidate_can_be_ruled_out(batch, kind):
    logits = scrambled(kind(len(VOCABULARY), 4, exclude_named=True))(batch)["candidate_logits"]
    assert softmax(logits[0]).tolist() == [1, 0]


def test_the_top_window_answers_only_outside_training(batch):
    model = scrambled(SelfSupervised(len(VOCABULARY), 4, top_window=True))
    logits = embed(model.a, WINDOWS) @ embed(model.a, QUERY)
    for training, ann in ((False, logits[[0, 2]].max()), (True, logsumexp(logits[[0, 2]]))):
        got = model(batch, training=training)["candidate_logits"][0]
        np.testing.assert_allclose(got, [ann, logits[1]], rtol=1e-4)


@pytest.mark.parametrize("kind", [SelfSupervised, EndToEnd])
def test_renumbering_swaps_whole_entities_and_only_in_training(batch, kind):
    model = scrambled(kind(len(VOCABULARY), 4, renumber=True))
    kept = model(batch)["candidate_logits"].numpy()
    drawn = [model(batch, training=True)["candidate_logits"].numpy() for _ in range(24)]
    for table in model.weights:
        rows = table.numpy()
        rows[[ANN, BO]] = rows[[BO, ANN]]
        table.assign(rows)
    swapped = model(batch)["candidate_logits"].numpy()
    seen = {tuple(np.allclose(each, way, atol=1e-5) for way in (kept, swapped)) for each in drawn}
    assert seen == {(True, False), (False, True)}


def test_self_supervision_adds_the_hard_rule_to_equation_3(batch):
    scores = scrambled(EndToEnd(len(VOCABULARY), 4))(batch)
    attention, chances = (
        softmax(scores[name][0]) for name in ("memory_logits", "candidate_logits")
    )
    wrong = int(attention.argmax() != 1)  # The answer that the top window doesn't support.
    support = attention[1] if wrong else attention[[0, 2]].max()
    loss = objectives.binary_and_hard(scores, tf.constant([wrong]))
    np.testing.assert_allclose(loss, [-2 * np.log(chances[wrong]) - np.log(support)], rtol=1e-4)


def test_equation_3():
    logits = np.array([[1, 3, 2], [2, 0, MASKED], [5, MASKED, MASKED]], np.float32)
    first, second = softmax(logits[0]), softmax(logits[1, :2])
    expected = [first[0] * (1 - first[1]) * (1 - first[2]), second[0] * (1 - second[1]), 1]
    loss = objectives.binary({"candidate_logits": tf.constant(logits)}, tf.zeros(3, tf.int32))
    np.testing.assert_allclose(loss, -np.log(expected), rtol=1e-5)


def test_equation_3_keeps_its_gradient_when_sure_and_wrong():
    logits = tf.constant([[200.0, 0.0, MASKED]])
    with tf.GradientTape() as tape:
        tape.watch(logits)
        loss = objectives.binary({"candidate_logits": logits}, tf.constant([1]))
    np.testing.assert_allclose(loss, [400])
    np.testing.assert_allclose(tape.gradient(loss, logits), [[2, -2, 0]])


def test_the_hard_rule_teaches_the_answers_best_window_only_after_a_mistake():
    logits = np.array([[1, 3, 2, MASKED]] * 2, np.float32)
    scores = {"memory_logits": logits, "memory_candidate": np.array([[0, 1, 0, -1]] * 2, np.int32)}
    loss = objectives.hard(tf.nest.map_structure(tf.constant, scores), tf.constant([0, 1]))
    np.testing.assert_allclose(loss, [logsumexp([1, 3, 2]) - 2, 0], rtol=1e-5)


def test_arguments_are_checked_when_the_model_is_made():
    with pytest.raises(ValueError, match="hops.*0"):
        EndToEnd(len(VOCABULARY), 4, hops=0)
    with pytest.raises(ValueError, match="encoding.*'sum'"):
        SelfSupervised(len(VOCABULARY), 4, "sum")
