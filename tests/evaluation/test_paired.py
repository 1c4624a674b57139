import numpy as np
import pytest
from scipy import stats

from mcmemnet.core.errors import UserError
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.evaluation.paired import compare, compare_gains, mean_accuracy


def run(correct, per_passage=1):
    rows = np.arange(len(correct))
    return Outcomes(rows.astype(str), rows // per_passage, correct, rows * np.nan, [""] * len(rows))


def simulate(random, methods, seed_spread, passage_spread, shift=0.0):
    """Three seeds of each method. Methods have passages that suit them, and seeds have luck."""
    difficulty = random.normal(size=200)
    sets = []
    for method in range(methods):
        suits = np.repeat(random.normal(size=40), 5) * passage_spread + shift * (method == 0)
        luck = random.normal(size=(3, 1)) * seed_spread + random.normal(size=(3, 200)) * 0.3
        sets.append([run(row, 5) for row in difficulty + suits + luck > 0])
    return sets


def test_single_runs_on_separate_passages_get_the_paired_t_test():
    a, b = np.random.default_rng(0).integers(0, 2, (2, 60))
    result, expected = compare(run(a), run(b)), stats.ttest_rel(100 * a, 100 * b)
    assert result.p_value == pytest.approx(expected.pvalue)
    assert result.interval == pytest.approx(tuple(expected.confidence_interval()))
    assert "only one run" in result.verdict


def test_when_only_seeds_vary_it_is_welchs_test():
    a, b = [0.5, 0.6, 0.7], [0.62, 0.6, 0.58, 0.6]
    result = compare([run([x, x + 0.1]) for x in a], [run([x, x + 0.1 + 1e-7]) for x in b])
    expected = stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    assert result.interval == pytest.approx(100 * np.array(expected), abs=1e-3)


@pytest.mark.parametrize(("seed_spread", "passage_spread"), [(0.4, 0), (0, 1), (0.2, 0.7)])
def test_false_positives_are_near_five_percent(seed_spread, passage_spread):
    random = np.random.default_rng(0)
    trials = [simulate(random, 4, seed_spread, passage_spread) for _ in range(250)]
    plain = np.mean([compare(a, b).significant for a, b, _, _ in trials])
    gains = np.mean([compare_gains((a, b), (c, d)).significant for a, b, c, d in trials])
    missed = np.mean([np.prod(np.subtract(mean_accuracy(t[0]).interval, 50)) > 0 for t in trials])
    assert 0.02 < plain < 0.08
    assert 0.02 < gains < 0.08
    assert 0.02 < missed < 0.11


def test_a_real_gain_is_found_and_named():
    a, b, c, d = simulate(np.random.default_rng(0), 4, 0.05, 0.2, shift=0.8)
    assert compare(a, b).verdict.startswith("A is better than B: +")
    assert compare(b, a).verdict.startswith("A is worse than B: -")
    gains = compare_gains((a, b), (c, d))
    assert gains.verdict.startswith("The first gain is larger")
    assert gains.difference == pytest.approx(compare(a, b).difference - compare(c, d).difference)


def test_a_clean_sweep_of_three_questions_proves_nothing():
    assert not compare(run([1] * 3), run([0] * 3)).significant
    assert compare(run([1] * 12), run([0] * 12)).significant


def test_folders_are_read_and_paired_by_id(tmp_path):
    first = run([1, 0, 0, 1, 1])
    first.save(tmp_path / "a/outcomes/validation.json")
    first.select([4, 2, 0, 1, 3]).save(tmp_path / "b/outcomes/validation.json")
    result = compare(str(tmp_path / "a"), tmp_path.glob("b"), split="validation")
    assert (result.difference, result.interval, result.p_value) == (0, (0, 0), 1)
    with pytest.raises(UserError, match="no outcomes/test.json"):
        compare(tmp_path / "a", tmp_path / "b")


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (run([1, 0, 1]), run([1, 0]), "share 2"),
        (run([1, 0, 1]), run([1, 0, 1], per_passage=2), "same questions"),
        (run([1, 0]), [], "empty"),
        (run([1, 0], 2), run([0, 0], 2), "two passages"),
    ],
)
def test_what_cannot_be_paired_is_refused(a, b, message):
    with pytest.raises(UserError, match=message):
        compare(a, b)


def test_the_mean_of_one_run_is_its_summary_and_seeds_widen_it():
    one = run([1] * 60 + [0] * 40)
    assert mean_accuracy(one).interval == pytest.approx(one.summary()["interval"], abs=0.01)
    spread = mean_accuracy([run([1] * n + [0] * (100 - n)) for n in (40, 60, 80)])
    assert (spread.accuracy, spread.seeds, spread.questions) == (pytest.approx(60), 3, 100)
    assert spread.interval[0] < one.summary()["interval"][0] - 10
