"""The baselines on the real MCTest, against its authors' own scores."""

import zipfile

import numpy as np
import pytest

from mcmemnet.baselines import Baseline, run_baseline
from mcmemnet.baselines.loaded import LoadedBaseline
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.evaluation.categories import by_category

pytestmark = pytest.mark.slow


def mctest(corpora, part):
    return open_data(f"{corpora}/mctest/MCTest.zip/{part}", DataOptions(download=False))


@pytest.mark.parametrize("part", ["mc160", "mc500"])
@pytest.mark.parametrize("method", ["sw", "sw_d"])
def test_every_published_score(corpora, part, method):
    dataset, name = mctest(corpora, part), f"Baseline_{method.upper()}"
    baseline = LoadedBaseline(Baseline(method=method), dataset)
    with zipfile.ZipFile(corpora / "mctest" / f"{name}.scores.zip") as archive:
        for split, theirs in {"train": "train", "validation": "dev", "test": "test"}.items():
            text = archive.read(f"{name}/{part}.{theirs}.scores").decode()
            published = np.array(text.replace(",", " ").split(), float)
            ours = np.concatenate([baseline(each).ravel() for each in dataset.questions(split)])
            np.testing.assert_allclose(ours, published, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("part", "method", "expected"),
    [
        ("mc160", "sw", [66.07, 53.12, 59.17, 58.26]),
        ("mc160", "sw_d", [75.89, 60.16, 67.50, 68.02]),
        ("mc500", "sw", [54.78, 53.05, 53.83, 54.28]),
        ("mc500", "sw_d", [63.24, 57.01, 59.83, 59.93]),
    ],
)
def test_accuracies_under_both_tie_rules(corpora, part, method, expected):
    dataset = mctest(corpora, part)
    first = run_baseline(Baseline(method=method, ties="first"), dataset)
    shared = run_baseline(Baseline(method=method), dataset)
    groups = by_category(first)
    results = [groups["one"], groups["multiple"], first, shared]
    assert [each.summary()["accuracy"] for each in results] == expected
