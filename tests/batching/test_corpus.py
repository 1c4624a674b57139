"""The cache of encoded questions."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mcmemnet import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.data.corpus import Corpus, Selection
from mcmemnet.data.features import Featurizer
from mcmemnet.files import writing
from mcmemnet.text.vocabulary import Vocabulary
from tests import invented
from tests.batching.tools import batcher

QUESTIONS = invented.questions(150)


@pytest.fixture
def selection(tmp_path):
    path = invented.write(tmp_path / "q.jsonl", train=QUESTIONS)
    return Selection(open_data(str(path), DataOptions()), "train", text=True)


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def test_it_reads_back_as_the_batcher_gives_it(selection, cache):
    cloze = batcher(Vocabulary().grown(Corpus(selection, cache).word_counts(), 9))
    selection.dataset.questions = None  # The second opening must not read them.
    rows = np.array([149, 3, 130, 3])
    store = Featurizer(dict, cloze, cache)([(Corpus(selection, cache), rows)])
    read, direct = store.read(np.arange(4)), cloze.encode([QUESTIONS[row] for row in rows])
    assert set(read) == {*direct, "answer"}
    for name, values in direct.items():
        np.testing.assert_array_equal(read[name], values, name)


def test_a_large_store_is_read_in_parts_to_the_same_batch(selection, cache, monkeypatch):
    rows = np.random.default_rng(0).integers(150, size=600)
    whole = Corpus(selection, cache).store.read(rows)
    monkeypatch.setattr("mcmemnet.batching.store._RESIDENT_BYTES", 100)
    np.testing.assert_equal(Corpus(selection, cache).store.read(rows), whole)


def test_an_interrupted_encoding_leaves_nothing_and_starts_again(selection, cache):
    def interrupted(*_):
        yield from QUESTIONS * 4
        raise KeyboardInterrupt

    selection.dataset.questions = interrupted
    with pytest.raises(KeyboardInterrupt):
        Corpus(selection, cache)
    assert not any(path.is_dir() for path in cache.iterdir())

    del selection.dataset.questions
    (cache / f"{writing.PARTIAL}1-{selection.key}").mkdir()  # As a killed process leaves it.
    assert len(Corpus(selection, cache)) == 150
    assert [path.name for path in cache.iterdir() if path.is_dir()] == [selection.key]


def test_two_starts_at_once_encode_once(selection, cache):
    passes, together = [], threading.Barrier(2)

    def start(_):
        together.wait()
        return Corpus(selection, cache).ids

    selection.dataset.questions = lambda *_: passes.append(1) or QUESTIONS
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(start, range(2))) == [[question.id for question in QUESTIONS]] * 2
    assert passes == [1]


@pytest.mark.parametrize("name", ["index.json", "token_type", "token_count", "answer", "passage"])
def test_a_truncated_cache_is_reported(selection, cache, name):
    Corpus(selection, cache)
    path = cache / selection.key / name
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(UserError, match=f"{selection.key} is damaged. Delete it"):
        Corpus(selection, cache)


def test_a_feature_that_is_not_named_for_its_axis_is_refused(selection, cache):
    def features(batch):
        return batch | {"places": batch["memory_token"]}

    featurize = Featurizer(features, batcher(Vocabulary()), cache)
    with pytest.raises(ValueError, match="'places' has .* not one for each of 4 questions"):
        featurize([(Corpus(selection, cache), np.arange(4))])


def test_long_rows_come_in_smaller_batches(selection, cache, monkeypatch):
    store = Corpus(selection, cache).store
    assert list(map(len, store.parts(64))) == [64, 64, 22]
    monkeypatch.setattr("mcmemnet.batching.store._BATCH_ITEMS", 100)
    parts = list(store.parts(64))
    np.testing.assert_array_equal(np.concatenate(parts), np.arange(150))
    assert max(store.column("token_count")[part].sum() for part in parts) <= 100
