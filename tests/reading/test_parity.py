"""The span reader's two forms agree: NumPy in float32, and the SavedModel's graph."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks._odd_text import odd_questions
from mcmemnet import Reader
from mcmemnet.answers.span_shapes import Shape
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.models import SpanReader
from mcmemnet.runs.graph_reader import GraphReader
from mcmemnet.runs.trained import Trained
from tests import tiny_encoder
from tests.serving.conftest import run_of, save

STORED = Path(__file__).parents[1] / "stored" / "format_2" / "span"


def assert_same_answers(reader, run, questions):
    run.model.questions_at_once = len(questions)  # One batch, op by op, is done soonest.
    graph = GraphReader(run, trace=False)
    pairs = zip(reader.answer_all(questions), graph.answer_all(questions), strict=True)
    for ours, theirs in pairs:
        exact = ("status", "answer", "start", "end", "evidence")
        assert [getattr(ours, n) for n in exact] == [getattr(theirs, n) for n in exact], (
            ours.question
        )
        assert ours.confidence == pytest.approx(theirs.confidence, abs=1e-3), ours.question
        np.testing.assert_allclose(ours.attention, theirs.attention, atol=1e-4)
        if ours.guesses:
            assert ours.margin == pytest.approx(theirs.margin, abs=1e-3), ours.question
            np.testing.assert_allclose(ours.guesses, theirs.guesses, atol=1e-3)


@pytest.mark.parametrize(
    ("family", "config", "tokeniser"),
    [
        ("roberta", {"hidden_act": "silu"}, {"add_prefix_space": True}),
        ("bert", {"hidden_act": "gelu_new"}, {"do_lower_case": False}),
        ("distilbert", {"activation": "relu"}, {}),
    ],
)
def test_a_pretrained_encoder_on_odd_text(family, config, tokeniser, tmp_path):
    folder = tiny_encoder.write_lively(tmp_path, family, length=200, **config)
    tiny_encoder.edit(folder / "tokenizer_config.json", **tokeniser)
    reader = Reader.pretrained(folder, float32=True)
    questions = odd_questions(50, seed=len(family) + len(config))
    assert_same_answers(reader, Trained.pretrained(str(folder), False), questions)


@pytest.mark.parametrize("share", [0.0, 0.4])
def test_a_run_with_its_own_first_hop_top_gate_and_calibration(share, tmp_path):
    encoder = tiny_encoder.write_lively(tmp_path / "encoder", "bert", layers=3, length=200)
    settings = {"trained_blocks": 2, "excerpts": 3, "read_on_below": 2.0}
    model = SpanReader.pretrained(
        str(encoder), keeps_pretrained=True, length_power=share / 20, **settings
    )
    model.pretrained_share, model.prior_weights = share, [3 * share, -share, 2 * share]
    draw = np.random.default_rng(0)
    for weight in (*model.trainable_weights, model.hop_weights):
        weight.assign(weight + draw.normal(0, 0.2, weight.shape))
    weights = [1.1, *draw.normal(0, 1, len(Shape._fields) - 1).tolist()]
    calibration = {"shape_weights": weights, "least_margin": 1.0, "least_confidence": 0.3}
    run, questions = run_of(model, calibration=calibration), odd_questions(30)

    def margins(least):
        model.familiarity.least.assign(least)
        reader = Reader.load(save(run, tmp_path), float32=True)
        return reader, np.array([answer.margin for answer in reader.answer_all(questions)])

    model.familiarity.directions.assign(np.eye(2, tiny_encoder.WIDTH))
    (_, trained), (_, pretrained), (reader, gated) = map(margins, (-2, 2, 0.1 - share / 5))
    assert np.any(gated != trained) and np.any(gated != pretrained)
    assert_same_answers(reader, run, questions)


def test_a_run_of_an_earlier_release():
    reader = Reader.load(STORED, float32=True, always_answer=True)
    assert_same_answers(reader, Trained.load(STORED).always_answering(True), odd_questions(20))


@pytest.mark.slow
def test_real_passages(corpora, tmp_path):
    encoder = tiny_encoder.write_lively(tmp_path, "roberta", length=512)
    folder, options = corpora / "real-questions", DataOptions(download=False)
    questions = [
        question
        for domain, count in {"sleep": 10, "covid": 2, "policy": 10, "reviews": 10}.items()
        for question in open_data(str(folder / domain / "validation.json"), options).questions(
            "all", count
        )
    ]
    reader = Reader.pretrained(encoder, float32=True)
    assert_same_answers(reader, Trained.pretrained(str(encoder), False), questions)
