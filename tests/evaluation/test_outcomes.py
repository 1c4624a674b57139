import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_number
from mcmemnet.evaluation.outcomes import Outcomes


def outcomes(correct, passages, confidence=np.nan):
    count = len(correct)
    ids = [f"é{row}" for row in range(count)]
    return Outcomes(ids, passages, correct, np.full(count, confidence), [""] * count)


def test_passage_key_ignores_only_case_and_spacing():
    assert (
        passage_number("The  cat,\nsat")
        == passage_number("the cat , sat ")
        != passage_number("the cat")
    )


def test_independent_questions_get_wilsons_interval():
    summary = outcomes([1] * 300 + [0] * 700, range(1000)).summary()
    assert summary.pop("interval") == pytest.approx([27.24, 32.91], abs=0.02)
    assert summary == {"accuracy": 30, "questions": 1000}


def test_copies_of_a_question_do_not_narrow_the_interval():
    once = outcomes([1, 0] * 25, range(50)).summary()
    often = outcomes([1, 0] * 250, list(range(50)) * 10).summary()
    assert often["interval"] == once["interval"]


@given(st.lists(st.tuples(st.sampled_from([0, 0.5, 1]), st.integers(0, 4)), min_size=1))
def test_the_interval_always_has_width_and_holds_the_accuracy(rows):
    summary = outcomes(*zip(*rows, strict=True)).summary()
    low, high = summary["interval"]
    assert 0 <= low <= summary["accuracy"] <= high <= 100
    assert high - low > 5


def test_confidences_add_calibration():
    summary = outcomes([1, 0], [1, 2], 0.8).summary()
    assert (summary["calibration_error"], summary["confident_half_accuracy"]) == (30, 50)


def test_a_saved_file_is_strict_json_and_loads_back(tmp_path):
    saved = outcomes([1, 0.25], [passage_number("a"), passage_number("b")])
    saved.save(tmp_path / "outcomes" / "test.json")
    assert json.loads((tmp_path / "outcomes/test.json").read_text())["confidence"] == [None, None]
    np.testing.assert_equal(vars(Outcomes.load(tmp_path / "outcomes/test.json")), vars(saved))


@pytest.mark.parametrize("text", ["{", "[]", '{"ids": []}'])
def test_a_damaged_file_is_a_user_error(tmp_path, text):
    (tmp_path / "test.json").write_text(text)
    with pytest.raises(UserError, match="damaged"):
        Outcomes.load(tmp_path / "test.json")


def test_ascii_has_the_same_passage_key_beside_a_space_that_is_not_ascii():
    text = "".join(map(chr, range(128)))
    assert passage_number(text) == passage_number(text + "\xa0")
