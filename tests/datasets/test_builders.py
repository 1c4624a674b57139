import concurrent.futures
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import tensorflow_datasets as tfds

import mcmemnet_datasets
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import SPLITS
from mcmemnet.data import opening, sha256
from mcmemnet_datasets import CnnQa, DailymailQa, builder, cloze
from tests import corpus_files

FILES = corpus_files.news_files()


@pytest.fixture
def archive(manual):
    return corpus_files.write_tar(manual / "cnn.tgz", FILES)


@pytest.fixture
def passes(monkeypatch):
    """The archives that the news builders have read."""
    read, members = [], cloze.archive_members
    monkeypatch.setattr(cloze, "archive_members", lambda path: read.append(path) or members(path))
    return read


def assert_same(prepared, direct):
    assert (prepared.splits, prepared.task) == (direct.splits, direct.task)
    for split in SPLITS:
        by_id = sorted(direct.questions(split), key=lambda question: question.id)
        assert list(prepared.questions(split)) == by_id
    assert list(prepared.questions("all", 3)) == list(direct.questions("all", 3))


def test_every_builder_can_be_named():
    names = {getattr(mcmemnet_datasets, name).name for name in mcmemnet_datasets.__all__}
    assert names == set(opening.BUILDERS)


def test_a_name_and_a_path_give_the_same_questions(prepare, manual, archive, capsys):
    corpus_files.write_mctest(manual)
    corpus_files.write_tar(manual / "cbt.tar.gz", corpus_files.cbt_files())
    assert_same(prepare("cnn_qa/full"), prepare(str(archive)))
    assert_same(prepare("cbt/cn"), prepare(f"{manual}/cbt.tar.gz/cn"))
    assert_same(prepare("mctest/mc500"), prepare(f"{manual}/MCTest.zip/mc500"))
    assert prepare("mctest/mc500").stop_words == {"a", "the"}
    assert capsys.readouterr() == ("", "")


def test_mctest_needs_its_answers_but_not_its_stop_words(prepare, manual):
    (corpus_files.write_mctest(manual) / "stopwords.txt").unlink()
    assert "without the authors' stopwords.txt" in prepare("mctest/mc160").warnings[-1]
    (manual / "MCTestAnswers.zip").unlink()
    with pytest.raises(UserError, match="MCTestAnswers.zip is not in"):
        prepare("mctest/mc500")


def test_a_subset_takes_the_smallest_ids_in_one_pass_once(prepare, manual, passes, monkeypatch):
    files = corpus_files.news_files("dailymail")
    corpus_files.write_tar(manual / "dailymail.tgz", files)
    sizes = {"train": 5, "validation": 2, "test": 3}
    monkeypatch.setattr(DailymailQa.builder_configs["55k"], "sizes", sizes)
    for (split, size), folder in zip(sizes.items(), ["training", *SPLITS[1:]], strict=True):
        questions = prepare("dailymail_qa/55k").questions(split)
        assert [question.id for question in questions] == sorted(corpus_files.ids(files, folder))[
            :size
        ]
    assert len(passes) == 1


def test_an_unofficial_archive_is_flagged_and_never_mixed_up(prepare, archive, tmp_path):
    digest, first = sha256(archive), prepare("cnn_qa/full")
    assert "not the official" in first.warnings[0]
    assert digest in first.warnings[0]
    archive.unlink()
    assert prepare("cnn_qa/full").warnings == first.warnings
    corpus_files.write_tar(archive, corpus_files.news_files(training=5))
    with pytest.raises(UserError, match=f"{digest}.*another --data_dir"):
        prepare("cnn_qa/full")
    assert prepare("cnn_qa/full", data_dir=tmp_path / "other").fingerprint != first.fingerprint


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "--nodownload"),
        (lambda path: path.write_text("\n<html>Virus scan warning"), "web page"),
        (lambda path: path.write_bytes(path.read_bytes()[:600]), "truncated"),
        (
            lambda path: corpus_files.write_tar(path, {"cnn/stories/a.story": b"A."}),
            "stories archive",
        ),
        (
            lambda path: corpus_files.write_tar(path, corpus_files.news_files("dailymail")),
            "dailymail questions",
        ),
        (lambda path: None, "too few questions.*11,000.*holds 12"),
    ],
)
def test_a_failure_names_its_cause_and_the_remedy(prepare, manual, archive, spoil, cause):
    spoil(archive)
    with pytest.raises(UserError, match=f"(?s){cause}.*Get cnn.tgz from .* put it in {manual}"):
        prepare("cnn_qa/11k")


def test_mistaken_names_and_folders(prepare, manual):
    with pytest.raises(UserError, match="cnn_qa/11k, cnn_qa/22k"):
        prepare("cnn_qa/12k")
    with pytest.raises(UserError, match="--manual_dir must be a folder"):
        prepare("cnn_qa/11k", manual_dir=manual / "absent")


def test_a_malformed_question_is_named(prepare, manual):
    corpus_files.write_tar(manual / "cnn.tgz", FILES | {"cnn/questions/test/bad.question": b"?"})
    with pytest.raises(UserError, match="test/bad.question is malformed"):
        prepare("cnn_qa/full")


def test_an_interrupted_preparation_starts_afresh(prepare, archive, tmp_path, monkeypatch):
    def interrupt(question):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(builder, "to_example", interrupt)
        prepare("cnn_qa/full")
    folder = tmp_path / "data/cnn_qa/full"
    # What a killed process leaves: TFDS's own context, entered and never left.
    abandoned = tfds.core.utils.incomplete_dir(folder / "1.0.0")
    abandoned.__enter__()
    assert len(list(prepare("cnn_qa/full").questions("all"))) == len(FILES)
    assert [path.name for path in folder.iterdir() if path.is_dir()] == ["1.0.0"]


def test_a_double_start_prepares_once(archive, manual, tmp_path, passes):
    barrier = threading.Barrier(2)

    def start(dataset):
        barrier.wait()
        config = tfds.download.DownloadConfig(manual_dir=manual)
        dataset.download_and_prepare(download_config=config)
        return dataset.info.splits["train"].num_examples

    builders = [CnnQa(config="full", data_dir=tmp_path, download=False) for _ in range(2)]
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        assert list(pool.map(start, builders)) == [12, 12]
    assert len(passes) == 1


@pytest.mark.parametrize("pattern", ["*train.tfrecord*", "metadata.json", "dataset_info.json"])
def test_damaged_prepared_data_is_reported(prepare, archive, tmp_path, pattern):
    prepare("cnn_qa/full")
    (path,) = (tmp_path / "data/cnn_qa/full/1.0.0").glob(pattern)
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(UserError, match="damaged. Delete it"):
        list(prepare("cnn_qa/full").questions("train"))


@pytest.mark.parametrize("file_format", ["tfrecord", "array_record"])
def test_order_survives_shards(prepare, archive, manual, tmp_path, file_format):
    dataset = CnnQa(
        config="full", data_dir=tmp_path / "data", download=False, file_format=file_format
    )
    config = tfds.download.DownloadConfig(manual_dir=manual, num_shards=3)
    dataset.download_and_prepare(download_config=config)
    assert_same(prepare("cnn_qa/full"), prepare(str(archive)))


@pytest.mark.slow
def test_another_project_needs_only_the_import(tmp_path, manual):
    corpus_files.write_mctest(manual)
    script = f"""
import tensorflow_datasets as tfds
import mcmemnet_datasets
manual = {{"download_config": tfds.download.DownloadConfig(manual_dir={str(manual)!r})}}
data, info = tfds.load("mctest/mc160", split="test", data_dir="a", with_info=True,
    builder_kwargs={{"download": False}}, download_and_prepare_kwargs=manual)
assert next(iter(data))["answer"].numpy() == b"a hat" and "the" in info.metadata["stop_words"]
source = tfds.data_source("mctest/mc160", split="test", data_dir="b",
    builder_kwargs={{"download": False, "file_format": "array_record"}},
    download_and_prepare_kwargs=manual)
assert len(source) == 4 and source[1]["answer"] == b"a cat"
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)


def test_a_dataset_prepared_by_the_first_release_still_opens(prepare, tmp_path):
    shutil.copytree(Path(__file__).parent / "stored", tmp_path / "data")
    archive = corpus_files.write_tar(tmp_path / "cnn.tgz", FILES)
    assert_same(prepare("cnn_qa/full"), prepare(str(archive)))
