import base64
import csv
import io

from PIL import Image

from tests.document_files import lines, pdf
from tests.review import invoices


def test_a_table_is_made_checked_and_downloaded(serve):
    client = serve(invoices.texts(range(5)), review=True)
    added = client.post("/api/table/columns", json={"name": " Invoice  date "}).json()
    assert (added["name"], added["kind"]) == ("Invoice date", "date")
    sheet = base64.b64encode(b"file;Owed;Notes\ninvoice-00;100;ask Bo\ninvoice-99;1;\n").decode()
    uploaded = client.post("/api/table/upload", json={"name": "a.csv", "content": sheet}).json()
    assert (uploaded["columns"], uploaded["cells"]) == (1, 1)
    assert all(lost in " ".join(uploaded["warnings"]) for lost in ("invoice-99", "Notes"))

    table = client.get("/api/table", params={"wait": True}).json()
    owed = table["columns"][1]["id"]
    assert table["cells"][owed]["state"][0] == "checked"
    assert table["cells"][added["id"]]["text"][4] == "2031-03-17"
    quiet = client.get("/api/table", params={"since": table["version"]}).json()
    assert (quiet["rows"], quiet["cells"]) == (None, {})

    cell = client.post("/api/table/next", json={"column": owed, "at_random": True}).json()["cell"]
    at = {"document": cell["document"], "column": owed}
    check = at | {"values": [{"text": "$7"}], "as_offered": True}
    assert client.put("/api/table/cell", json=check).is_success
    assert client.put("/api/table/cell", json=check).json()["code"] == "conflict"
    news = client.get("/api/table", params={"since": table["version"], "wait": True}).json()
    assert list(news["cells"]) == [owed]
    assert (news["cells"][owed]["state"], news["cells"][owed]["text"]) == (["checked"], ["7"])
    assert [news["columns"][1]["audit"][count] for count in ("drawn", "right")] == [1, 0]

    downloaded = client.get("/api/table/download", params={"format": "csv"})
    rows = list(csv.DictReader(io.StringIO(downloaded.content.decode("utf-8-sig"))))
    assert {row["document"]: row["Owed"] for row in rows}[cell["document"]] == "7"
    assert client.get("/api/table/cell", params=at | {"column": "x"}).status_code == 404
    bad = client.post("/api/table/upload", json={"name": "a.csv", "content": "é"})
    assert "base64" in bad.json()["error"]


def test_a_server_without_documents_says_that_it_has_no_table(serve):
    assert serve().get("/api/table").json()["code"] == "unavailable"


def test_the_original_is_given_with_its_words_places(serve, tmp_path):
    (tmp_path / "docs").mkdir()
    file = tmp_path / "docs/two.pdf"
    file.write_bytes(pdf(lines("The mill opened."), lines("It closed in 1999.", y=400)))
    client = serve({"plain.txt": "A note."})
    named = {"name": "two.pdf"}
    original = client.get("/api/original", params=named).json()
    text, second = "\n\n".join(one["text"] for one in original["blocks"]), original["pages"][1]
    reach = {"page": 2, "start": second["start"], "end": second["end"]}
    words = client.get("/api/original/words", params=named | reach).json()["words"]
    assert [text[start:end] for start, end, *_ in words] == ["It", "closed", "in", "1999."]

    page = client.get("/api/original/page", params=named | {"page": 2, "width": 600})
    picture = Image.open(io.BytesIO(page.content)).convert("L")
    assert picture.size == (600, 600 * second["shape"])
    box = [share * side for share, side in zip(words[-1][2:], picture.size * 2, strict=True)]
    assert picture.crop(box).getextrema()[0] < 128

    assert client.get("/api/original", params={"name": "plain.txt"}).json()["pages"] == []
    for name, number in (("two.pdf", 3), ("plain.txt", 1), ("../labels.jsonl", 1)):
        reply = client.get("/api/original/page", params={"name": name, "page": number})
        assert reply.status_code == 404


def test_a_question_is_limited_to_a_document_or_a_pattern(serve):
    years = {"a/mill.txt": 1901, "b/mill.txt": 1902, "b/old [2].txt": 1903}
    client = serve({name: f"The mill opened in {year}." for name, year in years.items()})

    def asked(document):
        body = {"question": "When did the mill open?", "document": document}
        reply = client.post("/api/ask", json=body).json()
        return reply.get("error") or {one["answer"] for one in (reply, *reply["others"])}

    assert asked("b/mill.txt") == {"1902"}
    assert asked("OLD [2]") == {"1903"}
    assert asked("*/Mill.*") == {"1901", "1902"}
    assert asked("b") == {"1902", "1903"}
    assert "may be a/mill.txt" in asked("mill")
    assert "No document is named" in asked("weir")
