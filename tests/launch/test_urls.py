"""A URL in place of a path is refused, and never becomes a local folder called `gs:`."""

from pathlib import Path

import pytest

import mcmemnet
import mcmemnet_datasets
from launch import _flags, baseline, export, make_questions, predict, reproduce, serve, sweep
from mcmemnet import Config, UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import data_dir, open_data
from mcmemnet.export.saved_model import export as export_run

URL = "unknown-store://bucket/folder"


@pytest.fixture(autouse=True)
def _nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "others", "flags"),
    [
        (Config, "--target=q", "workdir data_dir manual_dir target source init_from flagfile"),
        (export.Flags, "--model_dir=m --export_dir=e", "export_dir model_dir"),
        (predict.Flags, "--model_dir=m --input=q", "html input terms"),
        (make_questions.MakeOptions, "--input=i --output=o.jsonl", "input output"),
        (baseline.Options, "--data=q", "word_vectors stop_words"),
        (serve.Flags, "--labels=l.jsonl", "documents labels workdir input"),
        (sweep.Options, "--target=q --grid=epochs=1", "workdir"),
        (reproduce.Options, "--target=q", "workdir categories paper_model"),
    ],
)
def test_flags(options, others, flags):
    for flag in flags.split():
        with pytest.raises(UserError, match="is a URL"):
            _flags.parse(options, [*others.split(), f"--{flag}={URL}"])


@pytest.mark.parametrize("url", [URL, Path(URL)])
@pytest.mark.parametrize(
    "call",
    [
        lambda url: Config(target="q", workdir=url),
        lambda url: open_data(url, DataOptions(download=False)),
        lambda url: export_run(None, url),
        lambda url: mcmemnet.Reader.load(url),
        lambda url: mcmemnet_datasets.DemoNews(data_dir=url),
    ],
)
def test_python(call, url):
    with pytest.raises(UserError, match="is a URL"):
        call(url)


def test_the_environment(monkeypatch):
    monkeypatch.setenv("TFDS_DATA_DIR", URL)
    for call in (lambda: data_dir(DataOptions()), mcmemnet_datasets.DemoNews):
        with pytest.raises(UserError, match="is a URL"):
            call()


def test_text_and_local_paths_with_a_colon_are_let_through():
    assert predict.Flags(model_dir="m", passage=URL, question=URL, candidates=URL).passage == URL
    for folder in ("C:/runs", "C:\\runs", "runs/12:30/a", "./gs://a"):
        assert Config(target="q", workdir=folder).workdir == folder
