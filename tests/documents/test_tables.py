"""A table's cells know their row's label, their headers, their section and their units."""

import pytest

from mcmemnet.core import places
from mcmemnet.core.document import Block, Document
from mcmemnet.documents import plain
from mcmemnet.documents.grid import RawCell, RawRow
from mcmemnet.documents.outline import Outline
from mcmemnet.search.passages import passages_of


def document(source, above=""):
    """Rows are parted by ";" and cells by "|". A row that starts with "*" is a marked header."""
    outline = Outline()
    outline.paragraph(above)
    rows = source.split(";") if isinstance(source, str) else source
    outline.table(
        [
            RawRow(row.lstrip("*").split("|"), row[0] == "*") if isinstance(row, str) else row
            for row in rows
        ]
    )
    return Document("a", tuple(outline.blocks))


def cell(found, text):
    [own] = [each for each in found.cells() if found.text[each.start : each.end] == text]
    return own.label, own.headers, own.section, own.units


@pytest.mark.parametrize(
    ("source", "text", "label", "headers"),
    [
        ("Item|Price;Rye|4;Oats|7", "7", "Oats", ("Price",)),
        ("|2029|2030;Rye|4|7", "7", "Rye", ("2030",)),
        ("||Year to May|;|2028|2029|2030;Rye|4|5|7", "4", "Rye", ("Year to May", "2028")),
        ("|2029||2030|;|In|Out|In|Out;Rye|1|2|3|7", "7", "Rye", ("2030", "Out")),
        ("||2029||2030;|In|Out|In|Out;Rye|1|2|7|4", "7", "Rye", ("2030", "In")),
        ("||Useful;|Cost|life;Mill|7|30", "7", "Mill", ("Cost",)),
        ("At May 31,|2029|2030;Rye|4|7", "7", "Rye", ("At May 31,", "2030")),
        ("|10|20;Rye|4|7;Oats|5|6", "7", "Rye", ("20",)),
        ("Date|Paid in|Paid out;3 May 2030||7;4 May 2030|5|", "7", "3 May 2030", ("Paid out",)),
        ("Mill|Built|Staff;Ash|1987|;Elm|1990|12", "1987", "Ash", ("Built",)),
        ("Price|Since|Part;7|2029|Valve;5|2030|Pipe", "7", "Valve", ("Price",)),
        ("No.|Part|Price;1|Valve|7;2|Pipe|5", "7", "Valve", ("Price",)),
        ("Name|Town|Trade;Ida|Hull|baker;Ivo|York|smith", "smith", "Ivo", ("Trade",)),
        ("Supplier|Vinn Joinery;Town|Hull;Total|70", "70", "Total", ()),
        ("Name:|Ida|Town:|Hull;Age:|70|Trade:|baker;Pets:|2|Car:|no", "baker", "Trade:", ()),
        ("Part|Each|Sum;Door|3|6;|Total due|7", "7", "Total due", ("Sum",)),
        ("*Item|Mill A|Mill B;Size|4|5;Colour|red|blue;Age|6|7", "7", "Age", ("Mill B",)),
        ("|2029|2030;Rye|4|5;|2027|2028;Rye|6|7", "7", "Rye", ("2028",)),
        ("Depot|Vans;Ash|3;Depot|Vans;Elm|7", "7", "Elm", ("Vans",)),
        ("*|Sales|Sales;|2029|2030;Rye|4|7", "7", "Rye", ("Sales", "2030")),
        ("|2029||2030|;Rye|$|3,033|$|2,910;Oats||5||7", "$2,910", "Rye", ("2030",)),
        ("|2029||2030|;Rye|$|3,033|$|2,910;Oats||5||7", "7", "Oats", ("2030",)),
        ("||2029||2030;Rye|$|3,033 $||2,910", "$3,033", "Rye", ("2029",)),
        ("|2029||2030|;Rye|(12|)|7|%", "(12)", "Rye", ("2029",)),
        ("|Van|Barge;Season|Hires|Hires;Spring|4|7", "7", "Spring", ("Barge", "Hires")),
        ("|Mean|Top;Crop year|Yield|Bid;2029|4|7;2030|5|6", "7", "2029", ("Top", "Bid")),
        ("|Sacks of|Mean;Mill|Rye|Price;Ash|4|7", "7", "Ash", ("Mean", "Price")),
        ("|Ash|Elm;Crop|Barn|Silo;Rye|4|7;Oats|1|2;Total|5|9", "7", "Rye", ("Elm", "Silo")),
        ("|Ash|Elm;Crop|Barn|Silo;A|1|7;B|2|3;C|4|5;D|6|8", "7", "A", ("Elm", "Silo")),
        ("Kind of|Sacks|Unit;Grain|Sold|Cost;Rye|4|7;Oats|5|6", "7", "Rye", ("Unit", "Cost")),
        ("*|Van|Barge;Season|Hires|Hires;Spring|4|7", "7", "Spring", ("Barge", "Hires")),
        ("|Main|Floor;Site|Use|Share;Ash|Store|7%;Elm|Shop|9%", "7%", "Ash", ("Floor", "Share")),
        ("|Up to|More than;Load|Ten|Ten Sacks;Rye|4|7", "7", "Rye", ("More than", "Ten Sacks")),
        ("|Ash|Elm;Crops in 2030|Barn|Silo;Rye|4|7", "7", "Rye", ("Elm", "Silo")),
        ("|Ash|Elm;Town|Hull|York;Staff|4|7;Vans|2|3", "7", "Staff", ("Elm",)),
        ("|Basic|Plus;Help|Yes|Yes;A|1|7;B|2|3;C|4|5;D|6|8", "7", "A", ("Plus",)),
        ("Name|May|June;Ida|Absent|Absent;A|1|7;B|2|3;C|4|5;D|6|8", "7", "A", ("June",)),
        ("Goods||Sums|;Item|Town|In|Out;Rye|Hull|4|7;Oats|York|5|6", "Hull", "Rye", ("Town",)),
        ("*Goods||Sums|;Item|Sacks|In|Out;Rye|2|4|7", "7", "Rye", ("Sums", "Out")),
        ("Item|Sacks|Price;|-|$;Rye|7|4", "7", "Rye", ("Sacks",)),
        ("Item|Currency|Sum;Rye|$|4;Oats|€|7", "7", "Oats", ("Sum",)),
    ],
)
def test_a_cell_knows_its_label_and_headers(source, text, label, headers):
    assert cell(document(source), text)[:2] == (label, headers)


def test_spans():
    found = document(
        [
            RawRow([RawCell("Shire", rows=2), RawCell("Farm", rows=2), RawCell("2030", 2)]),
            RawRow(["In", "Out"]),
            RawRow([RawCell("North", rows=2), "Ash", "1", "2"]),
            RawRow(["Elm", RawCell("7", 2)]),
        ]
    )
    assert cell(found, "7") == ("Elm", ("2030", "In / Out"), "North", "")
    assert found.blocks[-2].text == "Shire: North | Farm: Ash | 2030 In: 1 | 2030 Out: 2"


def test_sections_and_units():
    found = document(
        "|2030;Assets:|;Cash|7;Total assets|8;Debt|9;Profit per share|0.5",
        above="It stood as follows (in thousands, except per share):",
    )
    assert cell(found, "7") == ("Cash", ("2030",), "Assets", "in thousands")
    assert cell(found, "9")[2] == cell(found, "0.5")[3] == ""
    assert "Assets | Cash | 2030: 7 | (in thousands)" in found.text
    assert cell(document("|2030;|€m;Cash|7"), "7")[3] == "€m"
    assert cell(document("|2030;Cash|7", "It brought in thousands of guests."), "7")[3] == ""


def test_a_row_with_no_value_opens_no_section_and_no_header_is_lost():
    found = document("*Item|Price|Remark;Oats||;Rye|7|")
    assert cell(found, "7")[2] == "" and "Remark" in found.text


@pytest.mark.parametrize(
    "source",
    [
        "Stock\nItem    Price   Sacks\nRye      4.20      12\nOats                7",
        "Item\tPrice\tSacks\nRye\t4.20\t12\nOats\t\t7",
        "| Item | Price | Sacks |\n|---|---|---|\n| Rye | 4.20 | 12 |\n| Oats | | 7 |",
    ],
)
def test_a_typed_table(source):
    assert cell(Document("a", tuple(plain.read(source))), "7")[:2] == ("Oats", ("Sacks",))


def test_a_typed_table_of_times():
    source = "Day      Opens   Miller\nMonday   06:30   Ida Marr\nFriday   07:00   Ivo Tarn"
    assert cell(Document("a", tuple(plain.read(source))), "07:00")[:2] == ("Friday", ("Opens",))


def test_lines_that_are_only_lined_up_stay_lines():
    source = "-a    Shows all\n-b    Shows both\n-c    Shows counts"
    assert [block.text for block in plain.read(source)][0] == "-a Shows all"


def test_a_passage_never_ends_inside_a_row():
    found = document("Item|Price|Days" + ";Desk|£420.00|10" * 90)
    assert all(passage.text.endswith("Days: 10") for passage in passages_of(found))


def test_words_have_their_own_page_and_place():
    box = (0.1, 0.2, 0.3, 0.4)
    packed = places.pack([places.Place(0, 4, 1, box), places.Place(5, 9, 2, box)])
    found = Document("a", (Block("Up", page=1), Block("Mill pond", page=1, places=packed)))
    assert [found.page_at(at) for at in (0, 4, 9)] == [1, 1, 2]
    assert found.places(9, 13) == [places.Place(9, 13, 2, box)]
    [passage] = passages_of(found)
    assert (passage.page, passage.page_at(9)) == (1, 2)
