"""What a person does on the server's page."""

import io
import json
import zipfile

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
_BODIES = ("word/document.xml", "xl/worksheets/sheet1.xml")

# The box of the first or last letter of some words that stand together in the passage's text.
_LETTER_BOX = """(passage, [words, last]) => {
  let at = passage.textContent.indexOf(words) + (last ? words.length - 1 : 0);
  const texts = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
  while (texts.nextNode().length <= at) at -= texts.currentNode.length;
  const range = new Range();
  range.setStart(texts.currentNode, at);
  range.setEnd(texts.currentNode, at + 1);
  return range.getBoundingClientRect().toJSON();
}"""


def with_damaged_xml(content):
    """A Word file or a workbook whose XML is cut short."""
    with zipfile.ZipFile(io.BytesIO(content)) as whole:
        parts = {name: whole.read(name) for name in whole.namelist()}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as damaged:
        for name, part in parts.items():
            damaged.writestr(name, part[:-20] if name.endswith(_BODIES) else part)
    return file.getvalue()


class Tab:
    """A tab of the browser. Whatever it doesn't define is that of Playwright's `Page`.

    Attributes:
        api: A client of the same server.
        folder: Where the server keeps its documents, labels and runs.
    """

    def __init__(self, context, api, folder, at="/"):
        self.page, self.api, self.folder = context.new_page(), api, folder
        self.page.goto(at)
        self.cards, self.notice = self.page.locator("article"), self.page.locator("#notice")
        self.main, self.choice = self.page.locator("main"), self.page.locator("#choice b")

    def __getattr__(self, name):
        return getattr(self.page, name)

    def another(self, at):
        return Tab(self.page.context, self.api, self.folder, at)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def visit(self, view):
        self.page.get_by_role("navigation").get_by_role("link", name=view).click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def shortcut(self, key):
        """Under Ask, where a letter alone is typed."""
        self.keys("Escape", key)

    def answer_quickly(self, key):
        """Under Label quickly, once the question has been there for long enough to be seen."""
        expect(self.button("Skip")).to_be_enabled()
        self.keys(key)

    def question(self):
        return self.page.locator("h2.answer").text_content()

    def label_with(self, key):
        """Returns when the question has given way to the next."""
        card = self.cards.element_handle()
        self.answer_quickly(key)
        card.wait_for_element_state("hidden")

    def ask(self, question):
        self.page.get_by_label("Question", exact=True).fill(question)
        self.keys("Enter")
        expect(self.page.locator("[data-answered]")).to_be_visible()

    def drag_over(self, words, backwards=False):
        """From the left of their first letter to the right of their last."""
        first, last = self._letter(words), self._letter(words, last=True)
        ends = [(first["left"] + 1, first["top"] + 8), (last["right"] - 1, last["top"] + 8)]
        start, end = reversed(ends) if backwards else ends
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def touch(self, word):
        box = self._letter(word)
        self.page.touchscreen.tap(box["left"] + box["width"] / 2, box["top"] + 8)

    def look_again(self):
        """Coming back to the tab has it ask for the status, without waiting for the next time."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def change_document(self, name, text):
        (self.folder / "docs" / name).write_text(text, "utf-8")
        self.api.service.documents.index.refresh()
        self.look_again()

    def stored(self, *fields):
        """Those fields of each line of the labels file."""
        rows = map(json.loads, (self.folder / "labels.jsonl").read_bytes().splitlines())
        return [tuple(map(row.get, fields)) for row in rows]

    def add_labels(self, count, first=0):
        """Writes labels with which the taught reader agrees, and the first one doesn't."""
        with (self.folder / "labels.jsonl").open("a") as file:
            for number in range(first, first + count):
                row = {"passage": f"Mill {number} opened in 1999.", "answer": "in 1999"}
                print(json.dumps(row | {"question": f"When did mill {number} open?"}), file=file)

    def _letter(self, words, last=False):
        passage = self.page.locator(".passage", has_text=words).first
        return passage.evaluate(_LETTER_BOX, [words, last])
