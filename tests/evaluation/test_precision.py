import numpy as np
import pytest

from mcmemnet.evaluation.precision import fewest_answers, least_confidence, precision_by_coverage


def thresholds(count, chance_right, risk=0.1, draws=400):
    """A threshold for precision 0.9 from each of many validation sets of uniform confidences."""
    rng = np.random.default_rng(0)
    return [
        least_confidence(confidence, rng.random(count) < chance_right(confidence), 0.9, risk)
        for confidence in rng.random((draws, count))
    ]


@pytest.mark.parametrize("risk", [0.1, 0.2])
@pytest.mark.parametrize(
    ("count", "chance_right"),
    [
        (30, lambda confidence: np.full_like(confidence, 0.899)),
        (300, lambda confidence: np.full_like(confidence, 0.899)),
        (115, lambda confidence: 0.7 + 0.3 * confidence),
        (400, lambda confidence: 0.5 + 0.5 * confidence),
        (200, lambda confidence: np.where(confidence > 0.5, 0.95, 0.8)),
    ],
)
def test_promises_are_false_no_more_often_than_the_risk(count, chance_right, risk):
    found = thresholds(count, chance_right, risk)
    true = [chance_right(np.linspace(each, 1, 500)).mean() for each in found if each is not None]
    false_share = (np.array(true) < 0.9).sum() / len(found)
    assert 0 < false_share <= risk + 2 * np.sqrt(risk * (1 - risk) / len(found))


def test_a_hundred_good_answers_mostly_let_half_through():
    found = thresholds(115, lambda confidence: 1 - 0.24 * (1 - confidence) ** 2)
    assert np.mean([each is not None and each < 0.55 for each in found]) > 0.85


def test_one_confident_error_does_not_end_the_search():
    assert least_confidence(np.arange(104), np.arange(104) != 103, 0.9) == 0


def test_the_search_ends_at_the_first_failure():
    # The best 52 may hold two errors and the best 65 three. All 116 could have held seven.
    right = ~np.isin(np.arange(116), [3, 9, 60, 61])
    assert least_confidence(-np.arange(116), right, 0.9) == -51


def test_equal_confidences_are_judged_together():
    assert least_confidence(np.ones(100), np.arange(100) < 80, 0.9) is None
    assert least_confidence(np.ones(100), np.arange(100) < 97, 0.9) == 1


@pytest.mark.parametrize(
    ("precision", "risk", "fewest"), [(0.9, 0.1, 22), (0.95, 0.05, 59), (0.5, 0.25, 2)]
)
def test_the_fewest_answers_are_just_enough(precision, risk, fewest):
    assert fewest_answers(precision, risk) == fewest
    assert least_confidence(np.arange(fewest), [True] * fewest, precision, risk) == 0
    assert least_confidence(np.arange(fewest - 1), [True] * (fewest - 1), precision, risk) is None


@pytest.mark.parametrize("precision", [0, 1, 90, float("nan")])
def test_a_precision_that_is_no_share_is_refused(precision):
    with pytest.raises(ValueError, match="between 0 and 1"):
        least_confidence([], [], precision)


def test_coverage_is_of_all_questions_and_precision_of_the_answers():
    rows = precision_by_coverage([0.5, 0.9, 1, 0.5, 0.2], [1, 1, 1, 0, 0], [1, 1, 0, 1, 1])
    assert rows == [
        {"confidence": 0.9, "answers": 1, "coverage": 20, "precision": 100},
        {"confidence": 0.5, "answers": 3, "coverage": 60, "precision": pytest.approx(200 / 3)},
        {"confidence": 0.2, "answers": 4, "coverage": 80, "precision": 50},
    ]


def test_many_answers_give_a_row_a_tenth_and_none_give_no_rows():
    rows = precision_by_coverage(np.arange(70), np.ones(70), np.ones(70))
    assert [row["answers"] for row in rows] == list(range(7, 71, 7))
    assert precision_by_coverage([0.5], [True], [False]) == []
