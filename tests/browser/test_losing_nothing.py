"""No label is saved that wasn't meant, and none is lost to another tab or to the page itself."""

import dataclasses
import errno
import fcntl
import json
import os
import stat
from types import SimpleNamespace
from unittest import mock

import pytest
from playwright.sync_api import expect

from mcmemnet.core.question import Question
from mcmemnet.files import locks, private
from mcmemnet.teaching.given import DocumentQuestion
from tests.server.fakes import FakeReader, label

pytestmark = pytest.mark.slow

QUICK = "/?view=quick"
MILL = {"mill.txt": "The mill opened in 1987."}


def mills(count):
    return [
        Question(passage=f"It opened in {1900 + number}.", question=f"When did mill {number} open?")
        for number in range(count)
    ]


def test_each_question_takes_one_key_and_undo_brings_it_back(serve):
    years = {f"When did mill {number} open?": str(1900 + number) for number in range(6)}
    questions = [Question(passage=f"It opened in {years[each]}.", question=each) for each in years]
    tab = serve(at=QUICK, questions=questions)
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


def test_two_tabs_get_different_questions_and_the_last_is_not_overwritten_unseen(serve):
    first = serve(at=QUICK, questions=mills(4))
    expect(first.cards).to_be_visible()
    second = first.another(QUICK)
    for _ in range(3):
        assert first.question() != second.question()
        first.label_with("y")
    assert first.question() == second.question()  # It is the only one left.
    first.label_with("y")
    second.answer_quickly("n")
    expect(second.notice).to_contain_text("has been labelled “19")
    expect(second.main).to_contain_text("Every question has a label")
    assert first.stored("no_answer") == [(None,)] * 4
    second.button("Replace it with mine").click()
    expect(second.notice).to_contain_text("Saved")
    assert first.stored("no_answer") == [(None,)] * 3 + [(True,)]


def test_a_label_that_came_meanwhile_is_shown_and_not_replaced(serve):
    tab = serve(MILL, at="/?q=mill")
    expect(tab.cards).to_be_visible()
    label(tab.api, MILL["mill.txt"], "opened", "mill", document="mill.txt")
    tab.button("Right").click()
    expect(tab.cards).to_contain_text("Your label: “opened”")
    assert tab.stored("answer") == [("opened",)]
    tab.button("Right").click()
    expect(tab.cards).to_contain_text("Your label: “1987”")


def test_the_list_of_questions_takes_in_another_tabs_change(serve):
    tab = serve(MILL, at=QUICK)
    box = tab.get_by_label("One question on each line")
    box.fill("\n".join(f"{number}?" for number in range(101)))
    tab.button("Save the questions").click()
    expect(tab.notice).to_contain_text('"questions" may have at most 100 entries, and has 101.')
    box.fill("Mine?")
    tab.api.put("/api/queue/questions", json={"questions": ["Theirs?"]}).raise_for_status()
    tab.button("Save the questions").click()
    expect(box).to_have_value("Theirs?\nMine?")
    assert tab.api.get("/api/queue/questions").json()["questions"] == ["Theirs?"]
    tab.button("Save the questions").click()
    expect(tab.main).to_contain_text("0 of 2 questions labelled")


def test_typing_the_next_question_never_labels(serve):
    tab = serve(MILL)
    box = tab.get_by_label("Question", exact=True)
    wherever = [
        lambda: None,
        lambda: tab.locator("h2.answer").click(),
        lambda: tab.drag_over("opened"),
        lambda: tab.button("Right").click(),
        lambda: tab.shortcut("y"),
    ]
    questions = [f"Now you, when was the mill opened{'?' * count}" for count in range(5)]
    tab.ask("mill")
    for question, act in zip(questions, wherever, strict=True):
        act()
        tab.keyboard.type(f"{question}\n")
        expect(box).to_have_value(question)
        expect(tab.locator("[data-answered]")).to_be_visible()
    expect(tab.locator("#label-count")).to_have_text("2")
    assert tab.stored("question", "answer") == [(one, "1987") for one in questions[2:4]]


def test_a_double_click_or_a_typed_word_accepts_no_unseen_question(serve):
    tab = serve(at=QUICK, questions=mills(4))
    first = tab.question()
    tab.button("Right").hover()
    tab.mouse.down()
    tab.mouse.up()
    expect(tab.get_by_role("heading", name=first)).to_have_count(0)
    expect(tab.button("Right")).to_be_enabled()
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    tab.keyboard.type("any")
    tab.visit("Labels")
    expect(tab.cards).to_have_count(1)
    assert tab.stored("question") == [(first,)]


class ShyReader(FakeReader):
    """Keeps its guesses, but never answers."""

    def _read(self, question):
        nothing = {"answer": "", "start": 0, "end": 0, "evidence": "", "status": "no_answer"}
        return dataclasses.replace(super()._read(question), **nothing)


def test_the_guess_is_saved_where_the_reader_found_it(serve):
    passage = "Rain 🙂 fell. " * 200 + "In 2019, at 20, Ann sold 20 goats."
    asked = Question(passage=passage, question="How many?")
    tab = serve(at=QUICK, questions=[asked], reader=ShyReader(r"20(?= goats)"))
    expect(tab.cards).to_contain_text("The reader says: no answer")
    expect(tab.locator("mark.found")).to_be_in_viewport()
    tab.answer_quickly("g")
    expect(tab.main).to_contain_text("Every question has a label")
    tab.visit("Ask")
    tab.get_by_label("Passage", exact=True).fill(passage)
    tab.ask("How many goats?")
    expect(tab.button("The guess is right")).to_be_visible()
    tab.shortcut("g")
    expect(tab.cards).to_contain_text("Your label")
    assert tab.stored("answer", "answer_start") == [("20", passage.index("20 goats"))] * 2


def test_a_list_is_put_to_every_document_even_if_they_share_a_passage(serve):
    documents = dict.fromkeys(("a.txt", "b.txt"), MILL["mill.txt"])
    tab = serve(documents | {"c.txt": "The mill never opened."}, at=QUICK)
    expect(tab.main).to_contain_text("No questions are waiting")
    tab.get_by_label("One question on each line").fill("When did the mill open?")
    tab.button("Save the questions").click()
    for done in range(3):
        expect(tab.main).to_contain_text(f"{done} of 3 questions labelled")
        tab.label_with("y")
    expect(tab.main).to_contain_text("3 of 3 questions labelled")
    expect(tab.main).to_contain_text("Every question has a label")
    labels = sorted(tab.stored("document", "answer", "no_answer"))
    assert labels == [("a.txt", "1987", None), ("b.txt", "1987", None), ("c.txt", None, True)]


def test_no_answer_here_leads_to_the_next_passage_until_the_document_is_ruled_out(serve):
    text = "# A\n\nThe mill is old.\n\n# B\n\nGoats graze.\n\n# C\n\nRain fell."
    asked = DocumentQuestion(passage="", question="When did the mill open?", document="mill.md")
    tab = serve({"mill.md": text}, at=QUICK, questions=[asked])
    expect(tab.cards).to_contain_text("The mill is old.")
    tab.answer_quickly("n")
    expect(tab.cards).to_contain_text("Goats graze.")
    expect(tab.main).to_contain_text("0 of 1 question labelled")
    tab.button("None in this document").click()
    expect(tab.main).to_contain_text("Every question has a label")


def test_the_finished_cells_of_a_sheet_are_shown_and_can_be_taken(serve):
    cells = {"a.txt": "mill", "b.txt": "mill", "c.txt": "a barn", "gone.txt": "mill"}
    asked = [
        DocumentQuestion(passage="", question="What opened?", document=name, answer=answer)
        for name, answer in cells.items()
    ]
    asked.insert(0, dataclasses.replace(asked[0], answer="The mill"))
    tab = serve({f"{n}.txt": MILL["mill.txt"] for n in "abc"}, at=QUICK, questions=asked)
    expect(tab.main).to_contain_text("Your file has answers for 3 waiting questions")
    expect(tab.main).to_contain_text("fit no document, or several: gone.txt.")
    expect(tab.main).to_contain_text("Left out: 1 row of your file with another answer")
    tab.button("Take them all as labels").click()
    expect(tab.main).to_contain_text("2 of 3 questions labelled")
    expect(tab.cards).to_contain_text("Your file says: a barn (those words weren't found)")
    assert sorted(tab.stored("document", "answer")) == [("a.txt", "mill"), ("b.txt", "mill")]


def test_the_list_of_labels_keeps_what_was_typed_and_drops_what_was_selected(serve):
    tab = serve()
    for question in ("First?", "Second?"):
        label(tab.api, "It opened in 1987.", "1987", question)
    path = tab.folder / "labels.jsonl"
    misplaced = {"passage": "It rained.", "question": "Third?", "answer": "snow", "split": "train"}
    path.write_text(json.dumps(misplaced) + "\n" + path.read_text(), "utf-16")
    tab.goto("/?view=labels&page=9")
    expect(tab.cards.last).to_contain_text("The passage doesn't have these words")
    assert tab.url.endswith("view=labels")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="SQuAD JSON").click()
    rained, _ = json.loads(download.value.path().read_bytes())["data"][0]["paragraphs"]
    assert rained["qas"][0]["answers"] == [{"text": "snow"}]

    tab.button("Reword the question").click()
    box = tab.get_by_label("Question", exact=True)
    box.fill("First?")
    tab.keys("Enter")
    expect(tab.notice).to_contain_text("already has a label")
    expect(tab.locator("[data-id] input:focus")).to_have_value("First?")
    tab.button("Cancel").click()

    tab.drag_over("opened")
    expect(tab.choice).to_have_text("“opened”")
    tab.button("Remove").click()
    expect(tab.cards).to_have_count(2)
    expect(tab.choice).to_have_count(0)
    assert tab.stored("question") == [("Third?",), ("First?",)]


def test_back_keeps_the_skips_and_the_place_in_a_list(serve):
    tab = serve(at=QUICK, questions=mills(2))
    skipped = tab.question()
    tab.label_with("s")
    tab.add_labels(15)
    tab.visit("Labels")
    tab.cards.nth(9).scroll_into_view_if_needed()
    top = tab.evaluate("scrollY")
    tab.get_by_role("link", name="Teach").dispatch_event("click")
    expect(tab.button("Teach the reader")).to_be_visible()
    tab.go_back()
    expect(tab.cards.nth(9)).to_be_in_viewport()
    assert tab.evaluate("scrollY") == top > 500
    tab.go_back()
    assert tab.question() != skipped


def test_a_save_is_private_and_outlasts_anothers_lock_file_and_a_folder_that_fails_to_sync(
    serve, monkeypatch
):
    flushed = []

    def flush(descriptor, how=None):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        flushed.append(how)

    tab = serve(MILL, at="/?q=mill")
    monkeypatch.setattr(private, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "the drive's cache too", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", flush)
    monkeypatch.setattr(os, "fsync", flush)
    refusing = mock.Mock(side_effect=PermissionError)
    monkeypatch.setattr(locks, "filelock", SimpleNamespace(FileLock=refusing))
    for said, answer in [("Right", "“1987”"), ("No answer here", "“no answer here”")]:
        tab.button(said).click()
        expect(tab.notice).to_contain_text(f"Saved: {answer}")
    assert tab.stored("no_answer") == [(True,)]
    assert refusing.called and fcntl.F_FULLFSYNC in flushed
    assert (tab.folder / "labels.jsonl").stat().st_mode & 0o077 == 0
