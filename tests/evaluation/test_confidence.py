import numpy as np
import pytest
from scipy.special import expit

from mcmemnet.evaluation.confidence import fit_logistic, fit_no_answer_threshold

PRIOR = np.array([1.0, 0.0, 0.5])


def chances(features, weights):
    return expit(features @ weights[:-1] + weights[-1])


def test_many_labels_overrule_the_prior():
    rng = np.random.default_rng(0)
    features, true = rng.normal(size=(5000, 2)), np.array([-0.5, 2.0, -1.0])
    right = rng.random(5000) < chances(features, true)
    assert fit_logistic(features, right, PRIOR) == pytest.approx(true, abs=0.12)


def test_no_labels_leave_the_prior():
    assert fit_logistic([], [], PRIOR).tolist() == PRIOR.tolist()


@pytest.mark.parametrize("right", [True, False])
def test_a_handful_of_like_labels_moves_the_chances_a_little_their_way(right):
    features = np.random.default_rng(0).normal(size=(1000, 2))
    weights = fit_logistic(features[:4], [right] * 4, PRIOR)
    moved = chances(features, weights) - chances(features, PRIOR)
    assert 0.02 < (moved if right else -moved).mean() < 0.15


def test_labels_that_a_feature_separates_give_no_certainty():
    features = np.array([[1.0, 0.0], [-1.0, 0.0]] * 10)
    weights = fit_logistic(features, features[:, 0] > 0, PRIOR)
    assert chances(features, PRIOR)[0] < chances(features, weights)[0] < 0.96


def questions(rng, count):
    """Margins about 7 with an answer and about 1 without, so that 4 is the best threshold."""
    has_answer = np.arange(count) % 2 == 0
    return rng.normal(np.where(has_answer, 7, 1), 3), has_answer * 1.0, has_answer


def test_many_questions_find_the_best_threshold():
    found = fit_no_answer_threshold(*questions(np.random.default_rng(0), 5000), default=-5)
    assert found == pytest.approx(4, abs=0.5)


def test_poor_answers_raise_the_threshold():
    margin, f1, has_answer = questions(np.random.default_rng(0), 5000)
    found = fit_no_answer_threshold(margin, f1 / 2, has_answer, default=0)
    assert found == pytest.approx(4 + 1.5 * np.log(2), abs=0.5)


def test_on_few_questions_the_threshold_is_steadier_than_the_best_cut():
    rng, fitted, best_cuts = np.random.default_rng(0), [], []
    for _ in range(100):
        margin, f1, has_answer = questions(rng, 20)
        fitted.append(fit_no_answer_threshold(margin, f1, has_answer, default=0))
        best_cuts.append(max(margin, key=lambda cut: ((margin >= cut) == has_answer).sum()))
    assert np.mean(np.abs(np.array(fitted) - 4)) < 0.9 * np.mean(np.abs(np.array(best_cuts) - 4))


@pytest.mark.parametrize(("answerable", "others"), [(0, 0), (50, 0), (50, 4), (4, 50)])
def test_too_few_of_either_kind_keep_the_default(answerable, others):
    has_answer = np.arange(answerable + others) < answerable
    assert fit_no_answer_threshold(10.0 + has_answer, has_answer, has_answer, default=-2) == -2


def test_many_questions_without_an_answer_do_not_raise_the_threshold():
    has_answer = np.arange(10_000) % 5 == 0
    margin = np.random.default_rng(0).normal(np.where(has_answer, 7, 1), 3)
    assert fit_no_answer_threshold(margin, has_answer, has_answer, 0) == pytest.approx(4, abs=0.5)


@pytest.mark.parametrize(("answerable", "least"), [(1, 1), (4, 1), (6, 4), (90, 60)])
def test_a_poor_reader_that_leans_to_silence_still_answers(answerable, least):
    has_answer = np.arange(3 * answerable) < answerable
    margin = np.random.default_rng(0).normal(-9, 1, len(has_answer))
    found = fit_no_answer_threshold(margin, 0.1 * has_answer, has_answer, default=0)
    assert np.sum(margin[has_answer] >= found) >= least


def test_equal_margins_keep_the_default():
    has_answer = np.arange(20) < 10
    assert fit_no_answer_threshold(np.ones(20), has_answer, has_answer, default=-2) == -2


def test_values_that_are_not_finite_are_refused():
    with pytest.raises(ValueError, match="features"):
        fit_logistic([[np.nan, 0]], [True], PRIOR)
    with pytest.raises(ValueError, match="margin"):
        fit_no_answer_threshold([-np.inf], [0], [True], default=0)
