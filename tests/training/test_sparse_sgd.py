import sys

import keras
import numpy as np
import pytest

from mcmemnet.data import open_data
from mcmemnet.data.corpus import Corpus, Selection
from mcmemnet.data.features import Featurizer
from mcmemnet.layers.window_embedding import tables_of
from mcmemnet.models import EndToEnd, SelfSupervised
from mcmemnet.models.updates import DenseUpdate
from mcmemnet.models.window.compiled_sgd import CompiledSGD
from mcmemnet.models.window.optimizer import sgd
from mcmemnet.models.window.sparse_sgd import SparseSGD
from mcmemnet.tasks.candidates.objectives import OBJECTIVES
from mcmemnet.text.vocabulary import PADDING, Vocabulary
from mcmemnet.training.steps import Steps
from tests import invented
from tests.batching.tools import batcher


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Questions 40 to 47 have words of their own, whose rows sit out while the others train."""
    folder = tmp_path_factory.mktemp("sparse")
    train = invented.questions(40) + invented.questions(8, "rare", ("owls", "kites", "drums"))
    config = invented.config(folder, target=invented.write(folder / "q.jsonl", train=train))
    corpus = Corpus(Selection(open_data(config.target, config), "train"), folder)
    vocabulary = Vocabulary().grown(corpus.word_counts(), 1)
    features = SelfSupervised(len(vocabulary), 1).features
    return vocabulary, Featurizer(features, batcher(vocabulary), folder)([(corpus, np.arange(48))])


@pytest.mark.parametrize(
    ("update", "kind", "shape", "objective", "momentum", "decay", "max_norm"),
    [
        (CompiledSGD, SelfSupervised, {}, "hard", 0.9, 0.5, 0.5),
        (CompiledSGD, SelfSupervised, {"encoding": "positional"}, "summed", 0.5, 0.0, 0),
        (SparseSGD, SelfSupervised, {}, "hard", 0.9, 0.5, 0.5),
        (SparseSGD, SelfSupervised, {"encoding": "positional"}, "summed", 0.0, 0.5, 0),
        (SparseSGD, EndToEnd, {"hops": 2}, "binary", 0.5, 0.0, 0),
        (SparseSGD, EndToEnd, {"tied": True, "encoding": "positional"}, "binary", 0.9, 0.1, 0.5),
    ],
)
def test_sparse_and_dense_updates_agree(
    data, update, kind, shape, objective, momentum, decay, max_norm
):
    vocabulary, store = data
    keras.utils.set_random_seed(0)
    sparse, dense = (kind(len(vocabulary), 6, row_norm=1.0, **shape) for _ in range(2))
    first = sparse.get_weights()
    dense.set_weights(first)
    own = {"objective": objective} if update is CompiledSGD else {}
    fast = update(tables_of(sparse), 0.004, momentum, decay, max_norm, **own)
    stock = keras.optimizers.SGD(
        0.004, momentum, weight_decay=decay or None, global_clipnorm=max_norm or None
    )
    runs = [
        Steps(model.score, OBJECTIVES[objective], update, store, 4)
        for model, update in [(sparse, fast), (dense, DenseUpdate(dense, stock))]
    ]
    random, rare = np.random.default_rng(0), np.arange(40, 48)
    longest = np.r_[rare, random.integers(40, size=4 * fast.longest_run - 16), rare]
    for rows in (np.arange(48), np.arange(3), longest, np.arange(30), rare):
        weights = random.uniform(0.2, 2, len(rows))
        losses = [steps.run(steps.chunk(rows, weights)) for steps in runs]
        assert losses[0] == pytest.approx(losses[1], rel=1e-3, abs=1e-4)
        for ours, theirs in zip(sparse.get_weights(), dense.get_weights(), strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-4)
    assert all(np.abs(a - b).max() > 0.05 for a, b in zip(first, dense.get_weights(), strict=True))
    assert not any(table.by_slot()[:, PADDING].any() for table in tables_of(sparse))


def test_the_sparse_update_is_the_default_where_it_is_exact(data, tmp_path):
    model = SelfSupervised(len(data[0]), 2)
    assert isinstance(sgd(model, invented.config(tmp_path).flags, 9), SparseSGD)
    assert isinstance(sgd(model, invented.config(tmp_path, momentum=0.999).flags, 9), DenseUpdate)


@pytest.mark.parametrize(
    ("kind", "shape", "flags", "steps", "expected"),
    [
        (SelfSupervised, {}, {}, 5000, CompiledSGD),
        (SelfSupervised, {}, {}, 50, SparseSGD),
        (SelfSupervised, {}, {"objective": "binary"}, 5000, SparseSGD),
        (SelfSupervised, {}, {"momentum": 0.0}, 5000, SparseSGD),
        (SelfSupervised, {"encoding": "positional"}, {"objective": "summed"}, 5000, CompiledSGD),
        (SelfSupervised, {"exclude_named": True}, {}, 5000, SparseSGD),
        (SelfSupervised, {"renumber": True}, {}, 5000, SparseSGD),
        (EndToEnd, {}, {}, 5000, SparseSGD),
    ],
)
def test_only_a_long_run_that_the_compiled_steps_suit_is_compiled(
    tmp_path, kind, shape, flags, steps, expected
):
    flags = invented.config(tmp_path, **{"objective": "hard"} | flags).flags
    assert type(sgd(kind(2000, 2, **shape), flags, steps)) is expected


def test_without_numba_it_trains_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    flags = invented.config(tmp_path, objective="hard").flags
    assert type(sgd(SelfSupervised(2000, 2), flags, 5000)) is SparseSGD


def test_compiled_steps_show_divergence_in_the_loss(data):
    vocabulary, store = data
    model = SelfSupervised(len(vocabulary), 6)
    update = CompiledSGD(tables_of(model), 1e30, 0.9, 0.0, 0, objective="hard")
    steps = Steps(model.score, OBJECTIVES["hard"], update, store, 4)
    assert not np.isfinite(steps.run(steps.chunk(np.arange(48), np.ones(48))))
