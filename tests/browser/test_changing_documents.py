import pytest
from playwright.sync_api import expect

from mcmemnet.core.document import Unread
from mcmemnet.search.index import Index
from tests.browser.tab import PHONE, with_damaged_xml
from tests.document_files import word

pytestmark = pytest.mark.slow

RAIN = "# Weather\n\n" + "Rain 🙂 fell all day.\n\n" * 40
MILL = "# Mill\n\nThe mill opened in 1987."


def test_answers_links_and_lists_follow_the_folder(serve, monkeypatch):
    tab = serve({"mill.md": MILL}, at="/?q=mill+opened")
    tab.cards.get_by_role("link").click()
    expect(tab.locator("mark.found")).to_have_text("1987")
    tab.change_document("mill.md", RAIN + MILL)
    expect(tab.locator(".document")).to_contain_text("Rain")
    expect(tab.locator("mark.found")).to_have_text("1987")
    tab.change_document("mill.md", "The old mill burned down, and opened again in 2004.")
    expect(tab.main).to_contain_text("no longer in the document")
    expect(tab.locator("mark")).to_have_count(0)
    tab.go_back()
    expect(tab.locator("h2.answer")).to_have_text("2004")
    tab.change_document("mill.md", MILL)
    tab.button("Ask again").click()
    expect(tab.locator("h2.answer")).to_have_text("1987")

    tab.get_by_role("link", name="1 document").click()
    expect(tab.get_by_role("link", name="mill.md")).to_be_visible()
    (tab.folder / "docs/cut.docx").write_bytes(with_damaged_xml(word("A weir.")))
    tab.change_document("dam.txt", "A dam.")
    expect(tab.get_by_role("link", name="dam.txt")).to_be_visible()
    expect(tab.main.locator("details td")).to_contain_text("it is truncated or damaged")
    faults = [*tab.api.service.documents.unread, Unread("mill.md (in part)", "page 2 is a picture")]
    monkeypatch.setattr(Index, "unread", faults)
    tab.look_again()
    expect(tab.main.locator("details")).to_have_count(2)
    unread, partly = tab.main.locator("details").all()
    expect(unread).to_contain_text("No answer comes from these")
    expect(unread.locator("th")).to_have_text(["cut.docx"])
    expect(partly).to_contain_text("1 file read in part")
    expect(partly.locator("th")).to_have_text(["mill.md"])


def test_a_folder_that_is_suddenly_empty_is_said_to_be(serve):
    tab = serve({f"drive/{number}.md": MILL for number in range(12)})
    expect(tab.main).to_contain_text("12 documents")
    for path in (tab.folder / "docs/drive").iterdir():
        path.unlink()
    tab.change_document("dam.txt", "A dam.")
    expect(tab.locator("#trouble")).to_contain_text("drive/: it is suddenly empty")
    expect(tab.main).to_contain_text("13 documents")
    expect(tab.main).not_to_contain_text("couldn't be read")


def test_on_a_phone_a_long_path_takes_one_line_and_no_banner_covers_it(serve):
    name = "archive of the northern office/" * 6 + "mill.md"
    tab = serve({name: RAIN + MILL}, at="/?q=mill+opened", device=PHONE)
    assert tab.locator(".origin").bounding_box()["height"] < 50
    tab.cards.get_by_role("link").tap()
    expect(tab.locator("mark.found")).to_be_in_viewport()
    expect(tab.locator("h1 .file")).to_be_in_viewport(ratio=1)
    assert tab.locator(".pinned").bounding_box()["height"] < PHONE["viewport"]["height"] / 6

    tab.context.set_offline(True)
    tab.look_again()
    expect(tab.locator("#trouble")).to_contain_text("connection to the server is lost")
    tab.wait_for_function(
        """() => document.querySelector("h1").getBoundingClientRect().top
            >= document.querySelector("#trouble").getBoundingClientRect().bottom"""
    )
