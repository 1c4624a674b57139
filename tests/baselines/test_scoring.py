import dataclasses
import sys
import types

import numpy as np
import pytest

from mcmemnet.baselines import Baseline, run_baseline, tune_baseline
from mcmemnet.baselines.scoring import GRID, credit, grid_credit
from mcmemnet.baselines.stop_words import stop_words
from mcmemnet.baselines.vectors import UnitVectors
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.data import Dataset


class Listed(Dataset):
    name, task, stop_words = "listed", None, frozenset({"the"})

    def __init__(self, **questions):
        self.held = questions

    @property
    def splits(self):
        return tuple(self.held)

    def questions(self, split, size=None):
        return iter(self.held[split])


def asking(passage, question, answer, candidates=("Ada", "Bo")):
    return Question(passage=passage, question=question, answer=answer, candidates=candidates)


def made_up(count):
    random = np.random.default_rng(0)
    words = ["ada", "bo", *"cdefghijklmnop"]
    return [
        asking(" ".join(random.choice(words, 40)), f"___ {' '.join(random.choice(words, 4))}", "Bo")
        for _ in range(count)
    ]


@pytest.mark.parametrize(("ties", "credit"), [("share", [0.5, 0.5]), ("first", [1, 0])])
def test_ties(ties, credit):
    data = Listed(test=[asking("Ada met Bo.", "___ left", answer) for answer in ("ADA", "Bo")])
    outcomes = run_baseline(Baseline(method="max_frequency", ties=ties), data)
    assert outcomes.correct.tolist() == credit


def test_missing_candidates_are_found_without_help_from_the_answer():
    passage = "The prize went to Ada Quill. Then Ada Quill thanked Bo Tarn and the kiln."
    data = Listed(
        test=[
            asking(passage, "The prize went to ___.", "Ada Quill", ()),
            asking(passage, "Bo Tarn and the ___.", "kiln", ()),
            asking("no names here", "no ___ here", "names", ()),
        ]
    )
    settings = Baseline(method="word_distance")
    assert run_baseline(settings, data).correct.tolist() == [1, 0, 0]
    assert run_baseline(settings, data, terms=("kiln",)).correct.tolist() == [1, 1, 0]


def test_word_vectors_match_a_synonym(tmp_path):
    (tmp_path / "v.txt").write_text("Bought 1 0 0 0 0 0 0 0\npurchased 3 0 0 0 0 0 0 0\n")
    data = Listed(test=[asking("Ada slept . . . . . . . . Bo bought", "___ purchased", "Bo")])
    assert run_baseline(Baseline(method="sw"), data).correct == 0.5
    assert run_baseline(Baseline(method="sw", word_vectors=tmp_path / "v.txt"), data).correct == 1


def test_stop_words_from_a_file_replace_those_of_the_corpus(tmp_path):
    data = Listed(test=[asking("Ada slept . . . . . . Bo . . . . won", "___ won", "Bo")])
    (tmp_path / "stop.txt").write_text("WON\r\n", "utf-8-sig")
    assert run_baseline(Baseline(), data).correct == 1
    assert run_baseline(Baseline(stop_words=tmp_path / "stop.txt"), data).correct == 0.5


def test_random_vectors_depend_only_on_word_and_seed():
    first = UnitVectors("random")(["cat", "dog"])
    np.testing.assert_array_equal(first, UnitVectors("random:0")(["dog", "cat"])[::-1])
    assert abs(first[0] @ UnitVectors("random:1")(["cat"])[0]) < 0.3
    assert np.linalg.norm(first, axis=1) == pytest.approx(1)


def test_tuning_finds_the_best_of_the_grid_without_a_test_split():
    data = Listed(validation=made_up(30))
    settings = Baseline(word_vectors=("random", "random:1"))
    totals = grid_credit(settings, data, list(GRID))
    corner = dataclasses.replace(settings, **{name: values[1] for name, values in GRID.items()})
    assert run_baseline(corner, data, "validation").correct.sum() == totals[1, 1, 1]
    tuned = tune_baseline(settings, data)
    assert run_baseline(tuned, data, "validation").correct.sum() == totals.max() > totals.min()


def test_tuning_keeps_what_is_given():
    settings = Baseline(word_vectors=("random",), distance_weight=11, vector_window=7)
    tuned = tune_baseline(settings, Listed(validation=made_up(5)))
    assert dataclasses.replace(tuned, vector_weight=None) == settings != tuned


@pytest.mark.parametrize("split", ["test", "all"])
def test_tuning_refuses_test_questions(split):
    with pytest.raises(UserError, match="train and validation only"):
        tune_baseline(Baseline(), Listed(test=made_up(1)), [split])


@pytest.mark.parametrize(
    ("settings", "question", "message"),
    [
        ({}, asking("Ada met Bo.", "___ left", ""), "no answer"),
        ({"method": "word_distance"}, asking("Ada met Bo.", "Who left?", "Bo"), "needs a blank"),
        ({"task": "choice"}, asking("Ada met Bo.", "Who left?", "Bo", ()), "no candidates"),
        ({"word_vectors": "random:x"}, None, "whole number"),
        ({"method": "max_frequency", "word_vectors": "random"}, None, "no effect"),
        ({"vector_weight": 2}, None, "without --word_vectors"),
    ],
)
def test_mistakes(settings, question, message):
    with pytest.raises(UserError, match=message):
        run_baseline(Baseline(**settings), Listed(test=[question]))


def test_an_answer_is_right_in_any_spelling_that_the_models_accept():
    asked = Question(
        passage="-", question="-", candidates=("Al", "Zoë O’Neill"), answer="zoe o'neill"
    )
    assert credit(np.array([[0, 1], [1, 0]]), asked, "first").tolist() == [1, 0]


def test_data_without_stop_words_gets_ours_and_needs_no_gensim(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.parsing.preprocessing", None)
    data = types.SimpleNamespace(name="mine", task=None, stop_words=frozenset())
    assert stop_words(None, data) & {"the", "who", "was", "mill", "won"} == {"the", "who", "was"}
