import lzma
import subprocess
import sys

import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import SPLITS
from mcmemnet.data import data_dir, open_data
from mcmemnet.questions import deepmind
from tests import corpus_files as made

FILES = made.news_files()


def opened(path):
    return open_data(str(path), DataOptions(download=False))


def counts(data):
    return [len(list(data.questions(split))) for split in data.splits]


@pytest.fixture
def archive(tmp_path):
    return made.write_tar(tmp_path / "cnn.tgz", FILES)


def test_an_archive_gives_splits_subsets_and_all(archive):
    data = opened(archive)
    assert (data.task, data.splits, counts(data)) == ("cloze", SPLITS, [12, 4, 3])
    assert [q.id for q in data.questions("train", 5)] == sorted(made.ids(FILES, "training"))[:5]
    assert [q.origin for q in data.questions("all")] == [f"{archive}, {name}" for name in FILES]
    with pytest.raises(UserError, match="too few questions: 13 .* holds 12"):
        list(data.questions("train", 13))


def test_splits_are_counted_once_for_each_content(archive, monkeypatch):
    first = opened(archive)
    assert first.splits == SPLITS
    with monkeypatch.context() as patch:
        patch.setattr(deepmind, "entries", None)
        assert opened(archive).splits == SPLITS
    changed = opened(made.write_tar(archive, made.news_files(test=0)))
    assert changed.fingerprint != first.fingerprint
    assert changed.splits == ("train", "validation")


def test_folders_and_lone_files(tmp_path, archive):
    assert counts(opened(tmp_path)) == [12, 4, 3]
    made.write_folder(tmp_path, FILES)
    assert counts(opened(tmp_path)) == [12, 4, 3]
    one_split = opened(tmp_path / "cnn/questions/test")
    assert one_split.splits == ("test",)
    with pytest.raises(UserError, match="no train split: it holds test"):
        list(one_split.questions("train"))
    made.write_folder(tmp_path, {"cnn/questions/test/new.question": made.question_file()})
    assert opened(tmp_path / "cnn/questions/test").fingerprint != one_split.fingerprint
    lone = opened(made.write_folder(tmp_path, {"x.question": made.question_file()}) / "x.question")
    assert (lone.splits, [q.id for q in lone.questions("all")]) == ((), ["x"])


def test_questions_outside_the_splits_are_not_passed_over_silently(tmp_path, caplog):
    made.write_folder(tmp_path, FILES | {"stray.question": made.question_file()})
    assert counts(opened(tmp_path)) == [12, 4, 3]
    assert "1 questions" in caplog.text


def test_unclear_paths_are_refused(tmp_path, archive):
    stories = made.write_tar(tmp_path / "a/cnn.tgz", {"cnn/stories/a.story": b"Text."})
    made.write_tar(tmp_path / "dailymail.tgz", made.news_files("dailymail"))
    (tmp_path / "page" / "cnn.tgz").parent.mkdir()
    (tmp_path / "page" / "cnn.tgz").write_text("<!DOCTYPE html><p>Quota exceeded")
    for path, message in [
        (tmp_path / "page" / "cnn.tgz", "web page"),
        (stories, "stories archive"),
        (tmp_path / "absent.tgz", "no file, folder or dataset"),
        (archive / "mc160", "no MCTest"),
    ]:
        with pytest.raises(UserError, match=message):
            opened(path)
    (tmp_path / "page" / "cnn.tgz").unlink()
    with pytest.raises(UserError, match="several corpora"):
        opened(tmp_path)


@pytest.mark.parametrize("path", ["", "MCTest.zip"])
def test_mctest_archives(tmp_path, path):
    path = made.write_mctest(tmp_path) / path
    both, small = opened(path), opened(path / "mc160")
    assert (counts(both), counts(small)) == ([48] * 3, [4] * 3)
    assert ("both MC160 and MC500" in both.warnings[0], small.warnings) == (True, ())
    assert (small.task, small.stop_words) == ("choice", {"a", "the"})
    assert all(question.answer for question in small.questions("test"))
    assert both.fingerprint != small.fingerprint


def test_mctest_unpacked(tmp_path):
    stories, answers = made.mctest_files()
    path = made.write_folder(tmp_path, stories) / "MCTest/mc160.test.tsv"
    without = opened(path)
    assert "4 questions" in without.warnings[0]
    assert without.stop_words == frozenset()
    made.write_folder(tmp_path, answers)
    assert next(opened(path).questions("test")).answer == "a hat"
    assert opened(path).fingerprint != without.fingerprint
    assert counts(opened(tmp_path / "mc500")) == [44] * 3


def test_mctest_under_another_name_and_a_title(tmp_path):
    stories = made.mctest_files()[0]["MCTest/mc160.test.tsv"]
    made.write_folder(tmp_path, {"a.tsv": b"My stories\n\n" + stories})
    assert len(list(opened(tmp_path / "a.tsv").questions("all"))) == 4
    made.write_folder(tmp_path, {"a.tsv": stories.replace(b"\t", b";")})
    with pytest.raises(UserError, match="line 1 has 1 tab-separated fields"):
        opened(tmp_path / "a.tsv")


def test_cbt(tmp_path):
    archive = made.write_tar(tmp_path / "CBTest.tgz", made.cbt_files())
    assert (counts(opened(archive)), counts(opened(archive / "cn"))) == ([6] * 3, [3] * 3)
    packed = lzma.compress(made.cbt_file())
    made.write_folder(tmp_path, {"a/cbtest_NE_valid.txt.xz": packed, "mine.txt": made.cbt_file()})
    assert (opened(tmp_path / "a").splits, counts(opened(tmp_path / "a"))) == (("validation",), [2])
    assert len(list(opened(tmp_path / "mine.txt").questions("all"))) == 2


def test_the_data_folder_is_that_of_tfds_unless_given(tmp_path, monkeypatch):
    monkeypatch.setenv("TFDS_DATA_DIR", str(tmp_path))
    assert data_dir(DataOptions()) == tmp_path
    assert data_dir(DataOptions(data_dir=str(tmp_path / "mine"))) == tmp_path / "mine"


def test_a_path_needs_neither_tensorflow_nor_tfds(archive):
    script = f"""
import sys
from mcmemnet.data import open_data
from mcmemnet.core.options import DataOptions
assert list(open_data({str(archive)!r}, DataOptions()).questions("train", 2))
assert not {{"tensorflow", "tensorflow_datasets"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("deepmind-sample/cnn.tgz", [328, 35, 83]),
        ("mctest/mc160", [280, 120, 240]),
        ("mctest/mc500", [1200, 200, 600]),
        ("cbt", [2000]),
    ],
)
def test_real_corpora(corpora, path, expected):
    data = opened(corpora / path)
    assert counts(data) == expected
    assert all(question.answer in question.candidates for question in data.questions("all"))
