import subprocess

import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data import corpus, meanwhile, open_data
from mcmemnet.training import domains
from tests import corpus_files

NAME = "dailymail_qa/full"


@pytest.fixture
def options(tmp_path):
    corpus_files.write_tar(tmp_path / "dailymail.tgz", corpus_files.news_files("dailymail"))
    return DataOptions(data_dir=str(tmp_path / "data"), manual_dir=str(tmp_path), download=False)


@pytest.fixture
def started(monkeypatch):
    """The processes that were started, with any archive counting as large."""
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(meanwhile, "_LARGE_BYTES", 1)

    class Recorded(start):
        def __init__(self, command, *args, **settings):
            super().__init__(command, *args, **settings)
            if NAME in command:
                processes.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return processes


@pytest.mark.slow
def test_the_other_process_prepares_the_same_questions_once(options, started, tmp_path):
    with meanwhile.prepared_meanwhile(["self", "demo_news/source", NAME], options):
        assert started[0].wait() == 0
        assert (tmp_path / "data" / NAME / "1.0.0").is_dir()
    with meanwhile.prepared_meanwhile([NAME], options):
        prepared = open_data(NAME, options)
    direct = open_data(str(tmp_path / "dailymail.tgz"), options)
    assert list(prepared.questions("train", 3)) == list(direct.questions("train", 3))
    assert len(started) == 1


@pytest.mark.slow
def test_the_target_is_encoded_once_before_the_source_is_waited_for(options, started, monkeypatch):
    events, write, opened = [], corpus._write, domains.open_data
    monkeypatch.setattr(corpus, "_write", lambda s, to: (events.append(s.split), write(s, to)))
    monkeypatch.setattr(domains, "open_data", lambda n, o: (events.append(n), opened(n, o))[1])
    asked = domains.Questions("demo_news/target", 20, (NAME,), None, 0)
    read = domains.Domains(asked, options, "cloze", (), text=False)
    assert events == ["demo_news/target", "train", NAME, "validation", "test", "train"]
    assert len(read.target.rows) == 20


def test_an_error_is_reported_here_and_ends_the_other_process(options, started, tmp_path):
    (tmp_path / "dailymail.tgz").write_text("<html>")
    with pytest.raises(UserError, match="web page"), meanwhile.prepared_meanwhile([NAME], options):
        open_data(NAME, options)
    assert started[0].returncode is not None


def test_a_small_or_missing_archive_starts_no_process(options, started, monkeypatch):
    monkeypatch.setattr(meanwhile, "_LARGE_BYTES", 1_000_000)
    with meanwhile.prepared_meanwhile([NAME, "cnn_qa/none", "squad"], options):
        assert started == []
