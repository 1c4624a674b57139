"""Every file is read, or listed with its reason."""

import gzip
import io
import os
import tarfile
import zipfile

import pytest

from mcmemnet.core import limits
from mcmemnet.core.document import Block
from mcmemnet.core.errors import UserError
from mcmemnet.documents import kinds, worker
from tests.document_files import lines, pdf, read, word, write

TEXT = "The mill opened in 1987."


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return file.getvalue()


def check(reasons, expected):
    assert reasons.keys() == expected.keys()
    for name, cause in expected.items():
        assert cause in reasons[name], name


def test_a_folder(tmp_path):
    unread = {
        "cut.txt.gz": (gzip.compress(TEXT.encode())[:-9], "truncated or damaged"),
        "cut.zip": (zipped({"a.txt": TEXT})[:-30], "truncated or damaged"),
        "empty.md": ("", "empty"),
        "faq.csv": ("passage,question\na,b\n", "questions, not articles"),
        "old.ods": ("PK", "Save it as CSV"),
        "photo.HEIC": ("x", "its kind (.heic)"),
        "program": (b"\x7fELF" + bytes(9) + b"\1", "binary"),
        "script": ("#!/bin/sh\n", "a program"),
        "slides.ppt": (b"\xd0\xcf\x11\xe0", "Save it as .pptx"),
        ".secret.txt": (TEXT, "hidden"),
    }
    good = {"a/README": TEXT, "b.PDF.GZ": gzip.compress(pdf(lines(TEXT))), "notes-1.2": TEXT}
    write(tmp_path, good | {name: content for name, (content, _) in unread.items()})
    write(tmp_path, dict.fromkeys(("~$a.docx", ".~lock.a.odt#", "a/.DS_Store", "Thumbs.db"), "x"))
    os.mkfifo(write(tmp_path, {".git/HEAD": TEXT}) / "pipe")
    documents, reasons = read(tmp_path)
    assert {name: each.text for name, each in documents.items()} == dict.fromkeys(good, TEXT)
    causes = {name: cause for name, (_, cause) in unread.items()}
    check(reasons, causes | {".git/": "hidden", "pipe": "a pipe"})
    with pytest.raises(UserError, match="no file or folder"):
        read(tmp_path / "missing")


def test_links_never_lead_out_or_double_a_file(tmp_path):
    folder = write(tmp_path, {"outside.txt": "Private.", "in/a.txt": TEXT}) / "in"
    targets = {"out.txt": "../outside.txt", "up": "..", "again.txt": "a.txt", "loop": "loop"}
    for name, target in targets.items():
        (folder / name).symlink_to(target)
    documents, reasons = read(folder)
    assert list(documents) == ["a.txt"]
    causes = ("out of the folder", "out of the folder", "link to a.txt", "nowhere")
    check(reasons, dict(zip(targets, causes, strict=True)))


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tar.gz", tarred)])
def test_one_bad_member_stops_no_other(tmp_path, name, pack):
    members = {
        "bad.pdf": b"%PDF-1.4",
        "__MACOSX/._a": b"x",
        "inner.zip": zipped({"a.txt": TEXT}),
        "../../up.docx": word(TEXT),
        "up.docx": word("Another."),
    }
    documents, reasons = read(write(tmp_path, {name: pack(members)}))
    assert {inner: each.text for inner, each in documents.items()} == {
        f"{name}/up.docx": TEXT,
        f"{name}/up.docx (2)": "Another.",
    }
    causes = {"bad.pdf": "damaged", "inner.zip": "inside an archive"}
    check(reasons, {f"{name}/{inner}": cause for inner, cause in causes.items()})
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_compressed_tar_is_unpacked_once(tmp_path, monkeypatch):
    write(tmp_path, {"a.tgz": tarred({f"{n}.txt": b"word " * 20_000 for n in range(3)})})
    monkeypatch.setattr(gzip._GzipReader, "_rewind", lambda _: pytest.fail("It started again."))
    assert len(read(tmp_path)[0]) == 3


def test_rows_of_articles_are_documents(tmp_path):
    table = f"id;Title;text\nm1;Mill;{TEXT}\n;;Untitled.\nm3;;\n"
    documents, reasons = read(write(tmp_path, {"news.csv": table}))
    assert documents["news.csv/m1"].blocks == (Block("Mill", ("Mill",)), Block(TEXT, ("Mill",)))
    assert documents["news.csv/2"].text == "Untitled."
    check(reasons, {"news.csv/m3": "no text"})


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("DOCUMENT_BYTES", "a.pdf.gz", gzip.compress(b"%PDF-" + bytes(10**6))),
        ("DOCUMENT_CHARACTERS", "a.txt", "word\n" * 500),
        ("DOCUMENT_CHARACTERS", "a.html", "<p>word" * 600),
        ("ARCHIVE_BYTES", "a.zip", zipped({"a.txt": bytes(10**6)})),
        ("ARCHIVE_MEMBERS", "a.zip", zipped({f".hidden/{n}": "" for n in range(2001)})),
    ],
    ids=["bytes", "plain text", "markup", "archive", "members"],
)
def test_a_limit_is_stated_and_stops_only_that_file(tmp_path, monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, 2_000)
    documents, reasons = read(write(tmp_path, {name: content, "z.txt": TEXT}))
    assert list(documents) == ["z.txt"]
    assert "over the limit of" in reasons[name] and "2,000" in reasons[name]


def test_a_slow_or_crashing_library_costs_one_file(tmp_path, monkeypatch):
    write(tmp_path, {"long.md": "*word* " * 200_000, "short.md": TEXT})
    with monkeypatch.context() as patch:
        patch.setattr(limits, "DOCUMENT_SECONDS", 0.001)
        check(read(tmp_path / "long.md")[1], {"long.md": "over the limit of 0.001 seconds"})
    with monkeypatch.context() as patch:
        patch.setattr(worker, "_START", "print('ready', flush=True); input(); raise SystemExit(9)")
        check(read(tmp_path / "short.md")[1], {"short.md": "crashed"})
    assert read(tmp_path / "short.md")[0]["short.md"].text == TEXT


def test_a_missing_extra_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(kinds, "_can_import", lambda library: False)
    needy = dict.fromkeys(("a.pdf", "a.docx", "a.html", "a.md", "a.rst"), TEXT)
    documents, reasons = read(write(tmp_path, needy | {"README": "[a](https://example.org)"}))
    assert list(documents) == ["README"]
    check(reasons, dict.fromkeys(needy, "pip install 'mcmemnet[documents]'"))
