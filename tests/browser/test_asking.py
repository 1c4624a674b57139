import re
import socket
import threading

import pytest
from playwright.sync_api import expect

from mcmemnet.core.question import Question
from mcmemnet.server import listening
from mcmemnet.server.access import Access
from tests.browser.tab import PHONE
from tests.server.fakes import FakeReader

pytestmark = pytest.mark.slow

DOCUMENTS = {
    "mill.md": "# History\n\n" + "Rain 🙂 fell all day.\n\n" * 80 + "The mill opened in 1987.",
    "old/mill.txt": "An earlier mill burned in 1902.",
    "goats.txt": "Bo feeds the goats.",
}
MARKUP = "<img src=x onerror=alert(1)><i>&amp; #?%20"


def test_an_answer_comes_with_its_place_and_opens_its_document_there(serve):
    tab = serve(DOCUMENTS)
    expect(tab.main).to_contain_text("3 documents")
    tab.ask("When was the mill opened?")
    best = tab.cards.first
    expect(best.get_by_role("heading")).to_have_text("1987")
    expect(best.locator(".badge")).to_have_text(re.compile(r"[A-Z][a-z ]+ · \d+%"))
    expect(best.locator(".origin")).to_have_text("mill.md › History")
    expect(best.locator("mark.sentence")).to_have_text("The mill opened in 1987.")

    best.get_by_role("link").click()
    found = tab.locator(".document mark.found")
    expect(found).to_have_text("1987")
    expect(found).to_be_in_viewport()
    expect(tab.get_by_role("heading", name="History")).not_to_be_in_viewport()
    tab.get_by_role("link", name="Back").click()
    expect(best.get_by_role("heading")).to_have_text("1987")


def test_the_address_holds_the_question_and_no_answer_shows_the_nearest_passages(serve):
    tab = serve(DOCUMENTS, at="/?q=What+burned%3F")
    expect(tab.locator("h2.answer")).to_have_text("1902")
    tab.ask("Who feeds goats?")
    expect(tab.locator("h2.answer")).to_have_text("No answer")
    expect(tab.locator(".passage")).to_have_text(["Bo feeds the goats."])
    assert tab.url.endswith("/?q=Who+feeds+goats%3F")
    tab.ask("Zebras?")
    expect(tab.main).to_contain_text("No passage shares a word")
    tab.go_back()
    tab.go_back()
    expect(tab.locator("h2.answer")).to_have_text("1902")
    expect(tab.get_by_label("Question", exact=True)).to_have_value("What burned?")


def test_another_likely_answer_can_be_called_right(serve):
    years = {"a.txt": "1987", "b.txt": "1902"}
    tab = serve(
        {name: f"The mill opened in {years[name]}." for name in years}, at="/?q=mill+opened"
    )
    other = tab.locator("section", has_text="Other likely answers")
    other.get_by_role("button", name="Right").click()
    expect(other).to_contain_text("Your label")
    [(document, answer)] = tab.stored("document", "answer")
    assert years[document] == answer != tab.locator("h2.answer").text_content()


def test_a_server_without_documents_or_labels_reads_what_is_pasted(serve):
    tab = serve(labels=False)
    tab.get_by_label("Passage", exact=True).fill("It opened in 1987.")
    tab.ask("When?")
    expect(tab.locator("mark.found")).to_have_text("1987")
    expect(tab.button("Right")).to_have_count(0)
    tab.visit("Teach")
    expect(tab.main).to_contain_text("--labels=labels.jsonl")


def test_markup_stays_text_and_long_words_fit_a_phone(serve):
    name, question = f"{MARKUP}{'n' * 80}.txt", f"Mill {MARKUP} {'q' * 80}"
    text = f"The mill {MARKUP} 1987 {'w' * 80}"
    tab = serve({name: text}, device=PHONE, reader=FakeReader(r"<img.*1987"))

    def check(*texts):
        for each in texts:
            expect(tab.main).to_contain_text(each)
        assert tab.main.locator("img, i").count() == 0
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    tab.ask(question)
    check(name, text)
    tab.button("Right").tap()
    expect(tab.notice).to_contain_text(MARKUP)
    tab.cards.get_by_role("link").tap()
    expect(tab.locator(".document")).to_have_text(text)
    check(name)
    tab.visit("Labels")
    check(name, question)
    tab.get_by_role("link", name="1 document").tap()
    check(name)


def test_the_page_waits_for_a_busy_server_and_says_when_it_is_gone(serve):
    reader = FakeReader()
    tab = serve(DOCUMENTS, reader=reader)
    busy = {"status": 503, "headers": {"Retry-After": "0"}, "json": {"error": "", "code": "busy"}}
    tab.route("**/api/ask?", lambda route: route.fulfill(**busy), times=1)
    reader.gate.clear()
    tab.get_by_label("Question", exact=True).fill("What burned?")
    tab.keys("Enter")
    expect(tab.main).to_contain_text("Reading…")
    reader.gate.set()
    expect(tab.locator("h2.answer")).to_have_text("1902")

    tab.context.set_offline(True)
    tab.button("Ask").click()
    expect(tab.main.get_by_role("alert")).to_contain_text("The server can't be reached")
    tab.context.set_offline(False)
    tab.button("Try again").click()
    expect(tab.locator("h2.answer")).to_have_text("1902")


def test_neither_long_passages_nor_a_half_sent_request_hold_a_question(serve, monkeypatch):
    long_ones = threading.Event()

    class SlowOnLong(FakeReader):
        def _read(self, question):
            assert len(question.passage) < 5000 or long_ones.wait(60)
            return super()._read(question)

    tab = serve(DOCUMENTS, reader=SlowOnLong())
    long = Question(passage="It rained in 1950. " * 5000, question="When?")
    waiting = [tab.api.service.scheduler.submit(long) for _ in range(16)]
    tab.ask("What burned?")
    expect(tab.locator("h2.answer")).to_have_text("1902")
    assert not any(each.done() for each in waiting)
    long_ones.set()

    monkeypatch.setattr(listening, "STALL_SECONDS", 0.1)
    with socket.create_connection(("127.0.0.1", tab.api.base_url.port), 30) as stalled:
        stalled.sendall(b"POST /api/ask HTTP/1.1\r\n")
        assert stalled.recv(1) == b""
    monkeypatch.undo()
    tab.ask("When was the mill opened?")
    expect(tab.locator("h2.answer")).to_have_text("1987")


def test_by_default_only_the_printed_address_lets_a_browser_in(serve):
    access = Access()
    tab = serve(DOCUMENTS, at="/?q=What+burned", access=access)
    expect(tab.get_by_role("dialog")).to_contain_text("the address that the server printed")
    expect(tab.cards).to_have_count(0)
    owner = tab.another(access.address(str(tab.api.base_url)))
    expect(owner.main).to_contain_text("3 documents")
    assert access.token not in owner.url
    tab.evaluate("dispatchEvent(new Event('focus'))")
    expect(tab.locator("h2.answer")).to_have_text("1902")


def test_the_token_is_asked_for_and_what_was_being_done_goes_on(serve):
    token = "0123456789abcdef"
    tab = serve(DOCUMENTS, at="/?q=What+burned", access=Access(token=token))
    box = tab.get_by_label("Token", exact=True)
    box.fill("guess")
    tab.keys("Enter")
    expect(tab.get_by_role("dialog")).to_contain_text("That is not this server's token.")
    tab.keys("Escape")
    box.fill(token)
    tab.keys("Enter")
    expect(tab.locator("h2.answer")).to_have_text("1902")

    tab.context.clear_cookies()
    tab.locator(".actions button").first.dispatch_event("click")  # The dialog may be up already.
    box.fill(token)
    tab.keys("Enter")
    expect(tab.notice).to_contain_text("Saved")
    assert tab.stored("answer") == [("1902",)]
