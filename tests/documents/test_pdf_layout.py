"""Tables, columns and margins, which a PDF shows only by where its words stand."""

import io
import random
import re
import unicodedata

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from mcmemnet.documents import page_layout
from mcmemnet.documents.page_layout.sheet import Frame, Rule, Sheet, Word
from tests.document_files import lines, pdf
from tests.documents.pdf_files import BOLD, document, drawn, texts

LEFT = (
    "Our choir meets on Tuesday evenings above",
    "the bakery in Cooper Street, and anyone who",
    "can hold a tune is welcome to sit in for a",
    "month before paying the fee.",
)
RIGHT = (
    "Tickets for the spring concert go on sale at",
    "the library in March, and members may keep",
    "back two seats each for guests who live more",
    "than a mile away.",
)
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
RIGHT_ALIGNED = ("ALIGN", (1, 0), (-1, -1), "RIGHT")


def table(rows, *style, **options):
    file = io.BytesIO()
    SimpleDocTemplate(file, invariant=True).build([Table(rows, style=list(style), **options)])
    return file.getvalue()


def values(content):
    """Each cell's words, by its row's label and its headers."""
    found = document(content)
    cells = (cell for cell in found.cells() if not cell.is_label)
    return {(cell.label, *cell.headers): found.text[cell.start : cell.end] for cell in cells}


@pytest.mark.parametrize("style", [[], [GRID], [RIGHT_ALIGNED]])
def test_a_cell_keeps_its_column_past_empty_ones(style):
    rows = [["Payee", "Paid out", "Paid in"], ["Orvane", "640.00", ""], ["Tessaly", "", "15.50"]]
    assert values(table(rows, *style, colWidths=110)) == {
        ("Orvane", "Paid out"): "640.00",
        ("Tessaly", "Paid in"): "15.50",
    }


@pytest.mark.parametrize("style", [[], [GRID]])
def test_a_header_stands_over_all_the_columns_that_it_spans(style):
    rows = [
        ["", "Barges", "", "Ferries", ""],
        ["Port", "2030", "2031", "2030", "2031"],
        ["Askby", "11", "12", "13", "14"],
        ["Tull", "21", "22", "23", "24"],
    ]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
    centred = ("ALIGN", (1, 0), (-1, -1), "CENTER")
    found = values(table(rows, *spans, centred, *style, colWidths=70))
    assert found["Askby", "Barges", "2031"] == "12" and found["Tull", "Ferries", "2030"] == "23"
    assert len(found) == 8


def test_a_cell_that_spans_rows_names_each():
    rows = [
        ["Port", "Boat", "Seats"],
        ["Askby", "Tern", "40"],
        ["", "Gull", "55"],
        ["Tull", "Auk", "9"],
    ]
    style = [GRID, ("SPAN", (0, 1), (0, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    assert texts(table(rows, *style))[-3:] == [
        "Port: Askby | Boat: Tern | Seats: 40",
        "Port: Askby | Boat: Gull | Seats: 55",
        "Port: Tull | Boat: Auk | Seats: 9",
    ]


def test_a_currency_sign_goes_with_the_figure_after_it():
    def page(canvas):
        rows = (("", "2031", "2030"), ("Sales", "3,033", "2,910"), ("Costs", "(1,200)", "980"))
        for at, (label, *figures) in enumerate(rows):
            canvas.drawString(60, 700 - 13 * at, label)
            for right, figure in zip((300, 370), figures, strict=True):
                canvas.drawRightString(right, 700 - 13 * at, figure)
                canvas.drawString(right - 66, 700 - 13 * at, "$" * (at == 1))

    assert values(drawn(page)) == {
        ("Sales", "2031"): "$3,033",
        ("Sales", "2030"): "$2,910",
        ("Costs", "2031"): "(1,200)",
        ("Costs", "2030"): "980",
    }


@pytest.mark.parametrize("padding", [1, 3])
def test_columns_may_be_closer_than_words(padding):
    rows = [["Lake", "Area", "Depth"], ["Upper Marrow", "12.55", "41"], ["Tull", "3.1", "9"]]
    style = [(side, (0, 0), (-1, -1), padding) for side in ("LEFTPADDING", "RIGHTPADDING")]
    assert texts(table(rows, *style))[-2:] == [
        "Lake: Upper Marrow | Area: 12.55 | Depth: 41",
        "Lake: Tull | Area: 3.1 | Depth: 9",
    ]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_wrapped_cell_is_one_cell(align):
    label = "Repairs to the Old Mill and to its Wheel"
    rows = [["Work", "Cost in the First Year"], ["Paint", "120"], [label, "4,300"], ["Tar", "75"]]
    cells = [[Paragraph(text, ParagraphStyle("cell")) for text in row] for row in rows]
    found = values(table(cells, ("VALIGN", (0, 0), (-1, -1), align), colWidths=90))
    assert found == {(name, rows[0][1]): cost for name, cost in rows[1:]}


@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_runs_over_pages(repeated):
    rows = [["Depot", "Vans", "Drivers"], *([f"D{n}", str(n), str(n + 200)] for n in range(100))]
    content = table(rows, repeatRows=repeated)
    assert values(content) == {
        (row[0], header): value
        for row in rows[1:]
        for header, value in zip(rows[0][1:], row[1:], strict=True)
    }
    assert document(content).blocks[-1].page == 3


def test_a_table_may_be_drawn_column_by_column():
    columns = [["Boat", "Tern", "Gull"], ["Port", "Askby", "Tull"], ["Owner", "Kask", "Roy"]]
    page = [each for at, column in enumerate(columns) for each in lines(*column, x=60 + 90 * at)]
    assert texts(pdf(page))[-1] == "Boat: Gull | Port: Tull | Owner: Roy"


@pytest.mark.parametrize("colon", [":", ""])
def test_values_follow_the_labels_that_were_drawn_before_them(colon):
    fields = {"Sender": "Ostrel Timber", "Receiver": "Vinn Joinery", "Carrier": "Brill Boats"}
    page = [(60, 700 - 20 * at, label + colon) for at, label in enumerate(fields)]
    page += [(160, 702 - 20 * at, value, "Courier", 10) for at, value in enumerate(fields.values())]
    between = ": " if colon else " | "
    assert texts(pdf(page)) == [label + between + value for label, value in fields.items()]


@pytest.mark.parametrize("order", ["columns", "lines", "right first"])
def test_two_columns_of_prose_are_read_down(order):
    left, right = lines(*LEFT), lines(*RIGHT, x=270)
    by_lines = [line for pair in zip(left, right, strict=True) for line in pair]
    page = {"columns": left + right, "lines": by_lines, "right first": right + left}[order]
    assert texts(pdf(page)) == [" ".join(LEFT), " ".join(RIGHT)]


def test_two_addresses_side_by_side_stay_apart():
    rows = [["Bill to:", "Ship to:"], ["Vinn Joinery", "Mia Roy"], ["4 Mill Lane", "9 Quay Street"]]
    found = " ".join(texts(table(rows, colWidths=150)))
    assert found == "Bill to: Vinn Joinery 4 Mill Lane Ship to: Mia Roy 9 Quay Street"


@pytest.mark.parametrize("x", [35, 300])
def test_line_numbers_stay_out_of_sentences(x):
    page = lines(*LEFT, *RIGHT) + lines(*map(str, range(1, 9)), x=x)
    assert " ".join(texts(pdf(page))) == " ".join(LEFT + RIGHT)


def test_the_numbers_of_clauses_and_of_rows_are_kept():
    clauses = [(60, 700, "4.1"), (90, 700, "The rent is due in May.")]
    clauses += [(90, 680, "(a)"), (120, 680, "It is paid in coin.")]
    assert texts(pdf(clauses)) == ["4.1 The rent is due in May.", "(a) It is paid in coin."]
    rows = [["No.", "Goods"], ["1", "rye flour"], ["2", "oat bran"], ["3", "salt"]]
    assert "3" in texts(table(rows))[-1]


def test_a_running_head_is_kept_once_and_what_changes_is_kept_each_time():
    pages = [
        [
            *((60, 775, "Brill Water, VAT 4471"), (60, 750, f"Invoice number {5106 + number}")),
            *lines(f"Customer: {name}", y=600),
            *((400, 70, f"Total due: {total}"), (290, 30, f"Page {number} of 3")),
        ]
        for number, name, total in ((1, "Kask", "41.60"), (2, "Roy", "980.00"), (3, "Pell", "7.15"))
    ]
    assert texts(pdf(*pages)) == [
        "Brill Water, VAT 4471",
        *("Invoice number 5107", "Customer: Kask", "Total due: 41.60"),
        *("Invoice number 5108", "Customer: Roy", "Total due: 980.00"),
        *("Invoice number 5109", "Customer: Pell", "Total due: 7.15"),
    ]


def test_a_lone_figure_at_the_foot_is_no_page_number():
    page = [(60, 90, "Amount due", BOLD, 10), (60, 60, "250")]
    assert texts(pdf(lines("Thank you.") + page))[-1] == "250"


def test_a_watermark_is_kept_once_outside_the_sentences():
    def page(canvas):
        for x, y, text in lines(*LEFT, y=420):
            canvas.drawString(x, y, text)
        canvas.setFillGray(0.8, 0.5)
        canvas.setFontSize(60)
        canvas.rotate(45)
        canvas.drawString(300, 150, "DRAFT")

    assert texts(drawn(page)) == [" ".join(LEFT), "DRAFT"]


def test_an_invoices_blocks_are_read_one_by_one():
    page = [
        *lines("Bill To", "Vinn Joinery", "12 Mill Lane"),
        *lines("Ship To", "Mia Roy", "9 Quay Road", x=300),
    ]
    page += [
        *lines("Brill Water", "4 Quay Street", "Askby", y=640),
        *lines("No: 5107", "Date: 3 May", "Due: 2 June", x=400, y=640),
    ]
    assert texts(pdf(page)) == [text for _, _, text in page]


def scattered(draw, page):
    """Rows of words with gaps of all widths, in any order, and a few rules."""
    shapes = ("w{}x", "W{}x", "W{}x:", "w{}x.", "7{}.50", "(W{}x)")
    signs = ("$", "☐", "☒", "....", "1.", "%", "-", "12", "___", ":")
    words, baseline = [], 780
    for _ in range(draw.randrange(1, 25)):
        baseline -= draw.choice((4, 7, 12, 12, 12, 18, 40))
        left = draw.choice((50, 50, 70, 300))
        for _ in range(draw.randrange(1, 9)):
            text = draw.choice(shapes).format(f"{page}{len(words):03}")
            text = draw.choice(signs) if draw.random() < 0.15 else text
            size, right = draw.choice((10, 10, 10, 10, 14)), left + 5 * len(text)
            words.append(
                Word(text, left, right, baseline, size, 9 * len(words), is_bold=draw.random() < 0.2)
            )
            left = draw.choice((right + 3, right + 3, right + 8, right // 80 * 80 + 85))
    if draw.random() < 0.3:
        draw.shuffle(words)
        words = [word._replace(order=9 * at) for at, word in enumerate(words)]
    floors = sorted(Rule(draw.uniform(400, 780), 40, 500) for _ in range(draw.choice((0, 6))))
    walls = [Rule(82 + 80 * at, 400, 780) for at in range(draw.choice((0, 0, 4)))]
    return Sheet(
        page, words, Frame(1 / 600, 0, 0, -1 / 800, 0, 1), floors, walls, draw.random() < 0.2
    )


def test_no_layout_loses_a_word():
    for seed in range(60):
        draw = random.Random(seed)
        pages = [[scattered(draw, page)] for page in (1, 2)]
        text = " ".join(block.text for block in page_layout.blocks_of(pages))
        text = unicodedata.normalize("NFKC", text)  # Some stand as a power does.
        numbers = (re.search(r"\d{4,}", word.text) for [sheet] in pages for word in sheet.words)
        assert [found[0] for found in numbers if found and found[0] not in text] == [], seed


def test_a_sentence_keeps_a_line_that_stands_where_other_pages_have_their_number():
    pages = [[*lines(*RIGHT), (300, 50, str(number))] for number in range(1, 8)]
    last = "and the rest of the fee falls due when the first month is over, unless it is"
    pages[3] = [
        (60, 62, "Half is paid at the door on the evening when a new member first comes"),
        (60, 50, last),
    ]
    pages[4][:0] = [(60, 760, "waived.")]
    assert any(f"first comes {last} waived." in text for text in texts(pdf(*pages)))


def test_typed_prose_is_whole_past_a_long_line_and_an_old_page_number():
    typed = (
        "The miller grinds what the farmers bring to the",
        "door, and keeps a tenth of it as his toll, which is all that he is paid for",
        "the work and",
        *("", "            - 2 -", ""),
        "the water.",
    )
    page = [(*line, "Courier", 10) for line in lines(*typed, y=500)]
    assert texts(pdf(page)) == [" ".join(line for line in typed if line[:1].isalpha())]


def test_contents_without_dots_are_left_out_but_not_a_parcels():
    def first_page(numbers):
        items = lines("Sacks", "Ropes", "Pegs", "Nails", "Hooks", y=600)
        page = [(60, 630, "Contents"), *items, *lines(*numbers, x=400, y=600)]
        return " ".join(texts(pdf(page, lines(*LEFT), lines(*RIGHT))))

    assert "Ropes" not in first_page("12233") and "Ropes | 1" in first_page("31213")


def test_a_cell_that_starts_above_its_neighbours_stays_in_their_row():
    def page(canvas):
        canvas.grid([50, 200, 350], [720, 700, 660])
        for x, y, text in (
            *((55, 706, "Mill"), (205, 706, "Toll"), (55, 677, "Ash Mill")),
            *((205, 683, "At least 4 and up to 6"), (205, 671, "Sacks")),
        ):
            canvas.drawString(x, y, text)

    assert texts(drawn(page))[-1] == "Ash Mill | At least 4 and up to 6 Sacks"
