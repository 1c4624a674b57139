import dataclasses

import pytest
from playwright.sync_api import expect

from mcmemnet.core.question import Question
from tests.server.fakes import FakeReader

pytestmark = pytest.mark.slow


def test_each_question_takes_one_key_and_undo_brings_it_back(serve):
    years = {f"When did mill {number} open?": str(1900 + number) for number in range(6)}
    questions = [Question(passage=f"It opened in {years[each]}.", question=each) for each in years]
    tab = serve(at="/?view=quick", questions=questions)
    heading = tab.locator("h2.answer")

    def press(key):
        shown = heading.text_content()
        tab.answer_quickly(key)
        expect(tab.get_by_role("heading", name=shown)).to_have_count(0)
        return shown

    skipped, first = press("s"), press("n")
    press("u")
    expect(heading).to_have_text(first)
    labelled = [press("y") for _ in range(5)]
    expect(tab.main).to_contain_text("5 of 6 questions labelled")
    tab.button("Go through them again").click()
    assert press("y") == skipped
    expect(tab.main).to_contain_text("Every question has a label")
    assert tab.stored("question", "answer") == [(q, years[q]) for q in (*labelled, skipped)]


class ShyReader(FakeReader):
    """Keeps its guesses, but never answers."""

    def _read(self, question):
        nothing = {"answer": "", "start": 0, "end": 0, "evidence": "", "status": "no_answer"}
        return dataclasses.replace(super()._read(question), **nothing)


def test_one_key_takes_the_guess_of_a_reader_that_gave_no_answer(serve):
    passage = "Rain 🙂 fell. " * 200 + "It opened in 1987."
    asked = Question(passage=passage, question="When?")
    tab = serve(at="/?view=quick", questions=[asked], reader=ShyReader())
    expect(tab.cards).to_contain_text("The reader says: no answer")
    expect(tab.locator("mark.found")).to_be_in_viewport()
    tab.keys("g")
    expect(tab.main).to_contain_text("Every question has a label")
    tab.visit("Ask")
    tab.get_by_label("Passage", exact=True).fill(passage)
    tab.ask("In which year?")
    tab.shortcut("g")
    expect(tab.cards).to_contain_text("Your label")
    assert tab.stored("answer", "answer_start") == [("1987", passage.index("1987"))] * 2


def test_a_list_of_questions_is_put_to_every_document(serve):
    documents = {"a.txt": "The mill opened in 1987.", "b.txt": "The mill never opened."}
    tab = serve(documents, at="/?view=quick")
    expect(tab.main).to_contain_text("No questions are waiting")
    tab.get_by_label("One question on each line").fill("When did the mill open?")
    tab.button("Save the questions").click()
    for done in range(2):
        expect(tab.main).to_contain_text(f"{done} of 2 questions labelled")
        expect(tab.cards).to_contain_text("The reader says")
        tab.answer_quickly("y")
    expect(tab.main).to_contain_text("Every question has a label")
    labels = sorted(tab.stored("document", "answer", "no_answer"))
    assert labels == [("a.txt", "1987", None), ("b.txt", None, True)]
