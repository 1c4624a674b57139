import gzip
import json

import pytest

from launch._command import run
from launch.make_questions import MakeOptions, main
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.data.making import from_articles

TEXT = (
    "Ivo Kask bought the old mill from Acme last spring. The mill had been run by Acme for years. "
    "Workers at the mill in Tartu welcomed Kask with a party."
)


@pytest.fixture
def make(tmp_path, capsys):
    def make(source, *flags):
        output = tmp_path / "out.jsonl"
        run(main, MakeOptions, [f"--input={source}", f"--output={output}", *flags])
        lines = output.read_text("utf-8").splitlines()
        return json.loads(capsys.readouterr().out), [json.loads(line) for line in lines]

    return make


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "documents").mkdir()
    return tmp_path / "documents"


def test_summaries_become_questions(make, tmp_path):
    highlights = ["NEW: Kask buys a mill in Tartu", "The mill is near Oslo", "Acme sells Acme mill"]
    rows = [{"id": "a1", "article": TEXT, "highlights": highlights}, {"article": ""}]
    source = tmp_path / "news.jsonl.gz"
    source.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    counts, questions = make(source)
    assert list(counts.values()) == [2, 1, 0, 2]
    assert {(q["question"], q["answer"]) for q in questions} == {
        ("@placeholder buys a mill in Tartu", "Ivo Kask"),
        ("Kask buys a mill in @placeholder", "Tartu"),
    }
    assert [q["id"] for q in questions] == ["a1-01", "a1-02"]
    assert {q["passage"] for q in questions} == {TEXT}
    assert len(make(source, "--overwrite", "--per_article=1")[1]) == 1


def test_sentences_are_blanked_and_left_out(make, folder):
    (folder / "mill.txt").write_text(TEXT)
    (folder / "plain.txt").write_text("Nothing has a name.")
    counts, questions = make(folder)
    assert counts["articles_without_questions"] == 1
    # Where the full name went with its sentence, the surname is what is left to find.
    assert sorted(q["answer"] for q in questions) == ["Acme", "Acme", "Ivo Kask", "Kask"]
    for question in questions:
        assert all(name in question["passage"] for name in question["candidates"])
        assert max(question["question"].split("@placeholder"), key=len) not in question["passage"]
    assert len({q["passage_id"] for q in questions}) == 1


def test_terms(make, folder, tmp_path):
    (folder / "a.txt").write_text("Give aspirin for a mild fever. Never mix aspirin with warfarin.")
    (tmp_path / "terms.txt").write_text("Aspirin\nWarfarin\n")
    _, (question,) = make(folder, f"--terms={tmp_path / 'terms.txt'}")
    assert (question["question"], question["answer"]) == (
        "Give @placeholder for a mild fever.",
        "Aspirin",
    )


def test_a_long_document_is_cut_into_passages(make, folder):
    paragraphs = [TEXT.replace("mill", f"mill {number}") for number in range(200)]
    (folder / "long.txt").write_text("\n\n".join(paragraphs))
    _, questions = make(folder)
    assert len({q["id"] for q in questions}) == len(questions) > from_articles.PER_ARTICLE
    assert max(len(q["passage"]) for q in questions) <= from_articles.SECTION_CHARACTERS


@pytest.mark.parametrize(
    ("text", "existing", "message"),
    [
        (None, None, "holds no articles"),
        ("no names", None, "--terms"),
        (TEXT, "mine", "--overwrite"),
    ],
)
def test_refusals_leave_the_output_alone(make, folder, tmp_path, capsys, text, existing, message):
    output = tmp_path / "out.jsonl"
    for path, content in [(folder / "a.txt", text), (output, existing)]:
        if content:
            path.write_text(content)
    with pytest.raises(SystemExit, match="2"):
        make(folder)
    assert message in capsys.readouterr().err
    assert (output.read_text() if output.exists() else None) == existing


def test_a_folder_of_documents_opens_as_data_divided_by_article(folder):
    for number in range(10):
        (folder / f"{number}.txt").write_text(TEXT.replace("mill", f"mill {number}"))
    data = open_data(str(folder), DataOptions(download=False))
    articles = [{q.id.split("-")[0] for q in data.questions(split)} for split in data.splits]
    assert list(map(len, articles)) == [8, 1, 1]
    assert data.source_split == "all" and "rule-made" in data.warnings[-1]


@pytest.mark.parametrize(
    "output", ["documents/articles.jsonl", "link/articles.jsonl", "terms.jsonl"]
)
def test_no_input_is_replaced(folder, tmp_path, capsys, output):
    (folder / "articles.jsonl").write_text(json.dumps({"article": TEXT}))
    (tmp_path / "terms.jsonl").write_text("mill")
    (tmp_path / "link").symlink_to(folder)
    before = (tmp_path / output).read_text()
    flags = [f"--input={folder}", f"--terms={tmp_path}/terms.jsonl", "--overwrite"]
    with pytest.raises(SystemExit, match="2"):
        run(main, MakeOptions, [*flags, f"--output={tmp_path / output}"])
    assert "is the same file as" in capsys.readouterr().err
    assert (tmp_path / output).read_text() == before


def test_an_earlier_output_among_the_documents_is_replaced(make, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT.replace("Ivo", "Ivö"), "cp1252")
    first = make(tmp_path, "--text_encoding=cp1252")
    assert "Ivö" in first[1][0]["passage"]
    assert make(tmp_path, "--text_encoding=cp1252", "--overwrite") == first
