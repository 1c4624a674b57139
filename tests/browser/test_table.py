"""The grid, from an empty start to the download."""

import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.tab import with_damaged_xml
from tests.document_files import pdf
from tests.review import invoices
from tests.review.invoices import name, owed

pytestmark = pytest.mark.slow

UNREAD_MS = 300
"""For so long after a value appears, Enter is taken to be meant for the one before."""


def cell(tab, document, column=0):
    return tab.locator(f'.line[data-document="{document}"] .cell').nth(column)


def select(tab, document, column=0):
    cell(tab, document, column).click()
    shows(tab, document)


def shows(tab, document):
    expect(tab.locator(".checking:not([data-loading]) .subject .path")).to_have_text(document)


def press(tab, key):
    tab.wait_for_timeout(UNREAD_MS)
    tab.keys(key)


def holds(found, state, text):
    expect(found).to_have_attribute("data-state", re.compile(f"^({state})$"))
    expect(found.locator(".words")).to_have_text(text)


def add_column(tab, title, kind="", many=False):
    tab.button("Add a column").click()
    tab.get_by_label("Name", exact=True).fill(title)
    tab.get_by_label("It holds").select_option(kind)
    tab.get_by_label("several values").set_checked(many)
    tab.button("Add").click()
    expect(tab.locator(".subject h2")).to_have_text(title)
    settled(tab)


def upload(tab, file, content):
    tab.get_by_label("The sheet").set_input_files({"name": file, "mimeType": "", "buffer": content})
    tab.button("Upload").click()


def settled(tab):
    assert tab.api.service.review.wait(seconds=120)
    expect(tab.locator("[data-busy], .cell[data-state=waiting]")).to_have_count(0)


def documents(tab):
    return tab.locator(".lines .path")


@pytest.fixture
def grid(serve):
    return lambda numbers: serve(invoices.texts(numbers), labels=False, review=True)


def test_from_an_empty_start_to_the_download_with_two_tabs_and_a_restart(grid):
    tab = grid(range(6))
    expect(tab.main).to_contain_text("What do you want to know from each document?")
    add_column(tab, "Owed", "number")
    expect(cell(tab, name(5))).not_to_contain_text(owed(5))

    select(tab, name(0))
    tab.drag_over("remit 100.00")
    expect(tab.locator(".editor")).to_contain_text("Not saved yet")
    press(tab, "Enter")
    shows(tab, name(1))
    tab.keyboard.type(f"${owed(1)}\n")
    holds(cell(tab, name(1)), "checked", f"${owed(1)}")
    holds(cell(tab, name(5)), "sure|unsure", owed(5))
    shows(tab, name(2))
    settled(tab)
    expect(tab.locator(".news")).to_contain_text(
        re.compile(r"(\d cells?|No other cell) changed in “Owed”")
    )
    expect(tab.locator(".original mark.found")).to_have_text(f"{owed(2)}.00")
    press(tab, "Enter")
    holds(cell(tab, name(2)), "checked", owed(2))

    other = tab.another(f"/?view=table&document={name(3)}")
    shows(other, name(3))
    other.route("**/api/table?*", lambda route: route.abort())  # So that it hears of nothing.
    shows(tab, name(3))
    settled(tab)
    press(tab, "Delete")
    holds(cell(tab, name(3)), "checked", "none")
    press(other, "Enter")
    expect(other.locator(".editor")).to_contain_text("Not saved. That cell has been changed")
    expect(other.locator(".values")).to_have_text("Not in the document")
    other.unroute("**/api/table?*")
    other.keyboard.type("5")
    select(tab, name(3))
    tab.button("Uncheck").click()
    expect(other.locator(".editor")).to_contain_text("Meanwhile another tab has unchecked this")
    other.keyboard.type("\n\n")
    expect(other.button("Replace it with mine")).to_be_visible()
    other.close()
    cell(tab, name(4)).click()
    cell(tab, name(3)).click()
    tab.keys("Delete")  # At once, before the cell has been fetched.
    holds(cell(tab, name(3)), "checked", "none")

    tab.api.stop()
    (tab.folder / "docs" / name(0)).rename(tab.folder / "docs/renamed.txt")
    (tab.folder / "docs" / name(1)).write_text(invoices.text(50))
    (tab.folder / "docs" / name(2)).unlink()
    tab = grid([])
    holds(cell(tab, "renamed.txt"), "checked", owed(0))
    select(tab, name(2))
    expect(tab.locator(".editor")).to_contain_text("It is no longer in the folder")
    expect(tab.locator(".original mark.label")).to_have_text(f"{owed(2)}.00")
    holds(cell(tab, name(1)), "flagged", f"${owed(1)}")
    settled(tab)
    tab.button("Check next").click()
    expect(tab.locator(".round")).to_contain_text("Check next")
    expect(tab.locator(".editor")).to_contain_text("The document has changed since you checked")
    tab.locator(".other", has_text=owed(50)).click()
    press(tab, "Enter")
    holds(cell(tab, name(1)), "checked", owed(50))
    settled(tab)

    tab.button("Download").click()
    with tab.expect_download() as download:
        tab.button("Excel workbook").click()
    download.value.save_as(tab.folder / download.value.suggested_filename)
    table = openpyxl.load_workbook(tab.folder / "docs.xlsx")["Table"]
    columns = {header: cells for header, *cells in table.iter_cols(values_only=True)}
    assert columns["Owed"] == [450, "none", 128, 135, 100, 114]
    rows = sorted(zip(columns["document"], columns["Owed (state)"], strict=True))
    said = [f", {state.capitalize()}" for _, state in rows]
    expect(tab.locator(".cell .unseen")).to_contain_text(said)
    assert (tab.folder / "review.jsonl").stat().st_mode & 0o077 == 0


def test_a_sheet_is_uploaded_and_the_grid_is_sorted_filtered_and_audited(grid):
    tab = grid(range(60))
    sheet = f"file,Owed\n{name(0)},100\n{name(1)},107\n{name(2)},114\nlost.txt,1\n"
    tab.button("Upload a half-filled sheet").click()
    openpyxl.Workbook().save(workbook := io.BytesIO())
    upload(tab, "cut.xlsx", with_damaged_xml(workbook.getvalue()))
    expect(tab.get_by_role("dialog").get_by_role("alert")).to_contain_text("Save it again as .xlsx")
    upload(tab, "begun.csv", sheet.encode())
    expect(tab.get_by_role("dialog")).to_contain_text(re.compile("3 checked cells.*lost.txt"))
    tab.button("Close").click()
    settled(tab)
    assert documents(tab).count() < 30
    select(tab, name(0))
    tab.keys("Control+ArrowDown", "ArrowUp")
    shows(tab, name(58))

    def choose(item):
        tab.locator(".heading", has_text=re.compile("Owed|Due")).get_by_role("button").click()
        tab.locator(".menu").get_by_role("button", name=item).click()

    choose("Sort descending")
    expect(documents(tab).first).to_have_text(name(59))
    tab.get_by_label("Show only").select_option("checked")
    expect(documents(tab)).to_have_text([name(2), name(1), name(0)])
    tab.get_by_label("Search the table").fill("$107.00")
    expect(documents(tab)).to_have_text([name(1)])

    choose("Check at random")
    expect(tab.locator(".round")).to_contain_text("Random check")
    expect(tab.locator(".editor .badge")).not_to_contain_text("Checked")
    press(tab, "Enter")
    expect(tab.locator(".accuracy")).to_contain_text(re.compile(r"of 1 random check\. Check \d+"))
    tab.keys("Control+z")
    expect(tab.locator(".accuracy")).to_contain_text("No random check yet")

    choose("Rename or reword")
    tab.get_by_label("Name", exact=True).fill("Due")
    expect(tab.get_by_label("Question, if")).to_have_value("What is the owed?")
    tab.button("Save").click()
    expect(tab.locator(".subject h2")).to_have_text("Due")
    choose("Remove")
    expect(tab.notice).to_contain_text("with 3 checked cells")
    tab.notice.get_by_role("button", name="Undo").click()
    holds(cell(tab, name(1)), "checked", owed(1))
    choose("Remove")
    expect(tab.locator(".welcome")).to_be_visible()
    tab.button("Add a column").click()
    tab.get_by_role("dialog").get_by_role("button", name="Due").click()
    holds(cell(tab, name(1)), "checked", owed(1))


def test_words_are_selected_and_found_on_the_page_and_ask_shows_it_too(grid, tmp_path):
    (tmp_path / "docs").mkdir()
    first, second = (
        [(60, 700, "A note on <b>the</b> mill.")],
        [(60, 400, "Ann and Bo Lund met in 1999.")],
    )
    (tmp_path / "docs/note.pdf").write_bytes(pdf(first, second))
    (tmp_path / "docs/other.txt").write_text("Ann and Bo Lund met again. They met in 1850.")
    tab = grid([])
    add_column(tab, "People", "text", many=True)
    add_column(tab, "Year", "number")
    select(tab, "note.pdf", column=1)
    press(tab, "Shift+Enter")
    shows(tab, "other.txt")
    expect(tab.locator(".subject h2")).to_have_text("People")
    select(tab, "note.pdf")
    press(tab, "Delete")
    expect(tab.locator(".subject h2")).to_have_text("Year")
    select(tab, "note.pdf")

    tab.get_by_label("Find in this document").fill("bo  lund")
    hit = tab.locator(".box.hit")
    expect(hit).to_be_in_viewport()
    box = hit.bounding_box()
    middle = box["y"] + box["height"] / 2
    tab.mouse.move(box["x"] + 4, middle)
    tab.mouse.down()
    tab.mouse.move(box["x"] + box["width"] - 4, middle)
    tab.mouse.up()
    expect(tab.locator(".said > bdi")).to_have_text(["Bo Lund"])
    tab.keyboard.type("<b>the</b>\n")
    expect(tab.locator(".said > bdi")).to_have_text(["Bo Lund", "<b>the</b>"])
    tab.keys("ArrowDown")
    expect(tab.notice).to_contain_text("isn't saved yet")
    tab.button("Go back to it").click()
    shows(tab, "note.pdf")
    press(tab, "Enter")
    holds(cell(tab, "note.pdf"), "checked", "Bo Lund · <b>the</b>")

    tab.visit("Ask")
    tab.get_by_label("Look in").fill("note")
    tab.ask("When did Ann and Bo Lund meet again?")
    expect(tab.cards).to_have_count(1)
    expect(tab.locator(".box.found")).to_have_count(1)
    expect(tab.get_by_alt_text("Page 2")).not_to_have_js_property("naturalWidth", 0)


def test_what_is_typed_outlasts_a_click_elsewhere_and_a_lost_server(grid):
    tab = grid(range(3))
    add_column(tab, "Owed", "number")
    box = tab.get_by_label("Type a value")
    select(tab, name(0))
    tab.keyboard.type("GBP 9,400")
    select(tab, name(1))
    expect(box).to_have_value("")
    tab.button("Go back to it").click()
    shows(tab, name(0))
    expect(box).to_have_value("GBP 9,400")
    tab.keys("Enter")
    expect(tab.locator(".editor")).to_contain_text("Enter saves it anyway")
    tab.keys("Enter")
    holds(cell(tab, name(0)), "checked", "GBP 9,400")

    tab.route("**/api/table/**", lambda route: route.abort())
    cell(tab, name(2)).click()
    tab.keyboard.type(f"{owed(2)}\n")
    expect(tab.locator(".editor")).to_contain_text("The server can't be reached")
    expect(box).to_have_value(owed(2))
    tab.unroute("**/api/table/**")
    box.press("Enter")
    holds(cell(tab, name(2)), "checked", owed(2))
