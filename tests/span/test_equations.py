"""The span reader's formulas against NumPy, and its labels and spans worked out by hand."""

import math
import re

import numpy as np
import pytest
import tensorflow as tf
from scipy import special

from mcmemnet import Question
from mcmemnet.answers.span_shapes import Shape
from mcmemnet.models.span import learned_hop, memories
from mcmemnet.models.span.top import Familiarity
from mcmemnet.ragged import MASKED
from mcmemnet.tasks import task_named
from mcmemnet.tasks.graph import Policy
from mcmemnet.tasks.span import decoding
from mcmemnet.tasks.span.losses import any_acceptable, near_misses
from mcmemnet.text.vocabulary import Vocabulary
from tests.batching.tools import batcher

SPAN = task_named("span")


def encoded(*questions):
    return batcher(Vocabulary(), "span").encode(questions)


def test_the_first_hop_is_bm25_with_context():
    sentences = ["mill pond mill", "goat barn", "red barn near mill pond", "quiet road", "pond"]
    asked = Question(passage=". ".join(sentences).title(), question="Where is the mill pond?")
    other = Question(passage="Mill. Mill. Pond.", question="mill")
    traits = memories.memories_of(encoded(other, asked))["memory_traits"].numpy()[3:]

    def bm25(documents, term):
        times, length = (
            np.array([f(d) for d in documents]) for f in (lambda d: d.count(term), len)
        )
        holders = np.count_nonzero(times)
        rarity = math.log(1 + (len(documents) - holders + 0.5) / (holders + 0.5))
        return rarity * times * 1.9 / (times + 0.9 * (0.25 + 0.75 * length / length.mean()))

    def later(values, by):
        return np.pad(values, 2)[2 - by :][: len(values)]

    words = [sentence.split() for sentence in sentences]
    own = [bm25(words, term) for term in ("mill", "pond")]
    near = sum(
        np.max([s, 0.5 * later(s, 1), 0.3 * later(s, -1), 0.3 * later(s, 2)], 0) for s in own
    )
    near = near + 0.15 * later(near, 1) + 0.05 * later(near, -1)
    pairs = bm25([list(zip(w, w[1:], strict=False)) for w in words], ("mill", "pond"))
    wanted = [each / (1 + each.max()) for each in (near, pairs, sum(own))]
    np.testing.assert_allclose(traits[:, [0, 1, 3]].T, wanted, atol=1e-5)
    np.testing.assert_allclose(traits[:, 2], np.arange(5) / 5, atol=1e-6)


def test_a_learned_first_hop_finds_what_the_words_miss():
    random = np.random.default_rng(0)
    right = np.arange(20) == 19
    examples = [
        learned_hop.Example(np.c_[random.random(20), right], np.full(20, 40), right)
        for _ in range(30)
    ]
    start = np.array([6.0, 0.0])
    assert learned_hop.found(examples, start, 192) < 12
    assert learned_hop.found(examples, learned_hop.fit(examples[:20], start), 192) == 30


def test_the_loss_sums_the_acceptable_places_that_were_read():
    start, end = np.array([[1, 2, 0, MASKED]] * 4), np.array([[0, 1, 3, MASKED]] * 4)
    places = [[[1, 2], [-1, -1]], [[1, 1], [2, 2]], [[0, 0], [-1, -1]], [[2, 3], [-1, -1]]]
    scores = {
        "start_logits": tf.constant(start, "float32"),
        "end_logits": tf.constant(end, "float32"),
    }
    s, e = special.softmax(start[0]), special.softmax(end[0])
    wanted = -np.log([s[1] * e[2], s[1] * e[1] + s[2] * e[2], s[0] * e[0], 1]) / 2
    np.testing.assert_allclose(any_acceptable(scores, tf.constant(places)), wanted, rtol=1e-5)


def test_near_misses_are_taught_by_their_f1():
    logits = np.random.default_rng(0).normal(size=(2, 4, 12))
    logits[:, :, 9] = MASKED
    labels = [[(2, 5), (10, 11)], [(0, 0), (-1, -1)], [(3, 3), (8, 9)], [(9, 9), (-1, -1)]]
    read = [1, 2, 3, 4, 5, 6, 7, 8, 10, 11]

    def worth(span, place):
        given, right = (set(range(first, last + 1)) for first, last in (span, place))
        return (2 * len(given & right) / (len(given) + len(right))) ** 12

    def loss(row, places):
        start, end = special.log_softmax(logits[:, row], 1)
        pairs = [
            (worth((s, last), (first, last)) * worth((first, e), (first, last)), start[s] + end[e])
            for first, last in places
            for s in read
            for e in read
        ]
        weights, logs = np.transpose(pairs)
        return -np.average(logs, weights=weights) / 2

    refusal = -special.log_softmax(logits[:, 1], 1)[:, 0].mean()
    scores = dict(zip(("start_logits", "end_logits"), tf.constant(logits, "float32"), strict=True))
    wanted = [loss(0, labels[0]), refusal, loss(2, [(3, 3)]), 0]
    np.testing.assert_allclose(near_misses(scores, tf.constant(labels)), wanted, rtol=1e-5)


def test_a_span_is_described_by_its_length_and_its_edges():
    passage = "It fell. Then, Ivo Kask sold the mill and left. Rain came."
    batch = encoded(Question(passage=passage, question="Who sold the mill, or the farm?"))
    words = re.findall(r"\w+|\S", passage)

    def shape(first, last):
        logits = [[0, *(9 if word == edge else -5 for word in words)] for edge in (first, last)]
        scores = {"start_logits": tf.constant(logits[:1], "float32")}
        scores["end_logits"] = tf.constant(logits[1:], "float32")
        return pytest.approx(decoding.best_spans(scores, batch)["shapes"][0, 0].numpy().tolist())

    five, four = math.log(5), math.log(4)
    sale = Shape(18, five, 5 / 20, value_length=five, echo=2 / 3, follows_pause=1, goes_on=1)
    assert list(sale) == shape("Ivo", "mill")
    assert list(Shape(18, four, 4 / 20, crosses=1, opens_sentence=1, precedes_pause=1)) == shape(
        "It", "Then"
    )
    assert list(Shape(18, 0, 1 / 20, closes_sentence=1, precedes_pause=1)) == shape("left", "left")
    assert list(Shape(18, 0, 1 / 20, dangles=1)) == shape("the", "the")


def test_the_span_with_the_best_expected_f1_is_chosen():
    spans, margins = [(20, 21), (0, 5), (0, 4), (1, 5)], np.array([3.2, 3.0, 2.9, 2.8])
    words = [set(range(first, last + 1)) for first, last in spans]
    f1 = np.array([[2 * len(a & b) / (len(a) + len(b)) for b in words] for a in words])
    shapes = np.stack([margins, [0, 0, 1, 0]], 1)
    expected = f1 @ special.softmax(margins / 1.5 - [0, 0, 0.4, 0])
    pick = decoding.choose(tf.constant([spans]), tf.constant([shapes], "float32"), [1 / 1.5, -0.4])
    assert pick.span.numpy().tolist() == [[0, 5]]
    np.testing.assert_allclose(pick.traits[0], [0.32, 4 * expected[1], np.log(6)], rtol=1e-5)


def pointed_at(passage, starts, ends, unread=(), candidates=(), **calibration):
    """Answers with logits of 0, but for those given by a token's text."""
    question = Question(passage=passage, question="What?", candidates=candidates)
    batch, text = encoded(question), passage.encode()
    tokens = [
        text[a:b].decode() for a, b in zip(batch["token_start"], batch["token_end"], strict=True)
    ]
    scores = {
        name: tf.constant(
            [[0, *(MASKED if t in unread else given.get(t, 0) for t in tokens)]], "float32"
        )
        for name, given in (("start_logits", starts), ("end_logits", ends))
    }
    scores |= {"memory_logits": tf.zeros([1, 1]), "memory_span": tf.constant([[[0, 1]]])}
    outputs = SPAN.graph.decide(scores, batch, 0, Policy(calibration))
    return SPAN.answer(question, (), {name: each.numpy()[0, ...] for name, each in outputs.items()})


def test_an_answer_has_offsets_in_characters_and_its_sentence():
    passage = "\ufeff😀 Zoe\u0308 came.\r\n\r\nIt cost  3.5mg of salt, then. Fine."
    got = pointed_at(passage, {"mg": 20}, {",": 20})
    assert passage[got.start : got.end] == got.answer == "3.5mg of salt"
    assert got.evidence == "It cost  3.5mg of salt, then."
    assert got.probabilities[got.answer] == got.confidence == max(got.probabilities.values())
    assert sum(got.probabilities.values()) <= 1


def test_an_answer_bridges_no_gap_and_keeps_to_the_candidates():
    passage, logits = "Ann Roy met Bo in Oslo", ({"Ann": 30, "Oslo": 5}, {"Oslo": 30, "Roy": 20})
    assert pointed_at(passage, *logits).answer == passage
    assert pointed_at(passage, *logits, unread=["met"]).answer == "Ann Roy"
    assert pointed_at(passage, *logits, candidates=("bo", "OSLO", "Cy")).answer == "Oslo"
    assert pointed_at(passage, *logits, candidates=("Cy",)).status == "no_candidate"


def test_the_thresholds_decide_the_status():
    def status(**calibration):
        got = pointed_at("Ann met Bo", {"Bo": 9}, {"Bo": 9}, **calibration)
        return got.status, got.answer, got.end

    assert status() == status(least_margin=19, always_answer=True) == ("ok", "Bo", 10)
    assert status(least_margin=19) == ("no_answer", "", 0)
    assert status(least_confidence=0.999) == ("low_confidence", "", 0)


@pytest.mark.parametrize(
    "label, places",
    [
        ({"answer": "mill", "answer_starts": (19,)}, [[6, 6]]),
        ({"answer": "MILL"}, [[3, 3], [6, 6]]),
        ({"answer": "zoe s  mill", "other_answers": ("Zoë's mill.",)}, [[1, 3]]),
        ({"no_answer": True}, [[0, 0]]),
        ({"answer": "ill"}, []),
    ],
)
def test_a_label_is_found_by_its_offset_or_its_words(label, places):
    question = Question(passage="Zoë's mill is a    mill", question="What?", **label)
    batch = {name: values.numpy() for name, values in encoded(question).items()}
    entries, [problem] = SPAN.labels([question], batch, training=True)
    assert [place for place in entries["answer"][0].tolist() if place[0] >= 0] == places
    assert bool(problem) == (not places)
    entries, [problem] = SPAN.labels([question], batch, training=False)
    assert not problem and (entries["taught"] == -1).all()


def test_only_what_lies_near_the_training_questions_is_familiar():
    random, gate = np.random.default_rng(0), Familiarity(3)
    home = [[1, 0, 0] + random.normal(0, [0.01, 0.01, 0.1], (100, 3)) for _ in range(2)]

    def familiar(states):
        return gate(tf.constant(states, "float32"), tf.range(len(states)), rows=len(states)).numpy()

    gate.adapt(home[0], home[1][:5], np.ones(5))
    assert familiar([[0, 1, 0]]).all()
    gate.adapt(*home, np.ones(100))
    assert familiar(home[1]).sum() == 98 and not familiar([[0, 1, 0]]).any()
    assert familiar([[1, 0, 0.1], [1, 0.1, 0]]).tolist() == [True, False]


def test_a_short_excerpt_may_stray_further_than_a_long_one():
    gate, state, pieces = Familiarity(3, length_power=0.5), [0.6, 0.8, 0], np.array([1, 4, 9])
    gate.centre.assign([1, 0, 0])
    gate.least.assign(-1)
    familiar = gate(tf.constant([state] * 14), tf.repeat(tf.range(3), pieces), rows=3)
    nearness = 1 - np.linalg.norm(np.subtract(state, [1, 0, 0])) * np.sqrt(pieces)
    assert familiar.numpy().tolist() == (nearness >= -1).tolist() == [True, True, False]


def test_of_many_places_those_near_the_questions_words_are_kept():
    clause = "Notice takes 30 days. " + "Nothing else applies here. " * 8
    passage = f"{clause * 12}A refund arrives in 30 days."
    question = Question(passage=passage, question="When does a refund arrive?", answer="30 days")
    batch = {name: values.numpy() for name, values in encoded(question).items()}
    tokens = batch["token_count"][0]
    assert SPAN.labels([question], batch, True).entries["answer"][0, 0].tolist() == [
        tokens - 2,
        tokens - 1,
    ]
