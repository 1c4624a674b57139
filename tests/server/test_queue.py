import dataclasses

import pytest

from mcmemnet import Question
from tests.server.fakes import FakeReader, label, until

QUESTIONS = [
    Question(passage=f"It opened in 1987, sure {number}.", question="When?") for number in range(60)
]
DOCUMENTS = {"mill.txt": "The mill opened in 1987.", "dam.txt": "Goats graze here."}


def offered(client, count=1, skip=()):
    return client.post("/api/queue/next", json={"count": count, "skip": list(skip)}).json()


def accept(client, item):
    more = {"question": item["question"], "item": item["id"], "document": item.get("document")}
    return label(client, item["passage"], item["proposal"]["answer"], **more)


def label_all(client):
    """Returns the split and the confidence of each item, in the order in which they came."""
    order = []
    while items := offered(client)["items"]:
        order.append(
            (accept(client, items[0])["label"]["split"], items[0]["proposal"]["confidence"])
        )
    return order


def test_the_least_sure_come_first_but_held_out_questions_come_at_random(serve, tmp_path):
    at_random = label_all(serve(questions=QUESTIONS, order="random"))
    (tmp_path / "labels.jsonl").unlink()
    reader = FakeReader()
    client = serve(questions=QUESTIONS, order="least_sure", reader=reader)
    offered(client)
    until(lambda: sum(reader.batches) == len(QUESTIONS))
    by_doubt = label_all(client)

    def training(order):
        return [sure for split, sure in order if split == "train"]

    def held_out(order):
        return [(turn, *item) for turn, item in enumerate(order) if item[0] != "train"]

    assert len(at_random) == len(QUESTIONS)
    assert training(by_doubt) == sorted(training(at_random)) != training(at_random)
    assert held_out(by_doubt) == held_out(at_random) != []


@pytest.mark.parametrize("order", ["random", "least_sure"])
def test_skipping_undoing_rewording_and_restarting(serve, order):
    client = serve(questions=QUESTIONS[:3] * 2, order=order)
    first, second, third = offered(client, 9)["items"]
    assert offered(client, 9, [first["id"]])["items"] == [second, third]
    client.post("/api/labels/undo", json={"undo": accept(client, first)["undo"]})
    assert offered(client)["items"] == [first]
    saved = accept(client, first)["label"]
    reworded = {"question": "Year?", "version": saved["version"]}
    client.put(f"/api/labels/{saved['id']}", json=reworded).raise_for_status()
    label(client, second["passage"])  # As from the page for asking.
    again = offered(serve(questions=QUESTIONS[:3], order=order), 9)
    assert again == {"items": [third], "total": 3, "remaining": 1, "order": order}


def test_questions_are_dropped_only_by_one_who_has_seen_them(serve):
    client = serve(DOCUMENTS)

    def put(*questions, **seen):
        return client.put("/api/queue/questions", json={"questions": questions, **seen})

    stale = put("Who?").json()["version"]
    seen = put(" Who? ", "When?").json()["version"]
    assert put("Who?").status_code == put("Who?", version=stale).status_code == 409
    assert client.get("/api/queue/questions").json()["questions"] == ["Who?", "When?"]
    assert put("Why?", version=seen).json()["questions"] == ["Why?"]


def test_a_list_is_put_to_every_document(serve):
    client = serve(DOCUMENTS)
    given = {"questions": [" When did  it open? ", "", "When did it open?"]}
    assert client.put("/api/queue/questions", json=given).json()["questions"] == [
        "When did it open?"
    ]
    items = offered(serve(DOCUMENTS), 9)["items"]
    assert {item["document"]: (item["passage"], item["proposal"]["answer"]) for item in items} == {
        "mill.txt": (DOCUMENTS["mill.txt"], "1987"),
        "dam.txt": (DOCUMENTS["dam.txt"], ""),
    }
    accept(client, items[0])
    assert offered(client, 9)["items"] == items[1:]


def test_a_question_without_a_passage_is_asked_of_the_documents(serve):
    client = serve(DOCUMENTS, questions=[Question(passage="", question="When did the mill open?")])
    (item,) = offered(client)["items"]
    assert (item["document"], item["proposal"]["answer"]) == ("mill.txt", "1987")
    accept(client, item)
    assert offered(client)["remaining"] == 0


def test_labellers_get_different_questions_until_none_is_left(serve):
    client = serve(questions=QUESTIONS[:5])

    def ids(labeller, count, **more):
        wanted = {"count": count, "labeller": labeller, **more}
        return [item["id"] for item in client.post("/api/queue/next", json=wanted).json()["items"]]

    first, second = ids("a", 3), ids("b", 3)
    assert (len(first), len(second), len({*first, *second})) == (3, 2, 5)
    assert ids("a", 3) == first and ids("b", 3, in_hand=second) == []
    assert ids("c", 3) == first[:1]
    assert ids("a", 3, skip=first[2:], in_hand=first[:2]) == []
    assert ids("b", 3, in_hand=second) == first[2:]


def test_the_answer_to_an_item_replaces_no_label_that_came_meanwhile(serve):
    client = serve(questions=QUESTIONS[:1])
    (item,) = offered(client)["items"]
    first = accept(client, item)["label"]
    accept(client, item)  # The same answer is no loss.
    late = {"question": "When?", "passage": item["passage"], "no_answer": True}
    for seen in ({}, {"item": item["id"]}, {"replaces": ""}, {"replaces": "an older version"}):
        reply = client.post("/api/labels", json=late | seen)
        assert reply.status_code == 409 and "“1987”" in reply.json()["error"]
    (now,) = client.get("/api/labels").json()["labels"]
    assert now["answer"] == first["answer"]
    assert client.post("/api/labels", json=late | {"replaces": now["version"]}).is_success


def test_no_answer_in_one_passage_leaves_its_document_and_the_folder_open(serve):
    parts = "# A\n\nThe mill is old.\n\n# B\n\nGoats graze.\n\n# C\n\nRain fell."
    asked = Question(passage="", question="When did the mill open?")
    client = serve({"mill.md": parts}, questions=[asked])
    client.put("/api/queue/questions", json={"questions": [asked.question]})
    seen = []
    for others in (2, 1, 0):
        items = offered(client, 9)["items"]
        assert sorted((item["scope"], item["others"]) for item in items) == [
            ("document", others),
            ("folder", others),
        ]
        seen.append(items[0]["passage"])
        label(client, seen[-1], None, asked.question, document="mill.md")
    assert len(set(seen)) == 3
    accept(client, offered(client)["items"][0])
    assert offered(client)["remaining"] == 1


def test_a_reader_that_gives_no_answer_still_shows_its_guess(serve):
    class Doubting(FakeReader):
        def _read(self, question):
            silence = {"answer": "", "start": 0, "end": 0, "status": "no_answer", "margin": -50.0}
            return dataclasses.replace(super()._read(question), **silence)

    asked = [Question(passage=text, question="When did the mill open?") for text in ("", "In 1987")]
    items = offered(serve(DOCUMENTS, questions=asked, reader=Doubting()), 2)["items"]
    for item in items:
        guess = item["proposal"]["guess"]
        assert item["proposal"]["answer"] == ""
        assert item["passage"][guess["start"] : guess["end"]] == guess["answer"] == "1987"
    assert len(items) == 2
