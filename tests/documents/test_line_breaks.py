"""Breaks that a writer typed keep lines, items and figures apart, in every kind of file."""

import io

import docx
import pytest

from mcmemnet.documents import line_breaks
from mcmemnet.documents.office import word
from mcmemnet.documents.web import page
from tests.document_files import pdf, texts
from tests.documents import pdf_files


def in_word(paragraph="", cell=(), style=None):
    document = docx.Document()
    document.add_paragraph(paragraph)
    if cell:
        label, value = document.add_table(1, 2).rows[0].cells
        label.text = "Crops"
        for text in cell:
            value.add_paragraph(text, style)
    document.save(file := io.BytesIO())
    return [block.text for block in word.read(file.getvalue(), None).blocks]


def on_a_page(markup):
    return [block.text for block in page.read(markup.encode(), None).blocks]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Ida Marr\n4 Mill Lane\nida@example.org", ["Ida Marr", "4 Mill Lane", "ida@example.org"]),
        ("Sacks: 12\nDue date: 3 May", ["Sacks: 12", "Due date: 3 May"]),
        ("We sell:\n- rye\n- oats", ["We sell:", "- rye", "- oats"]),
        ("Tenant:\nIda Marr", ["Tenant: Ida Marr"]),
        ("The mill is let to\nIda Marr, who pays\nin coin.", None),
    ],
)
def test_the_lines_of_a_paragraph(typed, expected):
    expected = expected or [typed.replace("\n", " ")]
    assert in_word(typed) == on_a_page(typed.replace("\n", "<br>\n")) == expected


def test_a_list_in_a_cell():
    listed = on_a_page("<table><td>Crops<td><ul><li>Winter rye<li><p>Oats</ul></table>")
    assert listed == in_word("", ["Winter rye", "Oats"], "List Bullet")
    assert listed == ["Crops | Winter rye; Oats"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("12\n150", "12; 150"), ("June 30\n2030", "June 30 2030"), ("Unit\nPrice", "Unit Price")],
)
def test_the_lines_of_a_cell(typed, expected):
    assert line_breaks.in_one_line(typed) == expected


def test_two_lists_side_by_side_in_a_pdf_are_read_in_turn():
    page = []
    for x, items in ((60, ("Rye", "Oats")), (320, ("Ropes", "Pegs"))):
        for at, item in enumerate(items):
            page += [(x, 500 - 14 * at, "•"), (x + 18, 500 - 14 * at, item)]
    assert pdf_files.texts(pdf(page)) == ["• Rye", "• Oats", "• Ropes", "• Pegs"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.txt",
            "Ages 10-\n12 pay\nRefund 4.50-\n3 left",
            ["Ages 10-12 pay", "Refund 4.50-", "3 left"],
        ),
        (
            "a.eml",
            "To: a@b.c\n\nYes.\n> We ask for\n> nine.",
            ["To: a@b.c", "Yes.", "We ask for nine."],
        ),
    ],
)
def test_wrapped_text(tmp_path, name, content, expected):
    assert texts(tmp_path, name, content) == expected
