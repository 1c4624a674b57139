import numpy as np
import pytest
from scipy.special import softmax

from mcmemnet.evaluation import calibration


@pytest.mark.parametrize("temperature", [0.3, 1.0, 4.0])
def test_the_fit_recovers_the_temperature_despite_padding(temperature):
    random = np.random.default_rng(0)
    logits = random.normal(size=(4000, 6)) * 2
    logits[::2, 4:] = -1e9
    answers = (logits + random.gumbel(size=logits.shape)).argmax(1)
    scaled = np.where(logits > -1e9, logits * temperature, -1e9).astype(np.float32)
    assert calibration.fit_temperature(scaled, answers) == pytest.approx(temperature, rel=0.06)


def test_a_few_perfect_answers_do_not_make_the_model_certain():
    logits = np.array([[2.0, 0, -1e9]] * 5)
    temperature = calibration.fit_temperature(logits, np.zeros(5, int))
    assert 0.8 < softmax(logits[0] / temperature)[0] < 0.9


@pytest.mark.parametrize(
    ("logits", "answers"),
    [(np.zeros((0, 3)), []), ([[1, -1e9]], [0]), ([[1, 2, -1e9]], [2]), ([[1, 2]], [-1])],
)
def test_without_evidence_the_temperature_is_one(logits, answers):
    assert calibration.fit_temperature(logits, answers) == 1


def test_calibration_error_weighs_each_bin_by_its_size():
    confidence, correct = np.array([1, 0.9, 0.95, 0.3]), np.array([1.0, 1, 0, 1])
    assert calibration.calibration_error(confidence, correct) == pytest.approx((0.85 + 0.7) / 4)


def test_ties_at_the_cut_share_the_confident_half():
    confidence, correct = np.array([0.5, 0.5, 0.9, 0.1]), np.array([1.0, 0, 1, 0])
    assert calibration.confident_half_accuracy(confidence, correct) == 0.75
