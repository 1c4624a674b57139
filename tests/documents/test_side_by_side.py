"""What stands side by side on a page, a sheet or a slide is neither fused nor torn apart."""

import openpyxl
import pptx
import pytest
from openpyxl.worksheet.table import Table

from mcmemnet.documents.office import excel, slides
from tests.document_files import lines, pdf
from tests.documents import pdf_files, test_tables
from tests.documents.test_office_files import saved
from tests.documents.test_pdf_layout import GRID, table

ADDRESS = ("Bill to", "Vinn Joinery", "4 Mill Lane", "Hull HU1 2AB")
FIELDS = {"Invoice no": "VJ-204", "Date": "03/06/2030", "Due date": "03/07/2030"}
APART = [*ADDRESS, *map(" | ".join, FIELDS.items())]
SIGNED = ["Name | Seller: Ida | Buyer: Ivo", "Title | Seller: Miller | Buyer: Baker"]
VANS = ["Depot: Hull | Vans: 3", "Depot: York | Vans: 5"]


def rows_in(source):
    return [row.split("|") for row in source.split(";")]


def rows_of(blocks):
    return [block.text for block in blocks if block.cells]


@pytest.mark.parametrize("order", ["by columns", "by rows"])
@pytest.mark.parametrize(("x", "step"), [(20, 12), (360, 12), (360, 15)])
def test_fields_beside_an_address_in_a_pdf(order, x, step):
    page = lines(*ADDRESS, x=220)
    for shift, texts in ((0, FIELDS), (80, FIELDS.values())):
        page += [(x + shift, 700 - step * at, text) for at, text in enumerate(texts)]
    if order == "by rows":
        page.sort(key=lambda line: (-line[1], line[0]))
    assert pdf_files.texts(pdf(page)) == (APART if x > 220 else APART[4:] + APART[:4])


def test_fields_beside_an_address_in_a_table():
    rows = zip(ADDRESS, [*FIELDS.items(), ()], strict=True)
    found = test_tables.document(["|".join((line, *field)) for line, field in rows])
    assert [block.text for block in found.blocks] == APART


def test_a_cell_of_labels_beside_a_cell_of_values():
    found = test_tables.document("|".join(map("\n".join, (ADDRESS, FIELDS, FIELDS.values()))))
    assert [block.text for block in found.blocks] == APART


def test_a_table_of_addresses_stays_whole():
    source = "Site|Tenant|Rent;4 Mill Lane|Ida|700;9 Quay Street|Ivo|n/a"
    for found in (test_tables.document(source), pdf_files.document(table(rows_in(source)))):
        assert found.blocks[-1].text == "Site: 9 Quay Street | Tenant: Ivo | Rent: n/a"


@pytest.mark.parametrize("colon", ["", ":"])
def test_each_party_that_signs_keeps_its_values(colon):
    source = "Seller||Buyer|;Name:|Ida|Name:|Ivo;Title:|Miller|Title:|Baker".replace(":", colon)
    assert rows_of(test_tables.document(source).blocks) == SIGNED
    assert rows_of(pdf_files.document(table(rows_in(source), GRID, colWidths=90)).blocks) == SIGNED


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Seller|Buyer;Name: Ida|Name: Ivo;Title: Miller|Title: Baker", SIGNED[-1]),
        ("Name|Ida|Name|Ivo;Title|Miller|Title|Baker;Town|Hull|Town|York", None),
        ("For Vinn|For Ostrel;Ida|Ivo", "For Vinn: Ida | For Ostrel: Ivo"),
        ("Owner|Ida;Budget|400;Start|May 2030", None),
    ],
)
def test_a_form_gets_no_wrong_headers(source, expected):
    last = test_tables.document(source).blocks[-1].text
    assert last == (expected or " | ".join(rows_in(source)[-1]))


def test_a_header_that_no_row_repeats_is_kept():
    found = test_tables.document("*Depot|Vans|Barges;Hull|3|;*Depot|Staff|Carts;York|5|7")
    assert found.blocks[0].text == "Depot | Vans | Barges"


def on_a_sheet(source, merged=(), tables=()):
    book = openpyxl.Workbook()
    for row in rows_in(source):
        book.active.append([text or None for text in row])
    for cells in merged:
        book.active.merge_cells(cells)
    for at, cells in enumerate(tables):
        book.active.add_table(Table(displayName=f"table{at}", ref=cells))
    return rows_of(excel.read(saved(book), None).blocks)


@pytest.mark.parametrize(
    ("source", "marks"),
    [
        ("Depot|Vans||Crop|Price;Hull|3||Rye|4;York|5||Oats|7", {}),
        ("Depot|Vans||Kilos|Fee;Hull|3||0|4;York|5||10|7;|||50|9", {}),
        ("Fleet|||Prices;;Depot|Vans||Crop|Price;Hull|3||Rye|4;York|5||Oats|7", {}),
        (
            "Fleet|||Prices;Depot|Vans||Crop|Price;Hull|3||Rye|4;York|5||Oats|7",
            {"merged": ["A1:B1"]},
        ),
        ("Depot|Vans|Crop|Price;Hull|3|Rye|4;York|5|Oats|7", {"tables": ["A1:B3", "C1:D3"]}),
    ],
)
def test_two_tables_on_a_sheet(source, marks):
    found = on_a_sheet(source, **marks)
    assert found[:2] == VANS and found[3] in ("Crop: Oats | Price: 7", "Kilos: 10 | Fee: 7")


def test_an_empty_column_may_be_only_room():
    found = on_a_sheet("Crop|May||Sum|Share;Rye|1||3|4;Oats|5||7|8;* Without malt")
    assert found[-1] == "Crop: Oats | May: 5 | Sum: 7 | Share: 8"


def on_a_slide(source, grouped=False):
    deck, inch = pptx.Presentation(), 914_400
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for top, row in enumerate(rows_in(source)):
        holder = shapes.add_group_shape().shapes if grouped else shapes
        for left, text in enumerate(row):
            holder.add_textbox(3 * inch * left, inch * top, 2 * inch, inch).text = text
    return [block.text for block in slides.read(saved(deck), None).blocks]


@pytest.mark.parametrize("grouped", [False, True])
def test_a_grid_of_text_boxes_is_a_table(grouped):
    found = on_a_slide("Plan|Price|Seats;Small||2;Large|£25|10", grouped)
    assert found[1:] == ["Plan: Small | Seats: 2", "Plan: Large | Price: £25 | Seats: 10"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("42%|18;Growth|Staff;9|7;Vans|Shops", "42% Growth 18 Staff 9 Vans 7 Shops"),
        ("May|June|July;We dig|We sow|We reap", "May We dig June We sow July We reap"),
    ],
)
def test_cards_on_a_slide_are_read_down(source, expected):
    assert " ".join(on_a_slide(source)) == expected
