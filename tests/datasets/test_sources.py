import dataclasses
import http.server
import re
import socket
import threading

import pytest
from tensorflow_datasets.core.download import downloader

from mcmemnet.core.errors import UserError
from mcmemnet.data import sha256
from mcmemnet_datasets import CnnQa, DailymailQa
from tests import corpus_files


class Host(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        asks = self.server.form and "uuid=7" not in self.path
        body = self.server.form if asks else self.server.body
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A loopback server that stands in for the official host of cnn.tgz."""
    archive = corpus_files.write_tar(tmp_path / "official.tgz", corpus_files.news_files())
    with http.server.HTTPServer(("127.0.0.1", 0), Host) as server:
        server.requests, server.status, server.withheld, server.form = 0, 200, 0, b""
        server.body = archive.read_bytes()
        url = f"http://127.0.0.1:{server.server_port}/cnn.tgz"
        source = dataclasses.replace(CnnQa.SOURCES[0], url=url, sha256=sha256(archive))
        monkeypatch.setattr(CnnQa, "SOURCES", [source])
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_one_download_serves_every_subset(prepare, host, monkeypatch):
    monkeypatch.setattr(CnnQa.builder_configs["11k"], "sizes", {"train": 2})
    with pytest.raises(UserError, match="too few"):
        prepare("cnn_qa/22k", download=True)
    assert prepare("cnn_qa/full", download=True).warnings == ()
    assert len(list(prepare("cnn_qa/11k", download=True).questions("train"))) == 2
    assert host.requests == 1


def test_a_download_of_the_first_release_is_used(prepare, host, tmp_path):
    (tmp_path / "data/downloads/mcmemnet").mkdir(parents=True)
    (tmp_path / "data/downloads/mcmemnet/cnn.tgz").write_bytes(host.body)
    assert prepare("cnn_qa/full", download=True).warnings == ()
    assert host.requests == 0


def test_an_unofficial_download_is_used_with_a_warning(prepare, host, tmp_path):
    host.body = corpus_files.write_tar(
        tmp_path / "other.tgz", corpus_files.news_files(training=5)
    ).read_bytes()
    assert "not the official" in prepare("cnn_qa/full", download=True).warnings[0]
    downloads = tmp_path / "data/downloads/mcmemnet"
    assert [path.name for path in downloads.iterdir() if path.suffix != ".lock"] == ["cnn.tgz"]


def test_tfds_takes_the_news_links_for_drives():
    assert all(downloader._DRIVE_URL.match(kind.SOURCES[0].url) for kind in (CnnQa, DailymailQa))


def test_drives_confirmation_form_is_followed(prepare, host, monkeypatch):
    monkeypatch.setattr(downloader, "_DRIVE_URL", re.compile(r"http://127\.0\.0\.1"))
    host.form = b"<html><p>Quota exceeded."
    with pytest.raises(UserError, match="web page"):
        prepare("cnn_qa/full", download=True)
    host.form = b'<html><form action="/download"><input name="uuid" value="7"></form>'
    assert prepare("cnn_qa/full", download=True).warnings == ()


def test_a_host_that_is_down_is_not_retried(prepare, host, monkeypatch):
    monkeypatch.setattr(downloader, "_open_url", lambda *_, **__: pytest.fail("TFDS was asked."))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/cnn.tgz"
        monkeypatch.setattr(CnnQa, "SOURCES", [dataclasses.replace(CnnQa.SOURCES[0], url=url)])
        with pytest.raises(UserError, match="the network is down"):
            prepare("cnn_qa/full", download=True)


def test_nodownload_and_a_manual_copy_ask_for_nothing(prepare, host, manual):
    with pytest.raises(UserError, match="--nodownload"):
        prepare("cnn_qa/full")
    (manual / "cnn.tgz").write_bytes(host.body)
    assert prepare("cnn_qa/full", download=True).warnings == ()
    assert host.requests == 0


@pytest.mark.parametrize(
    ("fault", "value", "cause"),
    [
        ("status", 404, "link is dead"),
        ("body", b"<!DOCTYPE html><p>Too many users have downloaded this file", "web page"),
        ("withheld", 100, "truncated"),
        ("body", b"\x1f\x8b\x08", "truncated"),
    ],
)
def test_a_failed_download_is_explained_and_not_kept(
    prepare, host, manual, monkeypatch, fault, value, cause
):
    with monkeypatch.context() as patch:
        patch.setattr(host, fault, value)
        with pytest.raises(UserError, match=f"(?s){cause}.*cnn.tgz.*put it in {manual}"):
            prepare("cnn_qa/full", download=True)
    assert prepare("cnn_qa/full", download=True).warnings == ()
