"""`ask --each --examples`, `evaluate --each` and `Library.fill`, on the demo's leases."""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

import mcmemnet
from launch import _command, _each, ask, evaluate
from mcmemnet.tables import rivals, scores
from mcmemnet.tables.cells import Cell, State, Value
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets import grids, sheet
from mcmemnet.tables.sheets.document_names import DocumentNames
from mcmemnet.tables.table import Row, Table
from tests import tiny_encoder

DEMO = Path(__file__).parents[2] / "examples"
RENTS = "name\nMonthly rent\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a copy of the demo, with no span reader to be had."""

    def refuse(*_):
        raise mcmemnet.UserError("There is no encoder here.")

    def call(command, *flags):
        try:
            _command.run(command.main, command.Flags, ["--each", "--documents=leases", *flags])
        except SystemExit:
            return None, capsys.readouterr().err
        printed = capsys.readouterr()
        return json.loads(printed.out), printed.err

    shutil.copytree(DEMO, tmp_path, dirs_exist_ok=True)
    (tmp_path / "rents.csv").write_text(RENTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_each, "_load", refuse)
    return call


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_one_command_finishes_the_sheet_and_changes_none_of_it(run):
    summary, said = run(ask, "--examples=begun.csv", "--output=filled.csv")
    filled, begun = rows("filled.csv"), rows("begun.csv")
    assert len(filled) == summary["documents"] == 14
    assert [mine.pop("File") for mine in begun] == [ours["document"] for ours in filled[:6]]
    assert all(mine.items() <= ours.items() for mine, ours in zip(begun, filled, strict=False))
    for right, ours in zip(rows("checked.csv"), filled[len(begun) :], strict=True):
        assert all(ours[name] == right[name] for name in ("document", "Start date", "Monthly rent"))
    assert "Start date (date), Term (duration)" in said and "not filled: " in said
    assert summary["columns"]["Tenant"]["examples"] == 6


def test_a_corrected_workbook_teaches_only_its_corrections(run):
    run(ask, "--examples=begun.csv", "--column_file=rents.csv", "--output=filled.xlsx")
    book = openpyxl.load_workbook("filled.xlsx")
    rent = [cell.value for cell in book["Table"][1]].index("Monthly rent") + 1
    book["Table"].cell(8, rent, 60)
    book["Table"].cell(9, rent, 61234)
    book.save("filled.xlsx")
    flags = "--examples=filled.xlsx", "--column_file=rents.csv"
    assert "same file" in run(ask, *flags, "--output=filled.xlsx", "--overwrite")[1]
    summary, said = run(ask, *flags, "--output=again.csv")
    assert summary["columns"]["Monthly rent"]["examples"] == 8
    assert [one["Monthly rent"] for one in rows("again.csv")[6:8]] == ["60", "61234"]
    assert "couldn't find '61234' in heron-wharf-503.txt" in said


def test_a_formula_over_its_row_goes_on_working(run):
    book = openpyxl.Workbook()
    for line in (
        ["Rents"],
        ["Monthly rent", "Lease", "A year"],
        [1450, "C:/alder-row-12", "=A3*12"],
    ):
        book.active.append(line)
    book.save("begun.xlsx")
    assert (
        "Lease (it names the documents)" in run(ask, "--examples=begun.xlsx", "--output=a.xlsx")[1]
    )
    written = [cell.value for cell in openpyxl.load_workbook("a.xlsx")["Table"][2]]
    assert written[:4] == ["alder-row-12.txt", 1450, "C:/alder-row-12", "=B2*12"]
    assert openpyxl.load_workbook("a.xlsx")["Table"]["D15"].value == "=B15*12"


def test_a_sheet_among_the_documents_gets_no_row_and_a_lost_document_keeps_its_own(run):
    Path("leases/begun.csv").write_text(Path("begun.csv").read_text() + "gone,Al,,,,,,\n")
    flags = "--examples=leases/begun.csv", "--column_file=rents.csv", "--output=leases/filled.csv"
    run(ask, *flags)
    shutil.copy("leases/filled.csv", "leases/an earlier table.csv")
    summary, _ = run(ask, *flags)
    assert (summary["documents_not_found"], summary["rows_kept"]) == (["gone"], 8)
    filled = rows("leases/filled.csv")
    assert len(filled) == 15
    assert (filled[6]["Tenant"], filled[6]["Monthly rent (state)"]) == ("Al", "file not read")


def test_evaluate_scores_what_wasnt_an_example(run):
    flags = "--examples=begun.csv", "--column_file=rents.csv"
    Path("checked.csv").write_text(Path("checked.csv").read_text().replace(",2100,", ",none,"))
    figures, _ = run(evaluate, *flags, "--data=checked.csv")
    assert (figures["precision"], figures["recall"], figures["f1"]) == (87.5, 100, 93.3)
    assert figures["columns"]["Monthly rent"]["cells"] == 8
    assert "was an example" in run(evaluate, *flags, "--data=begun.csv")[1]


def test_each_value_counts_once_and_an_empty_cell_is_not_scored():
    def cell(*texts):
        return Cell(State.VALUE, tuple(map(Value, texts)))

    table = Table(
        [Column("Who", many=True), Column("When", kind="date")],
        [
            Row("a", {"Who": cell("Ann Roy", "Ann", "Bo"), "When": cell("2019-04-03")}),
            Row("b", {"Who": cell("Cy"), "When": cell("2019-01-01")}),
        ],
    )
    right = b"document,who,When\na,Ann Roy; Robert | Bo,03/04/2019\nb,,25/12/2019\n"
    figures = scores.score(table, sheet.read(grids.from_bytes(right, "r.csv"), DocumentNames("ab")))
    assert (figures["precision"], figures["recall"], figures["cells"]) == (60, 75, 3)


def test_words_that_two_differing_columns_both_took_go_to_the_surer():
    def cell(text, start=0, confidence=0.9, state=State.VALUE):
        return Cell(state, (Value(text, text, start, start + 1, confidence=confidence),))

    columns = [Column(name, kind="number") for name in ("Net", "Tax", "Total")]
    typed = {"Net": ("8", "5", "3"), "Tax": ("2", "0", "1"), "Total": ("10", "5", "4")}
    given = {
        name: {row: cell(text, int(text)) for row, text in zip("abc", texts, strict=True)}
        for name, texts in typed.items()
    }
    pairs = rivals.pairs_of(columns, given)
    assert pairs == [("Net", "Tax"), ("Tax", "Total")]

    def settled(*cells):
        row = rivals.settled(dict(zip(typed, cells, strict=True)), pairs)
        return [(one.state, one.text) for one in row.values()][:2]

    total = cell("9", 9)
    assert settled(cell("7"), cell("7", 0, 0.6), total) == [("value", "7"), ("unsure", "")]
    assert settled(cell("7", 0, 0.88), cell("7"), total) == [("unsure", ""), ("unsure", "7")]
    assert settled(cell("7"), cell("1", 5), cell("7")) == [("value", "7"), ("value", "1")]
    own = cell("7", 0, 0.5, State.GIVEN)
    assert settled(own, cell("7"), total) == [("given", "7"), ("unsure", "")]
    assert settled(own, own, total) == [("given", "7")] * 2


def test_the_library_fills_from_a_data_frame(tmp_path):
    import pandas as pd

    encoder = tiny_encoder.write(tmp_path / "encoder", "roberta", answer_head=True, length=512)
    library = mcmemnet.Library.open(DEMO / "leases", mcmemnet.Reader.pretrained(encoder))
    frame = library.fill(["Monthly rent"], pd.read_csv(DEMO / "begun.csv")).to_pandas()
    assert list(frame["Monthly rent"][5:8]) == [1890, 2100, 2640]
    with pytest.raises(mcmemnet.UserError, match="nothing to fill"):
        library.fill()
