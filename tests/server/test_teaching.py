import shutil

import pytest

from mcmemnet import Question
from mcmemnet.teaching.comparison import compared
from mcmemnet.teaching.held_out import HeldOut
from mcmemnet.teaching.labels.store import Draft
from mcmemnet.teaching.readers import Base
from tests.server.fakes import TRAIN, taught, until


def add_labels(client, numbers):
    answer = {"answer": "in 1987"}
    drafts = (Draft(f"Mill {number} opened in 1987.", "When?", answer, {}) for number in numbers)
    client.service.labels.put_new(drafts)


def answer(client):
    return client.post("/api/ask", json={"question": "When?", "passage": "in 2001"}).json()[
        "answer"
    ]


def visible(folder):
    return {path.name for path in folder.iterdir()} - {".lock", ".teaching.lock"}


def test_teaching_comparing_switching_and_going_back(serve, tmp_path):
    client = serve()
    assert "at least 8" in client.post("/api/teach").json()["error"]
    add_labels(client, range(20))
    assert taught(client)["runs"][0]["comparison"]["verdict"] == "too_few"
    add_labels(client, range(20, 150))
    run = taught(client)["runs"][1]
    scores = run["comparison"]
    assert (scores["verdict"], scores["old_f1"], scores["new_f1"]) == ("better", 66.67, 100)
    assert scores["questions"] == client.get("/api/status").json()["labels"]["test"]
    change = client.get("/api/teach/runs/run-2/changes").json()["changes"][0]
    assert (change["old"]["answer"], change["new"]["answer"]) == ("1987", "in 1987")
    points = client.get("/api/teach/history").json()["points"]
    assert [(each["labels"], each["f1"]) for each in points] == [(0, 66.67), (20, 100), (150, 100)]

    assert answer(client) == "2001"
    assert client.post("/api/reader", json={"id": run["id"]}).json()["previous"]["id"] == "base"
    assert answer(client) == answer(restarted := serve()) == "in 2001"
    assert answer(serve(base=Base(None, "another"))) == "2001"
    restarted.post("/api/reader", json={"id": "base"})
    assert answer(restarted) == answer(serve()) == "2001"
    assert visible(tmp_path / "runs") == {
        "run-1",
        "run-1.jsonl",
        "run-2",
        "run-2.jsonl",
        "server.json",
    }


def test_a_chosen_run_that_has_gone_gives_way_to_the_starting_reader(serve, tmp_path, caplog):
    add_labels(client := serve(), range(20))
    client.post("/api/reader", json={"id": taught(client)["runs"][0]["id"]})
    shutil.rmtree(tmp_path / "runs" / "run-1")
    assert answer(serve()) == "2001" and "run-1 can't be opened" in caplog.text
    (tmp_path / "runs" / "run-1.jsonl").unlink()
    assert taught(client)["runs"][0]["id"] == "run-2"


def test_asking_and_labelling_go_on_until_it_is_stopped(serve, tmp_path):
    (hold := tmp_path / "hold").touch()
    client = serve(train=[*TRAIN, f"--hold={hold}"])
    add_labels(client, range(20))
    client.post("/api/teach")
    until(lambda: client.get("/api/teach").json()["job"]["fraction"] == 0.4)
    assert client.post("/api/teach").status_code == 409
    add_labels(client, [20])
    assert answer(client) == "2001" and client.get("/api/status").json()["teaching"]
    stopped = client.post("/api/teach/stop").json()
    assert (stopped["job"]["state"], stopped["runs"], stopped["can_start"]) == ("stopped", [], True)
    assert visible(tmp_path / "runs") == {"server.json"}
    hold.unlink()
    assert taught(client)["runs"][0]["labels"] == 21


def test_a_failure_is_told_in_trainings_own_words(serve, tmp_path):
    add_labels(client := serve(train=[*TRAIN, "--fail=The disk is full."]), range(20))
    job = taught(client)["job"]
    assert (job["state"], job["error"]) == ("failed", "The disk is full.")
    assert visible(tmp_path / "runs") == {"server.json"}


@pytest.mark.parametrize(
    ("count", "passages", "mended", "broken", "verdict"),
    [
        (0, 1, 0, 0, "too_few"),
        (80, 9, 80, 0, "too_few"),
        (20, 20, 2, 1, "too_few"),
        (80, 80, 5, 4, "unclear"),
        (80, 80, 20, 2, "better"),
        (80, 80, 2, 20, "worse"),
    ],
)
def test_verdicts(count, passages, mended, broken, verdict):
    asked = [Question(passage=f"{n % passages}", question="?", answer="yes") for n in range(count)]
    old = ["no" if number < mended else "yes" for number in range(count)]
    new = ["yes" if number < count - broken else "" for number in range(count)]
    comparison, changes = compared(HeldOut(asked, 0, 0), asked, old, new)
    assert (comparison["verdict"], len(changes)) == (verdict, mended + broken)
    if count:
        assert comparison["difference"] == pytest.approx(100 * (mended - broken) / count)
        assert [each["new"]["f1"] for each in changes] == [0] * broken + [100] * mended
