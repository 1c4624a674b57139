"""Folders as users have them: with splits in names, runs, and files that are something else."""

import json
import shutil
from pathlib import Path

import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from tests.corpus_files import write_folder

RUN = Path(__file__).parents[1] / "stored" / "format_1" / "match"
PROSE = (
    "Oren Dahl built the long pier at Skarvik. Zoë Brandt mends the nets on the long pier. "
    "In winter Oren Dahl and Zoë Brandt repair the pier at Skarvik."
)
LAYOUTS = {
    "bAbI": "1 Oren went to the pier.\n2 Where is Oren?\tpier\t1\n",
    "Daily Mail": "@placeholder mends nets\n@entity2\n@entity2 mends nets for @entity4 .\n",
    "without a header": f"{PROSE}\tWho mends?\tZoë Brandt\n" * 2,
    "Passage:": f"Passage: {PROSE}\nQuestion: Who mends?\nAnswer: Zoë Brandt\n",
}


def rows(name, count=1):
    return json.dumps([{"passage": f"{name} {n}", "question": "Who?"} for n in range(count)])


def opened(folder, files, **options):
    write_folder(folder, {name: text.encode() for name, text in files.items()})
    return open_data(str(folder), DataOptions(download=False, **options))


@pytest.mark.parametrize(
    "names",
    [
        ("train.json", "validation.json", "test.json"),
        ("train-v2.0.json", "dev-v2.0.json", "test-v2.0.json"),
        ("blood_test_train.json", "blood_test_dev.json", "blood_test_test.json"),
        ("train/blood_test.json", "dev/blood_test.json", "test/blood_test.json"),
    ],
)
def test_names_give_splits(tmp_path, names):
    data = opened(tmp_path, {name: rows(name) for name in names})
    assert [next(data.questions(split)).passage for split in data.splits] == [
        f"{name} 0" for name in names
    ]


def test_a_split_word_that_was_not_meant_is_named_as_the_cause(tmp_path):
    data = opened(tmp_path, {"blood_test_questions.json": rows("a", 9)})
    with pytest.raises(UserError, match="because a word in the name .*blood_test_questions.json"):
        list(data.questions("train"))
    with pytest.raises(UserError, match="though a word in the name .*blood_test_questions.json"):
        opened(tmp_path, {"faq.json": rows("b")})


@pytest.mark.parametrize("place", ["runs/first", "."])
def test_a_run_in_the_data_folder_changes_nothing(tmp_path, place):
    before = opened(tmp_path, {"faq.json": rows("a", 9)})
    shutil.copytree(RUN, tmp_path / place, dirs_exist_ok=True)
    after = opened(tmp_path, {"mcmemnet/made/1/questions.jsonl": rows("b"), "~$faq.xlsx": ""})
    assert (after.fingerprint, after.warnings) == (before.fingerprint, before.warnings)


def test_no_file_beside_questions_is_skipped_silently(tmp_path):
    strays = {
        "prices.csv": "item,price\nnet,4\n",
        "settings.json": '{"colour": "red"}',
        "stories.txt": LAYOUTS["bAbI"],
        "notes.txt": PROSE,
        "old.xls": "",
        "faq.json": rows("the same"),
    }
    questions = {"faq.jsonl": rows("a"), "more.txt": "Title\npassage\tquestion\nB\tWho?\n"}
    data = opened(tmp_path, strays | questions | {"README.md": "passage,question\nx,y\n"})
    assert [question.passage for question in data.questions("all")] == ["a 0", "B"]
    assert all(name in " ".join(data.warnings) for name in strays)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("test.csv", "body,question\na,b\n", "no 'passage'"), ("more.jsonl", "{", "not valid JSON")],
)
def test_a_faulty_question_file_stops_the_others(tmp_path, name, text, message):
    with pytest.raises(UserError, match=message):
        opened(tmp_path, {"train.json": rows("a"), name: text})


def test_strays_among_documents(tmp_path):
    documents = {f"{folder}/{n}.txt": f"{PROSE} It has {n} posts." for n, folder in enumerate("ab")}
    data = opened(tmp_path, documents | {"test/c.txt": PROSE, "prices.csv": "item,price\nnet,4\n"})
    assert data.splits == ("train", "validation", "test")
    for said in ("rule-made", "prices.csv", "test/c.txt"):
        assert said in " ".join(data.warnings)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        *(("mine.txt", text, layout) for layout, text in LAYOUTS.items()),
        ("mine.csv", f"text,Frage,Antwort\n{PROSE},Wer flickt?,Zoë\n", "'Frage' suggests"),
        ("mine.csv", f"text,query,label\n{PROSE},net mender,Zoë\n", "'query' suggests"),
        ("mine.csv", f"body,question\n{PROSE},Who mends?\n", "no 'passage'"),
        ("questions.json", '[{"passage": ', "not valid JSON"),
    ],
)
def test_a_labelled_file_never_becomes_made_questions(tmp_path, name, text, message):
    with pytest.raises(UserError, match=message):
        opened(tmp_path, {name: text, "notes.txt": PROSE})
    with pytest.raises(UserError, match=message):
        open_data(str(tmp_path / name), DataOptions(download=False))


def test_the_unused_columns_of_articles_are_named(tmp_path):
    data = opened(tmp_path, {"news.csv": f"title,text,topic\nWho mends?,{PROSE},sea\n"})
    assert "rule-made. These columns are not used: title, topic." in data.warnings[-1]
