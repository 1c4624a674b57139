"""Spreadsheets, slides and saved e-mail."""

import datetime
import io
import struct
import zipfile
from email.message import EmailMessage

import openpyxl
import pptx
import pytest
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.numbers import BUILTIN_FORMATS
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from mcmemnet.documents.office.number_formats import shown
from tests.document_files import read, texts, word, write
from tests.documents.test_accounting import zipped


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0%", "13%"),
        (-1234.567, BUILTIN_FORMATS[44], "$(1,234.57)"),
        (0, BUILTIN_FORMATS[44], "$-"),
        (-4.5, "#,##0.00\\ [$€-407]", "-4.50 €"),
        (1_250_000, '0.0,,"m"', "1.3m"),
        (501, "00000", "00501"),
        (5550101, "[<=9999999]###-####;(###) ###-####", "555-0101"),
        (2.5, "# ?/?", "2 1/2"),
        (12345, "0.00E+00", "1.23E+04"),
        (7, ";;;", ""),
        (datetime.datetime(2030, 5, 3), "mm-dd-yy", "2030-05-03"),
        (datetime.datetime(2030, 5, 3, 13, 4), "d mmmm yyyy h:mm AM/PM", "3 May 2030 1:04 PM"),
        (datetime.timedelta(hours=42), "[h]:mm", "42:00"),
    ],
)
def test_a_value_is_as_its_format_shows_it(value, code, expected):
    assert shown(value, code) == expected


def test_a_workbook(tmp_path):
    book = workbook(
        ["Stock in May"],
        [],
        [None, "Cost", "Price"],
        ["Rye", 1, 4.2],
        ["Malt", 1, 5],
        ["Oats", 1, 9],
        [],
        ["Depot", None, "Vans"],
        ["Hull", None, 3],
        ["York", None, "=C9+1"],
        [],
        ["Counted by Ida."],
    )
    sheet = book.active
    sheet.title, sheet["C4"].number_format, sheet["C6"].font = "Stock", '"$"0.00', Font(strike=True)
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[5].hidden = True
    book.create_sheet("Margins").sheet_state = "hidden"
    documents, reasons = read(write(tmp_path, {"a.xlsx": saved(book)}))
    rows = [block.text for block in documents["a.xlsx"].blocks if block.cells]
    assert rows == ["Rye | Price: $4.20", "Oats", "Depot: Hull | Vans: 3", "Depot: York"]
    assert documents["a.xlsx"].text.startswith("Stock\n\nStock in May")
    assert documents["a.xlsx"].blocks[-1].text == "Counted by Ida."
    for said in ("left out: Margins", "columns are left out of Stock", "without a value: 1"):
        assert said in reasons["a.xlsx (in part)"]


@pytest.mark.parametrize(
    "content",
    [
        'Article,Price\nRye,"4,20"\nOats,"5,10"\n',
        "Prices;\r\n;\r\nArticle;Price\r\nRye;4,20\r\n\r\nOats;5,10\r\n".encode("utf-16"),
        "sep=|\nArticle|Price\nRye|4,20\nOats|5,10",
    ],
)
def test_an_ordinary_csv_is_one_document(tmp_path, content):
    assert texts(tmp_path, "a.csv", content)[-1] == "Article: Oats | Price: 5,10"


def test_sheets_about_the_documents_are_not_documents(tmp_path):
    files = {
        "out.csv": "document,rent,rent (confidence)\na.pdf,4,0.9\n",
        "examples.xlsx": saved(workbook(["Checked in May"], ["File", "Rent"], ["a.pdf", 4])),
        "columns.csv": "name,kind\nrent,number\n",
        "asked.csv": "question,answer\nWho?,Ida\n",
        "news.xlsx": saved(workbook(["text", "by"], ["The mill opened.", "Ida"])),
    }
    documents, reasons = read(write(tmp_path, files))
    assert list(documents) == ["news.xlsx/1"] and len(reasons) == 4


def test_a_sheets_tick_boxes(tmp_path):
    book = zipfile.ZipFile(io.BytesIO(saved(workbook(["Order"]))))
    box = (
        "<v:shape><v:textbox>{}<br></v:textbox>"
        '<x:ClientData ObjectType="Checkbox">{}</x:ClientData></v:shape>'
    )
    parts = {name: book.read(name) for name in book.namelist()} | {
        "xl/worksheets/_rels/sheet1.xml.rels": (
            '<Relationships><Relationship Id="a" Type="x/vmlDrawing" Target="../a.vml"/>'
            "</Relationships>"
        ),
        "xl/a.vml": f"<xml>{box.format('Van', '<x:Checked>1</x:Checked>')}{box.format('Post', '')}",
    }
    assert texts(tmp_path, "a.xlsx", zipped(parts)) == ["Order", "Van (ticked)", "Not ticked: Post"]


def test_slides(tmp_path):
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3))
    hidden.element.set("show", "0")
    for slide, title in [(first, "Plan"), (hidden, "Dropped"), (last, "Sales")]:
        slide.shapes.title.text = title
    for words, left, top in [("Below", 0, 4), ("Above", 0, 2), ("Parked", -3, 2)]:
        first.shapes.add_textbox(left * 10**6, top * 10**6, 10**6, 10**6).text = words
    first.notes_slide.notes_text_frame.text = "Speak up."
    table = last.shapes.add_table(2, 2, 0, 2 * 10**6, 10**6, 10**6).table
    for at, words in enumerate(["Shop", "Head", "Hull", "Ida"]):
        table.cell(*divmod(at, 2)).text = words
    data = CategoryChartData(number_format="0%")
    data.categories = ["Rye"]
    data.add_series("Share", [0.4])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 4 * 10**6, 10**6, 10**6, data)
    documents, reasons = read(write(tmp_path, {"a.pptx": saved(deck)}))
    assert [(block.text, block.page) for block in documents["a.pptx"].blocks] == [
        *((words, 1) for words in ("Plan", "Above", "Below", "Speaker's note: Speak up.")),
        *((words, 3) for words in ("Sales", "Shop: Hull | Head: Ida", "Rye | Share: 40%")),
    ]
    assert reasons == {"a.pptx (in part)": "these slides are hidden, and left out: 2"}


def test_an_email_and_its_attachments(tmp_path):
    earlier, message = EmailMessage(), EmailMessage()
    earlier["Subject"] = "Offer"
    earlier.set_content("We ask £900.", charset="cp1252", cte="quoted-printable")
    message["Subject"], message["From"] = "Rent for Zoë", "Ida <ida@example.org>"
    message["Date"] = "Fri, 03 May 2030 09:30:00 +0100"
    message.set_content("It is 900 1200.")
    message.add_alternative("<p>It is <s>900</s> 1200.", subtype="html")
    message.get_payload()[1].add_related(b"logo", "image", "png", cid="<logo>")
    message.add_attachment(earlier)
    files = {"lease.docx": word("Signed."), "more.zip": zipped({"a.txt": "Keys."}), "a.exe": b"x"}
    for name, content in files.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    documents, reasons = read(write(tmp_path, {"a.eml": message.as_bytes()}))
    assert {name: each.text.split("\n\n") for name, each in documents.items()} == {
        "a.eml": [
            "Rent for Zoë",
            "From: Ida <ida@example.org>",
            "Date: 3 May 2030, 09:30 +0100",
            "It is 1200.",
        ],
        "a.eml/Offer.eml": ["Offer", "We ask £900."],
        "a.eml/lease.docx": ["Signed."],
        "a.eml/more.zip/a.txt": ["Keys."],
    }
    assert list(reasons) == ["a.eml/a.exe"]


def compound_file(tree):
    """Writes nested dictionaries of streams, each of under 64 bytes or a few times that."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, small, chain = [["Root Entry", 5, free, free, 0, 0]], b"", []

    def add(parent, children):
        nonlocal small
        for name, held in children.items():
            entry = [name, 1 if isinstance(held, dict) else 2, parent[3], free, len(chain), 0]
            parent[3] = len(entries)
            entries.append(entry)
            if isinstance(held, dict):
                entry[4] = 0
                add(entry, held)
            else:
                entry[5], count = len(held), -(-len(held) // 64)
                chain.extend([*range(len(chain) + 1, len(chain) + count), end])
                small += held.ljust(64 * count, b"\0")

    add(entries[0], tree)
    entries[0][4:] = [3, len(small)]
    listing = b"".join(
        struct.pack(
            "<64sH2B3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, *rest
        )
        for name, kind, *rest in entries
    )
    tables = [
        struct.pack(f"<{len(each)}I", *each).ljust(4096, b"\xff")
        for each in ([end - 1, end, end, end], chain)
    ]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10I", 62, 4, 0xFFFE, 12, 6, 1, 1, 2, 0, 4096, 1, 1, end, 0, 0
    )
    sectors = [header.ljust(512, b"\xff"), *tables, listing, small]
    return b"".join(sector.ljust(4096, b"\0") for sector in sectors)


def outlook_item(start, values):
    """Takes text or bytes by the number of their property."""
    streams, listing = {}, bytes(start)
    for number, value in values.items():
        kind, held = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        streams[f"__substg1.0_{number:04X}{kind:04X}"] = held
        listing += struct.pack("<2H3I", kind, number, 6, len(held), 0)
    return streams | {"__properties_version1.0": listing}


def test_outlooks_email(tmp_path):
    message = outlook_item(32, {0x37: "Rent", 0xC1F: "ida@example.org", 0x1000: "It is 1200."})
    message["__recip_version1.0_#00000000"] = outlook_item(
        8, {0x3001: "Ivo", 0x39FE: "i@example.org"}
    )
    message["__attach_version1.0_#00000000"] = outlook_item(8, {0x3707: "a.txt", 0x3701: b"Keys."})
    files = {"a.msg": compound_file(message), "cut.msg": compound_file(message)[:600]}
    documents, reasons = read(write(tmp_path, files))
    assert {name: each.text.split("\n\n") for name, each in documents.items()} == {
        "a.msg": ["Rent", "From: <ida@example.org>", "To: Ivo <i@example.org>", "It is 1200."],
        "a.msg/a.txt": ["Keys."],
    }
    assert reasons == {"cut.msg": "it is damaged, or isn't an Outlook message"}


def test_old_endings_are_read_by_what_the_file_holds(tmp_path):
    files = {
        "a.doc": word("Rye."),
        "b.xls": "<html><p>Rye.",
        "c.xls": compound_file({"Book": b"x"}),
    }
    documents, reasons = read(write(tmp_path, files))
    assert [each.text for each in documents.values()] == ["Rye.", "Rye."]
    assert reasons == {"c.xls": "it is an old kind of Excel file. Save it as .xlsx"}


def test_white_on_white_in_a_sheet_is_left_out(tmp_path):
    book = workbook(["Rye costs 4."], ["We paid 1."], ["Oats cost 7."])
    book.active["A2"].font = book.active["A3"].font = Font(color="FFFFFF")
    book.active["A3"].fill = PatternFill("solid", fgColor="000080")
    assert texts(tmp_path, "a.xlsx", saved(book)) == ["Rye costs 4.", "Oats cost 7."]


def test_a_code_that_a_csv_keeps_from_excel(tmp_path):
    assert texts(tmp_path, "a.csv", 'Part,Code\nPeg,"=""007"""')[-1] == "Part: Peg | Code: 007"


def test_each_figure_on_a_slide_stays_with_its_caption(tmp_path):
    deck, inch = pptx.Presentation(), 914_400
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for row, words in enumerate((("42%", "18"), ("Growth", "Staff"))):
        for column, text in enumerate(words):
            shapes.add_textbox(3 * inch * column, inch * row, inch, inch).text = text
    assert texts(tmp_path, "a.pptx", saved(deck)) == ["42%", "Growth", "18", "Staff"]
