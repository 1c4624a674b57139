"""What the comparison of two readers leaves out, and how it tries their refusals."""

from mcmemnet import Question
from mcmemnet.teaching.comparison import compared
from mcmemnet.teaching.held_out import HeldOut, held_out
from mcmemnet.teaching.labels.label import Label
from mcmemnet.teaching.unanswerable import mismatched, with_answers_cut
from tests.server import fakes

MILL = Question(passage="It rained. Ivo sold the mill.", question="Who sold it?", answer="Ivo")


def label(passage, split):
    return Label.of({"passage": passage, "question": "Why?", "no_answer": True, "split": split})


def test_near_copies_of_a_training_passage_are_left_out_and_counted():
    words = [f"word{number}" for number in range(60)]
    tests = [[*words[:30], "changed", *words[31:]], words[10:], words[::-1]]
    labels = [label(" ".join(words), "train"), *(label(" ".join(one), "test") for one in tests)]
    held = held_out(labels, ())
    assert held == ([labels[-1].question], 0, 2)
    comparison, _ = compared(held, held.questions, [""], [""])
    assert (comparison["questions"], comparison["near_copies"]) == (1, 2)
    assert "near copies of training passages were left out: 2." in comparison["statement"]


def test_a_question_is_never_put_to_a_passage_that_is_known_to_answer_it():
    others = [
        Question(passage="Bo sold the barn.", question="who sold it?", answer="Bo"),
        Question(passage="IVO came in May.", question="When?", answer="May"),
        Question(passage="The road was long.", question="Why?", no_answer=True),
    ]
    made = list(mismatched([MILL, *others]))
    assert (made[0].passage, made[0].question) == ("The road was long.", "Who sold it?")
    assert len(made) == 3 and all(each.no_answer for each in made)
    assert [each.passage for each in with_answers_cut([MILL, *others])] == ["It rained. "]


def test_a_gain_that_costs_the_skill_of_refusing_is_not_called_better():
    held = [Question(passage=f"{n}", question="?", answer="yes") for n in range(20)]
    asked = held + [Question(passage=f"{n}", question="?", no_answer=True) for n in range(20)]
    for false, verdict in [(1, "better"), (12, "unclear")]:
        new = ["yes"] * (20 + false) + [""] * (20 - false)
        comparison, _ = compared(HeldOut(held, 0, 0), asked, [""] * 40, new)
        assert (comparison["verdict"], comparison["new_f1"]) == (verdict, 100)
        assert comparison["false_answers"] == {"questions": 20, "old": 0, "new": false}
    assert "12 of 20 times, and the old reader 0. It is clearly worse" in comparison["statement"]


def test_teaching_tries_refusals_though_every_label_has_an_answer(tmp_path):
    teacher = fakes.teacher(tmp_path, taught=fakes.FakeReader(r"\d{4}|rained"))
    for year in range(1800, 1950):
        teacher.labels.add(f"It rained. Built in {year}.", "When?", str(year))
    counts = teacher.teach().comparison["false_answers"]
    assert counts["new"] == counts["questions"] > counts["old"] == 0
