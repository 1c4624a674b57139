import json

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PHONE

pytestmark = pytest.mark.slow

NAME = "Zoe\u0308 Lefèvre"
PASSAGE = (
    f"👩‍👩‍👧 🇳🇴 𝒜 cafe\u0301 🙂 opened in 1987. Then {NAME} sold the mill for 1,250.50 pounds."
)
ASKED = "/?q=Who+sold+the+mill%3F"


@pytest.fixture
def tab(serve):
    tab = serve({"mill.txt": PASSAGE}, at=ASKED)
    expect(tab.locator("mark.found")).to_have_text("1987")
    return tab


def label(answer):
    return answer, PASSAGE.index(answer)


def test_one_key_says_right_or_no_answer_and_each_can_be_undone(tab):
    tab.shortcut("y")
    expect(tab.notice).to_contain_text("Saved: “1987”")
    fields = "question", "passage", "document", "answer", "answer_start"
    assert tab.stored(*fields) == [("Who sold the mill?", PASSAGE, "mill.txt", *label("1987"))]
    tab.shortcut("n")
    expect(tab.cards).to_contain_text("Your label: no answer here")
    assert tab.stored("answer", "no_answer") == [(None, True)]
    tab.shortcut("u")
    expect(tab.cards).to_contain_text("Your label: “1987”")
    tab.shortcut("u")
    expect(tab.cards).not_to_contain_text("Your label")
    assert tab.stored() == []
    tab.button("Redo").click()
    expect(tab.locator("mark.label")).to_have_text("1987")
    tab.reload()
    expect(tab.button("Right")).to_have_attribute("aria-pressed", "true")


def test_further_right_answers_are_added_to_the_readers_and_to_a_label(tab):
    for words in (NAME, "pounds"):
        tab.drag_over(words)
        tab.button("Also right").click()
        expect(tab.locator("p.saved")).to_contain_text(f"or “{words}”")
    assert tab.stored("answer") == [(["1987", NAME, "pounds"],)]
    tab.visit("Labels")
    expect(tab.cards).to_contain_text(f"Also right: {NAME}")


def test_a_selection_snaps_to_words_and_its_offsets_hold_after_emoji_and_accents(tab):
    for dragged, backwards, words in [
        ("oe\u0308 Lef", False, NAME),
        ("250", False, "1,250.50"),
        ("87. Then Zo", True, "1987. Then Zoe\u0308"),
        ("af", False, "cafe\u0301"),
    ]:
        tab.drag_over(dragged, backwards)
        expect(tab.choice).to_have_text(f"“{words}”")
        tab.button("Save as the answer").click()
        expect(tab.cards).to_contain_text(f"Your label: “{words}”")
        assert tab.stored("answer", "answer_start") == [label(words)]


def test_the_keyboard_alone_asks_and_selects(serve):
    tab = serve({"mill.txt": PASSAGE})
    expect(tab.get_by_label("Question", exact=True)).to_be_focused()
    question = "Who sold the cafe\u0301?"
    tab.keyboard.type(f"{question}\n")
    expect(tab.locator("mark.found")).to_be_visible()
    tab.keys("Escape", "e")
    expect(tab.choice).to_have_text("“1987”")
    tab.keys("Escape")
    expect(tab.choice).to_have_count(0)
    tab.keys("Escape", "e", "ArrowDown", "ArrowRight", "Shift+ArrowRight", "Enter")
    expect(tab.locator("mark.label")).to_have_text(NAME)
    assert tab.stored("answer", "answer_start") == [label(NAME)]
    tab.keys("/")
    tab.keyboard.type("Any sun?")
    expect(tab.get_by_label("Question", exact=True)).to_have_value("Any sun?")
    assert tab.stored("answer") == [(NAME,)]


def test_two_taps_select_on_a_phone(serve):
    tab = serve({"mill.txt": PASSAGE}, at=ASKED, device=PHONE)
    tab.touch("Zoe")
    expect(tab.choice).to_have_text("“Zoe\u0308”")
    tab.touch("Lefèvre")
    tab.button("Save as the answer").tap()
    expect(tab.notice).to_contain_text("Saved")
    assert tab.stored("answer", "answer_start") == [label(NAME)]


def test_words_anywhere_in_the_document_can_be_the_answer(serve):
    rain = "Rain 🙂 fell all day.\n\n" * 4
    text = f"# Owners\n\n{rain}Ann 🙂 Berg bought it.\n\n# Dates\n\nThe mill was sold in 1987."
    tab = serve({"mill.md": text}, at=ASKED)
    tab.get_by_role("link", name="Select it in a document").click()
    expect(tab.main).to_contain_text("Open the one that answers")
    tab.get_by_role("link", name="mill.md").click()
    expect(tab.locator(".document")).to_be_visible()
    tab.drag_over("nn 🙂 Be")
    tab.keys("Enter")
    expect(tab.locator("mark.label")).to_have_text("Ann 🙂 Berg")
    [(passage, start)] = tab.stored("passage", "answer_start")
    assert passage[start:].startswith("Ann 🙂 Berg bought it.")
    tab.reload()
    expect(tab.locator("mark.label")).to_have_text("Ann 🙂 Berg")


def test_offsets_count_what_is_folded_away(tab):
    passage = (
        "Rain 🙂 fell.\n\n" * 60 + "Ann sold it in 1987. " + "Snow 🙂 fell. " * 60 + "Bo wept."
    )
    start = passage.index("1987")
    new = {"question": "Who?", "passage": passage, "start": start, "end": start + 4}
    tab.api.post("/api/labels", json=new).raise_for_status()
    tab.visit("Labels")
    expect(tab.locator(".fold")).to_have_count(2)
    expect(tab.cards).not_to_contain_text("Bo wept.")
    tab.locator(".fold").last.click()
    tab.drag_over("o wep")
    tab.keys("Enter")
    expect(tab.cards).to_contain_text("Answer: Bo wept")
    assert tab.stored("answer_start") == [(passage.index("Bo wept"),)]


def test_a_label_that_was_not_saved_is_not_shown_as_saved(tab):
    full = {"error": "Make room on the disk.", "code": "not_saved"}
    tab.route("**/api/labels?", lambda route: route.fulfill(status=507, json=full), times=1)
    tab.drag_over("Lef")
    tab.keys("Enter")
    expect(tab.notice).to_contain_text("Not saved. Make room on the disk.")
    expect(tab.cards).not_to_contain_text("Your label")
    tab.keys("Enter")  # The words are still chosen.
    expect(tab.cards).to_contain_text("Your label: “Lefèvre”")


def test_the_list_changes_removes_and_downloads_labels(tab):
    tab.visit("Labels")
    expect(tab.main).to_contain_text("No labels yet")
    tab.add_labels(22)
    tab.reload()
    tab.button("Next").click()
    expect(tab.cards).to_have_count(2)
    tab.get_by_label("Search the labels").fill("mill 7 ")
    expect(tab.cards).to_have_count(1)
    tab.drag_over("99")
    tab.keys("Enter")
    expect(tab.cards).to_contain_text("Answer: 1999")
    tab.button("Reword the question").click()
    tab.keyboard.type("So: \n")
    expect(tab.cards.get_by_role("heading")).to_have_text("So: When did mill 7 open?")
    tab.button("Remove").click()
    expect(tab.main).to_contain_text("No label has those words")
    expect(tab.main).to_contain_text("21 labels in labels.jsonl")
    tab.keys("u")
    expect(tab.cards).to_have_count(1)
    assert tab.stored("question", "answer")[7] == ("So: When did mill 7 open?", "1999")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="SQuAD JSON").click()
    assert len(json.loads(download.value.path().read_bytes())["data"][0]["paragraphs"]) == 22


def test_a_stale_tab_does_not_overwrite_another_tabs_change(tab):
    tab.shortcut("y")
    expect(tab.notice).to_contain_text("Saved")
    stale = tab.another("/?view=labels")
    expect(stale.cards).to_contain_text("Answer: 1987")
    tab.button("No answer here").click()
    expect(tab.cards).to_contain_text("Your label: no answer here")
    stale.button("Remove").click()
    expect(stale.notice).to_contain_text("Not saved")
    expect(stale.cards).to_contain_text("Answer: no answer here")
    assert tab.stored("no_answer") == [(True,)]
    stale.button("Remove").click()
    expect(stale.main).to_contain_text("No labels yet")
