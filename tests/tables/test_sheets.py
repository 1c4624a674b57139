"""Reading examples and columns as people save and type them."""

import datetime
import io

import openpyxl
import pytest

from mcmemnet import UserError
from mcmemnet.core.document import Block, Document
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets import column_file, grids, sheet
from mcmemnet.tables.sheets.document_names import DocumentNames
from mcmemnet.tables.sheets.plan import make_plan

TEXTS = {
    "2018/a.txt": "Zoë Roy and Bo Lind pay $1,250.00 from March 20, 2018 for 3 years. Box 00501.",
    "2018/b.txt": "Ivo Kask pays $80 from 2 May 2019 for 6 months, at 12.5%. He lives at 1 Quay Rd",
    "c.txt": "Ada Finch pays nothing. Either side may end this agreement on a month's notice.",
}
DOCUMENTS = {name: Document(name, (Block(text),)) for name, text in TEXTS.items()}
CLEAN = 'document,Payers,Rent\n2018/a.txt,"Zoë Roy\nBo Lind",1250\n2018/b.txt,Ivo Kask,80\n'


def planned(content, columns=None, name="begun.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    begun = sheet.read(grids.from_bytes(content, name), DocumentNames(DOCUMENTS))
    described = columns and column_file.read(grids.from_bytes(columns.encode(), "columns.csv"))
    return make_plan(begun, described, DOCUMENTS, **options)


def values(plan):
    return {name: [one.values for one in its] for name, its in plan.examples.items()}


def workbook(*sheets, formats=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
        for place, number_format in (formats or {}).items():
            page[place].number_format = number_format
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        "\ufeffsep=,\r\nOur leases,,\r\n,,\r\n" + CLEAN + ",,\n\n",
        "Leases\nFile name,Payers,Rent\na,Zoë Roy; Bo Lind,1250\nB.TXT,Ivo Kask,80\n",
        "Payers,Rent,Lease\nZoë Roy;Bo Lind,1250,C:\\all\\2018\\a.txt\nIvo Kask,80,b.pdf\n",
        CLEAN + "document,Payers,Rent\n",
        workbook(
            [["Read me"]],
            [["Leases"], [], ["File", "Payers", "Rent"], ["a", "Zoë Roy\nBo Lind", 1250]],
            [["file", "Rent", "Payers"], ["b", 80.0, "Ivo Kask"]],
        ),
    ],
    ids=range(8),
)
def test_any_way_of_saving_gives_the_clean_sheets_examples(content):
    plan, clean = planned(content), planned(CLEAN)
    assert clean.columns == (Column("Payers", many=True), Column("Rent", kind="number"))
    assert values(clean)["Payers"] == [("Zoë Roy", "Bo Lind"), ("Ivo Kask",)]
    assert (plan.columns, plan.examples) == (clean.columns, clean.examples)


def test_a_workbooks_values_are_read_as_they_show():
    rows = [
        ["document", "Start", "Rate", "Box", "Twice"],
        ["a", datetime.datetime(2018, 3, 20), "n/a", 501, "=D2*2"],
        ["b", 43587, 0.125, "none", "=D3*2"],
    ]
    plan = planned(workbook(rows, formats={"C3": "0.0%", "D2": "00000"}), name="begun.xlsx")
    assert [column.kind for column in plan.columns] == ["date", "number", "text"]
    assert values(plan) == {
        "Start": [("2018-03-20",), ("2019-05-02",)],
        "Rate": [(), ("12.5%",)],
        "Box": [("00501",), ()],
    }
    assert "Twice (it is computed" in plan.remarks[-1]


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("From", ["3/20/18", "2 May 2019", "n/a"], "date"),
        ("Rent", ['"$1,250.00"', "80", "-"], "number"),
        ("Term", ["3 years", "six months", ""], "duration"),
        ("Pays", ["Yes", "y", "NO"], "yes_no"),
        (
            "Ending",
            ["", "none", "Either side may end this agreement on a month's notice."],
            "clause",
        ),
        ("Size", ["large", "small", "Small"], "choice"),
        ("Payer type", ["Lind", "tenant", ""], "choice"),
        ("Home", ["", '"1 Quay\nRd"', ""], "text"),
        ("End date", ["", "", ""], "date"),
        ("Is it signed?", ["", "", ""], "yes_no"),
    ],
)
def test_a_columns_kind_comes_from_its_cells_or_else_its_name(header, cells, kind):
    lines = [f"{name},{cell}" for name, cell in zip("abc", cells, strict=True)]
    plan = planned("\n".join([f"document,{header}", *lines]))
    assert [(column.kind, column.many) for column in plan.columns] == [(kind, False)]
    assert f"taken for: {header} (" in plan.remarks[0]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('a,"Zoë Roy, Bo Lind"', ("Zoë Roy", "Bo Lind")),
        ('b,"Kask, Ivo"', ("Kask, Ivo",)),
        ('b,"1, Quay Rd"', ("1, Quay Rd",)),
    ],
)
def test_commas_part_values_only_where_the_document_does(cell, expected):
    assert values(planned(f"document,Who\n{cell}")) == {"Who": [expected]}


def test_the_users_own_columns_are_kept_and_not_filled():
    plan = planned("No,document,Rent,Notes,Next,\n1,a,1250,Roy,ring them,x\n2,b,80,,,\n3,c,none,,,")
    assert [column.name for column in plan.columns] == ["Rent"]
    assert plan.headers == ("No", "Rent", "Notes", "Next", "(column F)")
    assert plan.rows[0].typed["Next"].text == "ring them"


def test_a_column_file_decides_the_columns_and_the_sheet_fills_its_gaps():
    columns = "Fields\nName;Type;Options\nrent;;\nSize;;large, small\nSigned;Yes/No;\n"
    plan = planned(CLEAN, columns)
    assert plan.columns == (
        Column("rent", kind="number"),
        Column("Size", kind="choice", options=("large", "small")),
        Column("Signed", kind="yes_no"),
    )
    assert plan.headers == ("Payers", "rent", "Size", "Signed")
    assert values(plan)["rent"] == [("1250",), ("80",)]


def test_empty_cells_are_unchecked_unless_the_flag_says_none():
    content = "document,Payers,Rent,Term\na,Bo Lind,1250,\nb,,,\nc,Ada Finch,,\n"
    plan, flagged = planned(content), planned(content, empty_means_none=True)
    assert values(plan)["Rent"] == [("1250",)]
    assert "under Rent." in plan.warnings[0] and "--empty_means_none" in plan.warnings[0]
    assert values(flagged) == {**values(plan), "Rent": [("1250",), ()]}
    assert not flagged.warnings


def test_what_cant_be_used_is_named_and_kept():
    plan = planned(CLEAN + "gone.txt,Al,5\n,,1335\nc,?,none\nb,Ivo Kask,81\n")
    assert len(plan.rows) == 6 and values(plan)["Rent"] == [("1250",), ("80",), ()]
    said = " ".join(plan.warnings)
    assert all(part in said for part in ("'gone.txt'", "row 5", "'?' in row 6", "about 2018/b.txt"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("x/a.pdf", ["x/a.pdf"]),
        ("a", ["x/a.pdf", "y/a.pdf"]),
        ("/home/me/y/A.PDF", ["y/a.pdf"]),
        ("z/a.pdf", []),
        ("7", ["007.txt"]),
        ("Report v1.2", ["report v1.2.docx"]),
        ("cafe\u0301", ["café.txt"]),
    ],
)
def test_a_name_means_a_document_only_if_it_fits(typed, meant):
    names = DocumentNames(["x/a.pdf", "y/a.pdf", "007.txt", "report v1.2.docx", "café.txt"])
    assert names.meant_by(typed) == meant


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("", None, "is empty"),
        ("a,1250\nb,80\n", None, "no header"),
        ("Payers,Rent\nAl,5\n", None, "No column of begun.csv names a file"),
        ("document,Rent\nz,5\n", None, "None of the documents"),
        ("document,Rent,rent\na,1,2\n", None, "two columns named"),
        ("document,Rent,Notes\na,$1,250.00,\nb,80,\n", None, "row 2 has 4 values"),
        ('document,Rent\na,"1250\nb,80\n', None, "row 2: a quotation mark"),
        ("document,Notes\na,hm\n", None, "no column to fill"),
        ("document,Home,Home (state)\nb,1 Quay Rd,NY\n", None, "Rename yours"),
        (b"PK\x03\x04 cut short", None, "damaged"),
        (CLEAN, "question\nWho?\n", "no column called name"),
        (CLEAN, "name,kind\nRent,colour\n", "row 2: the kind must be"),
        (CLEAN, "name,kind\nSize,choice\n", "needs options"),
        (CLEAN, "name\nDocument\n", "another name"),
    ],
)
def test_a_sheet_that_cant_be_understood_is_refused_with_the_cause(content, columns, message):
    with pytest.raises(UserError, match=message):
        planned(content, columns)
