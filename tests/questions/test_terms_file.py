import openpyxl
import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.questions.terms import read_terms

TERMS = ("flax", "1,2-diol")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "flax\n1,2-diol\n"),
        ("t.csv", "flax\n1,2-diol\n"),
        ("t.csv", 'Term\nflax\n"1,2-diol"\n'),
        ("t.csv", 'flax,,\n"1,2-diol",,\n'),
        ("t.csv", 'term,kind\nflax,crop\n"1,2-diol",solvent\n'),
        ("t.csv", "My list\nkind;Terms\ncrop;flax\nsolvent;1,2-diol\n"),
        ("t.csv", '```\nsep=,\nMy list,\nterm,kind\nflax,"a\ncrop"\n"1,2-diol",\n```'),
        ("t.txt", "term\tkind\nflax\tcrop\n1,2-diol\n"),
        ("t.json", '[\n "flax",\n "1,2-diol"\n]'),
    ],
)
def test_terms_as_people_list_them(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_terms(str(tmp_path / name)) == TERMS


@pytest.mark.parametrize(
    ("name", "content"),
    [("t.csv", "flax,crop\nrye,crop\n"), ("t.txt", "flax\t9\nrye\t4"), ("t.txt", "a, b, c, d")],
)
def test_several_columns_without_a_header_are_refused(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match="line 1 has several values"):
        read_terms(str(tmp_path / name))


def test_a_workbook_and_another_encoding(tmp_path):
    book = openpyxl.Workbook()
    for row in [("kind", "term"), ("crop", TERMS[0]), (None, TERMS[1])]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read_terms(str(tmp_path / "t.xlsx")) == TERMS
    (tmp_path / "t.txt").write_text("crème", "cp1252")
    assert read_terms(str(tmp_path / "t.txt"), "cp1252") == ("crème",)
