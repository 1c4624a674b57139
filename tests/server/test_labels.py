import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.teaching.labels.words import snapped
from tests.server.fakes import label

PASSAGE = "👩‍🔬 Zoe\u0308 paid 1,250.50 for the café in 1987."


def listed(client, **query):
    return client.get("/api/labels", params=query).json()["labels"]


def as_training_reads(path):
    dataset = open_data(str(path), DataOptions(download=False))
    return {
        (split, each.question, each.passage, each.answer, each.answer_starts, each.no_answer)
        for split in dataset.splits
        for each in dataset.questions(split)
    }


@pytest.mark.parametrize(
    ("passage", "selected", "whole"),
    [
        (PASSAGE, "oe", "Zoe\u0308"),
        (PASSAGE, " the caf", "the café"),
        (PASSAGE, "250", "1,250.50"),
        (PASSAGE, "🔬", "👩‍🔬"),
        (PASSAGE, "1987", "1987"),
        ("東京は大きい", "東京", "東京"),
    ],
)
def test_a_selection_snaps_to_whole_words(passage, selected, whole):
    start = passage.index(selected)
    assert passage[slice(*snapped(passage, start, start + len(selected)))] == whole


def remove(client, seen):
    address = f"/api/labels/{seen['id']}"
    return client.delete(address, params={"version": seen["version"]}).raise_for_status().json()


def test_adding_changing_removing_and_undoing(serve, tmp_path):
    client, path = serve(), tmp_path / "labels.jsonl"
    first = label(client, PASSAGE, "98", document="a.pdf", page=3, passage_start=0)["label"]
    assert PASSAGE[first["start"] : first["end"]] == first["answer"] == "1987"
    assert (first["document"], first["page"], first["passage_start"]) == ("a.pdf", 3, 0)
    label(client, "Nothing here.", question="Who?")
    before = path.read_bytes()

    again = label(client, PASSAGE, "café", replaces=first["version"])
    assert again["previous"] == first and len(listed(client)) == 2
    edit = {"question": "What?", "version": again["label"]["version"]}
    reworded = client.put(f"/api/labels/{first['id']}", json=edit).json()
    assert [each["answer"] for each in listed(client, contains="WHAT")] == ["café"]
    removed = remove(client, reworded["label"])
    assert [each["question"] for each in listed(client)] == ["Who?"]

    for change in (removed, reworded, again):
        undone = client.post("/api/labels/undo", json={"undo": change["undo"]}).json()
    assert path.read_bytes() == before
    redone = client.post("/api/labels/undo", json={"undo": undone["undo"]}).json()
    assert redone["label"]["answer"] == "café"


def test_no_write_replaces_what_its_author_has_not_seen(serve):
    client = serve()
    added = label(client, PASSAGE, "1987")
    address, stale = f"/api/labels/{added['label']['id']}", {"version": added["label"]["version"]}
    label(client, PASSAGE, "café", replaces=stale["version"])
    other = label(client, PASSAGE, "paid", "Did what?")["label"]
    reworded = {"question": "When?", "version": other["version"]}
    replies = [
        client.put(address, json=stale | {"no_answer": True}),
        client.delete(address, params=stale),
        client.post("/api/labels/undo", json={"undo": added["undo"]}),
        client.put(f"/api/labels/{other['id']}", json=reworded),
    ]
    assert [reply.status_code for reply in replies] == [409] * 4
    for unseen in ({}, {"version": ""}):
        edit = unseen | {"no_answer": True}
        for reply in (client.put(address, json=edit), client.delete(address, params=unseen)):
            assert reply.status_code == 422 and '"version" is' in reply.json()["error"]
    assert [each["answer"] for each in listed(client)] == ["paid", "café"]


def test_a_bad_label_is_refused(serve):
    client = serve()
    for fields, said in [
        ({}, "start and end"),
        ({"start": 2, "end": 99}, "characters"),
        ({"start": 1, "end": 2}, "no words"),
        ({"start": 2, "end": 5, "no_answer": True}, "not both"),
        ({"start": 3, "end": 6, "answer": "Ann"}, "not UTF-16"),
        ({"no_answer": True, "question": "?" * 5000}, "Shorten"),
    ]:
        body = {"question": "Who?", "passage": "😀 Ann left."} | fields
        reply = client.post("/api/labels", json=body)
        assert reply.status_code == 422 and said in reply.json()["error"]
    assert listed(client) == []


def test_training_reads_the_file_and_each_download_alike(serve, tmp_path):
    client = serve()
    odd = [
        "NA",
        "None",
        "007",
        "1.50",
        "[1, 2]",
        '"Yes", he said',
        "a|b",
        "two\r\nlines",
        "a\u2028b",
    ]
    for number, answer in enumerate(odd * 5):
        label(
            client, f" 😀 {answer} or {answer} ({number})\n", answer, document=f"{number % 3}.txt"
        )
    label(client, PASSAGE)
    expected = {
        (each["split"], "When?", each["passage"], each["answer"], starts, each["no_answer"])
        for each in listed(client)
        for starts in [() if each["no_answer"] else (each["start"],)]
    }
    assert {row[3] for row in expected} == {"", *odd}
    assert as_training_reads(tmp_path / "labels.jsonl") == expected
    for format, name in [("jsonl", "a.jsonl"), ("squad", "a.json"), ("csv", "a.csv")]:
        (tmp_path / name).write_bytes(client.get(f"/api/labels/download?format={format}").content)
        assert as_training_reads(tmp_path / name) == expected, format


def test_no_cell_is_a_formula_and_the_answer_still_reads_back(serve, tmp_path):
    client = serve()
    label(client, "=SUM(A1) gave -40 degrees", "-40", "+How cold?", document="@a.txt")
    content = client.get("/api/labels/download?format=csv").content
    _, row = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert not any(cell.startswith(tuple("=+-@")) for cell in row)
    (tmp_path / "a.csv").write_bytes(content)
    ((_, _, passage, answer, (start,), _),) = as_training_reads(tmp_path / "a.csv")
    assert passage[start : start + 3] == answer == "-40"


def test_overlapping_passages_of_a_document_share_a_split(serve):
    client = serve()
    for number in range(30):
        label(client, f"Part {number} of the text.", document="a.txt", passage_start=10 * number)
    assert len({each["split"] for each in listed(client)}) == 1


def test_a_label_may_have_several_right_answers(serve, tmp_path):
    client, also = serve(), [{"start": 9, "end": 10}, {"start": 0, "end": 3}]
    added = label(client, "Ann and Bob came.", "Ann", also=also)["label"]
    assert (added["answer"], added["also"]) == ("Ann", [{"start": 8, "end": 11}])
    for format, name in [("jsonl", "a.jsonl"), ("squad", "a.json"), ("csv", "a.csv")]:
        (tmp_path / name).write_bytes(client.get(f"/api/labels/download?format={format}").content)
        (read,) = open_data(str(tmp_path / name), DataOptions(download=False)).questions("all")
        assert (read.answers, read.answer_starts) == (("Ann", "Bob"), (0, 8))


def test_an_answer_without_an_offset_is_placed_as_whole_words_or_not_at_all(serve, tmp_path):
    passage = "In 2019 Ann sold 20 goats."
    rows = [{"passage": passage, "question": f"{a}?", "answer": a} for a in ("20", "twenty")]
    (tmp_path / "labels.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    client = serve()
    (tmp_path / "a.json").write_bytes(client.get("/api/labels/download?format=squad").content)
    (paragraph,) = json.loads((tmp_path / "a.json").read_bytes())["data"][0]["paragraphs"]
    assert [each["answers"] for each in paragraph["qas"]] == [
        [{"text": "20", "answer_start": 17}],
        [{"text": "twenty"}],
    ]
    assert {row[3] for row in as_training_reads(tmp_path / "a.json")} == {"20", "twenty"}
    assert client.get("/api/status").json()["labels"]["misplaced"] == 1


def test_documents_that_share_a_passage_each_keep_their_label_and_its_id(serve, tmp_path):
    client = serve()
    a, b, c = (label(client, PASSAGE, "1987", document=name)["label"] for name in "abc")
    assert label(client, PASSAGE, "café", document="b", replaces=b["version"])["previous"] == b
    remove(client, a)
    assert [(each["id"], each["answer"]) for each in listed(serve())] == [
        (c["id"], "1987"),
        (b["id"], "café"),
    ]
    assert len(as_training_reads(tmp_path / "labels.jsonl")) == 2


def test_what_the_first_release_of_the_server_stored_still_opens(serve, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "stored/server_1", tmp_path, dirs_exist_ok=True)
    before = (tmp_path / "labels.jsonl").read_bytes()
    client = serve({"mill.txt": "The mill opened in 1987."})
    labels = client.get("/api/labels").json()["labels"]
    assert [(each["answer"], each["start"], each["page"]) for each in labels[-2:]] == [
        ("", 0, None),
        ("in 1987", 22, 3),
    ]
    assert len(labels) == len(as_training_reads(tmp_path / "labels.jsonl")) == 16
    teaching = client.get("/api/teach").json()
    assert (teaching["reader"]["id"], teaching["previous"]["id"]) == ("run-1", "base")
    assert client.get("/api/teach/runs/run-1/changes").json()["changes"]
    assert client.get("/api/status").json()["queue"] == {
        "total": 1,
        "remaining": 0,
        "order": "random",
    }
    assert (tmp_path / "labels.jsonl").read_bytes() == before
