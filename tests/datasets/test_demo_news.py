import collections

import pytest

from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet_datasets.demo_news.invent import invent


@pytest.fixture(scope="module")
def target():
    return open_data("demo_news/target", DataOptions(download=False))


def test_it_is_seeded_synthetic_and_answerable(target):
    questions = list(target.questions("test"))
    assert target.synthetic
    assert questions == list(invent("target", "test", 300))
    assert {question.category for question in questions} == {"exact", "paraphrase", "distant"}
    for question in questions:
        assert question.answer in question.candidates
        assert set(question.names) == set(question.candidates)


def test_no_passage_is_in_two_splits(target):
    assert len({question.passage for question in target.questions("all")}) == 2_100


def test_frequency_and_position_are_near_chance(target):
    right = collections.Counter()
    for question in target.questions("train"):
        commonest = max(question.candidates, key=question.passage.split().count)
        right["frequency"] += commonest == question.answer
        right["first"] += question.candidates[0] == question.answer
    assert max(right.values()) / 1_500 < 0.15
