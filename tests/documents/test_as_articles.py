"""`make_questions`, `--source` and `--passage_file` read the kinds that `launch.ask` does."""

import json
import os
import shutil

import pytest

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.documents import kinds
from mcmemnet.questions.own_files import OwnFiles
from mcmemnet.questions.passage_file import read_passage
from mcmemnet.records import articles
from mcmemnet.records.columns import Columns
from tests.document_files import lines, pdf, word, write

TEXT = "Ivo Kask bought the mill from Acme."
KINDS = {
    "a.pdf": pdf(lines(TEXT)),
    "a.docx": word(TEXT),
    "a.html": f"<nav>Home</nav><p>{TEXT}",
    "a.md": TEXT.replace("Acme", "[Acme](https://example.org)"),
    "b.rst": TEXT.replace("mill", "*mill*"),
    "NOTES": TEXT,
}


def read(path):
    """Returns each article by its id and split, and all the warnings."""
    files = OwnFiles(path, Columns())
    found = {
        (placed.default_id, placed.split): articles.parse(placed.record, "").text
        for placed in files.articles()
    }
    return found, " ".join([*files.contents.unread_beside_articles(), *files.notes])


def test_every_kind_is_an_article_and_the_rest_are_named(tmp_path):
    bad = {"locked.pdf": pdf(lines(TEXT), encrypt="x"), "faq": '{"question": "Who?"}', "a.png": "x"}
    os.mkfifo(write(tmp_path, KINDS | bad) / "pipe")
    found, warnings = read(tmp_path)
    ids = ("a.pdf", "a.docx", "a.html", "a", "b.rst", "NOTES")
    assert found == {(name, ""): TEXT for name in ids}
    for said in ("locked.pdf (it needs a password)", "faq (it holds data", "a.png", "is a pipe"):
        assert said in warnings


def test_an_archive_in_the_folder_is_read_unless_it_was_unpacked_there(tmp_path):
    packed, folder = write(tmp_path / "packed", {"a.pdf": KINDS["a.pdf"]}), tmp_path / "folder"
    shutil.make_archive(folder / "old", "zip", packed)
    assert read(folder) == ({("old.zip/a.pdf", ""): TEXT}, "")
    found, warnings = read(shutil.copytree(packed, folder, dirs_exist_ok=True))
    assert found == {("a.pdf", ""): TEXT} and "old.zip (its files lie unpacked" in warnings


def test_a_document_beside_splits_leaves_them_as_they_were(tmp_path):
    files = {"train/a.txt": TEXT, "test/b.txt": TEXT, "test/c.pdf": KINDS["a.pdf"], "LICENSE": TEXT}
    found, warnings = read(write(tmp_path, files))
    assert set(found) == {("train/a", "train"), ("test/b", "test"), ("test/c.pdf", "test")}
    assert "LICENSE (it lies in no split" in warnings


def test_markdown_is_still_read_without_the_extra_and_with_a_summary(tmp_path, monkeypatch):
    story = write(tmp_path, {"a.md": KINDS["a.md"], "b.md": f"{TEXT}\n@highlight\nSold"}) / "b.md"
    [placed] = OwnFiles(story, Columns()).articles()
    assert articles.parse(placed.record, "").highlights == ("Sold",)
    monkeypatch.setattr(kinds, "_can_import", lambda library: False)
    found, warnings = read(tmp_path / "a.md")
    assert found == {("a", ""): KINDS["a.md"]} and "mcmemnet[documents]" in warnings


def test_documents_beside_questions_are_not_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(kinds, "opened", lambda member: pytest.fail(member.name))
    row = json.dumps({"passage": TEXT, "question": "Who bought it?", "answer": "Ivo Kask"})
    data = open_data(str(write(tmp_path, KINDS | {"q.jsonl": row})), DataOptions(download=False))
    assert len(list(data.questions("all"))) == 1 and "a.pdf" in " ".join(data.warnings)


def test_a_faulty_table_is_not_passed_over_for_its_licence(tmp_path):
    write(tmp_path, {"mine.csv": "body,topic\na,b\n", "LICENSE": TEXT})
    with pytest.raises(UserError, match="mine.csv"):
        open_data(str(tmp_path), DataOptions(download=False))


def test_a_source_tells_of_an_unread_file_each_time(tmp_path):
    text = f"{TEXT} Acme had run the mill for years. Workers at the mill welcomed Kask."
    write(tmp_path, {"mill.docx": word(text), "cut.pdf": "%PDF-"})
    for _ in range(2):
        data = open_data(str(tmp_path), DataOptions(download=False))
        assert "Acme" in {question.answer for question in data.questions("all")}
        assert "cut.pdf (it is truncated" in " ".join(data.warnings)
    with pytest.raises(UserError, match="cut.pdf is not read: it is truncated"):
        open_data(str(tmp_path / "cut.pdf"), DataOptions(download=False))


def test_a_passage_file_of_any_kind(tmp_path):
    exact = "The mill  was man-\r\naged well.\r\n"
    write(tmp_path, KINDS | {"exact.txt": exact, "one.csv": f"text\n{TEXT}\n"})
    assert {read_passage(str(tmp_path / name))[0] for name in (*KINDS, "one.csv")} == {TEXT}
    assert read_passage(str(tmp_path / "exact.txt"))[0] == exact


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing.pdf", "no file or folder"),
        (".", "Use launch.ask for a folder"),
        ("two.csv", "several documents"),
        ("cut.pdf", "cut.pdf is not read: it is truncated"),
        ("a.html", "over the limit of 9 bytes"),
    ],
)
def test_a_passage_file_is_refused_with_its_reason(tmp_path, monkeypatch, name, message):
    monkeypatch.setattr(limits, "BOOK_BYTES", 9)
    write(tmp_path, KINDS | {"two.csv": "text\nOne.\nTwo.\n", "cut.pdf": "%PDF-"})
    with pytest.raises(UserError, match=message):
        read_passage(str(tmp_path / name))
