import pytest

from mcmemnet.evaluation.overlap import exact_match, f1


@pytest.mark.parametrize(
    ("prediction", "answers", "wanted_f1", "wanted_match"),
    [
        ("The  Red\nkite!", ["a red kite"], 1, 1),
        ("kite red", ["red kite"], 1, 0),
        ("red kite", ["red", "big red kite", "owl"], 4 / 5, 0),
        ("red kite", ["owl", "red kite"], 1, 1),
        ("very very very far", ["very very near"], 4 / 7, 0),
        ("owl", ["kite"], 0, 0),
        # Punctuation is removed, not replaced by a space, and before the articles are.
        ("well-known", ["well known"], 0, 0),
        ("3.5", ["35"], 1, 1),
        ("the-end", ["end"], 0, 0),
        ("a.n. owl", ["owl"], 1, 1),
        ("theatre", ["atre"], 0, 0),
        # Only ASCII punctuation goes, though any mark ends an article.
        ("“owl”", ["owl"], 0, 0),
        ("the—owl", ["—owl"], 1, 1),
        ("STRASSE", ["straße"], 0, 0),
        # No answer.
        ("", [], 1, 1),
        ("owl", [], 0, 0),
        ("", ["owl"], 0, 0),
        ("the.", [], 1, 1),
        # An acceptable answer without a word that counts is as none.
        ("", ["The"], 1, 1),
        ("owl", ["?"], 0, 0),
        ("", ["the", "owl"], 0, 0),
        ("the", ["the", "owl"], 0, 0),
    ],
)
def test_scores_follow_the_published_rules(prediction, answers, wanted_f1, wanted_match):
    assert f1(prediction, answers) == pytest.approx(wanted_f1)
    assert exact_match(prediction, answers) == wanted_match
