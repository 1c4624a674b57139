import errno
import logging
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from email.message import EmailMessage

import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.documents import kinds, listing
from mcmemnet.documents.outline import UnreadableForNow
from mcmemnet.search import index as indexing
from mcmemnet.search.index import Index
from mcmemnet.search.scoring import search

_TEXTS = {f"{number:02}.txt": f"Mill {number} has {number % 7} wheels." for number in range(20)}
# It commits after each file, prints each that it reads, and is killed on reaching the one named.
_INDEXER = """
import os, pathlib, signal, sys
from mcmemnet.search import index

def read(file, encoding, read=index.read_documents):
    print(file.name, flush=True)
    yield from read(file, encoding)
    if file.name in sys.argv[3:]:
        os.kill(os.getpid(), signal.SIGKILL)

index.COMMIT_SECONDS, index.read_documents = 0, read
assert len(index.Index(*map(pathlib.Path, sys.argv[1:3])).snapshot.names) == 20
"""


@pytest.fixture
def read(monkeypatch):
    """The names of the files that were read."""
    names, original = [], indexing.read_documents

    def noting(file, encoding):
        names.append(file.name)
        return original(file, encoding)

    monkeypatch.setattr(indexing, "read_documents", noting)
    return names


def contents(index):
    snapshot = index.snapshot
    return snapshot.names, snapshot.opening(1000, None), search(snapshot, "Has mill 3 wheels?")


def test_only_new_and_changed_files_are_read_and_deleted_ones_vanish(indexed, folder, read):
    indexed(_TEXTS)
    read.clear()
    indexed()
    assert read == []
    (folder / "03.txt").unlink()
    index = indexed({"04.txt": "A barn.", "new/a.txt": "A weir."})
    assert read == ["04.txt", "new/a.txt"]
    assert "03.txt" not in index.snapshot.names
    assert index.snapshot.document("04.txt").text == "A barn."
    assert contents(index) == contents(Index(folder, folder.parent / "fresh"))


def test_a_change_that_keeps_size_and_date_is_seen(indexed, folder):
    index, before = indexed({"a.txt": "It is oak."}), (folder / "a.txt").stat()
    (folder / "a.txt").write_text("It is ash.")
    os.utime(folder / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    earlier = index.snapshot
    index.refresh()
    assert index.snapshot.document("a.txt").text == "It is ash."
    assert earlier.document("a.txt").text == "It is oak."


def test_an_archive_comes_and_goes_with_its_members(indexed, folder):
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        archive.writestr("a.txt", "The mill.")
        archive.writestr("b.png", b"\x89PNG\0")
    index = indexed()
    assert index.snapshot.names == ["all.zip/a.txt"]
    assert [file.name for file in indexed().unread] == ["all.zip/b.png"]
    (folder / "all.zip").unlink()
    index.refresh()
    assert (index.snapshot.names, index.snapshot.size, index.unread) == ([], 0, [])


def test_a_documents_original_is_given_while_its_file_is_unchanged(indexed, folder):
    message = EmailMessage()
    message.add_attachment(b"The barn.", "text", "plain", filename="b.txt")
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        archive.writestr("in/a.eml", message.as_bytes())
    index = indexed({"a.txt": "The mill."})
    assert index.original("all.zip/in/a.eml/b.txt") == b"The barn."
    assert (index.original("a.txt"), index.original("../a.txt")) == (b"The mill.", None)
    (folder / "a.txt").write_text("The old mill.")
    assert index.original("a.txt") is None


def test_links_lead_nowhere_outside(indexed, folder, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "a.txt").write_text("The zeppelin.")
    indexed({"a.txt": "The mill.", "b.txt": "The barn."})
    (folder / "a.txt").unlink()
    (folder / "a.txt").symlink_to(tmp_path / "private" / "a.txt")
    (folder / "more").symlink_to(tmp_path / "private")
    index = indexed()
    assert index.snapshot.names == ["b.txt"]
    assert [file.name for file in index.unread] == ["a.txt", "more"]


@pytest.mark.parametrize("inside", [".", "cache"])
def test_an_index_inside_the_folder_does_not_index_itself(indexed, folder, inside, read):
    (folder / "a.txt").write_text("The mill.")
    Index(folder, folder / inside)
    assert Index(folder, folder / inside).snapshot.names == read == ["a.txt"]


def test_nothing_is_written_among_the_documents_and_the_index_is_private(indexed, folder):
    index = indexed(_TEXTS)
    assert sorted(path.name for path in folder.iterdir()) == list(_TEXTS)
    assert index.folder.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.term", "*.idx", "*.fast"])
@pytest.mark.parametrize("damage", ["cut", "removed", "altered"])
def test_a_damaged_index_is_built_again(indexed, pattern, damage):
    index = indexed(_TEXTS)
    before, path = contents(index), next(index.folder.glob(pattern))
    content = path.read_bytes()
    path.unlink()
    if damage != "removed":
        path.write_bytes(content[:20] if damage == "cut" else b"\xee" * 8 + content[8:])
    assert contents(indexed()) == before


def test_another_version_of_the_code_replaces_the_index(indexed, monkeypatch, read):
    old = indexed({"a.txt": "The mill."}).folder
    monkeypatch.setattr(indexing, "_version", lambda: "later")
    assert indexed().snapshot.names == ["a.txt"]
    assert read == ["a.txt"] * 2
    assert not old.exists()


def test_a_folder_that_has_gone_is_an_error_and_not_an_empty_index(indexed, folder):
    index = indexed(_TEXTS)
    shutil.rmtree(folder)
    with pytest.raises(UserError, match="There is no file or folder"):
        index.refresh()
    assert index.snapshot.size == 20


def test_a_folder_that_goes_while_it_is_listed_keeps_its_index(indexed, folder, monkeypatch):
    index, entries = indexed(_TEXTS), listing._entries

    def vanishing(*arguments):
        found = entries(*arguments)
        folder.rename(folder.with_name("away"))
        return found

    monkeypatch.setattr(listing, "_entries", vanishing)
    with pytest.raises(UserError, match="There is no file or folder"):
        index.refresh()
    assert index.snapshot.size == 20


@pytest.mark.parametrize("inner", ["", "drive/"])
def test_a_folder_that_is_suddenly_empty_is_kept_and_named(indexed, folder, inner, read):
    indexed({inner + name: text for name, text in _TEXTS.items()})
    (folder / inner).rename(away := folder.with_name("away"))
    (folder / inner).mkdir()
    index = indexed()
    assert index.snapshot.size == 20
    [(name, reason)] = index.unread
    assert name == (inner or f"{folder.name}/") and "its 20 files are kept" in reason
    away.replace(folder / inner)
    index.refresh()
    assert (index.snapshot.size, index.unread, len(read)) == (20, [], 20)


def test_files_that_were_moved_or_whose_folder_was_removed_are_forgotten(indexed, folder):
    indexed({f"{inner}/{name}.txt": "A mill." for inner in ("in", "old") for name in "ab"})
    (folder / "in").rename(folder / "done")
    (folder / "in").mkdir()
    shutil.rmtree(folder / "old")
    index = indexed()
    assert (index.snapshot.names, index.unread) == (["done/a.txt", "done/b.txt"], [])


def failing(error):
    def fail(*arguments):
        raise error

    return fail


def test_a_folder_that_cannot_be_listed_keeps_its_documents(indexed, monkeypatch):
    index, entries = indexed({"a.txt": "A mill.", "far/b.txt": "A barn."}), listing._entries
    fail = failing(OSError(errno.EIO, "Input/output error"))
    monkeypatch.setattr(listing, "_entries", lambda at, name: (fail if name else entries)(at, name))
    index.refresh()
    assert index.snapshot.names == ["a.txt", "far/b.txt"]
    assert index.unread == [("far/", "it can't be opened: input/output error")]


@pytest.mark.parametrize("error", [OSError(errno.EIO, "I/O error"), UnreadableForNow("too slow")])
def test_a_passing_fault_is_tried_again_and_a_lasting_one_is_not(indexed, monkeypatch, read, error):
    indexed({"empty.txt": ""})
    with monkeypatch.context() as patch:
        patch.setattr(kinds, "read", failing(error))
        assert len(indexed({"a.txt": "A mill."}).unread) == 2
    index = indexed()
    assert index.snapshot.names == ["a.txt"] and index.unread == [("empty.txt", "it is empty")]
    index.refresh()
    assert read == ["empty.txt", "a.txt", "a.txt"]


def test_a_file_that_always_fails_does_not_keep_a_server_busy(indexed, monkeypatch, read):
    monkeypatch.setattr(kinds, "read", failing(UnreadableForNow("too slow")))
    monkeypatch.setattr(indexing.time, "time", lambda: 1e9)
    index = indexed({"a.txt": "A mill."})
    for _ in range(6):
        index.refresh()
    assert len(read) == 3 and len(index.unread) == 1


def test_progress_moves_inside_one_large_file(folder, indexed, caplog, capsys, monkeypatch):
    monkeypatch.setenv("TQDM_MININTERVAL", "0")
    caplog.set_level(logging.INFO, "mcmemnet")
    indexed({"all.csv": "text\n" + "\n".join(_TEXTS.values())})
    assert any(
        "0/1" in line and "12 documents" in line for line in capsys.readouterr().err.splitlines()
    )


def started(folder, *killed_at):
    command = [sys.executable, "-c", _INDEXER, folder, folder.parent / "cache", *killed_at]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.slow
def test_after_a_kill_it_goes_on_from_its_last_commit(indexed, folder, read):
    for name, text in _TEXTS.items():
        (folder / name).write_text(text)
    process = started(folder, "12.txt")
    process.communicate(timeout=120)
    assert process.returncode == -signal.SIGKILL
    resumed = indexed()
    assert read == list(_TEXTS)[12:]
    assert contents(resumed) == contents(Index(folder, folder.parent / "fresh"))


@pytest.mark.slow
def test_two_processes_at_once_read_each_file_once(folder):
    for name, text in _TEXTS.items():
        (folder / name).write_text(text)
    processes = [started(folder), started(folder)]
    printed = "".join(process.communicate(timeout=120)[0] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert sorted(printed.split()) == list(_TEXTS)
