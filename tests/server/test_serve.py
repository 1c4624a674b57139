import json
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import mcmemnet
from launch import _command, _flags, serve
from mcmemnet.core.question import SPLITS
from mcmemnet.data import open_data
from mcmemnet.run_files import manifest
from mcmemnet.server import listening
from mcmemnet.teaching import job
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

    assert commands[0][1:3] == ["-m", "launch.train"]
    config = _flags.parse(mcmemnet.Config, commands[0][3:])
    settings = config.model, config.epochs, config.always_answer, config.keep_untrained
    assert settings == ("span", 1, True, False) and not config.download
    target = open_data(config.target, config)
    assert all(len([*target.questions(split)]) == counts[split] for split in SPLITS)


def test_trainings_own_bars_are_understood():
    program = (
        "import logging, time; from mcmemnet.core.progress import progress;"
        "logging.getLogger('mcmemnet').setLevel('INFO');"
        "bar = progress(None, 'Training', total=4, delay=0); time.sleep(0.6); bar.update(3)"
    )
    reports = []
    job.Training([sys.executable, "-c", program]).wait(lambda *report: reports.append(report))
    assert reports == [("Training", 0.0), ("Training", 0.75)]


WITH_FAKES = """
import sys
from launch import _command, serve
from mcmemnet.teaching import job
from tests.server import fakes
serve._load, start = lambda *_: fakes.FakeReader(), job.Training
job.Training = lambda command: start([*fakes.TRAIN, *command[3:], f"--hold={sys.executable}"])
_command.run(serve.main, serve.Flags)
"""


@pytest.mark.slow
def test_the_command_prints_its_address_and_a_signal_also_ends_its_teaching(tmp_path):
    command = [sys.executable, "-c", WITH_FAKES, "--port=0", f"--labels={tmp_path / 'a.jsonl'}"]
    token = "a-token-for-this-test"
    environment = os.environ | {"MCMEMNET_TOKEN": token}
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT, env=environment) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert client.get("/api/health").status_code == 401
                client.headers["Authorization"] = f"Bearer {token}"
                for number in range(16):
                    label(client, f"Mill {number}.")
                client.post("/api/teach").raise_for_status()
                until(lambda: client.get("/api/teach").json()["job"]["fraction"])
        finally:
            process.terminate()
    assert process.returncode == 0
    assert [path.name for path in (tmp_path / "a-runs").iterdir() if path.name != ".lock"] == []
