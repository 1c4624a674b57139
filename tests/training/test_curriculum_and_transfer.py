"""Equations 4 to 6 against NumPy, and that what they leave out has no effect."""

import collections

import numpy as np
import pytest
from scipy.special import log_softmax

import mcmemnet
from mcmemnet import Question, UserError
from mcmemnet.models import SelfSupervised
from mcmemnet.models.new_words import draw_new_words
from mcmemnet.text.vocabulary import FIRST_WORD, Vocabulary
from mcmemnet.training import curriculum
from mcmemnet.training.difficulty import difficulty_of, mean_log_frequency
from mcmemnet.training.domains import Domains
from mcmemnet.training.inputs import questions_of
from mcmemnet.training.plan import plan
from mcmemnet.training.setup import regime_of
from mcmemnet.training.transfer import domain_weights
from tests import invented
from tests.batching.tools import batcher

TARGET = invented.questions(40, "train")
SOURCE = invented.questions(80, "source")


def domains_of(config):
    return Domains(questions_of(config), config, "cloze", (), False)


def test_equation_4(tmp_path):
    texts = [("@entity0 ran ran home", "___ ran"), ("@entity0 sat", "___ ran off")]
    train = [Question(passage=p, question=q, answer="@entity0") for p, q in texts]
    target = invented.write(tmp_path / "q.jsonl", train=train)
    corpus = domains_of(invented.config(tmp_path, target=target)).target.corpus
    tuples = [" ".join(text).split() for text in texts]
    frequency = collections.Counter(sum(tuples, []))
    expected = [np.mean([np.log(frequency[word]) for word in set(words)]) for words in tuples]
    np.testing.assert_allclose(mean_log_frequency(corpus), expected)
    assert difficulty_of(corpus, "frequency").argmin() == np.argmax(expected)
    assert difficulty_of(corpus, "length").tolist() == [4, 2]


def test_chapters_are_equal_and_in_order():
    def chapters(order, seed=0):
        return curriculum.chapters_of(np.array([5, 1, 9, 3, 7, 2]), 3, order, seed).tolist()

    assert chapters("easy_first") == [1, 0, 2, 1, 2, 0]
    assert chapters("hard_first") == [1, 2, 0, 1, 0, 2]
    assert sorted(chapters("random")) == [0, 0, 1, 1, 2, 2]
    assert chapters("random") == chapters("random") != chapters("random", 1)


@pytest.mark.parametrize(("epochs", "chapters"), [(6, 3), (8, 3), (5, 5), (4, 1)])
def test_equation_5(epochs, chapters):
    chapter, epoch = np.arange(chapters), np.arange(epochs)[:, None]
    mask = np.array([curriculum.in_play(chapter, at, epochs, chapters) for at in range(epochs)])
    np.testing.assert_array_equal(mask, epoch >= chapter * (epochs / chapters))
    assert mask[-1].all()


def test_each_domain_has_its_own_chapters_and_each_epoch_its_own_order(tmp_path):
    source = invented.source(tmp_path / "source.jsonl")
    config = invented.config(tmp_path, source=source, transfer="joint", chapters=4, epochs=8)
    [stage] = plan(regime_of(config), domains_of(config))
    assert np.bincount(stage.chapter[:40]).tolist() == [10] * 4
    assert np.bincount(stage.chapter[40:]).tolist() == [20] * 4
    assert sorted(stage.order(6)) == sorted(stage.order(7)) == list(range(120))
    assert stage.order(6).tolist() != stage.order(7).tolist()


def test_equation_6_as_the_loop_sums_it(tmp_path):
    source = invented.source(tmp_path / "source.jsonl", SOURCE)
    still = {"learning_rate": 1e-12, "objective": "summed", "epochs": 1, "row_norm": 0.5}
    config = invented.config(tmp_path, source=source, transfer="weighted", gamma=0.8, **still)
    run = mcmemnet.train(config)
    batch = batcher(Vocabulary.load(config.folder / "vocabulary.json")).encode(TARGET + SOURCE)
    answers = [question.candidates.index(question.answer) for question in TARGET + SOURCE]
    losses = -log_softmax(run.model(batch)["candidate_logits"], 1)[np.arange(120), answers]
    expected = 2 * 0.8 * losses[:40].sum() + 2 * 0.2 * (40 / 80) * losses[40:].sum()
    total_weight = 40 * 1.6 + 80 * 0.2
    assert run.history[0]["loss"] * total_weight == pytest.approx(expected, rel=1e-4)


def test_equation_6_with_mean_losses():
    target, source = np.arange(1.0, 5), np.arange(1.0, 9)
    [(of_target, of_source)] = domain_weights("weighted", 0.8, 4, 8, mean_losses=True)
    expected = 2 * 0.8 * target.mean() + 2 * 0.2 * (4 / 8) * source.mean()
    assert (of_target * target.sum() + of_source * source.sum()) / 4 == pytest.approx(expected)


def test_a_masked_question_has_no_effect_until_its_chapter(tmp_path, saved_weights):
    for name, late in [("right", TARGET[20:]), ("wrong", map(invented.mislabelled, TARGET[20:]))]:
        config = invented.config(
            tmp_path,
            target=invented.write(tmp_path / f"{name}.jsonl", train=[*TARGET[:20], *late]),
            workdir=tmp_path / name,
            chapters=2,
            difficulty=lambda question: int(question.id[-3:]),
            objective="summed",
        )
        mcmemnet.train(config)
    right_first, right_second, wrong_first, wrong_second = saved_weights
    assert np.array_equal(right_first, wrong_first)
    assert not np.array_equal(right_second, wrong_second)


@pytest.mark.parametrize(("gamma", "same"), [(1.0, True), (0.9, False)])
def test_the_source_has_no_effect_at_gamma_1(tmp_path, gamma, same):
    def weights(name, questions):
        source = invented.source(tmp_path / f"{name}.jsonl", questions)
        settings = {"transfer": "joint", "gamma": gamma, "epochs": 1, "workdir": tmp_path / name}
        return mcmemnet.train(invented.config(tmp_path, source=source, **settings)).model

    wrong = list(map(invented.mislabelled, SOURCE))
    assert invented.same_weights(weights("right", SOURCE), weights("wrong", wrong)) == same


def test_new_words_start_within_the_range_of_the_known():
    vocabulary = Vocabulary(("old", "new"), (1, 1), 2)
    model = SelfSupervised(len(vocabulary), 50, row_norm=9.0)
    before = model.a.by_slot()[0]
    before[FIRST_WORD] = np.linspace(1, 2, 50)
    model.a.table.assign(before)
    draw_new_words(model, vocabulary, {"old"}, 0)
    *kept, new = model.a.by_slot()[0]
    assert np.array_equal(kept, before[:-1])
    assert 1 <= new.min() < 1.2 and 1.8 < new.max() <= 2


def test_a_source_that_copies_held_out_passages_loses_them(tmp_path):
    copies = [*invented.questions(3, "test"), *invented.questions(2, "validation")]
    source = invented.source(tmp_path / "source.jsonl", [*SOURCE[:9], *copies])
    [domain] = domains_of(invented.config(tmp_path, source=source, transfer="joint")).sources
    assert (domain.rows.tolist(), domain.duplicates) == (list(range(9)), 5)


def test_a_difficulty_that_cannot_be_used_is_refused(tmp_path):
    corpus = domains_of(invented.config(tmp_path)).target.corpus
    (tmp_path / "scores.csv").write_text("id,difficulty\ntrain000,1\n")
    for difficulty, message in [
        (str(tmp_path / "scores.csv"), "no score for 39 .* 'train001'"),
        ("math:nothing", "names no function"),
        (lambda question: np.nan, "target.jsonl, line 1 is nan"),
    ]:
        with pytest.raises(UserError, match=message):
            difficulty_of(corpus, difficulty)
