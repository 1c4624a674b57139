import random

import pytest

from benchmarks._as_documents import FOOTER, HEADER, write_documents
from mcmemnet.core.document import Block
from tests.document_files import blocks, lines, pdf, read, texts, write
from tests.documents import pdf_files

BOLD = "Helvetica-Bold"


def test_wrapped_lines_are_joined_under_their_headings(tmp_path):
    page = [
        (60, 760, "The mill", BOLD, 18),
        (60, 725, "Its wheel", BOLD, 13),
        *lines(
            "The wheel was mended in the spring by a very well-",
            "known wright, who came from the valley with his ap-",
            "prentice. The bill is shown at https://example.org/",
            "bills/wheel.html for all to see.",
        ),
    ]
    found = blocks(tmp_path, "a.pdf", pdf(page))
    assert tuple(block._replace(places=b"") for block in found) == (
        Block("The mill", ("The mill",), 1),
        Block("Its wheel", ("The mill", "Its wheel"), 1),
        Block(
            "The wheel was mended in the spring by a very well-known wright, who came from the "
            "valley with his apprentice. The bill is shown at https://example.org/bills/wheel.html "
            "for all to see.",
            ("The mill", "Its wheel"),
            1,
        ),
    )


def test_a_sentence_runs_over_a_page_past_its_headers(tmp_path):
    bodies = [
        lines(
            "The miller kept a book of all the sacks that came in",
            "from the farms of the valley, and he always wrote in it",
        ),
        lines("the weight of each. He lost it in the flood."),
        lines("Nobody has seen it since."),
    ]
    pages = [
        [(60, 770, f"Chapter 1. Mills: {part}"), *body, (290, 30, f"Page {number} of 3")]
        for number, (part, body) in enumerate(
            zip(("books", "floods", "ends"), bodies, strict=True), 1
        )
    ]
    found = blocks(tmp_path, "a.pdf", pdf(*pages))
    [paragraph] = [block for block in found if "miller" in block.text]
    assert "he always wrote in it the weight of each. He lost" in paragraph.text
    pages_of = {word: paragraph.page_at(paragraph.text.index(word)) for word in ("wrote", "weight")}
    assert pages_of == {"wrote": 1, "weight": 2}
    assert not any("Page" in block.text for block in found)


def test_a_row_stays_together_under_its_column_names(tmp_path):
    page = [
        *((x, 700, name, BOLD, 10) for x, name in ((60, "Item"), (200, "Price"), (300, "Notes"))),
        *(
            (60, 680, "Rye flour"),
            (200, 680, "420"),
            *lines("In sacks, on", "Mondays", x=300, y=680),
        ),
        *((60, 648, "Oat bran"), (273, 648, "950"), (300, 648, "By order")),
    ]
    assert texts(tmp_path, "a.pdf", pdf(page)) == [
        "Item: Rye flour | Price: 420 | Notes: In sacks, on Mondays",
        "Item: Oat bran | Price: 950 | Notes: By order",
    ]


def test_a_stretched_space_is_no_column(tmp_path):
    page = [
        (60, 700, "The first line of this paragraph runs from edge to edge, as do"),
        *((60, 688, "all of the other lines."), (170, 688, "Then comes a new sentence that")),
        (60, 676, "goes on below, and so shows that the gap was only a space."),
    ]
    [text] = texts(tmp_path, "a.pdf", pdf(page))
    assert "as do all of the other lines. Then comes a new sentence that goes on" in text


def test_a_cover_and_contents_head_nothing(tmp_path):
    cover = [(60, 600, "Mill manual", BOLD, 24), (60, 500, "Ivo Kask", BOLD, 16)]
    contents = [
        (60, 740, "Contents", BOLD, 14),
        *((60, 715, "1 Wheels", BOLD, 10), (400, 715, "3", BOLD, 10)),
        *lines(
            "1.1 Oak ....... 3", "1.2 A long entry that", "wraps ....... 3", "1.3 Ash ....... 3"
        ),
    ]
    body = lines("Wheels are made of oak, and they last for some forty years.")
    assert [
        (b.text[:8], b.headings) for b in blocks(tmp_path, "a.pdf", pdf(cover, contents, body))
    ] == [
        ("Mill man", ("Mill manual",)),
        ("Ivo Kask", ("Mill manual",)),
        ("Wheels a", ("Mill manual",)),
    ]


def test_prices_behind_dots_are_not_contents(tmp_path):
    menu = lines("Tea ........ 1", "Bun ........ 2", "Pie ........ 2")
    found = texts(tmp_path, "a.pdf", pdf(menu, lines("We close at six.")))
    assert found == ["Tea ... 1", "Bun ... 2", "Pie ... 2", "We close at six."]


def test_passwords_and_damage_have_their_reasons(tmp_path):
    page = lines("The mill opened in 1987.")
    files = {
        "locked.pdf": pdf(page, encrypt="secret"),
        "cut.pdf": pdf(page)[:300],
        "login.pdf": "<!DOCTYPE html><p>Sign in",
        "download": pdf(page),
    }
    documents, reasons = read(write(tmp_path, files))
    assert {name: each.text for name, each in documents.items()} == {
        "download": "The mill opened in 1987."
    }
    assert "password" in reasons.pop("locked.pdf")
    assert "damaged" in reasons.pop("cut.pdf") and "web page" in reasons.pop("login.pdf")
    assert not reasons


@pytest.mark.parametrize("kind", ["pdf", "docx", "html"])
def test_long_passages_come_back_word_for_word(tmp_path, kind):
    """One has two justified columns and one has none. Both have headers, footers or menus."""
    draw = random.Random(0)
    words = ["the", "miller", "delivered", "several", "remarkable", "barrels", "of", "molasses"]
    sentences = (" ".join(draw.choices(words, k=14)).capitalize() + "." for _ in range(10**4))
    paragraphs = (" ".join(next(sentences) for _ in range(5)) for _ in range(10**3))
    passages = {
        name: "\n".join(["Molasses", *(next(paragraphs) for _ in range(16))]) for name in "ab"
    }
    write_documents(passages, tmp_path, kind)
    documents, _ = read(tmp_path)
    for name, text in passages.items():
        own = documents[f"{name}.{kind}"].text.replace(HEADER, "", 1).replace(FOOTER, "", 1)
        assert own.split() == text.split()


def test_a_figure_that_is_drawn_letter_by_letter_loses_only_its_unseen_digits():
    def page(canvas):
        for top, white in ((700, 0), (600, 3)):
            for at, digit in enumerate("9001200"):
                canvas.setFillGray(float(at < white))
                canvas.drawString(60 + 5.56 * at, top, digit)

    assert pdf_files.texts(pdf_files.drawn(page)) == ["9001200", "1200"]
