import pytest

from mcmemnet.core.question import Question
from mcmemnet.evaluation.categories import RULES, by_category
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.tasks import task_named

PASSAGE = "Ada Quill opened the new bridge. Crowds cheered loudly near Tarn."


@pytest.mark.parametrize(
    ("question", "rule"),
    [
        ("___ opened the new crossing", "exact"),
        ("The bridge was opened by @placeholder", "one sentence"),
        ("Crowds cheered XXXXX", "scattered"),
        ("Size xxxxxl : ___ opened the new crossing", "exact"),
        ("A ribbon falls before ___", "few clues"),
    ],
)
def test_rules(question, rule):
    asked = Question(passage=PASSAGE, question=question, answer="ada quill")
    assert task_named("cloze").category(asked) == f"rule-made: {rule}"
    assert task_named("choice").category(asked) == ""


def test_a_label_wins_over_the_rules():
    asked = Question(passage=PASSAGE, question="___ won", answer="Tarn", category="paraphrase")
    assert task_named("cloze").category(asked) == "paraphrase"


def test_labels_and_rules_are_never_mixed():
    exact, _, scattered, _ = RULES

    def sizes(*names):
        groups = by_category(Outcomes(["a", "b", "c"], [1, 2, 3], [1, 0, 1], [1, 1, 1], names))
        return [(name, len(group)) for name, group in groups.items()]

    assert sizes(scattered, exact, exact) == [(exact, 2), (scattered, 1)]
    assert sizes(scattered, "hard", "") == [("hard", 1), ("unlabelled", 2)]
