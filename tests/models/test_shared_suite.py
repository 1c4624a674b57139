"""What every layer and model must do. A new one takes a line in `CASES`."""

import functools
import importlib
import inspect
import pkgutil
import re

import keras
import numpy as np
import pytest
import tensorflow as tf

import mcmemnet
from mcmemnet import Question, layers, models
from mcmemnet.models import base
from mcmemnet.ragged import MASKED
from tests import invented, tiny_encoder
from tests.batching.tools import batcher

QUESTIONS = invented.questions(8)
BAD = [
    Question(passage="", question="", candidates=()),
    Question(passage="Bo slept .", question="___ slept", candidates=("Cy",)),
    Question(passage="Bo slept .", question="", candidates=("Bo",)),
    Question(passage="Bo " * 70_000, question="___", candidates=("Bo",)),
]

END_TO_END = {"hops": 2, "encoding": "positional", "exclude_named": True}
CASES = {
    "self_supervised": lambda size: models.SelfSupervised(size, 8),
    "end_to_end": lambda size: models.EndToEnd(size, 8, **END_TO_END),
    "match": lambda size: models.MatchReader(size),
    "reread": lambda size: tiny_encoder.rereader(size),
    "reread_roberta": lambda size: tiny_encoder.rereader(size, "roberta"),
    "choice": lambda size: models.ChoiceReader(size),
    "span": lambda size: tiny_encoder.span_reader(),
}
"""A layer is tested within a model that holds it: add a small model for one that none does."""


class Case:
    def __init__(self, name):
        keras.utils.set_random_seed(0)
        self.make = CASES[name]
        _, self.vocabulary = mcmemnet.as_dataset(QUESTIONS, min_count=2)
        self.model = self.make(len(self.vocabulary))
        base.make_weights(self.model)
        # Weights that start at zero would hide the paths behind them.
        random = np.random.default_rng(0)
        for weight in self.model.trainable_weights:
            weight.assign_add(random.normal(0, 0.02, weight.shape))
        self.encoder = batcher(self.vocabulary, self.model.task)
        self.batch = self.encoder.encode(QUESTIONS)
        specs = {name: tf.TensorSpec([None], value.dtype) for name, value in self.batch.items()}
        self.traced = tf.function(self.model).get_concrete_function(specs)

    def scores(self, questions):
        return {k: v.numpy() for k, v in self.traced(self.encoder.encode(questions)).items()}

    def by_column(self, question):
        """The logits in the order of the question's own candidates."""
        columns = self.encoder.encode([question])["candidate_column"].numpy()
        return self.scores([question])["candidate_logits"][0][np.argsort(columns)]


case_of = functools.cache(Case)
close = functools.partial(np.testing.assert_allclose, rtol=1e-4, atol=1e-4)


@pytest.fixture(params=CASES)
def case(request):
    return case_of(request.param)


@pytest.fixture(params=[name for name in CASES if name not in ("span", "reread_roberta")])
def with_candidates(request):
    """tests/span has these tests' counterparts, and a second rereader would only add time."""
    return case_of(request.param)


def classes_in(package):
    """Every Keras layer or model that a module of the package defines."""
    names = [
        found.name for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]
    return {
        kind
        for name in names
        for _, kind in inspect.getmembers(importlib.import_module(name), inspect.isclass)
        if kind.__module__ == name and issubclass(kind, keras.Layer)
    }


def test_every_layer_and_model_is_in_the_suite():
    parts = [part for name in CASES for part in case_of(name).model._flatten_layers()]
    held = {kind for part in parts for kind in type(part).__mro__}
    defined = classes_in(layers) | classes_in(models)
    assert {layers.WindowEmbedding, models.SelfSupervised} <= defined
    assert defined - held == set()


def test_tracing_keeps_the_contract_and_the_scores(with_candidates):
    case = with_candidates
    scores, batch = case.scores(QUESTIONS), case.batch
    tf.nest.map_structure(close, scores, dict(case.model(batch)))
    assert set(scores) >= {"candidate_logits", "memory_logits", "memory_candidate", "memory_span"}
    count, real = batch["candidate_count"].numpy(), scores["memory_candidate"] >= 0
    assert (scores["candidate_logits"] > MASKED).sum(1).tolist() == count.tolist()
    assert np.array_equal(scores["memory_logits"] > MASKED, real)
    assert np.all(scores["memory_candidate"] < count[:, None])
    first, end = np.moveaxis(scores["memory_span"], 2, 0)
    assert np.all(((first >= 0) & (first < end) & (end <= batch["token_count"][:, None]))[real])


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_keras_file_gives_the_same_scores(case, tmp_path):
    case.model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    assert invented.same_weights(loaded, case.model)
    tf.nest.map_structure(close, dict(loaded(case.batch)), case.scores(QUESTIONS))


def test_each_layer_is_rebuilt_from_its_config(case):
    for layer in case.model._flatten_layers():
        if type(layer) in classes_in(layers):
            stored = keras.saving.serialize_keras_object(layer)
            assert keras.saving.deserialize_keras_object(stored).get_config() == layer.get_config()


def test_plain_fit_moves_every_weight_and_lowers_the_loss(with_candidates):
    case = with_candidates
    model = case.make(len(case.vocabulary))
    base.make_weights(model)
    model.set_weights(case.model.get_weights())
    data, _ = mcmemnet.as_dataset(QUESTIONS, case.vocabulary, batch_size=5, task=model.task)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(0.003), {"candidate_logits": loss})
    losses = model.fit(data, epochs=5, shuffle=False, verbose=0).history["loss"]
    assert losses[-1] < losses[0]
    pairs = zip(model.trainable_weights, case.model.trainable_weights, strict=True)
    assert [new.path for new, old in pairs if np.array_equal(new, old)] == []


def test_keras_leaves_xla_off_where_it_sees_a_gpu(case, monkeypatch):
    gpu = tf.config.PhysicalDevice("/physical_device:GPU:0", "GPU")
    ours, plain = case.make(len(case.vocabulary)), keras.Sequential([keras.layers.Dense(1)])
    monkeypatch.setattr(tf.config, "list_physical_devices", lambda *_: [gpu])
    for model in (ours, plain):
        model.compile("sgd")
    assert (ours.jit_compile, plain.jit_compile) == (False, True)


def test_padding_and_company_change_no_score(case):
    together = case.scores([*BAD[:2], *QUESTIONS, *BAD[2:]])
    for row, question in enumerate(QUESTIONS[:4], 2):
        for name, [alone] in case.scores([question]).items():
            close(together[name][row, : len(alone)], alone, err_msg=name)


@pytest.mark.parametrize("rows", [BAD, BAD[:1], [QUESTIONS[0], *BAD]], ids=["bad", "empty", "mix"])
def test_rows_that_cannot_be_answered_have_finite_scores(case, rows):
    for values in case.scores(rows).values():
        assert len(values) == len(rows)
        assert np.isfinite(values).all()


def test_the_numbers_of_entities_and_the_order_of_candidates_change_nothing(with_candidates):
    case = with_candidates

    def renumbered(text):
        return re.sub(r"@entity(\d+)", lambda marker: f"@entity{99 - int(marker[1])}", text)

    question = QUESTIONS[0]
    # A model that reads text sees the names behind the markers.
    names = dict(zip(question.candidates, ("Ann", "Bo", "Cy", "Di", "Ed"), strict=False))
    asked = f"{question.question} {question.candidates[1]}"
    question = invented.changed(question, question=asked, names=names)
    other = Question(
        names={renumbered(marker): name for marker, name in names.items()},
        passage=renumbered(question.passage),
        question=renumbered(question.question),
        candidates=tuple(map(renumbered, reversed(question.candidates))),
    )
    assert np.ptp(case.by_column(question)) > 0
    close(case.by_column(other)[::-1], case.by_column(question))
