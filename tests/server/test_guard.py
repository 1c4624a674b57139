"""Every server here is on loopback. Other hosts appear only as text in headers and flags."""

import contextlib
import socket

import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.server import guard, listening
from mcmemnet.server.access import Access
from tests.server.fakes import TOKEN, FakeReader, until

BEARER = {"Authorization": f"Bearer {TOKEN}"}
LABEL = {"question": "When?", "passage": "Never.", "no_answer": True}


@pytest.mark.parametrize(
    "host", ["0.0.0.0", "::", "192.0.2.1", "wiki.example", "localhost.example"]
)
def test_any_address_but_loopback_needs_a_token(host):
    with pytest.raises(UserError, match="needs a token"):
        Access(host)
    assert not Access(host, TOKEN).accepts("")


def test_other_unsafe_settings():
    by_default = [Access(host) for host in ("127.0.0.1", "::1", "LocalHost")]
    assert len({access.token for access in by_default}) == 3
    assert not any(access.accepts("") for access in by_default)
    with pytest.raises(UserError, match="needs a token"):
        Access(names=("wiki.example",))
    with pytest.raises(UserError, match="at least 16"):
        Access("0.0.0.0", "short")
    with pytest.raises(UserError, match="bare name"):
        Access(token=TOKEN, names=("https://wiki.example",))


def test_the_token_is_demanded(serve, tmp_path):
    client = serve({"a.txt": "Private."}, access=Access("0.0.0.0", TOKEN))
    for path in ("/", "/api/health", "/api/document?name=a.txt", "/openapi.json"):
        assert client.get(path).status_code == 401
        assert client.get(path, headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert client.get(path, headers=BEARER).status_code == 200
    assert client.post("/api/labels", json=LABEL).json()["code"] == "token"
    assert not (tmp_path / "labels.jsonl").read_bytes()
    assert client.get("/static/main.js").is_success


def test_a_browser_gives_the_token_once(serve):
    client = serve(access=Access(token=TOKEN))
    assert client.post("/api/token", json={"token": "wröng"}).status_code == 401
    assert "set-cookie" not in client.get("/?token=wrong").headers
    moved = client.get(f"/?q=When&token={TOKEN}")
    assert moved.headers["location"] == "/?q=When" and "HttpOnly" in moved.headers["set-cookie"]
    assert client.get("/api/health").is_success
    client.cookies.clear()
    assert client.get("/api/health").status_code == 401
    client.post("/api/token", json={"token": TOKEN})
    assert client.get("/api/health").is_success


def test_only_its_own_names_are_answered(serve):
    def answered(client, hosts):
        return [
            h for h in hosts if client.get("/api/health", headers=BEARER | {"Host": h}).is_success
        ]

    local, wider = ["localhost:9000", "127.0.0.1", "[::1]:80"], ["192.0.2.1:80", "Wiki.example"]
    never = ["other.example", "127.0.0.1.example", "localhost@other.example", ""]
    own = Access()
    own.token = TOKEN
    assert answered(serve(access=own), local + wider + never) == local
    shared = serve(access=Access("0.0.0.0", TOKEN, ("wiki.example",)))
    assert answered(shared, local + wider + never) == local + wider


def test_another_site_can_neither_read_nor_write(serve, tmp_path):
    client = serve({"a.txt": "Private."})
    origins = ["https://other.example", "null", "http://127.0.0.1:1"]
    foreign = [{"Origin": origin} for origin in origins] + [{"Sec-Fetch-Site": "cross-site"}]
    for headers in foreign:
        assert client.get("/api/document?name=a.txt", headers=headers).status_code == 403
        assert client.post("/api/labels", json=LABEL, headers=headers).status_code == 403
    assert not (tmp_path / "labels.jsonl").read_bytes()
    own = {"Origin": str(client.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/labels", json=LABEL, headers=own).is_success
    linked = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert (
        linked.is_success and "frame-ancestors 'none'" in linked.headers["content-security-policy"]
    )


def test_nothing_outside_the_documents_is_served(serve, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("Private.")
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "link.txt").symlink_to(outside)
    client = serve({"a.txt": "Public.", ".hidden.txt": "Private."})
    for name in ("../outside.txt", str(outside), "link.txt", ".hidden.txt", "a.txt\0"):
        assert client.get("/api/document", params={"name": name}).status_code == 404
    assert client.get("/static/%2e%2e/app.py").status_code == 404
    assert client.post("/api/reader", json={"id": "../docs"}).status_code == 404


def test_a_request_that_is_never_finished_is_closed_but_a_slow_answer_is_not(serve, monkeypatch):
    reader = FakeReader()
    client = serve(reader=reader)
    reader.gate.clear()
    body = b'{"question": "When?", "passage": "1987"}'
    head = b"POST /api/ask HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    refused = head + b"Content-Length: %d\r\n\r\n" % len(body)
    allowed = refused.replace(b"Host", f"Authorization: Bearer {TOKEN}\r\nHost".encode())
    monkeypatch.setattr(listening, "STALL_SECONDS", 1)
    with contextlib.ExitStack() as opened:

        def sending(request):
            connection = socket.create_connection(("127.0.0.1", client.base_url.port), 30)
            opened.enter_context(connection).sendall(request)
            return connection

        whole = sending(allowed + body)
        until(lambda: reader.batches)
        for connection in list(map(sending, [b"", head, allowed + body[:9], refused + body[:9]])):
            while received := connection.recv(9000):
                assert b"200 OK" not in received
        reader.gate.set()
        assert whole.recv(9000).startswith(b"HTTP/1.1 200 OK")


def test_a_large_body_gets_413(serve):
    client, body = serve(), {"question": "When?", "passage": "a" * guard.BODY_BYTES}
    in_chunks = (b" " * (guard.BODY_BYTES // 8) for _ in range(9))
    for reply in (client.post("/api/ask", json=body), client.post("/api/ask", content=in_chunks)):
        assert reply.status_code == 413 and f"{guard.BODY_BYTES:,}" in reply.json()["error"]
    assert client.post("/api/ask", json=body | {"passage": "a" * 100_000}).is_success
