import contextlib
import errno
import fcntl
import json
import os
import resource
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from mcmemnet.core.errors import NotSaved, UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.files import locks, private
from mcmemnet.teaching.labels.store import Draft, Labels

LABELLING = """
import itertools, pathlib, sys
from mcmemnet.teaching.labels.store import Labels
labels = Labels(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    for answer in (None, "1987"):
        labels.add("In 1987.", f"{sys.argv[2]} {number}?", answer, replace=True)
    print(f"{sys.argv[2]} {number}?", flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def add(labels, question):
    return labels.put(Draft("In 1987.", question, {"answer": "1987", "answer_start": 3}, {}), False)


def trained_on(path):
    questions = open_data(str(path), DataOptions(download=False)).questions("all")
    return {each.question: each.answer for each in questions}


def test_two_servers_and_their_threads_lose_nothing(path):
    servers = Labels(path), Labels(path)

    def work(number):
        added = add(servers[number % 2], f"{number}?")
        if number % 3 == 0:
            servers[1 - number % 2].replace(added.label, None)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(60)))
    assert trained_on(path).keys() == {f"{number}?" for number in range(60) if number % 3}


@pytest.mark.slow
def test_what_killed_processes_confirmed_is_there(path):
    commands = [[sys.executable, "-c", LABELLING, path, name] for name in "ab"]
    processes = [subprocess.Popen(each, stdout=subprocess.PIPE, text=True) for each in commands]
    confirmed = [process.stdout.readline().strip() for process in processes for _ in range(10)]
    for process in processes:
        process.kill()
        with process:
            confirmed += process.stdout.read().splitlines()
    assert dict.fromkeys(confirmed, "1987").items() <= trained_on(path).items()
    add(Labels(path), "Still?")


def test_a_reworded_label_leaves_its_id_to_the_old_wording(path):
    labels = Labels(path)
    first = add(labels, "When?").label
    labels.replace(first, first.changed(None, "In which year?"))
    add(labels, "When?")
    ids = [json.loads(line)["id"] for line in path.read_text().splitlines()]
    assert ids == list(labels.contents().labels)


def test_a_full_disk_changes_nothing(path):
    labels = Labels(path)
    first, before = add(labels, "First?").label, path.read_bytes()
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 20, usual[1]))
    try:
        with pytest.raises(NotSaved, match="Make room"):
            add(labels, "Second?")
        with pytest.raises(NotSaved, match="Make room"):
            labels.replace(first, first.changed(None, "Longer " * 20))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert path.read_bytes() == before and not list(path.parent.glob(".partial*"))
    add(labels, "Second?")
    assert list(trained_on(path)) == ["First?", "Second?"]


@pytest.mark.parametrize("torn", [b'{"question": "Zo\xc3', b'{"id": "1"\0\0\0', b"{"])
@pytest.mark.parametrize("restarted", [True, False])
def test_a_torn_last_line_is_kept_as_a_comment(path, torn, restarted):
    labels = Labels(path)
    add(labels, "First?")
    path.write_bytes(path.read_bytes() + torn)
    if restarted:
        labels = Labels(path)
        assert list(trained_on(path)) == ["First?"]
    add(labels, "Second?")
    assert list(trained_on(path)) == ["First?", "Second?"]
    assert b"# Cut off: " + torn[:10] in path.read_bytes()


def test_a_users_own_lines_stay_as_they_are(path):
    row = {
        "Context": "In 1987 or 1988.",
        "Question": "Mine?",
        "Answer": "1987",
        "by": "me",
        "page": 3.0,
    }
    own = b"\xef\xbb\xbf# Notes\r\nnot json\r\n\r\n" + json.dumps(row).encode()
    path.write_bytes(own)
    labels = Labels(path)
    add(labels, "New?")
    assert path.read_bytes().startswith(own + b"\n")
    assert [each.line for each in labels.contents().unreadable] == [2]
    changed = labels.add(row["Context"], "Mine?", "1988", replace=True)
    assert changed.page == 3 and b'"by": "me"' in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"not json", b""))
    assert trained_on(path) == {"Mine?": "1988", "New?": "1987"}


def test_a_link_stays_a_link_and_a_private_file_private(path, tmp_path):
    path.touch(0o600)
    (link := tmp_path / "link.jsonl").symlink_to(path)
    labels = Labels(link)
    add(labels, "First?")
    labels.replace(add(labels, "Second?").label, None)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o600
    assert list(trained_on(path)) == ["First?"]


@pytest.mark.parametrize(
    ("name", "said"), [("a.csv", "must end in .jsonl"), ("a.jsonl", "holds no labels. Line 1")]
)
def test_another_kind_of_file_is_refused_untouched(tmp_path, name, said):
    (tmp_path / name).write_text('{"event": "start"}\n')
    with pytest.raises(UserError, match=said):
        Labels(tmp_path / name)
    assert [(each.name, each.stat().st_size) for each in tmp_path.iterdir()] == [(name, 19)]


def test_only_its_owner_can_read_a_new_file_and_a_shared_one_stays_shared(path):
    labels = Labels(path)
    for mode in (0o600, 0o664):
        labels.remove(add(labels, "First?").label)
        assert path.stat().st_mode & 0o777 == mode
        path.chmod(0o664)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32", "utf-8-sig"])
@pytest.mark.parametrize("restarted", [True, False])
def test_a_file_that_an_editor_saved_in_another_encoding_loses_nothing(path, encoding, restarted):
    labels = Labels(path)
    add(labels, "Zoë 上?")
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    labels = Labels(path) if restarted else labels
    assert len(labels) == 1
    add(labels, "Second?")
    assert list(trained_on(path)) == ["Zoë 上?", "Second?"]


def test_a_file_in_two_encodings_is_not_written_to(path):
    labels = Labels(path)
    add(labels, "First?")
    path.write_bytes(mixed := path.read_text().encode("utf-16") + b"{}\n")
    with pytest.raises(UserError, match="Save it as UTF-8"):
        add(labels, "Second?")
    assert path.read_bytes() == mixed


@pytest.mark.parametrize(("code", "warned"), [(errno.EIO, True), (errno.EINVAL, False)])
def test_a_change_stands_although_its_folder_cannot_be_synced(
    path, monkeypatch, caplog, code, warned
):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fsync)
    labels = Labels(path)
    first = add(labels, "First?").label
    assert labels.replace(first, first.changed(None, "Other?")).label
    assert list(trained_on(path)) == ["Other?"] and ("power cut" in caplog.text) == warned


def test_on_a_mac_the_drive_is_told_to_empty_its_cache(path, monkeypatch):
    labels, calls = Labels(path), []
    monkeypatch.setattr(private, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(
        fcntl, "fcntl", lambda file, how: calls.append((os.fstat(file).st_ino, how))
    )
    label = add(labels, "First?").label
    assert calls[0] == (path.stat().st_ino, 51)
    labels.remove(label)
    assert calls[-2:] == [(path.stat().st_ino, 51), (path.parent.stat().st_ino, 51)]


@contextlib.contextmanager
def bound_by_permissions():
    """Root isn't, so it acts as nobody for a while."""
    own = os.geteuid()
    os.seteuid(own or 65534)
    try:
        yield
    finally:
        os.seteuid(own)


def test_a_lock_file_that_this_account_cannot_write_still_serves():
    with tempfile.TemporaryDirectory() as folder:
        path, lock = Labels(Path(folder, "labels.jsonl")).files
        for each, mode in [(Path(folder), 0o777), (path, 0o666), (lock, 0o444)]:
            each.touch()
            each.chmod(mode)
        with bound_by_permissions():
            add(Labels(path), "First?")
            with locks.locked(lock), pytest.raises(locks.Held), locks.locked(lock, 0):
                pass
        lock.chmod(0)
        with bound_by_permissions(), pytest.raises(NotSaved, match=f"lock file {lock}"):
            Labels(path)
        assert list(trained_on(path)) == ["First?"]
