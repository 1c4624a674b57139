import dataclasses
import http.server
import threading

import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.data import sha256
from mcmemnet_datasets import CnnQa
from tests import corpus_files as made


class Host(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A loopback server that stands in for the official host of cnn.tgz."""
    archive = made.write_tar(tmp_path / "official.tgz", made.news_files())
    with http.server.HTTPServer(("127.0.0.1", 0), Host) as server:
        server.requests, server.status, server.withheld = 0, 200, 0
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
