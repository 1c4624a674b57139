import json
import shutil

import numpy as np
import pytest
import tensorflow as tf

import mcmemnet
from mcmemnet import Config, UserError
from mcmemnet.layers.pretrained import loading, precision
from mcmemnet.models import Rereader
from mcmemnet.runs.trained import Trained
from mcmemnet.training.inputs import Inputs
from mcmemnet.training.setup import Setup
from tests import invented, tiny_encoder


def test_one_run_trains_both_hops_and_leaves_the_first_and_the_word_embeddings_alone(
    trained_run, tmp_path
):
    folder = trained_run("reread")
    model, first = Trained.load(folder).model, Trained.load(folder / "first_hop")
    assert invented.same_weights(model.first_hop, first.model)
    assert model.temperature == first.manifest.calibration["temperature"]
    before = loading.load(str(tiny_encoder.write(tmp_path)), download=False).transformer
    assert invented.same_weights(model.transformer.embeddings.words, before.embeddings.words)
    assert not invented.same_weights(model.transformer.blocks[0], before.blocks[0])


def test_only_questions_under_the_threshold_are_reread(trained_run):
    loaded = Trained.load(trained_run("reread"))
    model, batch = loaded.model, loaded.batcher().encode(invented.questions(8))
    features = model.features(batch)
    confidence = features["confidence"].numpy()

    def chances(below):
        model.reread_below = below
        logits = model.score(features)["candidate_logits"].numpy()
        return np.exp(logits) / np.exp(logits).sum(1, keepdims=True)

    first = np.exp(model.first_hop(batch)["candidate_logits"].numpy())
    np.testing.assert_allclose(chances(0), first / first.sum(1, keepdims=True), atol=1e-5)
    assert np.all(np.abs(chances(1) - chances(0)).max(1) > 1e-5)
    middle = float(np.median(confidence))
    wanted = np.where((confidence < middle)[:, None], chances(1), chances(0))
    np.testing.assert_allclose(chances(middle), wanted, atol=1e-5)


def test_bfloat16_is_near_float32(trained_run, monkeypatch):
    monkeypatch.setattr(precision, "has_bfloat16", lambda: True)
    monkeypatch.setattr(precision, "speeds_up_answers", lambda: True)
    logits = []
    for bfloat16 in (None, True):
        loaded = Trained.load(trained_run("reread"), reread_below=1.0, bfloat16=bfloat16)
        batch = loaded.batcher().encode(invented.questions(4))
        logits.append(loaded.model(batch)["candidate_logits"].numpy())
    assert 0 < np.abs(logits[0] - logits[1]).max() < 0.1


def test_init_from_gives_the_first_hop_under_curriculum_and_transfer(trained_run, tmp_path):
    encoder = tiny_encoder.write(tmp_path / "encoder")
    regime = {
        "chapters": 2,
        "transfer": "weighted",
        "source": invented.source(tmp_path / "s.jsonl"),
    }
    start = {"model": "reread", "init_from": trained_run("match"), "embedding_size": None}
    config = invented.config(tmp_path, encoder=encoder, **start, **regime)
    history = mcmemnet.train(config).history
    assert [epoch["in_play"] for epoch in history] == [60, 120]
    assert not (config.folder / "first_hop").exists()
    shutil.rmtree(encoder)
    loaded, first = Trained.load(config.folder), Trained.load(trained_run("match"))
    assert invented.same_weights(loaded.model.first_hop, first.model)
    assert loaded.vocabulary == first.vocabulary


def test_fine_tuning_starts_from_the_rereader_and_needs_no_encoder(trained_run, monkeypatch):
    config = Config(target="demo_news/target", init_from=trained_run("reread"), reread_below=0.3)
    monkeypatch.setattr(loading, "load", lambda *_: pytest.fail("The encoder was loaded."))
    setup = Setup(Inputs(config, train=pytest.fail))
    assert setup.model is setup.inputs.earlier.model
    assert (config.model, setup.model.reread_below) == ("reread", 0.3)


def test_a_finished_first_hop_is_not_trained_again(trained_run, tmp_path):
    flags = json.loads((trained_run("reread") / "run.json").read_text())["flags"]
    flags |= {"encoder": tiny_encoder.write(tmp_path / "encoder"), "workdir": tmp_path / "run"}
    shutil.copytree(trained_run("reread") / "first_hop", tmp_path / "run" / "first_hop")
    inputs = Inputs(Config(**flags), train=pytest.fail)
    first_hop = Trained.load(trained_run("reread")).model.first_hop
    assert invented.same_weights(inputs.earlier.model, first_hop)


@pytest.mark.parametrize("edited", ["target", "terms"])
def test_a_first_hop_of_other_data_is_refused(tmp_path, monkeypatch, edited):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    terms, encoder = tmp_path / "terms.txt", tiny_encoder.write(tmp_path / "encoder")
    terms.write_text("owls\nkites\n")
    config = invented.config(tmp_path, model="reread", encoder=encoder, terms=terms)
    monkeypatch.setattr(Rereader, "of", interrupt)
    with pytest.raises(KeyboardInterrupt):
        mcmemnet.train(config)
    monkeypatch.undo()
    if edited == "terms":
        terms.write_text("owls\n")
    else:
        invented.write(tmp_path / "target.jsonl", test=invented.questions(9))
    before = invented.contents(config.folder)
    with pytest.raises(UserError, match="The data has changed"):
        mcmemnet.train(config)
    assert invented.contents(config.folder) == before


def test_only_a_match_reader_can_be_the_first_hop(trained_run):
    with pytest.raises(UserError, match="--model=reread contradicts"):
        Config(target="any", model="reread", init_from=trained_run("self_supervised"))


def test_an_unusable_encoder_is_refused_before_any_training(tmp_path):
    encoder = tiny_encoder.write(tmp_path / "encoder", model_type="t5")
    config = invented.config(tmp_path, model="reread", encoder=encoder)
    with pytest.raises(UserError, match="model_type is 't5'"):
        mcmemnet.train(config)
    assert not config.folder.exists()


@pytest.mark.slow
def test_the_default_encoder_loads_by_name_and_knows_words(model_hub):
    loaded = loading.load(Config(target="q.csv", model="reread").setting("encoder"), download=True)
    ids = loaded.pieces(tf.constant(["doctor physician volcano"])).id
    vectors = loaded.transformer.embeddings.words(ids).numpy()
    doctor, physician, volcano = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert doctor @ physician > doctor @ volcano + 0.2
