"""Fetching by name, from a stand-in for the hub on the loopback address."""

import hashlib
import http.server
import json
import threading
import time

import huggingface_hub
import pytest
from huggingface_hub import constants

from mcmemnet import Reader, UserError
from mcmemnet.encoders import checkpoint
from mcmemnet.encoders.hub import DEFAULT_READER, PINNED, find
from tests import tiny_encoder

NAME = "someone/tiny"
COMMITS = {"main": "a" * 40, "v2": "b" * 40}


class Hub(http.server.BaseHTTPRequestHandler):
    """Serves `server.files`, a commit's files by name. `server.cut` stops the weights halfway.

    While `server.flowing` is clear it stalls: there, or else before it answers at all.
    """

    def do_GET(self):
        self.server.asked.append(self.path)
        if not self.server.cut:
            self.server.flowing.wait()
        path = self.path.partition("?")[0].removeprefix("/api/models").removeprefix(f"/{NAME}")
        _, verb, revision, name = [*path.split("/"), "", "", ""][:4]
        commit = COMMITS.get(revision or "main", revision)
        if (files := self.server.files.get(commit)) is None:
            return self.reply(b"", 404, {"X-Error-Code": "RevisionNotFound"})
        if verb == "tree":
            listing = [{"type": "file", "path": n, "size": len(files[n]), "oid": n} for n in files]
            return self.reply(json.dumps(listing).encode(), 200, {})
        return self.reply(files[name], 200, {"X-Repo-Commit": commit})

    do_HEAD = do_GET

    def do_CONNECT(self):
        self.send_error(407)

    def reply(self, body, status, headers):
        self.send_response(status)
        headers |= {"Content-Length": len(body), "ETag": hashlib.sha256(body).hexdigest()}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        cut = self.server.cut and self.path.endswith(".safetensors")
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if cut else body)
            if cut:
                self.server.flowing.wait()

    def log_message(self, *_):
        pass


def point_at(address, monkeypatch):
    monkeypatch.setattr(constants, "ENDPOINT", address)
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    huggingface_hub.close_session()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.asked, server.cut, server.files = [], False, {}
    server.flowing = threading.Event()
    server.flowing.set()
    for layers, commit in enumerate(COMMITS.values(), 1):
        folder = tiny_encoder.write(tmp_path / commit, layers=layers)
        (folder / "pytorch_model.bin").write_text("a pickle")
        server.files[commit] = {path.name: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    point_at(f"http://127.0.0.1:{server.server_port}", monkeypatch)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()
    huggingface_hub.close_session()


def test_each_revision_is_fetched_once_and_its_commit_is_given(hub):
    def loaded(suffix):
        with checkpoint.opened(found := find(NAME + suffix, download=True)) as (weights, _):
            return found.revision, weights.architecture.num_layers

    wanted = [(COMMITS["main"], 1), (COMMITS["v2"], 2)]
    assert [loaded(""), loaded("@v2")] == wanted
    assert not any(path.endswith(".bin") for path in hub.asked)
    hub.asked.clear()
    assert [loaded(""), loaded("@v2"), loaded(f"@{COMMITS['v2']}")] == [*wanted, wanted[1]]
    assert hub.asked == []


def test_nodownload_asks_nothing_and_says_what_to_fetch(hub):
    with pytest.raises(UserError, match="--nodownload is set.*Save config.json.*as --encoder"):
        find(NAME, download=False)
    assert hub.asked == []


@pytest.mark.parametrize("encoder", [f"{NAME}@v3", "./no/such/folder"])
def test_an_unknown_revision_or_folder_is_a_users_error(hub, encoder):
    with pytest.raises(UserError, match=f"{encoder} is not a folder"):
        find(encoder, download=True)


def test_a_cut_download_is_a_users_error_and_the_next_try_mends_it(hub, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)  # The client waits between its tries.
    hub.cut = True
    with pytest.raises(UserError, match="wasn't downloaded"):
        find(NAME, download=True)
    assert any(path.endswith(".safetensors") for path in hub.asked)
    hub.cut = False
    assert find(NAME, download=True).revision == COMMITS["main"]


@pytest.mark.parametrize("halfway", [False, True])
def test_a_stalled_download_ends_with_a_message(hub, monkeypatch, halfway):
    monkeypatch.setattr("mcmemnet.encoders.hub.STALLED_SECONDS", 0.3)
    before, hub.cut = set(threading.enumerate()), halfway
    hub.flowing.clear()
    with pytest.raises(UserError, match="download stalled.*Save config.json"):
        find(NAME, download=True)
    hub.cut = False
    hub.flowing.set()
    for thread in set(threading.enumerate()) - before:
        if "fetch_all" in thread.name:  # It must end while the stand-in is still the hub.
            thread.join()


def test_a_pinned_name_means_its_commit_unless_another_is_given(hub, monkeypatch):
    assert len(PINNED[DEFAULT_READER]) == 40
    monkeypatch.setitem(PINNED, NAME, COMMITS["v2"])
    assert find(f"{NAME}@main", download=True).revision == COMMITS["main"]
    assert find(NAME, download=True).revision == COMMITS["v2"]
    assert find(NAME, download=False).revision == COMMITS["v2"]


def test_a_proxy_that_refuses_is_a_users_error(hub, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost")
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{hub.server_port}")
    point_at(f"https://127.0.0.1:{hub.server_port}", monkeypatch)
    with pytest.raises(UserError, match="ProxyError: 407"):
        find(NAME, download=True)


def test_a_damaged_copy_says_what_to_delete(hub, tmp_path):
    hub.files[COMMITS["main"]]["model.safetensors"] = b"<html>"
    with pytest.raises(UserError, match="is damaged.*delete .*models--someone--tiny"):
        Reader.pretrained(NAME)
