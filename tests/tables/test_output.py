"""Writing a table, and reading it back after a person and a spreadsheet have been at it."""

import csv
import dataclasses
import datetime
import io
import json

import openpyxl
import pytest

from mcmemnet import UserError
from mcmemnet.tables.cells import Cell, State, Value
from mcmemnet.tables.columns import Column
from mcmemnet.tables.output import files
from mcmemnet.tables.output.filled import FilledTable
from mcmemnet.tables.sheets import column_file, grids, headers, inputs, sheet
from mcmemnet.tables.sheets.document_names import DocumentNames
from mcmemnet.tables.sheets.grids import Typed
from mcmemnet.tables.sheets.plan import make_plan
from mcmemnet.tables.table import Row

COLUMNS = (Column("Start", kind="date"), Column("Rent", kind="number"), Column("Code"))


def cell(text, state=State.VALUE, unit="", confidence=0.8):
    return Cell(
        state, (Value(text, text, 0, 1, 3, f"It is {text}.", confidence, unit),), confidence
    )


def row(name, *cells, **typed):
    by_name = {column.name: one for column, one in zip(COLUMNS, cells, strict=True)}
    return Row(name, by_name, {header: Typed(text) for header, text in typed.items()})


TABLE = FilledTable(
    COLUMNS,
    [
        row(
            "a.txt",
            *(cell(text, State.GIVEN) for text in ("2018-03-20", "1250", "=1+1")),
            **{"Start": "3/20/18", "Rent": "$1,250.00", "Code": "=1+1", "Notes": "ring\nthem"},
        ),
        row("b.txt", cell("2019-04-03"), cell("-1250.5", unit="$"), cell("00501")),
        row("c.txt", cell("2020-12-25"), cell("12.5", State.UNSURE, "%"), cell("Łódź Ltd")),
        row("d.txt", Cell(State.NOT_STATED), cell("7", confidence=0.9), cell("1-2")),
        row("e.pdf", *[Cell(State.UNREAD, note="it needs a password")] * 3),
    ],
    ("Start", "Notes", "Rent", "Code"),
)
GIVEN = {("a.txt", name): typed.text for name, typed in TABLE.rows[0].typed.items()}


def csv_rows():
    return list(csv.DictReader(io.StringIO(files.to_bytes(TABLE, ".csv").decode("utf-8-sig"))))


def as_csv(rows, encoding="utf-8"):
    writer = csv.DictWriter(text := io.StringIO(), rows[0], delimiter=";")
    writer.writeheader()
    writer.writerows(rows)
    return grids.from_bytes(text.getvalue().encode(encoding, "replace"), "table.csv")


def theirs(read):
    """The cells that are taken for a person's."""
    begun = sheet.read(read, DocumentNames(one.document for one in TABLE.rows))
    return {(one.name, name): its.text for one in begun.rows for name, its in one.typed.items()}


def test_csv_keeps_the_users_spelling_and_tells_the_states_apart():
    rows = csv_rows()
    assert list(rows[0])[:5] == [
        "document",
        "Start",
        "Start (confidence)",
        "Start (evidence)",
        "Notes",
    ]
    assert [one["Start"] for one in rows] == ["3/20/18", "2019-04-03", "2020-12-25", "none", ""]
    assert [one["Rent"] for one in rows] == ["$1,250.00", "-1250.5", "12.5", "7", ""]
    assert [one["Rent (state)"] for one in rows] == [
        "checked",
        "found",
        "unsure",
        "sure",
        "file not read",
    ]
    assert (rows[3]["Start (state)"], rows[0]["Code"]) == ("not in the document", "'=1+1")
    assert (rows[1]["Rent (page)"], rows[4]["Rent (evidence)"]) == ("3", "[it needs a password]")


def test_a_number_keeps_its_unit_beside_it():
    assert [one["Rent (unit)"] for one in csv_rows()] == ["", "$", "%", "", ""]


def test_json_lines_hold_the_whole_cells():
    records = list(map(json.loads, files.to_bytes(TABLE, ".jsonl").splitlines()))
    assert Cell.from_dict(records[2]["cells"]["Rent"]) == TABLE.rows[2].cells["Rent"]
    assert records[0]["typed"]["Notes"] == "ring\nthem"


def test_a_workbook_has_real_values_and_text_stays_text():
    content = files.to_bytes(TABLE, ".xlsx")
    page = openpyxl.load_workbook(io.BytesIO(content)).worksheets[0]
    assert [[one.value for one in line] for line in page["B2:E4"]] == [
        [datetime.datetime(2018, 3, 20), "ring\nthem", 1250, "=1+1"],
        [datetime.datetime(2019, 4, 3), None, -1250.5, "00501"],
        [datetime.datetime(2020, 12, 25), None, 0.125, "Łódź Ltd"],
    ]
    assert (page["E2"].data_type, page["D2"].number_format) == ("s", '"$"#,##0.00')
    assert (page.freeze_panes, page["D4"].fill.fill_type, page["D3"].fill.fill_type) == (
        "B2",
        "solid",
        None,
    )
    assert "“It is 00501.” (page 3)" in page["E3"].comment.text
    described = column_file.read(grids.from_bytes(content, "table.xlsx"))
    assert tuple(Column(**one) for one in described) == COLUMNS


@pytest.mark.parametrize("text", ["<r><t>1</t></r>", "{=A1}", "https://a.example", "007", "a\x07b"])
def test_a_users_own_text_survives_a_workbook(text):
    table = FilledTable([], [Row("a.txt", {}, {"Notes": Typed(text)})], ["Notes"])
    assert grids.from_bytes(files.to_bytes(table, ".xlsx"), "t.xlsx")[0].rows[1][1] == Typed(text)


def test_a_workbook_spells_yes_as_the_user_does():
    theirs = Row("a.txt", {"Paid": cell("yes", State.GIVEN)}, {"Paid": Typed("Y")})
    table = FilledTable(
        [Column("Paid", kind="yes_no")], [theirs, Row("b.txt", {"Paid": cell("yes")})]
    )
    read = grids.from_bytes(files.to_bytes(table, ".xlsx"), "t.xlsx")
    assert sheet.read(read, DocumentNames(["a.txt", "b.txt"])).rows[1].guesses == {"Paid": "Y"}


def test_a_workbook_remembers_what_its_columns_ask():
    size = Column("Size", "How large is it?", "choice", options=("small", "large"))
    rows = [Row("a.txt", {"Size": cell("small")}), Row("b.txt", {}, {"Size": Typed("vast")})]
    read = grids.from_bytes(files.to_bytes(FilledTable([size], rows), ".xlsx"), "t.xlsx")
    planned = make_plan(sheet.read(read, DocumentNames(["a.txt", "b.txt"])), None, {})
    assert planned.columns == (dataclasses.replace(size, options=("small", "large", "vast")),)
    assert not planned.warnings


def test_a_data_frame_has_real_values():
    frame = TABLE.to_pandas()
    assert (frame["Start"].dt.year.max(), frame["Rent"].sum(), frame["Code"][1]) == (
        2020,
        19,
        "00501",
    )
    assert frame["Rent (confidence)"].count() == 3


def test_our_guesses_never_come_back_as_examples():
    assert theirs(grids.from_bytes(files.to_bytes(TABLE, ".csv"), "table.csv")) == GIVEN
    assert (
        theirs(grids.from_bytes(files.to_bytes(TABLE, ".xlsx"), "table.xlsx")).keys()
        == GIVEN.keys()
    )
    assert theirs(inputs.grids_of(TABLE.to_pandas(), "examples")).keys() == GIVEN.keys()


@pytest.mark.parametrize("dates", [("4/3/2019", "12/25/2020"), ("03.04.2019", "25.12.2020")])
def test_nor_after_a_spreadsheet_has_sorted_and_respelled_them(dates):
    rows = csv_rows()
    rows[1] |= {"Start": dates[0], "Rent": "-$1,250.50", "Code": "501"}
    rows[2] |= {"Start": dates[1], "Rent": "12,50"}
    rows[3] |= {"Rent": "7.00", "Code": "2-Jan"}
    assert theirs(as_csv(rows[::-1], "cp1252")) == GIVEN


def test_nor_after_a_column_was_renamed():
    rows = [
        {
            name.replace("Rent", "Paid") if name == "Rent" else name: text
            for name, text in one.items()
        }
        for one in csv_rows()
    ]
    rows[3]["Paid"] = "8"
    assert [key for key in theirs(as_csv(rows)) if key[1] == "Paid"] == [
        ("a.txt", "Paid"),
        ("d.txt", "Paid"),
    ]


def test_corrected_and_accepted_cells_are_examples():
    rows = csv_rows()
    rows[1] |= {"Start": "03/04/2019", "Rent": "1250.5", "Code (state)": "Checked"}
    rows[2] |= {"Rent": "", "Code": "ŁÓDŹ LTD", "Code (evidence)": "By Łódź."}
    rows[3][headers.ROW_CHECKED] = "x"
    new = {key: text for key, text in theirs(as_csv(rows)).items() if key not in GIVEN}
    assert {key: text for key, text in new.items() if "(" not in key[1]} == {
        **{
            ("b.txt", "Start"): "03/04/2019",
            ("b.txt", "Rent"): "1250.5",
            ("b.txt", "Code"): "00501",
        },
        ("c.txt", "Code"): "ŁÓDŹ LTD",
        **{("d.txt", "Start"): "none", ("d.txt", "Rent"): "7", ("d.txt", "Code"): "1-2"},
    }
    assert ("b.txt", "Rent (evidence)") not in new and new["c.txt", "Code (evidence)"] == "By Łódź."


def test_a_column_that_a_person_adds_is_theirs():
    rows = [one | {"Home (state)": "NY"} for one in csv_rows()]
    assert theirs(as_csv(rows))["d.txt", "Home (state)"] == "NY"


def test_a_table_without_its_fingerprints_is_refused():
    rows = csv_rows()
    for one in rows:
        del one[headers.FINGERPRINTS]
    with pytest.raises(UserError, match="can't be told from its guesses"):
        theirs(as_csv(rows))


def test_in_a_table_with_only_confidences_a_guess_is_a_quote():
    lines = [
        "document,Who?,Who? (confidence),Who? (evidence)",
        "a.txt,Al,0.9,Al did.",
        "b.txt,Bo,0.9,Al did.",
        "c.txt,,0.7,",
        "d.txt,2019-05-02,0.8,On 2 May 2019.",
    ]
    read = grids.from_bytes("\n".join(lines).encode(), "answers.csv")
    assert theirs(read) == {("b.txt", "Who?"): "Bo"}


def test_saving_replaces_only_our_own_untouched_table(tmp_path):
    TABLE.save(path := tmp_path / "table.xlsx")
    TABLE.save(path)
    openpyxl.load_workbook(path).save(path)
    with pytest.raises(UserError, match="was edited"):
        TABLE.save(path)
