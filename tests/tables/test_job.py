"""`launch.ask --each` with plain questions: resuming, updating, and what is never replaced."""

import csv
import json
import re
import shutil
import types

import filelock
import pytest

import mcmemnet
from launch import _command, _each, ask
from mcmemnet import UserError
from mcmemnet.core import limits
from mcmemnet.core.document import Block, Document
from mcmemnet.library import each
from mcmemnet.tables import filler, journal
from tests import tiny_encoder

RENT = "What is the rent?"


class AfterTheColon:
    """Stands in for a reader: the answer is what follows "Rent: ", up to the full stop."""

    def __init__(self):
        self.read, self.stop_at, self.identity = [], None, "first"

    def answer_all(self, questions):
        for question in questions:
            if self.stop_at and self.stop_at in question.passage:
                raise KeyboardInterrupt
            self.read.append(question.passage)
            found = re.search(r"Rent: (.+?)\.", question.passage)
            start, end = found.span(1) if found else (0, 0)
            yield types.SimpleNamespace(
                answer=question.passage[start:end],
                start=start,
                end=end,
                evidence=found[0] if found else "",
                status="ok" if found else "no_answer",
                confidence=0.75,
                question=question,
            )


@pytest.fixture
def leases(tmp_path):
    folder = tmp_path / "leases"
    folder.mkdir()
    texts = {"a.txt": "Flat A. Rent: 900 €.", "b.txt": "Rent: =1+1.", "=c.txt": "Flat C is free."}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def reader(monkeypatch):
    fake = AfterTheColon()
    monkeypatch.setattr(_each, "_load", lambda *_: fake)
    return fake


@pytest.fixture
def table(leases):
    return leases.with_name("table.csv")


@pytest.fixture
def fill(leases, table, capsys):
    def run(*flags, question=RENT):
        usual = ["--nodownload", "--each", f"--documents={leases}", f"--output={table}"]
        asked = [f"--question={question}"] if question else []
        try:
            _command.run(ask.main, ask.Flags, [*usual, *asked, *flags])
        except SystemExit as stop:
            return stop.code, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


def rows(table):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_row_a_document_and_formulas_stay_text(fill, table, leases, reader):
    (leases / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    summary = fill()
    assert table.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row[:4] for row in rows(table)[:4]] == [
        ["document", RENT, f"{RENT} (confidence)", f"{RENT} (evidence)"],
        ["'=c.txt", "", "0.750", ""],
        ["a.txt", "900 €", "0.750", "Rent: 900 €."],
        ["b.txt", "'=1+1", "0.750", "Rent: =1+1."],
    ]
    state = rows(table)[0].index(f"{RENT} (state)")
    states = [row[state] for row in rows(table)[1:]]
    assert states == ["not in the document", "found", "found", "file not read"]
    assert rows(table)[4][:3] == ["photo.png", "", ""]
    assert summary["unread"]["photo.png"] in rows(table)[4][3]
    assert (summary["documents"], list(summary["unread"])) == (3, ["photo.png"])


def test_a_stopped_job_has_shown_its_rows_and_goes_on(fill, table, reader, data_dir):
    fill()
    unbroken = table.read_bytes()
    table.unlink()
    reader.stop_at = "=1+1"
    assert fill()[0] == 130
    assert [row[0] for row in rows(table)] == ["document", "'=c.txt", "a.txt"]
    for path in (data_dir / journal.FOLDER).glob("*.jsonl"):
        path.write_bytes(path.read_bytes() + b'["torn')
    reader.stop_at, reader.read = None, []
    assert fill()["rows_kept"] == 2
    assert (reader.read, table.read_bytes()) == (["Rent: =1+1."], unbroken)


def test_only_new_and_changed_documents_are_read_again(fill, table, leases, reader):
    fill()
    (leases / "a.txt").write_text("Rent: 950.")
    (leases / "0.txt").write_text("Rent: 1.")
    (leases / "=c.txt").unlink()
    reader.read = []
    fill()
    assert sorted(reader.read) == ["Rent: 1.", "Rent: 950."]
    answers = [row[:2] for row in rows(table)[1:]]
    assert answers == [["0.txt", "1"], ["a.txt", "950"], ["b.txt", "'=1+1"]]


@pytest.mark.parametrize("change", ["edited", "question", "reader"])
def test_a_table_of_something_else_is_replaced_only_when_told(fill, table, reader, change):
    fill()
    if change == "edited":
        table.write_bytes(table.read_bytes().replace(b"900", b"901"))
    flags = {"edited": [], "question": ["--question=Who?"], "reader": ["--always_answer"]}[change]
    before = table.read_bytes()
    status, message = fill(*flags)
    assert (status, "--overwrite" in message, table.read_bytes()) == (2, True, before)
    assert fill(*flags, "--overwrite")["documents"] == 3
    assert rows(table)[2][1] == "900 €"


def test_another_folders_rows_replace_a_table_only_when_told(fill, table, leases, reader):
    fill()
    moved = leases.rename(leases.with_name("others"))
    status, message = fill(f"--documents={moved}")
    assert (status, "another reader or folder" in message) == (2, True)
    assert fill(f"--documents={moved}", "--overwrite")["rows_kept"] == 3
    assert rows(table)[2][1] == "900 €"


@pytest.mark.parametrize("change", ["model", "code"])
def test_rows_of_another_model_or_of_older_code_are_made_again(fill, reader, monkeypatch, change):
    fill()
    assert fill()["rows_kept"] == 3
    if change == "model":
        reader.identity = "another at the same path"
    else:
        monkeypatch.setattr(filler, "code_version", lambda _: "newer")
    assert fill()["rows_kept"] == 0


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".jsonl"])
def test_an_untouched_table_is_known_without_the_cache(fill, table, reader, data_dir, ending):
    output = table.with_suffix(ending)
    fill(f"--output={output}")
    before = output.read_bytes()
    shutil.rmtree(data_dir / journal.FOLDER)
    assert fill(f"--output={output}")["rows_kept"] == 0
    assert output.read_bytes() == before
    output.write_bytes(before + b"\n")
    assert "was edited" in fill(f"--output={output}")[1]


@pytest.mark.parametrize("order", [(0, 1, 3, 2), (0, 1, 2), (0, 2, 3)])
def test_sorted_or_deleted_rows_are_edits(fill, table, reader, order):
    fill()
    lines = table.read_bytes().splitlines(keepends=True)
    table.write_bytes(edited := b"".join(lines[number] for number in order))
    assert "was edited" in fill()[1]
    assert table.read_bytes() == edited


def test_a_folder_that_is_suddenly_empty_drops_no_rows(fill, table, leases, reader):
    fill()
    before = table.read_bytes()
    for path in leases.iterdir():
        path.unlink()
    assert (fill("--overwrite")["rows_kept"], table.read_bytes()) == (3, before)


def test_a_reader_that_cant_load_leaves_the_table(fill, table, reader, monkeypatch):
    def refuse(*_):
        raise UserError("No such encoder.")

    fill()
    before = table.read_bytes()
    monkeypatch.setattr(_each, "_load", refuse)
    status, message = fill("--always_answer", "--overwrite")
    assert (status, "No such encoder" in message, table.read_bytes()) == (2, True, before)


def test_an_edit_made_during_the_job_stays(fill, table, reader, monkeypatch):
    def editing(questions, answer_all=reader.answer_all):
        if table.exists():
            table.write_bytes(table.read_bytes().replace(b"=c.txt", b"=d.txt"))
        return answer_all(questions)

    with monkeypatch.context() as patch:
        patch.setattr(reader, "answer_all", editing)
        assert "edited while" in fill()[1]
    assert rows(table)[1][0] == "'=d.txt"
    assert fill("--overwrite")["rows_kept"] == 3


def test_a_new_table_is_private_and_a_shared_one_stays_shared(fill, table, reader):
    fill()
    assert table.stat().st_mode & 0o777 == 0o600
    table.chmod(0o640)
    fill("--overwrite")
    assert table.stat().st_mode & 0o777 == 0o640


def test_a_table_among_the_documents_is_not_one_of_them(fill, leases, reader):
    for kept in (0, 3):
        summary = fill(f"--output={leases}/table.csv")
        assert (summary["documents"], summary["rows_kept"], summary["unread"]) == (3, kept, {})


def test_no_file_that_is_read_is_replaced(fill, leases, table, reader):
    (leases / "news.csv").write_text("article\nRent: 5.\n")
    assert "one of the documents" in fill(f"--output={leases}/news.csv", "--overwrite")[1]
    table.write_text(f"question\n{RENT}\n")
    assert "same file" in fill(f"--input={table}", "--overwrite", question=None)[1]
    assert (leases / "news.csv").read_text().startswith("article")
    assert table.read_text().startswith("question")


def test_questions_come_from_a_file_and_a_repeated_one_is_asked_once(fill, table, reader):
    listed = table.with_name("questions.txt")
    listed.write_bytes(f"\ufeff{RENT}\r\n\r\nWho pays?\r\n{RENT}\r\n".encode())
    fill(f"--input={listed}", question=None)
    assert rows(table)[0][1:7:3] == [RENT, "Who pays?"]


def test_a_second_process_is_kept_from_the_table(fill, table, reader, data_dir):
    fill()
    newest = max((data_dir / journal.FOLDER).glob("*.jsonl"), key=lambda p: p.stat().st_mtime_ns)
    with filelock.FileLock(newest.with_suffix(".lock")):
        assert "Another process" in fill()[1]


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--output=table.ods", "is written as .csv, .xlsx"),
        ("--question=" + "x" * 4001, "Question 2 is over"),
    ],
    ids=["ending", "long"],
)
def test_mistakes_are_named_before_any_work(fill, table, flag, message):
    status, printed = fill(flag)
    assert (status, message in printed, table.exists()) == (2, True, False)


def test_an_answer_knows_its_page_even_in_a_document_too_long_for_one_passage():
    filler = Block("é" * (limits.BOOK_BYTES // 2), page=1)
    document = Document("big.pdf", (filler, Block("So. Rent: 7. End.", ("Terms",), page=9)))
    reader = AfterTheColon()
    (answer,) = each.row_of(document, reader, [RENT]).answers
    assert (answer.answer, answer.evidence, answer.page) == ("7", "Rent: 7.", 9)
    passage, start, end, *_ = answer.sources[0]
    assert document.text[passage.start :][start:end] == "7"
    assert max(len(part.encode()) for part in reader.read) <= limits.BOOK_BYTES


@pytest.mark.slow
def test_a_cluster_writes_what_the_library_answers(fill, table, leases, tmp_path, dask_cluster):
    encoder = tiny_encoder.write(tmp_path / "encoder", "roberta", answer_head=True, length=512)
    fill(f"--encoder={encoder}", "--always_answer", f"--dask={dask_cluster.scheduler_address}")
    library = mcmemnet.Library.open(leases, mcmemnet.Reader.pretrained(encoder, always_answer=True))
    expected = [[name, got.answer, got.evidence] for name, (got,) in library.ask_each([RENT])]
    written = [[row[at].removeprefix("'") for at in (0, 1, 3)] for row in rows(table)[1:]]
    assert written == expected
    assert all(answer and answer in evidence for _, answer, evidence in written)
    with pytest.raises(UserError, match="list"):
        library.ask_each(RENT)
