"""`ask --each` with a review, and the review that release 1 of the format stored."""

import csv
import shutil
from pathlib import Path

import pytest

from launch import _command, _each, ask
from mcmemnet.core.errors import UserError
from mcmemnet.review import location
from mcmemnet.review.contents import Reason, content_of
from mcmemnet.review.store import Store
from mcmemnet.tables.columns import Column
from tests.review.invoices import OWED, name, owed, reviewing, text, write

STORED = Path(__file__).parents[1] / "stored/review_1.jsonl"


@pytest.fixture
def filled(tmp_path, monkeypatch):
    """Returns a function that fills a folder's table, with no span reader to be had."""

    def refuse(*_):
        raise UserError("There is no encoder here.")

    def fill(folder, *flags):
        output = tmp_path / f"{folder}.csv"
        flags = ["--each", f"--documents={tmp_path / folder}", f"--output={output}", *flags]
        _command.run(ask.main, ask.Flags, flags)
        rows = csv.DictReader(output.read_text("utf-8-sig").splitlines(keepends=True))
        return {row["document"]: row for row in rows}

    monkeypatch.setattr(_each, "_load", refuse)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    return fill


def test_a_review_fills_this_folder_and_next_months(tmp_path, filled):
    write(tmp_path / "docs", range(5))
    with reviewing(tmp_path) as review:
        column = review.add_column(OWED).id
        for number in range(3):
            review.check(name(number), column, [owed(number)])
    own = location.default_path(tmp_path / "docs")
    own.parent.mkdir(parents=True)
    (tmp_path / "review.jsonl").rename(own)
    stored = own.read_bytes()
    (tmp_path / "docs" / name(1)).write_text(text(50))
    rows = filled("docs")
    assert [row["Owed"] for row in rows.values()] == [owed(number) for number in range(5)]
    states = [rows[name(number)]["Owed (state)"] for number in (0, 1)]
    assert states == ["checked", "document changed"]

    (tmp_path / "next").mkdir()
    (tmp_path / "next" / name(0)).write_text(text(60))  # The same name, but another invoice.
    for file in (tmp_path / "docs").iterdir():
        file.unlink()
    rows = filled("next", f"--review={tmp_path / 'docs'}")
    assert {document: row["Owed"] for document, row in rows.items()} == {name(0): owed(60)}
    assert own.read_bytes() == stored


def test_the_first_format_opens_whole_and_teaches(tmp_path, filled):
    contents = Store(Path(shutil.copy(STORED, tmp_path))).contents()
    assert [(one.column, one.removed) for one in contents.all_columns.values()] == [
        (Column("Owed", "What is left to pay?", "number"), False),
        (Column("Trade", kind="choice", many=True, options=("food", "crafts")), False),
        (Column("Dropped"), True),
    ]
    amounts, trades, dropped = (contents.checks[id] for id in contents.all_columns)
    checks = [amounts[content_of(text(number))] for number in range(5)]
    assert [check.values and check.values[0].text for check in checks] == [
        *map(owed, range(3)),
        (),
        None,
    ]
    assert sorted(check.reason for check in checks[:3]) == sorted(Reason)
    value = checks[0].values[0]
    assert (
        contents.texts[checks[0].content].text[value.start : value.end] == value.quote == "100.00"
    )
    assert contents.whereabouts[checks[0].content].names == ("Zoë.txt",)
    assert [value.text for check in trades.values() for value in check.values] == ["food", "crafts"]
    assert len(dropped) == 1

    write(tmp_path / "later", [70])
    assert filled("later", f"--review={tmp_path / STORED.name}")[name(70)]["Owed"] == owed(70)
