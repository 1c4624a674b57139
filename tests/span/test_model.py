"""What the span reader reads, with a tiny random encoder."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from scipy import special

import mcmemnet
from mcmemnet import Question, ragged
from mcmemnet.layers.pretrained import loading, precision
from mcmemnet.models import SpanReader
from mcmemnet.models.span.memories import memories_of
from mcmemnet.ragged import MASKED
from mcmemnet.tasks import task_named
from mcmemnet.text.vocabulary import Vocabulary
from tests import tiny_encoder
from tests.batching.tools import batcher
from tests.span import mill

FILLER = "Nobody came by that long road. "
LONG = f"{FILLER * 300}The mill opened in 1987. {FILLER * 300}Zebras ate figs."


def encoded(passage, question="When did the mill open?"):
    return batcher(Vocabulary(), "span").encode([Question(passage=passage, question=question)])


def words_read(passage, batch, scores):
    read = scores["start_logits"].numpy()[0, 1:] > MASKED / 2
    starts, ends = batch["token_start"].numpy()[read], batch["token_end"].numpy()[read]
    return [passage.encode()[start:end].decode() for start, end in zip(starts, ends, strict=True)]


@pytest.fixture(scope="module")
def model(encoder):
    return SpanReader.of(loading.load(str(encoder), False), trained_blocks=1, read_on_below=-1e6)


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_a_short_passage_gets_the_logits_of_the_encoder_on_its_clean_text(family, tmp_path):
    folder = tiny_encoder.write(tmp_path, family, answer_head=True, layers=2)
    loaded = loading.load(str(folder), False)
    scores = SpanReader.of(loaded, trained_blocks=1)(encoded("Ann  met\nB\xado, today.", "Who ___"))

    asked, told = (
        loaded.pieces.split(tf.constant([t])) for t in ("Who what?", "Ann met Bo, today.")
    )
    pair = loaded.pieces.pair(asked.id, asked.row, told.id, told.row, 1)
    ids, segments = (ragged.pad(v, pair.row, pair.count, -1) for v in (pair.id, pair.segment))
    logits = loaded.transformer(ids, segments).numpy()[0] @ loaded.answer_head[0]
    logits, start, end = logits[pair.second_place] - logits[0], told.start.numpy(), told.end.numpy()
    spans = [(0, 3), (4, 7), (8, 10), (10, 11), (12, 17), (17, 18)]
    first = [logits[np.argmax(end > a), 0] for a, _ in spans]
    last = [logits[np.flatnonzero(start < b)[-1], 1] for _, b in spans]
    np.testing.assert_allclose(scores["start_logits"][0], [0, *first], atol=1e-4)
    np.testing.assert_allclose(scores["end_logits"][0], [0, *last], atol=1e-4)


def test_it_reads_the_best_sentences_of_a_long_passage_and_reads_on_when_unsure(model, monkeypatch):
    batch = encoded(LONG)
    sure = words_read(LONG, batch, model(batch))
    assert "1987" in sure and len(sure) < model.budget
    monkeypatch.setattr(model, "read_on_below", 1e6)
    unsure = words_read(LONG, batch, model(batch))
    assert 1.5 * len(sure) < len(unsure) < 2.5 * len(sure)


def test_training_reads_the_answer_even_where_the_first_hop_misses_it(model):
    asked = Question(passage=LONG, question="When did the mill open?", answer="figs")
    batch, labels = next(iter(mcmemnet.as_dataset([asked], task="span")[0]))
    assert "figs" not in words_read(LONG, batch, model(batch))
    taught = model(batch, training=True)
    assert "figs" in words_read(LONG, batch, taught)
    assert taught["start_logits"][0, labels["start_logits"][0]] > MASKED / 2


def test_a_drill_is_the_passage_without_its_answer_and_teaches_no_answer(model, monkeypatch):
    passage = "It rained. The mill opened in 1987. Bo came."
    asked = [
        Question(passage=passage, question="When", answer="1987"),
        Question(passage=passage, question="When?", answer="1987"),
        Question(passage=passage, question="Why?", no_answer=True),
    ]
    batch = batcher(Vocabulary(), "span").encode(asked)
    arrays = {name: values.numpy() for name, values in batch.items()}
    batch["taught"] = tf.constant(task_named("span").labels(asked, arrays, True).entries["taught"])
    features = model.training_features(batch)
    drill = features["word_excerpt"].numpy() == model.excerpts + 1
    assert features["word_row"].numpy()[drill].tolist() == [1] * 6
    assert features["word_token"].numpy()[drill].tolist() == [0, 1, 2, 9, 10, 11]

    monkeypatch.setattr(precision, "has_bfloat16", lambda: False)
    monkeypatch.setattr(model.transformer.blocks[-1].drop, "rate", 0.0)
    scores, alone = (
        model.score(features, training=True),
        model(encoded("It rained. Bo came.", "When?")),
    )
    sides = ("start_logits", "end_logits")
    wanted = -np.mean([special.log_softmax(alone[side][0])[0] for side in sides])
    np.testing.assert_allclose(scores["extra_loss"], [0, wanted, 0], atol=1e-4)
    np.testing.assert_allclose(scores["start_logits"], model(batch)["start_logits"], atol=1e-4)


def test_plain_fit_trains_the_top_blocks_alone(encoder):
    model = SpanReader.pretrained(str(encoder), trained_blocks=1)
    before = [block.widen.kernel.numpy() for block in model.transformer.blocks]
    data, _ = mcmemnet.as_dataset(mill.questions(8, "fit"), task="span", batch_size=4)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(0.01), {"start_logits": loss, "end_logits": loss})
    losses = model.fit(data, epochs=4, shuffle=False, verbose=0).history["loss"]
    assert losses[-1] < losses[0]
    after = [block.widen.kernel.numpy() for block in model.transformer.blocks]
    assert list(map(np.array_equal, before, after)) == [True, False]


def test_an_unfamiliar_question_is_read_by_the_pretrained_blocks(encoder, model):
    tuned = SpanReader.of(
        loading.load(str(encoder), False), trained_blocks=1, keeps_pretrained=True
    )
    tuned.head.kernel.assign(2 * tuned.head.kernel)
    batch = encoded("The mill opened in 1987.")
    pretrained = model(batch)["start_logits"]
    np.testing.assert_allclose(tuned(batch)["start_logits"], 2 * pretrained, atol=1e-4)
    tuned.pretrained_share = 0.25
    np.testing.assert_allclose(tuned(batch)["start_logits"], 1.75 * pretrained, atol=1e-4)
    tuned.familiarity.least.assign(2)
    np.testing.assert_allclose(tuned(batch)["start_logits"], pretrained, atol=1e-4)


def test_the_first_hop_adds_its_prior_to_every_logit(model, monkeypatch):
    for passage, tokens, match in [("Figs grew here.", 4, 0), (LONG, 600, None)]:
        batch = encoded(passage)
        match = memories_of(batch)["memory_traits"].numpy()[:, 0].max() if match is None else match
        before = model(batch)["end_logits"].numpy()[0, 1:]
        with monkeypatch.context() as patch:
            patch.setattr(model, "prior_weights", [3.0, -0.5, 1.0])
            added = (model(batch)["end_logits"].numpy()[0, 1:] - before)[before > MASKED / 2]
        np.testing.assert_allclose(added, 3 * match - 0.5 * np.log(tokens) + 1, atol=1e-4)


def test_the_whole_of_a_sentence_in_another_script_can_be_the_answer(model):
    passage = " ".join(["мельница"] * 14)
    batch = encoded(passage)
    assert words_read(passage, batch, model(batch)) == passage.split()
