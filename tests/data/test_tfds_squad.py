import json

import pytest
import tensorflow_datasets as tfds
from tensorflow_datasets.core.download import downloader

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data

PASSAGE = " Zoë Brandt mends nets in Skarvik."


@pytest.fixture(autouse=True)
def _no_network(monkeypatch):
    monkeypatch.setattr(downloader._Downloader, "download", lambda *_, **__: pytest.fail("network"))


def write_sources(folder, version):
    for split in ("train", "dev"):
        answers = [{"text": "Zoë Brandt", "answer_start": 1}, {"text": "Brandt", "answer_start": 5}]
        questions = [{"id": f"{split}1", "question": "Who mends?", "answers": answers}]
        if version == "v2.0":
            questions[0]["is_impossible"] = False
            questions += [
                {"id": f"{split}2", "question": "Who sails?", "answers": [], "is_impossible": True}
            ]
        article = {"title": "Nets", "paragraphs": [{"context": PASSAGE, "qas": questions}]}
        (folder / f"{split}-{version}.json").write_text(json.dumps({"data": [article]}))


@pytest.mark.slow
@pytest.mark.parametrize("version", ["v1.1", "v2.0"])
def test_a_prepared_copy_is_read(tmp_path, monkeypatch, version):
    write_sources(tmp_path, version)
    sources = {split: tmp_path / f"{split}-{version}.json" for split in ("train", "dev")}
    with monkeypatch.context() as patch:
        patch.setattr(tfds.download.DownloadManager, "download_and_extract", lambda *_: sources)
        tfds.builder(f"squad/{version}", data_dir=tmp_path / "data").download_and_prepare()
    data = open_data(f"squad/{version}", DataOptions(data_dir=tmp_path / "data", download=False))
    assert (data.name, data.splits) == (f"squad/{version}", ("train", "validation"))
    first, *rest = data.questions("validation")
    assert (first.id, first.passage, first.no_answer) == ("dev1", PASSAGE, False)
    assert (first.answers, first.answer_starts) == (("Zoë Brandt", "Brandt"), (1, 5))
    assert [question.no_answer for question in rest] == [True] * (version == "v2.0")


def test_nothing_is_fetched_against_the_flag_and_other_files_are_refused(tmp_path):
    options = DataOptions(data_dir=tmp_path / "data", manual_dir=tmp_path, download=False)
    with pytest.raises(UserError, match="--nodownload is set. Download train-v2.0.json"):
        open_data("squad/v2.0", options)
    with pytest.raises(UserError, match="Choose from squad/v1.1, squad/v2.0"):
        open_data("squad/v3", options)
    write_sources(tmp_path, "v2.0")
    with pytest.raises(UserError, match="is not the official one"):
        open_data("squad/v2.0", options)
