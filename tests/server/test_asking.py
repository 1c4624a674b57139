import queue
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

from mcmemnet import Library, Question
from mcmemnet.server import documents, scheduler
from tests.server.fakes import FakeReader, label, until

DOCUMENTS = {"mill.txt": "The mill opened in 1987.", "b/dam.md": "# Dam\n\nIt was built in 1950."}


def ask(client, question="When did the mill open?", **more):
    return client.post("/api/ask", json={"question": question, **more})


def test_it_answers_as_the_library_and_the_reader_do(serve):
    client = serve(DOCUMENTS)
    library = Library(client.service.documents.index, FakeReader())
    assert ask(client).json() == library.ask("When did the mill open?").to_dict()
    assert ask(client).json()["answer"] == "1987"
    assert ask(client, "Xylophones?").json()["status"] == "no_answer"
    own = ask(client, passage="😀 in 2001", id="a").json()
    assert (own["id"], own["answer"], own["start"], own["end"]) == ("a", "2001", 5, 9)


def test_a_server_says_which_flag_it_lacks(serve):
    client = serve(labels=False)
    assert ask(client, passage="in 2001").json()["answer"] == "2001"
    for reply, flag in [(ask(client), "--documents"), (client.get("/api/teach"), "--labels")]:
        assert reply.status_code == 409 and flag in reply.json()["error"]
    status = client.get("/api/status").json()
    assert status["documents"] is status["labels"] is None


BAD_REQUESTS = [
    ("{", "one JSON object"),
    ("[]", "one JSON object"),
    ("{}", '"question" is missing'),
    ('{"question": " "}', '"question" is empty'),
    ('{"question": 5}', '"question" must be text'),
    ('{"question": "When?", "passage": ""}', '"passage" is empty'),
    ('{"question": "When?", "pasage": "x"}', '"pasage" is not a field'),
    ('{"question": "When \\ud83d?"}', "half of a character"),
    ('{"question": "When?", "candidates": ["a"]}', "need a passage"),
]


def test_a_bad_request_is_told_why(serve):
    client, headers = serve(DOCUMENTS), {"Content-Type": "application/json"}
    for body, said in BAD_REQUESTS:
        reply = client.post("/api/ask", content=body, headers=headers)
        assert reply.status_code == 422 and said in reply.json()["error"], body


def test_questions_that_wait_are_read_together_and_one_too_many_gets_503(serve):
    reader = FakeReader()
    client = serve(reader=reader, most_waiting=5)
    reader.gate.clear()
    with ThreadPoolExecutor(8) as pool:
        replies = []
        for number in range(scheduler.WORKERS + 5):
            replies.append(pool.submit(ask, client, passage=f"in {2000 + number}"))
            until(lambda: len(reader.batches) + client.service.scheduler.waiting == len(replies))
        refused = ask(client, passage="in 1999")
        health = client.get("/api/health").json()
        reader.gate.set()
    assert (refused.status_code, refused.json()["code"]) == (503, "busy")
    assert int(refused.headers["Retry-After"]) >= 1
    assert health == {"status": "ok", "waiting": 5}
    assert [each.result().json()["answer"] for each in replies] == [*map(str, range(2000, 2007))]
    assert reader.batches == [1, 1, 5]
    assert ask(client, passage="in 1999").is_success


def test_long_passages_never_hold_a_short_question(serve):
    long_ones = threading.Event()

    class SlowOnLong(FakeReader):
        def _read(self, question):
            assert len(question.passage) < 100 or long_ones.wait(30)
            return super()._read(question)

    client = serve(DOCUMENTS, reader=SlowOnLong(), most_waiting=14)
    long = Question(passage="It rained in 1950. " * 5000, question="When?")
    waiting = []
    for number in range(16):
        waiting.append(client.service.scheduler.submit(long))
        until(lambda number=number: client.service.scheduler.waiting == max(0, number - 1))
    assert ask(client, passage=long.passage).status_code == 503
    assert [ask(client, **more).json()["answer"] for more in ({}, {"passage": "2001"})] == [
        "1987",
        "2001",
    ]
    assert not any(each.done() for each in waiting)
    long_ones.set()
    assert {each.result()["answer"] for each in waiting} == {"1950"}


def test_less_work_overtakes_more_but_not_for_ever(monkeypatch):
    monkeypatch.setattr(scheduler, "WORKERS", 1)
    started, finish = queue.Queue(), threading.Semaphore(0)

    def answer(asked):
        started.put(len(asked[0].passage) // 10_000)
        return finish.acquire(timeout=30) and [{}]

    def submit(size):
        taking.submit(Question(passage="a" * size * 10_000, question="?"))

    taking, order = scheduler.Scheduler(answer, 9), []
    submit(1)
    assert started.get(timeout=30) == 1
    submit(4)
    for _ in range(5):
        submit(1)
        finish.release()
        order.append(started.get(timeout=30))
    finish.release(9)
    taking.close()
    assert order == [1, 1, 1, 4, 1]


def test_one_question_that_fails_spares_its_batch():
    reader = FakeReader()
    reader.gate.clear()
    taking = scheduler.Scheduler(
        lambda asked: [1 / len(a.answer) for a in reader.answer_all(asked)], 9
    )
    futures = []
    for passage in ["2000", "2001", "2002", "none", "2003"]:
        futures.append(taking.submit(Question(passage=passage, question="When?")))
        until(lambda: len(reader.batches) == min(len(futures), scheduler.WORKERS))
    reader.gate.set()
    assert isinstance(futures.pop(3).exception(), ZeroDivisionError)
    assert [future.result() for future in futures] == [0.25] * 4
    taking.close()


def test_changed_documents_are_picked_up(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "REFRESH_SECONDS", 0.02)
    client, folder = serve(DOCUMENTS), tmp_path / "docs"
    (folder / "mill.txt").write_text("The mill opened in 1988.")
    (folder / "empty.txt").touch()
    until(lambda: ask(client).json()["answer"] == "1988")
    unread = until(lambda: client.get("/api/documents").json()["unread"])
    assert unread == [{"name": "empty.txt", "reason": "it is empty"}]

    folder.rename(tmp_path / "away")
    until(lambda: client.get("/api/status").json()["documents"]["error"])
    assert ask(client).json()["answer"] == "1988"
    shutil.rmtree(tmp_path / "away" / "b")
    (tmp_path / "away").rename(folder)
    until(lambda: client.get("/api/documents").json()["documents"] == ["mill.txt"])
    until(lambda: not client.get("/api/status").json()["documents"]["error"])


def test_an_answers_offsets_hold_in_its_document(serve):
    client = serve(DOCUMENTS)
    answer = ask(client, "When was the dam built?").json()
    blocks = client.get("/api/document", params={"name": answer["document"]}).json()["blocks"]
    text = "\n\n".join(block["text"] for block in blocks)[answer["passage_start"] :]
    assert text[answer["start"] : answer["end"]] == "1950"
    found = client.get("/api/documents", params={"contains": "DAM"}).json()
    assert (found["total"], found["documents"]) == (1, ["b/dam.md"])


def test_the_servers_own_files_are_not_documents(serve, tmp_path):
    (tmp_path / "docs").symlink_to(".")
    client = serve({"mill.txt": DOCUMENTS["mill.txt"]})
    label(client, "The mill opened in 2222.", "2222")
    client.put("/api/queue/questions", json={"questions": ["When did the mill open?"]})
    client.service.documents.index.refresh()
    listed = client.get("/api/documents").json()
    assert listed["documents"] == ["mill.txt"]
    assert {file["name"] for file in listed["unread"]} <= {"docs", "cache/"}


def test_the_description_covers_the_api(serve):
    client = serve()
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/api/ask", "/api/health", "/api/labels/{id}", "/api/teach"} <= paths.keys()
    assert "DocumentsAnswer" in str(paths["/api/ask"]["post"]["responses"]["200"])
    assert client.get("/docs").json()["code"] == "not_found"
