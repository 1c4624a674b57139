"""`mcmemnet.train`: seeds, early stopping, divergence, own models and fine-tuning."""

import json
import random

import keras
import numpy as np
import pytest

import mcmemnet
from mcmemnet import Question, Reader, UserError
from mcmemnet.evaluation.categories import RULES, by_category
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.models import SelfSupervised
from mcmemnet.runs.evaluate import evaluate
from mcmemnet.runs.trained import Trained
from mcmemnet.text.vocabulary import Vocabulary
from mcmemnet.training.inputs import Inputs
from mcmemnet.training.own_model import own_model
from mcmemnet.training.seeds import seeded
from mcmemnet.training.setup import Setup
from mcmemnet.training.split_features import SplitFeatures
from tests import invented
from tests.training.own_models import Plain

UNANSWERABLE = Question(id="odd", passage="Bo slept .", question="___ slept", answer="Cy")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A run's configuration and result. Each split has a question that can't be scored."""
    folder = tmp_path_factory.mktemp("first")
    sizes = {"train": 40, "validation": 12, "test": 9}
    splits = {name: [*invented.questions(size, name), UNANSWERABLE] for name, size in sizes.items()}
    invented.write(folder / "target.jsonl", **splits)
    config = invented.config(folder, encoding="positional", objective="summed", learning_rate=0.01)
    return config, mcmemnet.train(config)


def test_a_run_folder_holds_what_train_returns(first):
    config, run = first
    names = {name.partition("/")[0] for name in invented.contents(config.folder)}
    assert names == {
        *(
            "passages.json",
            "run.json",
            "run.flags",
            "vocabulary.json",
            "model.keras",
            "checkpoint.npz",
        ),
        *("metrics.jsonl", "tensorboard", "outcomes", "results.json"),
    }
    lines = (config.folder / "metrics.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == run.history
    assert json.loads((config.folder / "results.json").read_text()) == run.results
    assert invented.same_weights(Trained.load(config.folder).model, run.model)
    assert run.history[1]["loss"] < run.history[0]["loss"]


def test_a_question_that_cannot_be_scored_is_counted_and_wrong(first):
    config, run = first
    assert (run.results["target"]["trained_on"], run.results["target"]["untrainable"]) == (40, 1)
    for split, size in [("train", 41), ("test", 10)]:
        outcomes = Outcomes.load(config.folder / "outcomes" / f"{split}.json")
        assert (run.results[split]["questions"], run.results[split]["unanswerable"]) == (size, 1)
        assert outcomes.correct[outcomes.ids == "odd"].tolist() == [0]
        assert run.results[split]["accuracy"] == round(100 * outcomes.correct.mean(), 2) > 0


def test_outcomes_hold_the_answer_given(first):
    outcomes = Outcomes.load(first[0].folder / "outcomes" / "test.json")
    asked = [*invented.questions(9, "test"), UNANSWERABLE]
    given = {
        each.question.id: each.answer for each in Reader.load(first[0].folder).answer_all(asked)
    }
    assert dict(zip(outcomes.ids, outcomes.details["answer"], strict=True)) == given


def test_outcomes_have_the_datas_categories_or_else_rule_made_ones(first, trained_run):
    exact, *_, few_clues = RULES
    ruled = by_category(Outcomes.load(first[0].folder / "outcomes" / "test.json"))
    assert {name: len(group) for name, group in ruled.items()} == {exact: 9, few_clues: 1}
    labelled = Outcomes.load(trained_run("self_supervised") / "outcomes" / "test.json")
    assert list(by_category(labelled)) == ["distant", "exact", "paraphrase"]


@pytest.mark.parametrize(("seed", "same"), [(0, True), (1, False)])
def test_a_seed_repeats(first, tmp_path, seed, same):
    config, run = first
    again = mcmemnet.train(invented.changed(config, workdir=tmp_path, seed=seed))
    assert invented.same_weights(again.model, run.model) == same
    assert (again.history == run.history) == same


def test_early_stopping_waits_for_the_last_chapter_and_keeps_the_best(
    tmp_path, monkeypatch, saved_weights
):
    scripted = iter([10, 50, 20, 20, 20, 20, 20, 90])
    monkeypatch.setattr(
        SplitFeatures,
        "measure",
        lambda *_: {"train": 0, "validation": next(scripted)},
    )
    run = mcmemnet.train(invented.config(tmp_path, epochs=8, chapters=2, patience=2))
    assert [line["in_play"] for line in run.history] == [20, 20, 20, 20, 40, 40]
    kept = [np.array_equal(run.model.a.table, table) for table in saved_weights]
    assert np.flatnonzero(kept).tolist() == [1]


def test_divergence_stops_the_run_with_advice(tmp_path):
    wild = {"learning_rate": 1e30, "max_norm": 0.0, "weight_decay": 0.0}
    with pytest.raises(UserError, match="no longer finite in epoch 1.*Lower --learning_rate"):
        mcmemnet.train(invented.config(tmp_path, **wild))
    assert not {"model.keras", "results.json"} & set(invented.contents(tmp_path / "run"))


def test_a_plain_keras_model_is_trained_saved_and_evaluated(tmp_path):
    model = Plain(2000)
    config = invented.config(tmp_path, objective="summed", learning_rate=0.01, epochs=3)
    run = mcmemnet.train(config, model)
    assert run.model is model
    assert run.history[-1]["loss"] < run.history[0]["loss"]
    loaded = Trained.load(config.folder)
    assert invented.same_weights(loaded.model, model)
    assert evaluate(loaded, config.target, "test", config)[0] == run.results["test"]


def test_an_own_model_gets_the_datas_words_whichever_model_lends_its_optimiser(tmp_path):
    inputs = Inputs(invented.config(tmp_path, model="reread"), lambda words: Plain(len(words)))
    assert "goats" in Setup(inputs).vocabulary.words


def test_an_own_model_that_cannot_work_is_refused(first, tmp_path):
    with pytest.raises(UserError, match="SelfSupervised has 50 ids.*Pass a function"):
        mcmemnet.train(invented.config(tmp_path), SelfSupervised(50, 2))
    with pytest.raises(UserError, match="no effect on a model of your own"):
        mcmemnet.train(invented.config(tmp_path, init_from=first[0].folder), Plain)
    assert not (tmp_path / "run").exists()


def test_arguments_that_a_model_file_would_lose_are_reported(caplog):
    class Required(keras.Model):
        def __init__(self, width):
            super().__init__()

    class Defaulted(keras.Model):
        def __init__(self, width=1):
            super().__init__()

    with pytest.raises(UserError, match="Required can't be saved. Write its get_config"):
        own_model(Required(2), Vocabulary(), "cloze")
    own_model(Plain(2000), Vocabulary(), "cloze")
    own_model(Defaulted(2), Vocabulary(), "cloze")
    [warning] = caplog.messages
    assert "Defaulted has no get_config" in warning and "defaults of width" in warning


def test_fine_tuning_keeps_the_shape_and_the_old_rows_and_adds_words(first, tmp_path):
    earlier, before = Trained.load(first[0].folder), invented.contents(first[0].folder)
    invented.write(tmp_path / "target.jsonl", train=invented.questions(40, things=("owls", "figs")))
    still = {"learning_rate": 1e-12, "epochs": 1, "embedding_size": None}
    mcmemnet.train(invented.config(tmp_path, init_from=first[0].folder, **still))
    tuned, size = Trained.load(tmp_path / "run"), len(earlier.vocabulary)
    assert (tuned.model.encoding, tuned.model.embedding_size) == ("positional", 8)
    assert tuned.vocabulary.words[: len(earlier.vocabulary.words)] == earlier.vocabulary.words
    assert "owls" in set(tuned.vocabulary.words) - set(earlier.vocabulary.words)
    np.testing.assert_allclose(
        tuned.model.a.by_slot()[:, :size], earlier.model.a.by_slot(), atol=1e-5
    )
    assert invented.contents(first[0].folder) == before


def test_fine_tuning_refuses_flags_that_contradict_the_run(first, tmp_path):
    folder = first[0].folder
    for settings, message in [
        ({"model": "match"}, "--model=match contradicts"),
        ({"embedding_size": 9}, "--embedding_size=9 contradicts .* which has 8"),
        ({"encoding": "bag"}, "--encoding=bag contradicts .* which has positional"),
        ({"word_vectors": "v.txt"}, "no effect with --init_from"),
        ({"workdir": folder}, "the run that --init_from reads"),
    ]:
        with pytest.raises(UserError, match=message):
            invented.config(tmp_path, init_from=folder, **settings)


def test_draws_from_the_global_generator_change_no_weight():
    def kernel(interference):
        with seeded(3):
            interference()
            layer = keras.layers.Dense(2)
            layer.build((None, 2))
        return layer.kernel.numpy()

    np.testing.assert_array_equal(kernel(random.random), kernel(lambda: None))


def test_the_training_split_is_scored_as_prediction_would_meet_it(tmp_path):
    """Half of the answers have no capital, so only training can add them to the candidates."""
    asked = [("___ fed the goats", "Ann Roy"), ("Ann Roy fed the ___", "goats")]
    train = [
        Question(passage=f"Bo Lind slept {n} hours. Ann Roy fed the goats.", question=q, answer=a)
        for n in range(10)
        for q, a in asked
    ]
    target = invented.write(tmp_path / "q.jsonl", train=train)
    config = invented.config(tmp_path, target=target, objective="summed", learning_rate=0.01)
    results = mcmemnet.train(config).results
    summary = evaluate(Trained.load(config.folder), config.target, "train", config)[0]
    assert results["train"]["accuracy"] == summary["accuracy"] <= 50
    assert (results["target"]["trained_on"], results["train"]["unanswerable"]) == (20, 10)
    assert any("doesn't propose the answer to 10 of the 20" in line for line in results["warnings"])
