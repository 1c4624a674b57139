import json
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.teaching.errors import NotSaved
from mcmemnet.teaching.labels.store import Labels

ROOT = Path(__file__).parents[2]
LABELLING = """
import itertools, pathlib, sys
from mcmemnet.teaching.labels.store import Labels
labels = Labels(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    for answer in ({"no_answer": True}, {"answer": "1987", "answer_start": 3}):
        labels.add("In 1987.", f"{sys.argv[2]} {number}?", answer, {})
    print(f"{sys.argv[2]} {number}?", flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def add(labels, question):
    return labels.add("In 1987.", question, {"answer": "1987", "answer_start": 3}, {})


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
    changed = labels.add(row["Context"], "Mine?", {"answer": "1988", "answer_start": 11}, {})
    assert changed.label.page == 3 and b'"by": "me"' in path.read_bytes()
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


def test_what_the_first_release_of_the_server_stored_still_opens(serve, tmp_path):
    shutil.copytree(ROOT / "tests/stored/server_1", tmp_path, dirs_exist_ok=True)
    before = (tmp_path / "labels.jsonl").read_bytes()
    client = serve({"mill.txt": "The mill opened in 1987."})
    labels = client.get("/api/labels").json()["labels"]
    assert [(each["answer"], each["start"], each["page"]) for each in labels[-2:]] == [
        ("", 0, None),
        ("in 1987", 22, 3),
    ]
    assert len(labels) == len(trained_on(tmp_path / "labels.jsonl")) == 16
    teaching = client.get("/api/teach").json()
    assert (teaching["reader"]["id"], teaching["previous"]["id"]) == ("run-1", "base")
    assert client.get("/api/teach/runs/run-1/changes").json()["changes"]
    assert client.get("/api/status").json()["queue"] == {
        "total": 1,
        "remaining": 0,
        "order": "random",
    }
    assert (tmp_path / "labels.jsonl").read_bytes() == before
