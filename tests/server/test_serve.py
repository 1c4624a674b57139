import json

import pytest

import mcmemnet
from launch import _command, _flags, serve
from mcmemnet.serving.server import listening
from tests import tiny_encoder
from tests.server.fakes import label, running, taught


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


def test_a_cloze_reader_answers_passages(trained_run, tmp_path):
    run = trained_run("self_supervised")
    body = {"passage": "Ann met Bo in Oslo.", "question": "Ann met ___ .", "candidates": ["Bo"]}
    with running(service(f"--model_dir={run}", f"--labels={tmp_path / 'a.jsonl'}")) as client:
        answer = client.post("/api/ask", json=body).json()
        status = client.get("/api/status").json()
    assert (answer["answer"], answer["probabilities"]) == ("Bo", {"Bo": 1.0})
    assert (status["task"], status["labels"]) == ("cloze", None)


@pytest.mark.slow
def test_teaching_makes_an_ordinary_run(tmp_path):
    encoder = tiny_encoder.write(tmp_path / "encoder", answer_head=True)
    flags = [f"--encoder={encoder}", f"--labels={tmp_path / 'mine.jsonl'}", "--always_answer"]
    flags += ["--train_flag=--epochs=1", "--train_flag=--trained_blocks=0"]
    with running(service(*flags)) as client:
        for number in range(24):
            label(client, f"Mill {number} opened in 1987.", "1987")
        state = taught(client)
        assert state["job"]["error"] is None
        client.post("/api/reader", json={"id": "run-1"}).raise_for_status()
        answer = client.post("/api/ask", json={"question": "When?", "passage": "In 2001."}).json()
    assert answer["status"] == "ok"
    results = json.loads((tmp_path / "mine-runs/run-1/results.json").read_text())
    scores = state["runs"][0]["comparison"]
    assert (scores["new_f1"], scores["questions"]) == (
        results["test"]["f1"],
        results["test"]["questions"],
    )
    assert (
        f"--target={tmp_path}/mine-runs/run-1.jsonl"
        in (tmp_path / "mine-runs/run-1/run.flags").read_text()
    )
