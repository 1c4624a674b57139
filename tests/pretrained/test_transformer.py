import keras
import numpy as np
import pytest
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.layers.pretrained import loading, precision
from tests import tiny_encoder
from tests.pretrained import record

IDS = np.array([[2, 4, 3, 9, 7], [2, 8, 3, -1, -1], [-1] * 5], np.int32)
SEGMENTS = np.where(IDS < 0, -1, [0, 0, 1, 1, 1]).astype(np.int32)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return str(tiny_encoder.write(tmp_path_factory.mktemp("encoder"), layers=2))


@pytest.mark.parametrize(
    "case", [*record.TINY, *(pytest.param(name, marks=pytest.mark.slow) for name in record.REAL)]
)
def test_a_padded_batch_has_the_pieces_and_logits_of_transformers(case, tmp_path, request):
    if case in record.REAL:
        request.getfixturevalue("model_hub")
    loaded = loading.load(record.checkpoint(case, tmp_path), download=case in record.REAL)
    asked, read = (loaded.pieces(tf.constant(texts)) for texts in zip(*record.PAIRS, strict=True))
    pair = loaded.pieces.pair(asked.id, asked.row, read.id, read.row, len(record.PAIRS))
    ids, segments = (ragged.pad(flat, pair.row, pair.count, -1) for flat in (pair.id, pair.segment))
    kernel, bias = loaded.answer_head
    logits = loaded.transformer(ids, segments).numpy() @ kernel + bias
    tolerance = 2e-4 if case in record.REAL else 5e-6
    for row, theirs in enumerate(record.recorded()[case]):
        real = ids[row].numpy() >= 0
        assert ids[row].numpy()[real].tolist() == theirs["ids"]
        np.testing.assert_allclose(logits[row][real], theirs["logits"], atol=tolerance, rtol=0)


def test_padding_gets_no_attention_and_no_state_and_changes_nothing(folder):
    transformer = loading.load(folder, download=False).transformer
    specs = [tf.TensorSpec([None, None], tf.int32)] * 2
    read = tf.function(transformer.with_attention).get_concrete_function(*specs)
    states, attentions = read(tf.constant(IDS), tf.constant(SEGMENTS))
    alone, _ = read(tf.constant(IDS[1:2, :3]), tf.constant(SEGMENTS[1:2, :3]))
    np.testing.assert_allclose(states[1, :3], alone[0], atol=1e-6)
    assert not states.numpy()[IDS < 0].any()
    assert np.shape(attentions) == (2, 3, 2, 5, 5)
    np.testing.assert_allclose(np.array(attentions)[:, 1, :, :, :3].sum(-1), 1, rtol=1e-5)
    for empty in (IDS[:0], IDS[2:], IDS[:, :0]):
        assert read(tf.constant(empty), tf.constant(empty))[0].shape == (*empty.shape, 8)


def test_dropout_acts_only_in_training(folder):
    plain, dropping = (loading.load(folder, False, rate).transformer for rate in (0.0, 0.5))
    assert np.array_equal(dropping(IDS, SEGMENTS), plain(IDS, SEGMENTS, training=True))
    assert not np.allclose(dropping(IDS, SEGMENTS, training=True), plain(IDS, SEGMENTS))


def test_a_copy_made_from_its_config_computes_the_same(tmp_path):
    tiny_encoder.write(tmp_path, "roberta", hidden_act="relu", layer_norm_eps=0.1)
    transformer = loading.load(str(tmp_path), download=False).transformer
    copy = keras.saving.deserialize_keras_object(keras.saving.serialize_keras_object(transformer))
    copy.set_weights(transformer.get_weights())
    assert copy.max_length == 128
    assert np.array_equal(copy(IDS, SEGMENTS), transformer(IDS, SEGMENTS))


def test_bfloat16_is_close_has_gradients_and_ends_with_its_block(folder, monkeypatch):
    monkeypatch.setattr(precision, "has_bfloat16", lambda: True)
    transformer = loading.load(folder, download=False).transformer
    exact = transformer(IDS, SEGMENTS)
    with precision.fastest(transformer), tf.GradientTape() as tape:
        rough = transformer(IDS, SEGMENTS)
    assert 0 < np.abs(rough - exact).max() < 0.1
    gradients = tape.gradient(rough, [weight.value for weight in transformer.trainable_weights])
    assert all(np.isfinite(tf.convert_to_tensor(gradient)).all() for gradient in gradients)
    assert np.array_equal(transformer(IDS, SEGMENTS), exact)
