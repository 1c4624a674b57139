"""Breaks that a writer typed keep lines, items and figures apart, in every kind of file."""

import io

import docx
import pytest

from mcmemnet.core.document import QUOTED
from mcmemnet.documents import line_breaks
from mcmemnet.documents.office import word
from mcmemnet.documents.web import page
from tests.document_files import blocks, lines, pdf, texts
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


@pytest.mark.parametrize(
    "notes",
    [
        (
            "Payment is due within thirty days of the date above, by bank transfer",
            "Goods stay ours",
        ),
        ("Bank: Tarn Mutual, sort code 20-11-09, account number 44118822", "Please pay in May."),
    ],
)
def test_two_notes_stay_apart(notes):
    assert in_word("\n".join(notes)) == on_a_page("<br>".join(notes)) == list(notes)
    prose = lines("We deliver to the door " * 5, "and " * 25, "no further.")
    assert pdf_files.texts(pdf(prose + lines(*notes, y=500)))[-2:] == list(notes)


def test_a_box_under_a_line_of_boxes_is_not_one_of_them():
    found = on_a_page("<p>By: ☒ van ☐ post<p>☒ I agree")
    assert found == ["By: van (ticked; not ticked: post)", "I agree (ticked)"]


@pytest.mark.parametrize(
    "body",
    [
        "\n> We ask nine.\nNo.",
        'Content-Type: text/html\n\n<blockquote type="cite">Nine?</blockquote>No.',
    ],
)
def test_quoted_mail_is_marked(tmp_path, body):
    *_, quoted, reply = blocks(tmp_path, "a.eml", f"Subject: Rent\n{body}")
    assert (quoted.headings, reply.headings) == (("Rent", QUOTED), ("Rent",))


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
