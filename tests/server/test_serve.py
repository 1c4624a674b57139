import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

import mcmemnet
from launch import _command, _flags, serve
from mcmemnet.core.question import SPLITS
from mcmemnet.data import open_data
from mcmemnet.run_files import manifest
from mcmemnet.server import listening
from mcmemnet.teaching import job
from mcmemnet.teaching.labels.store import Labels
from mcmemnet.teaching.workdir import Workdir
from tests.server.fakes import TRAIN, FakeReader, label, running, taught, until

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests/stored/format_2/span"


def service(*arguments):
    return serve.service_of(_flags.parse(serve.Flags, ["--nodownload", *arguments]))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--host=0.0.0.0", "needs a token"),
        ("--input=q.txt", "needs --labels"),
        ("--labels=a.jsonl --input=q.txt", "q.txt, line 1 has no passage"),
        ("--labels=a.jsonl --train_flag=--epochs=0", "In --train_flag: --epochs"),
        ("--labels=a.jsonl --workdir=q.txt", "is a file"),
        ("--labels=a.jsonl --documents=missing", "no file or folder"),
        ("--labels=folder.jsonl", "folder.jsonl"),
    ],
)
def test_a_mistake_ends_it_at_once(arguments, said, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MCMEMNET_TOKEN", raising=False)
    listen = listening.listen
    monkeypatch.setattr(listening, "listen", lambda *_: listen("127.0.0.1", 0))
    monkeypatch.setattr(serve, "_load", None)
    (tmp_path / "q.txt").write_text("When?\n")
    (tmp_path / "folder.jsonl").mkdir()
    with pytest.raises(SystemExit, match="2"):
        _command.run(serve.main, serve.Flags, ["--nodownload", *arguments.split()])
    assert said in capsys.readouterr().err


def test_a_port_that_is_taken():
    with (
        listening.listen("127.0.0.1", 0) as taken,
        pytest.raises(mcmemnet.UserError, match="--port"),
    ):
        listening.listen(*taken.getsockname())


def test_a_cloze_reader_answers_passages(tmp_path):
    run = STORED.with_name("self_supervised")
    body = {"passage": "Ann met Bo in Oslo.", "question": "Ann met ___ .", "candidates": ["Bo"]}
    with running(service(f"--model_dir={run}", f"--labels={tmp_path / 'a.jsonl'}")) as client:
        answer = client.post("/api/ask", json=body).json()
        status = client.get("/api/status").json()
    assert (answer["answer"], answer["probabilities"]) == ("Bo", {"Bo": 1.0})
    assert (status["task"], status["labels"]) == ("cloze", None)


def test_a_real_run_is_compared_and_switched_to(tmp_path, monkeypatch):
    """A copy stands in for training, which is slow. `benchmarks.server_teaching` runs that."""
    commands, start, load = [], job.Training, serve._load
    monkeypatch.setattr(
        job, "Training", lambda command: commands.append(command) or start([*TRAIN, *command[3:]])
    )
    monkeypatch.setattr(
        serve, "_load", lambda flags, run: load(flags, run) if run else FakeReader()
    )
    flags = [f"--model_dir={STORED}", f"--labels={tmp_path / 'mine.jsonl'}", "--always_answer"]
    with running(service(*flags, "--train_flag=--epochs=1")) as client:
        for number in range(24):
            label(client, f"Mill {number} opened in 1987.", "1987")
        counts = client.get("/api/status").json()["labels"]
        scores = taught(client)["runs"][0]["comparison"]
        client.post("/api/reader", json={"id": "run-1"}).raise_for_status()
        answer = client.post("/api/ask", json={"question": "When?", "passage": "Soon."}).json()
    assert answer["status"] == "ok" and (scores["old_f1"], scores["questions"]) == (
        100,
        counts["test"],
    )
    assert manifest.read(tmp_path / "mine-runs/run-1").task == "span"

    assert commands[0][1:3] == ["-m", "launch._teach"]
    config = _flags.parse(mcmemnet.Config, commands[0][3:])
    settings = config.model, config.epochs, config.always_answer, config.keep_untrained
    assert settings == ("span", 1, True, False) and not config.download
    target = open_data(config.target, config)
    assert all(len([*target.questions(split)]) == counts[split] for split in SPLITS)


SHEET = """File;Question;Answer
MILL;How many goats?;20
mill.txt;Who bought it?;None
mill.txt;When did it open?;the first of May
dam.txt;How many goats?;
lost.txt;How many goats?;7
"""


def test_a_sheet_asks_each_document_and_its_answers_become_labels(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(serve, "_load", lambda *_: FakeReader())
    Path("docs").mkdir()
    Path("docs/mill.txt").write_text("In 2019 the mill had 20 goats.")
    Path("docs/dam.txt").write_text("The dam has no goats.")
    Path("sheet.csv").write_text(SHEET)
    flags = "--documents=docs --labels=a.jsonl --input=sheet.csv --data_dir=cache"
    with running(service(*flags.split())) as client:
        waiting = client.get("/api/status").json()["queue"]
        assert client.post("/api/queue/accept_given").json() == {"added": 2, "left": 1}
        left = client.post("/api/queue/next", json={"count": 9}).json()["items"]
    assert (waiting["total"], waiting["answered"], waiting["unmatched"]) == (4, 3, ["lost.txt"])
    assert "lost.txt" in caplog.text
    assert {(label.question.answer, *label.spans) for label in Labels("a.jsonl")} == {
        ("20", (21, 23)),
        ("",),
    }
    assert {item["document"]: item.get("given") for item in left} == {
        "mill.txt": {"answer": "the first of May", "start": 0, "end": 0},
        "dam.txt": None,
    }


# The real `launch._teach`, whose training reports some progress and then never ends.
ENDLESS_TRAINING = """
import runpy, time
from launch import train
from mcmemnet.core.progress import progress
def main(config):
    with progress(None, "Training", total=4, initial=1):
        time.sleep(300)
train.main = main
runpy.run_module("launch._teach", run_name="__main__")
"""
WITH_FAKES = f"""
import sys
from launch import _command, serve
from mcmemnet.teaching import training
from tests.server import fakes
serve._load = lambda *_: fakes.FakeReader()
training.PROGRAM = sys.executable, "-c", {ENDLESS_TRAINING!r}
_command.run(serve.main, serve.Flags)
assert "tensorflow" not in sys.modules
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_the_command_serves_only_its_owner_and_its_end_ends_its_teaching(tmp_path, ending):
    labels, environment = tmp_path / "a.jsonl", os.environ | {"HOME": str(tmp_path)}
    environment.pop("MCMEMNET_TOKEN", None)
    (tmp_path / "mill.txt").write_text("Mara Lind repaired the ferry in 1987.")
    command = [sys.executable, "-c", WITH_FAKES, "--port=0", f"--labels={labels}"]
    command += [f"--documents={tmp_path / 'mill.txt'}", f"--data_dir={tmp_path / 'cache'}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT, env=environment) as process:
        try:
            printed = json.loads(process.stdout.readline())
            url, token_file = httpx.URL(printed["url"]), Path(printed["token_file"])
            assert url.host == "127.0.0.1" and token_file.read_text().strip() == url.params["token"]
            if shutil.which("curl"):
                assert manuals_curl(url.port, environment)["answer"] == "1987"
            home = url.copy_with(query=None)
            with httpx.Client(base_url=home, trust_env=False, timeout=60, verify=False) as client:
                assert client.get("/api/document?name=mill.txt").status_code == 401
                client.get(url)
                for number in range(16):
                    label(client, f"Mill {number}.")
                client.post("/api/teach").raise_for_status()
                until(lambda: client.get("/api/teach").json()["job"]["fraction"] == 0.25)
            private = [token_file, labels, *tmp_path.glob("a-runs"), *tmp_path.glob("a-runs/[!.]*")]
            assert [path.stat().st_mode & 0o077 for path in private] == [0] * 5
            children = psutil.Process(process.pid).children()
        finally:
            getattr(process, ending)()
    assert children
    until(lambda: all(map(has_ended, children)), seconds=60)
    assert Workdir(labels).interrupted() == 16
    if ending == "terminate":
        assert process.returncode == 0 and not token_file.exists()
        assert [path.name for path in tmp_path.glob("a-runs/[!.]*")] == ["server.json"]


def manuals_curl(port, environment):
    line = re.search(r"^curl (.*\\\n)*.*", (ROOT / "docs/serving.md").read_text(), re.M)[0]
    script = line.replace("8000", str(port))
    direct = environment | {"no_proxy": "*"}
    return json.loads(subprocess.check_output(["sh", "-c", script], env=direct))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
