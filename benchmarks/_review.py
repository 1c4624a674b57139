"""A server with a table, in this process, so that its work can be counted in CPU seconds."""

import contextlib
import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from unittest import mock

from benchmarks._server import TOKEN, Client
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.review.review import Review
from mcmemnet.search.index import Index
from mcmemnet.server import listening
from mcmemnet.server.access import Access
from mcmemnet.server.app import app_of
from mcmemnet.server.service import FixedReader, Service

if TYPE_CHECKING:
    from playwright.sync_api import Browser


@contextlib.contextmanager
def serving(
    index: Index, data_dir: Path, reader: ReadsSpans | None, may_fill: threading.Event | None = None
) -> Iterator[Client]:
    """Yields a client of a new review, which is kept in `data_dir` meanwhile.

    Args:
        may_fill: While it is clear, nothing is learned or filled.
    """
    path = data_dir / f"review-{secrets.token_hex(4)}.jsonl"
    review = Review.of(index, data_dir, reader, path)
    asked = reader or mock.MagicMock(task="span")  # No question is put to it.
    service = Service(FixedReader("reader", asked), index, review=review)
    if may_fill:
        review.guesser.give_way = may_fill.wait
    with listening.listen("127.0.0.1", 0) as listener, contextlib.closing(service):
        server = listening.server_of(app_of(service, Access(token=TOKEN)))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield Client(listening.url_of(listener))
        finally:
            if may_fill:
                may_fill.set()
            server.should_exit = True
            thread.join()
            for file in review.store.files:
                file.unlink(missing_ok=True)


@contextlib.contextmanager
def chromium() -> Iterator["Browser"]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium"),
            chromium_sandbox=os.getuid() != 0,  # It refuses to run as root.
            args=["--disable-gpu", "--disable-software-rasterizer"],
        )


def until_filled(client: Client, since: str = "") -> str:
    """Returns the table's version when no column is busy."""
    while True:
        table = client.send("GET", f"table?wait=true&since={since}")
        progress = [column["progress"] for column in table["columns"]]
        if not any(one["is_learning"] or one["waiting"] for one in progress):
            return table["version"]
