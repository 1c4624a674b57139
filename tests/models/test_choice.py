"""The multiple-choice reader: its features against NumPy, odd inputs, and a run end to end."""

import functools
import itertools
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from scipy.special import logsumexp, softmax

import mcmemnet
from mcmemnet import Question, Reader
from mcmemnet.models import ChoiceReader
from mcmemnet.models.choice import choice_cues
from mcmemnet.models.choice.features import BLOCK, BLOCKS
from mcmemnet.models.choice.passage import Passage
from mcmemnet.models.choice.reading import SENTENCES, feature_names
from mcmemnet.ragged import MASKED
from mcmemnet.text.vocabulary import Vocabulary
from tests import invented
from tests.batching.tools import batcher

NAMES = feature_names(with_vectors=True)
ENCODER = batcher(Vocabulary(("kitten", "cat", "rope"), (1, 1, 1), 10**6), "choice")
STORY = (
    "One day Ann fed a kitten. She hid figs under the porch. Bo did not swim. "
    "Maybe Bo sold a rope or figs. Rain fell."
)
close = functools.partial(np.testing.assert_allclose, rtol=1e-4, atol=1e-4)


def ask(question, *candidates, passage=STORY):
    return Question(passage=passage, question=question, candidates=candidates)


def encode(*questions):
    return ENCODER.encode(questions)


@pytest.fixture(scope="module")
def model():
    model = ChoiceReader(1007, embedding_size=4, vector_size=2)
    draw = np.random.default_rng(0)
    model.set_weights([draw.normal(0, 0.5, weight.shape) for weight in model.weights])
    model.set_word_vectors(np.array([[3, 4], [0, 2], [0, 0]], np.float32))
    return model


@pytest.fixture(scope="module")
def read(model):
    """Maps questions to their features and scores."""

    def both(batch):
        features = model.features(batch)
        return features | {f"out_{name}": x for name, x in model.score(features).items()}

    specs = {name: tf.TensorSpec([None], x.dtype) for name, x in encode(ask("", "a")).items()}
    traced = tf.function(both).get_concrete_function(specs)
    return lambda *questions: {k: v.numpy() for k, v in traced(encode(*questions)).items()}


def columns(found, candidate=0):
    """Each feature of one candidate, with the sentences in the passage's order."""
    own = np.flatnonzero(found["memory_candidate"] == candidate)
    own = own[np.argsort(found["memory_token"][own])]
    return dict(zip(NAMES, found["memory_features"][own].T, strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_coverage_and_distances_match_numpy(seed):
    draw = np.random.default_rng(seed)

    def words(size, stems):
        ids, content = draw.integers(1, 2 * stems, size), draw.integers(2, size=size)
        return {"id": ids, "stem": 1 + ids // 2, "shape": 0 * ids, "content": content * 1.0}

    tokens = words(40, 9) | {"sentence": np.arange(40) // 5}
    tokens |= {"name": draw.random(40) < 0.2, "pronoun": draw.random(40) < 0.3}
    query = words(7, 12) | {"weight": draw.random(7)}
    vectors = draw.normal(size=(24, 3)) * (np.arange(24) > 0)[:, None] / 3
    narrow = {"i": np.int32, "f": np.float32, "b": bool}
    given = tf.nest.map_structure(
        lambda x: tf.constant(x.astype(narrow[x.dtype.kind])), (tokens, vectors, query)
    )
    passage = Passage(*given[:2])
    match = passage.match(given[2])

    hits = tokens["stem"][:, None] == query["stem"]
    repeats = (query["stem"][:, None] == query["stem"]).sum(0)
    close(match.weight, query["weight"] * np.log2(1 + 1 / hits.sum(0).clip(1)) ** 0.5 / repeats)

    def within(values, reach=0):
        near = abs(np.arange(8)[:, None] - tokens["sentence"]) <= reach
        return np.array([values[inside].max(0) for inside in near], float)

    referent, last = np.zeros(40), 0
    for t in range(40):
        last = tokens["stem"][t] if tokens["name"][t] else last
        referent[t] = last * tokens["pronoun"][t]
    pairs = within(np.pad(hits[:-1, :-1] & hits[1:, 1:], [(0, 1), (1, 1)]))
    left, right = (vectors[side["id"]] * side["content"][:, None] for side in (tokens, query))
    similar = np.maximum(hits, (left @ right.T - 0.25) / 0.75)
    expected = {
        "in_five": within(hits, 2),
        "bigrams": (pairs[:, 1:] + pairs[:, :-1]) / 2,
        "other_form": within(hits) - within(tokens["id"][:, None] == query["id"]),
        "by_pronoun": within(referent[:, None] == query["stem"]) > within(hits),
    }
    for span, reach in {"one": 0, "three": 1, "passage": 8}.items():
        expected[f"in_{span}"] = within(hits, reach)
        expected[f"similar_in_{span}"] = within(similar, reach) - within(hits, reach)
    coverage = passage.coverage(match, given[2]["weight"])
    assert set(coverage) == set(expected)
    for name, values in expected.items():
        close(coverage[name], values @ query["weight"], err_msg=name)

    said = hits.any(1)
    worth = said * np.log1p(1 / (tokens["stem"][:, None] == tokens["stem"]).sum(0))
    close(passage.window(said, 6), within(np.convolve(worth, np.ones(6))[:40]))

    place = np.cumsum(0.5 + tokens["content"] / 2) + 2 * tokens["sentence"]
    for sign, distances in zip((1, -1), passage.distances(match).numpy(), strict=True):
        gaps = sign * (place[:, None] - place)[..., None]
        close(distances.clip(max=999), np.where((gaps > 0) & hits, gaps, 999).min(1))


def test_the_features_of_one_question_by_hand(read):
    passage = "Ann hid figs. Bo sold ropes. Maybe Bo hid no keys."
    found = read(ask("sold ropes hid", "Bo", "figs wells", passage=passage))
    twice = np.log2(1.5) ** 0.5  # The weight of a word that the passage holds twice.
    once, hid = np.array([1, twice]) / (2 + twice + 0.02)
    asked, bo = np.array([hid, 2 * once, hid]), np.array([0, 1, 1]) * twice / (twice + 0.02)
    # Steps from each "Bo" to "sold", "ropes" and "hid", less one.
    gaps = np.array([[0, 1, 3.5], [4.5, 3.5, 0]])
    near, far = (np.append(0, np.exp(-gaps / reach) @ [once, once, hid]) for reach in (3, 30))
    expected = {
        "question_in_one": asked,
        "answer_in_one": bo,
        "squared": bo**2,
        "near": near * bo,
        "far": far * bo,
        "near_anywhere": [max(near * bo)] * 3,
        "window": np.log([1.5, 1.5 * 2 * 2, 2 * 2]) / 3,
        "window_anywhere": [np.log(6) / 3] * 3,
        "explained": [1 / 4, 3 / 4, 2 / 6],
        "length": np.log([4, 4, 6]) / 3,
        "in_focus": softmax(8 * asked) * bo,
        "hedged": bo * [0, 0, 1],
        "negation": bo * [0, 0, -1],
        "rival": [1 / 2.02, 0, 0],
        "weight": [np.log1p(twice)] * 3,
        "missing": [0] * 3,
    }
    for name, values in expected.items():
        close(columns(found)[name], values, err_msg=name)
    close(columns(found, 1)["missing"], np.log(2))
    close(columns(found, 1)["new_words"], np.log(3))


@pytest.mark.parametrize(
    ("question", "candidate", "feature", "sentence", "sign"),
    [
        ("Who fed a kitten?", "Ann", "side", 0, 1),
        ("Who fed a kitten?", "figs", "side", 1, -1),
        ("What did Ann feed?", "kitten", "side", 0, 1),
        ("Where are the figs?", "porch", "located", 1, 1),
        ("What are the figs on?", "porch", "located", 1, 0),
        ("What did Ann hide?", "figs", "question_by_pronoun", 1, 1),
        ("Why did she hide figs?", "a kitten", "cause", 0, 1),
        ("What came after the porch?", "rain", "direction", 4, 1),
        ("What came before the porch?", "rain", "direction", 4, -1),
        ("What came first?", "rain", "end", 4, -1),
        ("Who didn’t swim?", "Bo", "negation", 2, 1),
        ("Who was fed?", "cat", "answer_similar_in_one", 0, 1),
        ("Who was fed?", "cat", "answer_similar_in_one", 3, 0),
    ],
)
def test_cues_point_the_right_way(read, question, candidate, feature, sentence, sign):
    assert np.sign(columns(read(ask(question, candidate)))[feature][sentence]) == sign


@pytest.mark.parametrize(
    ("question", "feature", "marked"),
    [
        ("What is the name of the cat?", "named", [1, 0, 0]),
        ("Why did the cat hide?", "reason", [0, 1, 0]),
        ("Who hid?", "named", [0, 0, 0]),
        ("Who hid?", "reason", [0, 0, 0]),
    ],
)
def test_a_word_before_the_candidate_counts_if_the_question_calls_for_it(
    read, question, feature, marked
):
    passage = "A cat called Bo hid. It hid because a dog had chased Bo. Bo slept."
    found = read(ask(question, "Bo", passage=passage))
    assert np.sign(columns(found)[feature]).tolist() == marked


def test_words_in_the_question_or_in_every_candidate_weigh_a_tenth(read):
    weight = functools.partial(close, desired=np.log1p(1.1))
    weight(columns(read(ask("Who fed a kitten?", "Ann kitten", "Bo")))["weight"])
    weight(columns(read(ask("Who?", "Ann kitten", "Bo kitten")))["weight"])


def test_a_name_needs_more_than_one_capital_at_the_start_of_a_sentence():
    passage = "Rain wet Ann. Bo ran. Bo saw May. It may pour."
    batch = encode(ask("", "a", passage="Rain"), ask("", "a", passage=passage))
    starts = batch["token_start"][choice_cues.token_cues(batch)["name"]].numpy()
    assert [passage[start:].split()[0] for start in starts] == ["Ann.", "Bo", "Bo"]


def test_scores_match_numpy_and_turn_round_for_what_is_not_said(model, read):
    questions = {
        "What did Ann hide?": 1,
        "What did Ann NOT hide?": -1,
        "Why did Ann not hide?": 1,
        "What did Ann hide when it wasn't dark?": 1,
        "Who did not swim?": 1,  # The passage says who.
    }
    found = read(*(ask(question, "figs", "a rope") for question in questions))
    values = found["memory_features"]
    kernel, bias = model.hidden.get_weights()
    logits = (
        values @ model.direct.numpy() + (values @ kernel + bias).clip(0) @ model.indirect.numpy()
    )
    close(found["out_memory_logits"], logits.reshape(5, -1))
    signs = np.array([*questions.values()])[:, None]
    close(found["out_candidate_logits"], signs * logsumexp(logits.reshape(5, 2, -1), 2))


def test_the_order_of_candidates_changes_nothing(read):
    candidates = np.array(["the figs", "figs and a rope", "no cat"])
    orders = np.array(list(itertools.permutations(range(3))))
    questions = [ask("What did Bo sell?", *candidates[order].tolist()) for order in orders]
    logits = read(*questions)["out_candidate_logits"]
    assert len(set(logits[0])) == 3
    close(logits, logits[0][orders])


ODD = [
    ask("", "", passage=""),
    ask("Who did not?", "Ann", passage=" "),
    ask("Who?"),
    ask("", "Ann"),
    ask(" ", " ", "?", "Ann", "Ann"),
    ask("?", "!", passage="."),
    ask("谁来了？", "小明", "🙂", passage="小明来了。\x00 她\u0301走了。"),
    ask("figs " * 700, "a " * 250, "figs"),
    ask("Who?", "Ann", passage="Ann " * 70_000),
]


def test_odd_rows_score_as_they_do_alone_and_disturb_no_other(read):
    rows = [*ODD[:3], ask("What did Ann not hide?", "figs", "a rope"), *ODD[3:]]
    together = read(*rows)
    for row, question in enumerate(rows):
        alone = read(question)
        assert np.isfinite(alone["memory_features"]).all()
        for name in ("out_candidate_logits", "out_memory_logits", "out_memory_span"):
            assert np.isfinite(alone[name]).all()
            close(together[name][row, : alone[name].shape[1]], alone[name][0])
    answered = together["out_candidate_logits"][:, 0] > MASKED
    assert answered.tolist() == [False] * 3 + [True] * 6 + [False]


def test_a_long_passage_is_read_where_it_matters(read):
    filler = BLOCK * BLOCKS
    passage = "Rain fell. " * filler + "Ann hid figs. " + "Rain fell. " * 200
    found = read(ask("Who hid figs?", "Ann", "Bo", passage=passage))
    assert found["memory_count"].tolist() == [2 * SENTENCES]
    assert found["out_memory_span"][0, 0].tolist() == [3 * filler, 3 * filler + 4]


AT_THE_LIMITS = """
import re
import tensorflow as tf
from mcmemnet import Question
from mcmemnet.core import limits
from tests.batching.tools import batcher
from mcmemnet.models import ChoiceReader
from mcmemnet.text.vocabulary import Vocabulary

question = Question(
    passage="\\n\\na" * (limits.PASSAGE_BYTES // 3),
    question="a " * (limits.QUESTION_BYTES // 2),
    candidates=tuple(
        f"{n:03} " + "a " * ((limits.CANDIDATE_BYTES - 4) // 2) for n in range(limits.CANDIDATES)
    ),
)

def peak():  # Unlike ru_maxrss, this doesn't start from the parent's peak.
    return int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])

before = peak()
scores = tf.function(ChoiceReader(1))(batcher(Vocabulary(), "choice").encode([question]))
print(scores["memory_logits"].shape[1], peak() - before)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads its peak memory from /proc")
def test_the_largest_question_takes_little_memory():
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", AT_THE_LIMITS], cwd=root, text=True)
    memories, kilobytes = map(int, printed.split())
    assert memories == 1000 * SENTENCES
    assert kilobytes < 600_000


def stories(count, name):
    """Each answer is a synonym of a word in the story, so only word vectors can find it."""
    draw = random.Random(name)
    for number in range(count):
        deeds, things = draw.sample(invented.DEEDS, 4), draw.sample(invented.THINGS, 4)
        facts = [f"Ann {deed} {thing}." for deed, thing in zip(deeds, things, strict=True)]
        yield Question(
            id=f"{name}{number}",
            passage=" ".join(draw.sample(facts, 4)),
            question=f"What has Ann {deeds[0]}?",
            candidates=tuple(f"x{thing}" for thing in sorted(things)),
            answer=f"x{things[0]}",
        )


def test_it_trains_and_answers(tmp_path):
    sizes = {"train": 80, "validation": 20, "test": 20}
    splits = {split: list(stories(size, split)) for split, size in sizes.items()}
    invented.write(tmp_path / "target.jsonl", **splits)
    vectors = tmp_path / "vectors.txt"
    rows = zip(invented.THINGS, np.eye(8).astype(str), strict=True)
    vectors.write_text("".join(f"{x}{w} {' '.join(row)}\n" for w, row in rows for x in ("", "x")))
    config = invented.config(tmp_path, model="choice", epochs=4, word_vectors=vectors)
    assert mcmemnet.train(config).results["test"]["accuracy"] >= 90

    asked = ask("What has Ann hid?", "xfigs", "xkeys", passage="Ann sold figs. Ann hid keys.")
    answer = Reader.load(config.folder).answer(asked.passage, asked.question, asked.candidates)
    assert (answer.answer, answer.evidence) == ("xkeys", "Ann hid keys.")
